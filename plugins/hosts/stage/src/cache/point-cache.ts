import { firstChange } from "../plan/recipe.js";
import type { Runner } from "../run/runner.js";
import { readCache, writeCache } from "./format.js";

/** How a bake is watched and stopped. */
export interface BakeOptions {
  /** Stops the bake, which then rejects. The frames that it has made stay in the cache. */
  signal?: AbortSignal;
  /** Called after each frame that is simulated. */
  onProgress?: (frame: number, frames: number) => void;
}

/** What a saved cache was worth. */
export interface LoadedCache {
  /** Whether the stage has changed in a way that bears on some of its frames. */
  readonly stale: boolean;
  /** The last of its frames that still holds. */
  readonly frames: number;
}

/** A bake lets other work run after so many frames. */
const FRAMES_IN_TURN = 4;

/** The frames of one simulation that are known. Playing and seeking fill it, and an edit drops what it spoils. */
export class PointCache {
  readonly #runner: Runner;

  /** @internal */
  constructor(runner: Runner) {
    this.#runner = runner;
  }

  /** The last frame that it holds. It holds all those before. */
  get frames(): number {
    return this.#runner.frames.length - 1;
  }

  /** Whether it holds every frame of the stage. */
  get baked(): boolean {
    return this.frames === this.#runner.casting.lastFrame;
  }

  /**
   * Simulates the frames that it lacks, and those that they need of earlier simulations. In Node, `file` is then
   * replaced by the cache in one move, so that an interrupted bake leaves the earlier file whole.
   */
  async bake({ file, signal, onProgress }: BakeOptions & { file?: string } = {}): Promise<void> {
    const runner = this.#runner;
    for (let made = 1; !this.baked; made++) {
      signal?.throwIfAborted();
      runner.frame(this.frames + 1);
      onProgress?.(this.frames, runner.casting.lastFrame);
      if (made % FRAMES_IN_TURN === 0) await new Promise((resume) => setTimeout(resume));
    }
    signal?.throwIfAborted();
    if (file !== undefined) await this.saveFile(file);
  }

  /** Drops all frames but frame 0. */
  free(): void {
    this.#runner.checkIdle();
    this.#runner.forget(1);
  }

  /** The frames that it holds, and what they were made of. */
  save(): Uint8Array {
    this.#runner.checkIdle();
    return writeCache({ recipes: this.#runner.casting.recipes, frames: this.#runner.frames });
  }

  /** Takes those frames of a saved cache that still hold for this simulation. */
  load(bytes: Uint8Array): LoadedCache {
    return this.#load(bytes, "cache");
  }

  /** As `save`, to a file, which is replaced in one move. It needs Node. */
  async saveFile(path: string): Promise<void> {
    const bytes = this.save();
    await (await import("./disk.js")).replaceFile(path, bytes);
  }

  /** As `load`, from a file. It needs Node. */
  async loadFile(path: string): Promise<LoadedCache> {
    return this.#load(await (await import("./disk.js")).readCacheFile(path), path);
  }

  #load(bytes: Uint8Array, path: string): LoadedCache {
    const runner = this.#runner;
    runner.checkIdle();
    const { recipes, frames } = readCache(bytes, path);
    const wanted = frames.slice(0, runner.casting.lastFrame + 1);
    const valid = wanted.slice(0, firstChange(recipes, runner.casting.recipes));
    runner.adopt(valid);
    return { stale: valid.length < wanted.length, frames: Math.max(0, valid.length - 1) };
  }
}
