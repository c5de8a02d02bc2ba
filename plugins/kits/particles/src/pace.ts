// Pressure crosses about one spacing in a substep, so stiffness is paid for in substeps. These functions find the least
// speed of sound that keeps the strain small.
import type { Vec3 } from "@trunnion/core";

/** The speed of sound is at least this many times the points' mean speed, and at least so much (m/s). */
const OVER_SPEED = 5;
const LEAST_SOUND_SPEED = 1;

/** How fast the speed of sound may rise and fall (1/s). A quick change would set the points ringing. */
const RISE = 6;
const FALL = 0.5;

/** It falls only below this share of the strain that is allowed. */
const SLACK = 0.5;

/** The speeds of some points (m/s). */
export interface Speeds {
  readonly mean: number;
  /** The greatest, as seen from their mean velocity. */
  readonly spread: number;
}

export function speedsOf(objects: readonly Float64Array[]): Speeds {
  const count = objects.reduce((sum, { length }) => sum + length / 3, 0);
  let [x, y, z, total, greatest] = [0, 0, 0, 0, 0];
  for (const velocities of objects) {
    for (let at = 0; at < velocities.length; at += 3) {
      x += velocities[at];
      y += velocities[at + 1];
      z += velocities[at + 2];
    }
  }
  [x, y, z] = [x / count, y / count, z / count];
  for (const velocities of objects) {
    for (let at = 0; at < velocities.length; at += 3) {
      const u = velocities[at];
      const v = velocities[at + 1];
      const w = velocities[at + 2];
      total += Math.sqrt(u * u + v * v + w * w);
      greatest = Math.max(greatest, (u - x) * (u - x) + (v - y) * (v - y) + (w - z) * (w - z));
    }
  }
  return { mean: total / count, spread: Math.sqrt(greatest) };
}

/** The mean pressure over density that the points would have if they stood as they are (m²/s²). */
export function meanHead(positions: Float64Array, gravity: Vec3): number {
  let [top, total] = [Infinity, 0];
  for (let at = 0; at < positions.length; at += 3) {
    const depth = positions[at] * gravity[0] + positions[at + 1] * gravity[1] + positions[at + 2] * gravity[2];
    top = Math.min(top, depth);
    total += depth;
  }
  return Math.max(0, total / (positions.length / 3) - top);
}

/** `load` is the strain over that which is allowed. */
export function nextSoundSpeed(present: number, load: number, { mean }: Speeds, dt: number): number {
  const rise = Math.min(Math.sqrt(load), 1 + RISE * dt);
  const factor = load > 1 ? rise : load < SLACK ? 1 / (1 + FALL * dt) : 1;
  return Math.max(factor * present, OVER_SPEED * mean, LEAST_SOUND_SPEED);
}
