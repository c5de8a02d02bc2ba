import {
  atan2,
  cos,
  type Drawing,
  JointAxis,
  STATE,
  sin,
  type Vec3,
  vec3,
  WORLD_BODY,
  type World,
} from "@trunnion/core";
import { Matrix4, Vector3 } from "three";
import { type Poses, poseMatrix } from "../poses.js";
import { shownJoints } from "./overlays.js";
import { Sketch } from "./sketch.js";

const [AXIS, LIMIT, NEEDLE] = [0x4dd2ff, 0xff7a45, 0xffffff];
/** The radius of a line, over the reach of its joint's marks. */
const WIDTH = 0.028;
const SEGMENTS_IN_TURN = 32;
const [LINEAR, ANGULAR] = [0b111 << JointAxis.linear, 0b111 << JointAxis.angular];

/** A frame of a joint, in the world. */
interface Frame {
  readonly origin: Vec3;
  readonly axes: readonly Vec3[];
}

/** The points at `radius` from a centre, from one angle to another, which count from `u` towards `v`. */
function arc(center: Vec3, u: Vec3, v: Vec3, radius: number, from: number, to: number): Vec3[] {
  const span = Math.min(to - from, 2 * Math.PI);
  const segments = Math.max(1, Math.ceil((SEGMENTS_IN_TURN * span) / (2 * Math.PI)));
  return Array.from({ length: segments + 1 }, (_, at) => {
    const angle = from + (span * at) / segments;
    return vec3.addScaled(vec3.addScaled(center, u, radius * cos(angle)), v, radius * sin(angle));
  });
}

/** The marks of all joints. `reach` is the size of those of one. */
class Marks {
  readonly axes = new Sketch();
  readonly limits = new Sketch();
  readonly needles = new Sketch();
  reach = 1;

  /** A rail from `origin` along a unit vector, with a ring at each end that has a stop. */
  slide(origin: Vec3, along: Vec3, [lower, upper]: readonly number[], now: number): void {
    const { reach } = this;
    const at = (offset: number): Vec3 => vec3.addScaled(origin, along, offset);
    const ends = [lower > -Infinity ? lower : now - 2 * reach, upper < Infinity ? upper : now + 2 * reach];
    this.axes.trace(WIDTH * reach, ends.map(at));
    for (const stop of [lower, upper].filter(Number.isFinite)) this.stop(at(stop), along);
  }

  stop(center: Vec3, along: Vec3): void {
    const u = vec3.unit(vec3.cross(along, Math.abs(along[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
    this.limits.trace(WIDTH * this.reach, arc(center, u, vec3.cross(along, u), 0.5 * this.reach, 0, 2 * Math.PI));
  }

  /** The axis of a turn, the sector that its limits leave, and a needle that points along `arm` if that is off the axis. */
  turn(a: Frame, b: Frame, axis: number, [lower, upper]: readonly number[], arm: Vec3): void {
    const { reach } = this;
    const [width, zero] = [WIDTH * reach, axis === 0 ? 1 : 0];
    this.axes.trace(
      width,
      [-reach, reach].map((offset) => vec3.addScaled(b.origin, a.axes[axis], offset)),
    );
    if (lower === -Infinity && upper === Infinity) return;
    // With one stop, a quarter of a turn shows which side of it is free.
    const [from, to] = [
      lower > -Infinity ? lower : upper - Math.PI / 2,
      upper < Infinity ? upper : lower + Math.PI / 2,
    ];
    const sideOf = ({ axes }: Frame): Vec3 => vec3.cross(axes[axis], axes[zero]);
    const [x, y] = [vec3.dot(arm, b.axes[zero]), vec3.dot(arm, sideOf(b))];
    const bearing = Math.abs(x) + Math.abs(y) > 0.01 * reach ? atan2(y, x) : 0;
    const rim = arc(b.origin, a.axes[zero], sideOf(a), reach, bearing + from, bearing + to);
    this.limits.trace(width, [
      ...(lower > -Infinity ? [b.origin] : []),
      ...rim,
      ...(upper < Infinity ? [b.origin] : []),
    ]);
    this.needles.add(width, b.origin, arc(b.origin, b.axes[zero], sideOf(b), 1.15 * reach, bearing, bearing)[0]);
  }

  /** The cone within which X of frame b stays. */
  cone({ axes: [x, y, z] }: Frame, b: Frame, angle: number): void {
    const [width, side] = [WIDTH * this.reach, 1.3 * this.reach];
    const rim = arc(vec3.addScaled(b.origin, x, side * cos(angle)), y, z, side * sin(angle), 0, 2 * Math.PI);
    this.limits.trace(width, rim);
    for (let at = 0; at < SEGMENTS_IN_TURN; at += SEGMENTS_IN_TURN / 4) this.limits.add(width, b.origin, rim[at]);
    this.needles.add(width, b.origin, vec3.addScaled(b.origin, b.axes[0], 1.15 * side));
  }
}

/** The axes about and along which joints leave their bodies free, and the limits on those. */
export function drawJointAxes(world: World, poses: Poses): Drawing[] {
  const { joints, bodies } = world.service(STATE);
  const { frameA, frameB, locked, limited, limits } = joints.columns;
  const { id, thickness } = bodies.columns;
  const [marks, matrix, carrier, column] = [new Marks(), new Matrix4(), new Matrix4(), new Vector3()];
  const frameOf = (body: number, frames: Float64Array, row: number): Frame => {
    poseMatrix(frames, 7 * row, matrix);
    if (body !== WORLD_BODY) matrix.premultiply(poses.matrix({ id: id[body] }, carrier));
    const [x, y, z, origin] = [0, 1, 2, 3].map((at) => column.setFromMatrixColumn(matrix, at).toArray());
    return { origin, axes: [x, y, z] };
  };
  for (const { row, sides, moving } of shownJoints(world)) {
    const held = locked[row] | limited[row];
    // A ball joint with no limits has no axis of its own, and a rod or a grab none at all.
    if (limited[row] === 0 && [0, LINEAR].includes(held & (LINEAR | ANGULAR))) continue;
    const [a, b] = [frameOf(sides[0], frameA, row), frameOf(sides[1], frameB, row)];
    const armOf = (body: number): Vec3 =>
      body === WORLD_BODY
        ? [0, 0, 0]
        : vec3.sub(column.setFromMatrixPosition(poses.matrix({ id: id[body] }, carrier)).toArray(), b.origin);
    const sizeOf = (body: number): number => Math.max(2 * thickness[body], vec3.length(armOf(body))) || Infinity;
    marks.reach = Math.min(1, ...moving.map(sizeOf));
    const has = (bits: Uint32Array, coordinate: number): boolean => (bits[row] & (1 << coordinate)) !== 0;
    const rangeOf = (coordinate: number): number[] => {
      const at = 2 * (JointAxis.count * row + coordinate);
      return has(limited, coordinate) ? [limits[at], limits[at + 1]] : [-Infinity, Infinity];
    };
    const gap = vec3.sub(b.origin, a.origin);
    for (let axis = 0; axis < 3; axis++) {
      const [linear, angular] = [JointAxis.linear + axis, JointAxis.angular + axis];
      if (held & LINEAR && !has(locked, linear)) {
        marks.slide(a.origin, a.axes[axis], rangeOf(linear), vec3.dot(gap, a.axes[axis]));
      }
      const isMarked = has(limited, angular) || (locked[row] & ANGULAR) !== 0;
      if (isMarked && !has(locked, angular)) marks.turn(a, b, axis, rangeOf(angular), armOf(sides[1]));
    }
    if (has(limited, JointAxis.swing)) marks.cone(a, b, rangeOf(JointAxis.swing)[1]);
    for (const length of vec3.length(gap) > 0 ? rangeOf(JointAxis.distance) : []) {
      if (length > 0 && length < Infinity) marks.stop(vec3.addScaled(a.origin, vec3.unit(gap), length), vec3.unit(gap));
    }
  }
  return [
    marks.axes.drawing("lines", AXIS),
    marks.limits.drawing("lines", LIMIT),
    marks.needles.drawing("lines", NEEDLE),
  ];
}
