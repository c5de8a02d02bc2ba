import type { Candidates, State } from "@trunnion/core";
import { Box, ColliderFlag, Layer, NONE } from "@trunnion/core";
import { buildTree } from "../mesh/box-tree.js";
import type { BodyCopies } from "./body-copies.js";
import type { Machine } from "./machine.js";
import type { ShapeCopies } from "./shape-copies.js";

/** The query finds a body where it ended its step, and so one that went further than this is looked for apart (m). */
const SLOW_TRAVEL = 0.1;

/** The points themselves may move a dynamic body by about this share of its reach before it is looked at again. */
const GIVE = 0.1;

/** Copies the colliders round the working points, from one query, and keeps a tree over them. */
export class Obstacles {
  private readonly known = new Set<number>();
  /** The box of each obstacle's path. */
  private readonly boxes: number[] = [];
  private readonly box = new Float64Array(6);
  private fast: number[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly state: State,
    private readonly candidates: Candidates,
    private readonly shapes: ShapeCopies,
    private readonly bodies: BodyCopies,
  ) {}

  /** Call it once in each step, after the bodies have moved. */
  beginStep(): void {
    const { awake, bodies, colliders } = this.state;
    this.shapes.tidy();
    this.fast = [];
    for (const body of awake.columns.row.subarray(0, awake.count)) {
      if (this.bodies.travelOf(body) <= SLOW_TRAVEL) continue;
      for (let row = bodies.columns.firstCollider[body]; row !== NONE; row = colliders.columns.next[row]) {
        this.fast.push(row);
      }
    }
  }

  clear(): void {
    const { obstacles, branches, contacts, job } = this.machine;
    this.known.clear();
    this.boxes.length = obstacles.count = branches.count = contacts.count = 0;
    job.columns.low.fill(Infinity, 0, 3);
    job.columns.high.fill(-Infinity, 0, 3);
  }

  /** Widens the box that is covered to hold the one last measured, and `margin` more. May move tables. */
  cover(margin: number): void {
    const { low, high, least, greatest, origin } = this.machine.job.columns;
    const { box } = this;
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], least[axis] - margin);
      high[axis] = Math.max(high[axis], greatest[axis] + margin);
      box[axis] = origin[axis] + low[axis] - SLOW_TRAVEL;
      box[3 + axis] = origin[axis] + high[axis] + SLOW_TRAVEL;
    }
    if (!(box[0] <= box[3])) return;
    const found = [...this.fast];
    this.candidates.overlap(box, Layer.all, (collider) => {
      found.push(collider);
      return 0;
    });
    const before = this.known.size;
    for (const collider of found.sort((a, b) => a - b)) this.offer(collider);
    if (this.known.size > before) this.plant();
  }

  /** A query may give more than it must, so the choice is made again here, alike for every query. */
  private offer(collider: number): void {
    const { flags, body, box: fat } = this.state.colliders.columns;
    const { low, high, origin } = this.machine.job.columns;
    const isSolid = (flags[collider] & (ColliderFlag.present | ColliderFlag.trigger)) === ColliderFlag.present;
    if (!isSolid || this.known.has(collider)) return;
    const own = this.bodies.travelOf(body[collider]);
    const give = this.bodies.isDynamic(body[collider]) ? GIVE * this.state.bodies.columns.reach[body[collider]] : 0;
    const travel = own + Math.min(give, SLOW_TRAVEL);
    const path: number[] = [];
    for (let axis = 0; axis < 3; axis++) {
      const least = fat[Box.stride * collider + Box.min + axis] - origin[axis];
      const greatest = fat[Box.stride * collider + Box.max + axis] - origin[axis];
      if (least - own > high[axis] || greatest + own < low[axis]) return;
      path[axis] = least - travel;
      path[3 + axis] = greatest + travel;
    }
    this.known.add(collider);
    this.boxes.push(...path);
    this.add(collider, travel);
  }

  private add(collider: number, travel: number): void {
    const { obstacles, job, module } = this.machine;
    const real = this.state.colliders.columns;
    const body = real.body[collider];
    const shape = this.shapes.of(real.shape[collider]);
    const copy = travel > 0 || this.bodies.isDynamic(body) ? this.bodies.of(body) : NONE;
    const obstacle = obstacles.push();
    const at = obstacles.layout.stride.kind * obstacle;
    const own = obstacles.columns;
    const pose = copy === NONE ? real.pose : real.localPose;
    for (let axis = 0; axis < 3; axis++) {
      const base = copy === NONE ? job.columns.origin[axis] : this.state.bodies.columns.localCenter[3 * body + axis];
      own.localPosition[at + axis] = pose[7 * collider + axis] - base;
    }
    for (let k = 0; k < 4; k++) own.localRotation[at + k] = pose[7 * collider + 3 + k];
    own.size.set(shape.size, at);
    own.kind[at] = shape.kind;
    own.first[at] = shape.first;
    own.end[at] = shape.end;
    own.body[at] = copy;
    own.travel[at] = travel;
    own.friction[at] = real.friction[collider];
    own.restitution[at] = real.restitution[collider];
    own.group[at] = real.group[collider];
    own.mask[at] = real.mask[collider];
    own.row[at] = collider;
    module.calls.placeObstacle(obstacle);
  }

  private plant(): void {
    const { branches } = this.machine;
    const { boxes, skips, items } = buildTree(this.boxes);
    branches.resize(skips.length);
    const { low, high, skip, first, size } = branches.columns;
    for (let node = 0, at = 0; node < skips.length; node++, at += branches.layout.stride.low) {
      for (let axis = 0; axis < 3; axis++) {
        low[at + axis] = boxes[6 * node + axis];
        high[at + axis] = boxes[6 * node + 3 + axis];
      }
      skip[at] = skips[node];
      first[at] = items[node];
      size[at] = items[node] === NONE ? 0 : 1;
    }
  }
}
