import { defineTable, f64, quat, vec3 } from "@trunnion/core";
import type { Workbench } from "@trunnion/points";

/** Where the animation has each point of a chain of bones, and where it had it at the end of the last step. */
export const POSES = defineTable({ name: "poses", role: "state", columns: { next: f64(3), last: f64(3) } });

/** Draws the working points from `base` on to their targets, `share` of the way from the `last` pose to the `next`. */
export function followPose(
  bench: Workbench,
  base: number,
  last: Float64Array,
  next: Float64Array,
  share: number,
  stiffness: number,
): void {
  const { position } = bench.work.columns;
  const spring = stiffness * bench.h * bench.h;
  for (let i = 0, at = 4 * base; i < next.length; i += 3, at += 4) {
    const pull = position[at + 3] === 0 ? 1 : spring / (1 + spring);
    for (let axis = 0; axis < 3; axis++) {
      const target = last[i + axis] + share * (next[i + axis] - last[i + axis]) - bench.origin[axis];
      position[at + axis] += pull * (target - position[at + axis]);
    }
  }
}

/** The least rotation of each link from `pose` to `positions`. `lengths` is zero at the end of each strand. */
export function swingsOf(pose: Float64Array, positions: Float64Array, lengths: Float32Array): Float64Array {
  const swings = new Float64Array(4 * lengths.length);
  for (let point = 0; point < lengths.length; point++) {
    const start = 3 * (lengths[point] > 0 ? point : point - 1);
    const [from, to] = [pose, positions].map((all) => vec3.sub(vec3.read(all, start + 3), vec3.read(all, start)));
    const scale = vec3.length(from) * vec3.length(to);
    const w = scale + vec3.dot(from, to);
    const aside = Math.abs(from[0]) > Math.abs(from[1]) ? [-from[2], 0, from[0]] : [0, from[2], -from[1]];
    const turn = w > 1e-12 * scale ? [...vec3.cross(from, to), w] : [...aside, 0];
    swings.set(scale > 0 ? quat.unit(turn) : [0, 0, 0, 1], 4 * point);
  }
  return swings;
}
