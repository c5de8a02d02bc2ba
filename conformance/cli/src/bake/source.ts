import type { World } from "@trunnion/core";
import type { BakeFrame } from "@trunnion/gltf";
import { loadScene } from "@trunnion/standard";
import { readSeconds } from "../input/arguments.js";
import type { ConfigFlags } from "../input/config-flags.js";
import { applyFlags, type Input } from "../input/scene-argument.js";
import { type Divergence, noteUnusedPlugins } from "../output/notices.js";

/** More than four hours at 60 a second. */
export const MOST_FRAMES = 1_000_000;
const MOST_STEPS = 1e9;
const USUAL_SECONDS = "5";
const USUAL_FPS = 60;

/** Something that gives the frames of a bake, one after another. */
export interface Source {
  /** How many there are, that at time 0 included. */
  readonly frames: number;
  readonly seconds: number;
  readonly diverged: readonly Divergence[];
  /** Simulates as far as the next frame. */
  next(): BakeFrame;
  /** The worlds as they are at the last frame. */
  worlds(): readonly World[];
  dispose(): void;
}

/** How long a bake is, and how many frames it has in a second. */
export interface Timing {
  readonly seconds?: string;
  readonly fps?: number;
}

/** Each frame is the state after the step that is nearest to it, with that step's own time. */
export async function sceneSource({ scene: stated, gltf }: Input, flags: ConfigFlags, timing: Timing): Promise<Source> {
  const { scene, config } = await applyFlags(stated, flags);
  const world = loadScene(scene, config);
  noteUnusedPlugins(world, config);
  gltf?.animate(world);
  const { dt } = world.config;
  const stride = Math.max(1, timing.fps ? 1 / (timing.fps * dt) : Math.round(1 / (USUAL_FPS * dt)));
  const longest = Math.min(MOST_FRAMES * stride, MOST_STEPS) * dt;
  const steps = Math.round(readSeconds(timing.seconds ?? USUAL_SECONDS, longest) / dt);
  const stepOf = (frame: number): number => Math.min(Math.round(frame * stride), steps);
  const whole = Math.floor(steps / stride);
  const diverged: Divergence[] = [];
  world.on("diverged", ({ body }) => diverged.push({ body, time: world.time }));
  let [frame, taken] = [0, 0];
  return {
    frames: whole + (stepOf(whole) < steps ? 2 : 1),
    seconds: steps * dt,
    diverged,
    next() {
      for (const due = stepOf(frame++); taken < due; taken++) world.step();
      return world;
    },
    worlds: () => [world],
    dispose: () => world.dispose(),
  };
}
