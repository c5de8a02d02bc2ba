import type { World } from "@trunnion/core";
import { BodyFlag, JointAxis, JointFlag, type Quat, quat, STATE, type State, type Vec3, vec3 } from "@trunnion/core";

function frameInWorld({ bodies }: State, body: number, frames: Float64Array, joint: number): [Vec3, Quat] {
  const turn = quat.read(bodies.columns.rotation, 4 * body);
  const origin = vec3.add(
    vec3.read(bodies.columns.position, 3 * body),
    quat.rotate(turn, vec3.read(frames, 7 * joint)),
  );
  return [origin, quat.multiply(turn, quat.read(frames, 7 * joint + 3))];
}

/** The coordinates of {@link JointAxis}, up to the swing. The twist is on the turn nearest to the stored one. */
function coordinatesOf(state: State, joint: number): number[] {
  const { bodyA, bodyB, frameA, frameB, twist: stored } = state.joints.columns;
  const [originA, turnA] = frameInWorld(state, bodyA[joint], frameA, joint);
  const [originB, turnB] = frameInWorld(state, bodyB[joint], frameB, joint);
  const offset = quat.unrotate(turnA, vec3.sub(originB, originA));
  const [x, y, z, w] = quat.multiply(quat.inverse(turnA), turnB);
  const wrapped = 2 * Math.atan2(x, w);
  const twist = wrapped + 2 * Math.PI * Math.round((stored[joint] - wrapped) / (2 * Math.PI));
  const [aside, along] = [Math.hypot(y, z), Math.hypot(x, w)];
  const swing = 2 * Math.atan2(aside, along);
  const scale = swing / (aside * along) || 0;
  return [...offset, twist, scale * (y * w - z * x), scale * (z * w + y * x), vec3.length(offset), swing];
}

/** How far the worst joint is from what it locks or limits, in length (m) or in angle (rad). */
export function worstJoint(world: World, axes: readonly number[]): number {
  const state = world.service(STATE);
  const { flags, bodyA, bodyB, locked, limited, limits } = state.joints.columns;
  const bodyFlags = state.bodies.columns.flags;
  let worst = 0;
  for (let joint = 0; joint < state.joints.count; joint++) {
    if (!(flags[joint] & JointFlag.alive) || flags[joint] & JointFlag.link) continue;
    if ((bodyFlags[bodyA[joint]] | bodyFlags[bodyB[joint]]) & BodyFlag.disabled) continue;
    const coordinates = coordinatesOf(state, joint);
    const excesses = axes.map((axis) => {
      const at = 2 * (JointAxis.count * joint + axis);
      if (locked[joint] & (1 << axis)) return coordinates[axis] - limits[at];
      if (!(limited[joint] & (1 << axis))) return 0;
      return Math.max(0, limits[at] - coordinates[axis], coordinates[axis] - limits[at + 1]);
    });
    worst = Math.max(worst, Math.hypot(...excesses));
  }
  return worst;
}

const three = (first: number): number[] => [first, first + 1, first + 2];

export const LENGTHS = [...three(JointAxis.linear), JointAxis.distance];
export const ANGLES = [...three(JointAxis.angular), JointAxis.swing];
