import { LIMITS, NONE, SPECULATIVE_DISTANCE } from "../constants.js";
import { rotateInto } from "../math/vector.js";
import { Scratch } from "../memory/scratch.js";
import type { Shape, ShapeLibrary, ShapeTypes } from "../slots/geometry.js";
import { Box, ColliderFlag } from "../state/colliders.js";
import type { State } from "../state/state.js";
import type { QueryGate } from "./candidates.js";

/** Two boxes that each clear their shape by this overlap whenever the shapes can have contact points. */
const CLEARANCE = SPECULATIVE_DISTANCE / 2;
/** The room that a moving shape gets to stir in without a new box: a share of its radius, up to a length. */
const MARGIN_SHARE = 0.125;
const LARGEST_MARGIN = 0.05;
/** Boxes are cut off here, so that a plane's is finite. */
const FARTHEST = 4 * LIMITS.distance;
/** Moving a number outwards by this share of itself makes up for rounding it to 32 bits. */
const ROUNDING = 1.2e-7;

/** A comparison that always goes one way is quicker than `Math.min` and `max`. */
const clamp = (x: number): number => (Math.abs(x) > FARTHEST ? Math.sign(x) * FARTHEST : x);

/** Keeps the colliders' poses and fat boxes in step with their bodies. Any of its calls may move tables. */
export class Placement {
  private readonly scratch = new Scratch();
  private readonly tight = new Float64Array(6);

  constructor(
    private readonly state: State,
    private readonly library: ShapeLibrary,
    private readonly types: () => ShapeTypes,
    private readonly gate: QueryGate,
  ) {}

  /** Places the colliders of `count` bodies, whose surfaces have moved by at most `travel`. */
  followAll(bodies: Int32Array, travel: Float64Array, count: number): void {
    const strained = this.scratch.int32("strained", this.state.colliders.capacity);
    const strainedCount = this.poseAll(bodies, travel, count, strained);
    if (strainedCount > 0) this.reportAll(strained, this.refit(strained, strainedCount, false));
  }

  /** The same for one body. */
  follow(body: number, travel: number): void {
    this.followAll(this.scratch.int32("body", 1).fill(body), this.scratch.float64("travel", 1).fill(travel), 1);
  }

  /** Places a collider and gives it a new box. */
  place(collider: number): void {
    const one = this.scratch.int32("collider", 1).fill(collider);
    this.pose(collider, this.state.colliders.columns.body[collider]);
    this.reportAll(one, this.refit(one, 1, true));
  }

  /** Tells the broad phase and the query that a collider's box or flags changed. */
  report(collider: number): void {
    this.reportAll(this.scratch.int32("collider", 1).fill(collider), 1);
  }

  private reportAll(colliders: Int32Array, count: number): void {
    const { moved } = this.state;
    let end = moved.count;
    moved.reserve(end + count);
    const { row } = moved.columns;
    const { flags } = this.state.colliders.columns;
    for (let i = 0; i < count; i++) {
      const bits = flags[colliders[i]];
      flags[colliders[i]] = bits | ColliderFlag.moved;
      if (!(bits & ColliderFlag.moved)) row[end++] = colliders[i];
    }
    moved.count = end;
    this.gate.note(colliders, count);
  }

  /** Lists in `strained` the colliders that may have left their boxes, and returns how many. It moves no table. */
  private poseAll(bodies: Int32Array, travel: Float64Array, count: number, strained: Int32Array): number {
    const { firstCollider } = this.state.bodies.columns;
    const { next, slack } = this.state.colliders.columns;
    let strainedCount = 0;
    for (let i = 0; i < count; i++) {
      const body = bodies[i];
      for (let row = firstCollider[body]; row !== NONE; row = next[row]) {
        this.pose(row, body);
        slack[row] -= travel[i];
        if (slack[row] < 0) strained[strainedCount++] = row;
      }
    }
    return strainedCount;
  }

  private pose(collider: number, body: number): void {
    const { position, rotation } = this.state.bodies.columns;
    const { localPose, pose } = this.state.colliders.columns;
    const at = 7 * collider;
    rotateInto(rotation, 4 * body, localPose[at], localPose[at + 1], localPose[at + 2], pose, at);
    pose[at] += position[3 * body];
    pose[at + 1] += position[3 * body + 1];
    pose[at + 2] += position[3 * body + 2];
    const ax = rotation[4 * body];
    const ay = rotation[4 * body + 1];
    const az = rotation[4 * body + 2];
    const aw = rotation[4 * body + 3];
    const bx = localPose[at + 3];
    const by = localPose[at + 4];
    const bz = localPose[at + 5];
    const bw = localPose[at + 6];
    pose[at + 3] = aw * bx + ax * bw + ay * bz - az * by;
    pose[at + 4] = aw * by + ay * bw + az * bx - ax * bz;
    pose[at + 5] = aw * bz + az * bw + ax * by - ay * bx;
    pose[at + 6] = aw * bw - ax * bx - ay * by - az * bz;
  }

  /** Gives new boxes to `all` the colliders, or to those that have left theirs. Lists them in place, and returns how many. */
  private refit(colliders: Int32Array, count: number, all: boolean): number {
    const types = this.types();
    const { tight } = this;
    const { rows } = this.library;
    const { box, flags, pose, shape: shapeRow, slack } = this.state.colliders.columns;
    let escaped = 0;
    for (let i = 0; i < count; i++) {
      const collider = colliders[i];
      const shape = rows[shapeRow[collider]] as Shape;
      types.bound(shape, pose, 7 * collider, tight);
      const at = Box.stride * collider;
      const belowX = tight[0] - box[at + Box.min];
      const belowY = tight[1] - box[at + Box.min + 1];
      const belowZ = tight[2] - box[at + Box.min + 2];
      const aboveX = box[at + Box.max] - tight[3];
      const aboveY = box[at + Box.max + 1] - tight[4];
      const aboveZ = box[at + Box.max + 2] - tight[5];
      // One branch, since which side it leaves by cannot be predicted.
      const isLow = +(belowX < CLEARANCE) | +(belowY < CLEARANCE) | +(belowZ < CLEARANCE);
      const isHigh = +(aboveX < CLEARANCE) | +(aboveY < CLEARANCE) | +(aboveZ < CLEARANCE);
      if (!(all || isLow | isHigh)) {
        slack[collider] = Math.min(belowX, aboveX, belowY, aboveY, belowZ, aboveZ) - CLEARANCE;
        continue;
      }
      const isFixed = flags[collider] & ColliderFlag.fixed;
      const margin = isFixed ? 0 : Math.min(LARGEST_MARGIN, MARGIN_SHARE * shape.outerRadius);
      for (let axis = 0; axis < 3; axis++) {
        const low = clamp(tight[axis] - CLEARANCE - margin);
        const high = clamp(tight[3 + axis] + CLEARANCE + margin);
        box[at + Box.min + axis] = low - ROUNDING * Math.abs(low);
        box[at + Box.max + axis] = high + ROUNDING * Math.abs(high);
      }
      slack[collider] = margin;
      colliders[escaped++] = collider;
    }
    return escaped;
  }
}
