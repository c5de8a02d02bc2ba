import { TrunnionError, type World } from "@trunnion/core";
import type { Recipe } from "../plan/recipe.js";
import type { SimulationPlan } from "../plan/simulations.js";
import type { Driver } from "./driver.js";
import { type Frame, isSameFrame } from "./frame.js";

/** A snapshot is kept every so many frames, but for a long stage no more than `MOST_CHECKPOINTS` in all. */
const CLOSEST_CHECKPOINTS = 10;
const MOST_CHECKPOINTS = 32;

/** What an edit gives a simulation. */
export interface Casting {
  readonly plan: SimulationPlan;
  /** Those of the simulations upstream of it, and then its own. */
  readonly recipes: readonly Recipe[];
  readonly lastFrame: number;
}

/** One simulation's frames, from frame 0 on and without a gap, and the world that makes more of them. */
export class Runner {
  readonly frames: Frame[] = [];
  private readonly checkpoints = new Map<number, Uint8Array>();
  private driver: Driver | undefined;
  /** The frame at which the world is, or -1. */
  private at = -1;
  private isRunning = false;

  /** @param all The stage's runners, by name. */
  constructor(
    public casting: Casting,
    private readonly all: ReadonlyMap<string, Runner>,
  ) {}

  /** Takes a new driver, under which the frames from `first` on may differ. */
  recast(driver: Driver, first: number): void {
    this.driver?.world.dispose();
    this.driver = driver;
    this.forget(first);
    this.frames[0] = driver.first;
    this.checkpoints.set(0, driver.start);
    this.at = 0;
  }

  /** From the cache, or else simulated. */
  frame(frame: number): Frame {
    if (frame >= this.frames.length) this.worldAt(frame);
    return this.frames[frame];
  }

  /** Brings the world to a frame, from where it is or from the last checkpoint. */
  worldAt(frame: number): World {
    const driver = this.checkIdle();
    for (const { name } of this.casting.plan.upstream) this.all.get(name)?.frame(frame);
    const checkpoint = Math.max(...[...this.checkpoints.keys()].filter((kept) => kept <= frame));
    if (this.at > frame || this.at < checkpoint) {
      driver.world.restore(this.checkpoints.get(checkpoint) as Uint8Array);
      this.at = checkpoint;
    }
    this.isRunning = true;
    try {
      while (this.at < frame) this.advance(driver, this.at + 1);
    } finally {
      this.isRunning = false;
    }
    return driver.world;
  }

  /** Drops the frames from `first` on. Frame 0 stays. */
  forget(first: number): void {
    const count = Math.max(1, Math.min(first, this.frames.length));
    this.frames.length = count;
    for (const kept of this.checkpoints.keys()) if (kept >= count) this.checkpoints.delete(kept);
    if (this.at >= count) this.at = -1;
  }

  /** Takes the frames of a file, if they reach further than its own. */
  adopt(frames: readonly Frame[]): void {
    const last = this.frames.length - 1;
    if (frames.length <= this.frames.length) return;
    if (last > 0 && !isSameFrame(frames[last], this.frames[last])) this.disown(1);
    for (const frame of frames.slice(this.frames.length)) this.frames.push(frame);
  }

  /** Refuses a call from within a trigger, or after the simulation has gone. */
  checkIdle(): Driver {
    if (this.isRunning) throw new TrunnionError("busy", "", "a trigger cannot seek or change its stage");
    if (!this.driver) throw new TrunnionError("removed", "", "the simulation has been removed");
    return this.driver;
  }

  dispose(): void {
    this.driver?.world.dispose();
    this.driver = undefined;
    this.frames.length = 0;
    this.checkpoints.clear();
  }

  private advance(driver: Driver, frame: number): void {
    // If the driver throws, the world is left between two frames.
    this.at = -1;
    const made = driver.advance(frame, this.frames[frame - 1]);
    // Frames that another release baked need not be what this one simulates, and the two must not be joined.
    if (frame < this.frames.length && !isSameFrame(made, this.frames[frame])) this.disown(frame);
    if (frame === this.frames.length) this.frames.push(made);
    const interval = Math.max(CLOSEST_CHECKPOINTS, Math.ceil(this.casting.lastFrame / MOST_CHECKPOINTS));
    if (frame % interval === 0 && !this.checkpoints.has(frame)) this.checkpoints.set(frame, driver.snapshot());
    this.at = frame;
  }

  /** Drops frames that were wrong, with those that later simulations made of them. */
  private disown(first: number): void {
    const { name } = this.casting.plan;
    for (const runner of this.all.values()) {
      if (runner === this || runner.casting.plan.upstream.some((plan) => plan.name === name)) runner.forget(first);
    }
  }
}
