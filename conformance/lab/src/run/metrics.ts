import { ContactFlag, STATE, vec3, type World } from "@trunnion/core";
import { totalsOf } from "@trunnion/scenes";
import type { MetricInfo } from "../comparison.js";
import { ANGLES, LENGTHS, worstJoint } from "./joint-errors.js";
import { pointObjects } from "./markers.js";

/** A quantity to follow through each run. */
export interface Metric {
  readonly name: string;
  readonly unit?: string;
  readonly description?: string;
  /** The figure for a whole run: the value farthest from 0, the mean, or the last. [`peak`] */
  readonly summary?: "peak" | "mean" | "last";
  /**
   * Called once for each run, before its first step. What it gives is called then and after every step, outside the
   * timing, and must not change the world.
   */
  start(world: World): () => number;
}

/** A world is at rest while nothing in it is faster (m/s). */
export const REST_SPEED = 0.01;

function driftOf(part: "momentum" | "angularMomentum"): Metric["start"] {
  return (world) => {
    const first = totalsOf(world)[part];
    return () => vec3.length(vec3.sub(totalsOf(world)[part], first));
  };
}

function deepestOverlap(world: World): number {
  const { count, columns } = world.service(STATE).contacts;
  let deepest = 0;
  for (let row = 0; row < count; row++) {
    if ((columns.flags[row] & (ContactFlag.touching | ContactFlag.trigger)) !== ContactFlag.touching) continue;
    deepest = Math.max(deepest, -columns.separation[row]);
  }
  return deepest;
}

/** NaN if any speed is. */
function topSpeed(world: World): number {
  const { count, columns } = world.service(STATE).bodies;
  const speedAt = (velocities: ArrayLike<number>, at: number): number => vec3.length(vec3.read(velocities, at));
  let top = 0;
  for (let row = 0; row < count; row++) {
    const { velocity, lever } = columns;
    const spin = speedAt(velocity, 6 * row + 3);
    top = Math.max(top, speedAt(velocity, 6 * row) + (spin > 0 ? spin * lever[row] : 0));
  }
  for (const { velocities } of pointObjects(world)) {
    for (let at = 0; at < velocities.length; at += 3) top = Math.max(top, speedAt(velocities, at));
  }
  return top;
}

export const BUILT_IN: readonly (Metric & MetricInfo)[] = [
  {
    name: "energyDrift",
    unit: "J",
    description: "The change in the bodies' energy: kinetic, of gravity, of springs and of attractors.",
    start(world) {
      const first = totalsOf(world).energy;
      return () => totalsOf(world).energy - first;
    },
  },
  {
    name: "momentumDrift",
    unit: "kg m/s",
    description: "The change in the bodies' momentum. Gravity and static bodies change it rightly.",
    start: driftOf("momentum"),
  },
  {
    name: "angularMomentumDrift",
    unit: "kg m²/s",
    description: "The change in their angular momentum about the origin.",
    start: driftOf("angularMomentum"),
  },
  {
    name: "penetration",
    unit: "m",
    description: "The deepest overlap that the narrow phase finds.",
    start: (world) => () => deepestOverlap(world),
  },
  {
    name: "jointError",
    unit: "m",
    description: "How far the worst joint has come apart, or passed a limit of length.",
    start: (world) => () => worstJoint(world, LENGTHS),
  },
  {
    name: "jointAngleError",
    unit: "rad",
    description: "How far the worst joint has turned about a locked axis, or past a limit.",
    start: (world) => () => worstJoint(world, ANGLES),
  },
  {
    name: "speed",
    unit: "m/s",
    description: "The speed of the fastest point.",
    start: (world) => () => topSpeed(world),
  },
];

export const ERROR: MetricInfo = {
  name: "error",
  unit: "m",
  description: "The root mean square distance of the bodies from where they ought to be.",
};

export const TIME_TO_REST: MetricInfo = {
  name: "timeToRest",
  unit: "s",
  description: `From when on nothing is faster than ${REST_SPEED} m/s.`,
};

export const BUILT_IN_NAMES: readonly string[] = [ERROR, ...BUILT_IN, TIME_TO_REST].map(({ name }) => name);
