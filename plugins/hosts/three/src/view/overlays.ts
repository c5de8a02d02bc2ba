import {
  BodyFlag,
  Box,
  ColliderFlag,
  type Drawing,
  JointAxis,
  JointFlag,
  NONE,
  SHAPE_LIBRARY,
  STATE,
  SYSTEM_HOST,
  vec3,
  WORLD_BODY,
  type World,
} from "@trunnion/core";
import { Matrix4, Vector3 } from "three";
import type { Poses } from "../poses.js";
import { Sketch } from "./sketch.js";

// The layers that show what the engine holds besides shapes, each as drawings.

const [STEEL, BRASS, CONTACT, BOUND] = [0xdde3ec, 0xffd166, 0xff3b5c, 0x6ee7b7];
/** Markers are sized by the inner radius of the thinnest body that they mark, and this is the most that counts (m). */
const THICKEST = 0.4;
const LINEAR_AXES = 0b111 << JointAxis.linear;

/** The joints that are drawn, each with the rows of its two bodies, and of those among them that can move. */
export function* shownJoints(world: World): Generator<{ row: number; sides: number[]; moving: number[] }> {
  const { joints, bodies } = world.service(STATE);
  const { flags, bodyA, bodyB, geared, owner } = joints.columns;
  const bodyFlags = bodies.columns.flags;
  for (let row = 0; row < joints.count; row++) {
    const isShown = (flags[row] & (JointFlag.alive | JointFlag.link)) === JointFlag.alive;
    if (!isShown || geared[2 * row] !== NONE || owner[row] !== 0) continue;
    const sides = [bodyA[row], bodyB[row]];
    if (sides.some((body) => bodyFlags[body] & (BodyFlag.disabled | BodyFlag.diverged))) continue;
    yield { row, sides, moving: sides.filter((body) => !(bodyFlags[body] & BodyFlag.static)) };
  }
}

/** A ball at each anchor, a rod from it to each moving body, and a rod between anchors that may part. */
export function drawJoints(world: World, poses: Poses): Drawing[] {
  const { joints, bodies } = world.service(STATE);
  const { frameA, frameB, locked } = joints.columns;
  const { id, thickness, localCenter } = bodies.columns;
  const [anchors, rods, matrix, point] = [new Sketch(), new Sketch(), new Matrix4(), new Vector3()];
  const place = (body: number, local: Float64Array, at: number): number[] => {
    point.fromArray(local, at);
    return (body === WORLD_BODY ? point : point.applyMatrix4(poses.matrix({ id: id[body] }, matrix))).toArray();
  };
  for (const { row, sides, moving } of shownJoints(world)) {
    const size = Math.min(THICKEST, ...moving.map((body) => thickness[body] || Infinity));
    const ends = [place(sides[0], frameA, 7 * row), place(sides[1], frameB, 7 * row)];
    anchors.add(0.25 * size, ends[0]);
    if ((locked[row] & LINEAR_AXES) !== LINEAR_AXES) anchors.add(0.25 * size, ends[1]);
    rods.add(0.07 * size, ...ends);
    for (const [side, body] of sides.entries()) {
      if (moving.includes(body)) rods.add(0.07 * size, ends[side], place(body, localCenter, 3 * body));
    }
  }
  return [anchors.drawing("points", BRASS), rods.drawing("lines", STEEL)];
}

/** A ball at each point of contact, and a spike along its normal. */
export function drawContacts(world: World): Drawing[] {
  const [dots, normals] = [new Sketch(), new Sketch()];
  const host = world.service(SYSTEM_HOST);
  const { thickness } = world.service(STATE).bodies.columns;
  for (const { a, b, points, normal } of world.contacts()) {
    const moving = [a, b].filter(({ type }) => type !== "static");
    const size = Math.min(THICKEST, ...moving.map((body) => thickness[host.bodyRow(body, "")] || Infinity));
    dots.add(0.16 * size, ...points);
    for (const point of points) normals.add(0.04 * size, point, vec3.addScaled(point, normal, size));
  }
  return [dots.drawing("points", CONTACT), normals.drawing("lines", CONTACT)];
}

/** The edges of the box that the broad phase has for each collider. */
export function drawBoxes(world: World): Drawing[] {
  const { colliders } = world.service(STATE);
  const { flags, box, shape } = colliders.columns;
  const shapes = world.service(SHAPE_LIBRARY).rows;
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row < colliders.count; row++) {
    if (!(flags[row] & ColliderFlag.present) || shapes[shape[row]]?.volume === Infinity) continue;
    const first = vertices.length / 3;
    for (let corner = 0; corner < 8; corner++) {
      for (let axis = 0; axis < 3; axis++) {
        const bit = 1 << axis;
        vertices.push(box[Box.stride * row + (corner & bit ? Box.max : Box.min) + axis]);
        if (corner & bit) indices.push(first + corner - bit, first + corner);
      }
    }
  }
  return [{ kind: "lines", vertices: Float64Array.from(vertices), indices: Uint32Array.from(indices), color: BOUND }];
}
