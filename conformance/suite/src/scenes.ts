import type { BodyDescription, ColliderDescription, Scene, Vec3, World } from "@trunnion/core";
import { STATE, vec3 } from "@trunnion/core";
import { Breach } from "./check.js";

export const GRAVITY = 9.81;
export const ZERO: Vec3 = [0, 0, 0];

export type Material = Omit<ColliderDescription, "shape">;

export const box = (halfExtents: Vec3, material?: Material): ColliderDescription[] => [
  { shape: { type: "box", halfExtents }, ...material },
];

export const cube = (material?: Material): ColliderDescription[] => box([0.5, 0.5, 0.5], material);

export const ball = (radius: number, material?: Material): ColliderDescription[] => [
  { shape: { type: "sphere", radius }, ...material },
];

/** A slab whose top is at y = 0. */
export function floor(material?: Material): BodyDescription {
  return { name: "floor", type: "static", position: [0, -0.5, 0], colliders: box([40, 0.5, 40], material) };
}

/** Sleep is off, or it would hide creep and jitter. */
export function sceneOf(bodies: readonly BodyDescription[], rest?: Partial<Scene>): Scene {
  return { version: 1, sleep: false, bodies, ...rest };
}

/** Gravity as it is felt on a slope that falls towards +X. */
export const tilted = (angle: number): Vec3 => [GRAVITY * Math.sin(angle), -GRAVITY * Math.cos(angle), 0];

export const distance = (a: ArrayLike<number>, b: ArrayLike<number>): number => vec3.length(vec3.sub(a, b));

/** Steps a world for some seconds, and gives the greatest value of `watch` after a step. No body may diverge. */
export const run = (world: World, seconds: number, watch?: () => number): number =>
  runSteps(world, Math.round(seconds / world.service(STATE).settings.dt), watch);

/** The same for a number of steps. `prepare` is called before each, with its number. */
export function runSteps(
  world: World,
  steps: number,
  watch = (): number => 0,
  prepare?: (step: number) => void,
): number {
  let diverged = false;
  let greatest = -Infinity;
  const stop = world.on("diverged", () => {
    diverged = true;
  });
  for (let step = 0; step < steps; step++) {
    prepare?.(step);
    world.step();
    if (diverged) throw new Breach(`a body diverged after ${world.time.toFixed(3)} s`);
    greatest = Math.max(greatest, watch());
  }
  stop();
  return greatest;
}

/** Steps a world for some seconds, and gives the mean of a vector that is read after each step. */
export function mean(world: World, seconds: number, read: () => Vec3): Vec3 {
  const values: Vec3[] = [];
  run(world, seconds, () => values.push(read()));
  return vec3.scale(values.reduce(vec3.add), 1 / values.length);
}

/** Gives a function that says how far the body that has moved most is from where it is now. */
export function driftFromNow(world: World): () => number {
  const starts = world.bodies.map((body) => ({ body, start: body.position }));
  return () => Math.max(...starts.map(({ body, start }) => distance(body.position, start)));
}
