import { LIMITS } from "../constants.js";
import { copySix } from "../math/copy.js";
import { invertTensorInto, rotateTensorInto, type Tensor, tensor } from "../math/tensor.js";
import { quat, type Vec3, vec3 } from "../math/vector.js";
import type { Shape, ShapeLibrary } from "../slots/geometry.js";
import { BodyFlag } from "../state/bodies.js";
import { ColliderFlag } from "../state/colliders.js";
import type { State } from "../state/state.js";
import { collidersOf, withFlag } from "./lookup.js";

/** A body with no solid collider turns like a ball one metre across. */
const BARE_INERTIA: Tensor = [0.1, 0.1, 0.1, 0, 0, 0];
const NO_INERTIA: Tensor = [0, 0, 0, 0, 0, 0];
/** No moment is less than this share of their sum, so that the tensor of a needle can be inverted. */
const LEAST_MOMENT = 1e-12;
const ISOTROPY_TOLERANCE = 1e-12;

export const ROTATION_LOCKS = 7 * BodyFlag.lockRotation;
export const LOCKS = 63 * BodyFlag.lockTranslation;

interface Part {
  readonly shape: Shape;
  readonly solid: boolean;
  readonly mass: number;
  /** In the body's frame. */
  readonly centroid: Vec3;
  readonly unitInertia: Tensor;
}

function partOf(state: State, library: ShapeLibrary, collider: number): Part {
  const { shape: shapeRow, localPose, density, flags } = state.colliders.columns;
  const shape = library.rows[shapeRow[collider]] as Shape;
  const rotation = quat.read(localPose, 7 * collider + 3);
  const solid = !(flags[collider] & ColliderFlag.trigger);
  return {
    shape,
    solid,
    mass: solid && shape.volume < Infinity ? shape.volume * density[collider] : 0,
    centroid: vec3.add(vec3.read(localPose, 7 * collider), quat.rotate(rotation, shape.centroid)),
    unitInertia: tensor.rotate(shape.unitInertia, rotation),
  };
}

/** The parts' mass, their centre, and the inertia of 1 kg spread like them. Parts without mass share 1 kg evenly. */
function distribution(all: readonly Part[]): { mass: number; center: Vec3; unitInertia: Tensor } {
  const parts = all.filter((part) => part.solid && part.shape.volume < Infinity);
  const total = parts.reduce((sum, part) => sum + part.mass, 0);
  const shareOf = (part: Part): number => (total > 0 ? part.mass / total : 1 / parts.length);
  let center: Vec3 = [0, 0, 0];
  for (const part of parts) center = vec3.addScaled(center, part.centroid, shareOf(part));
  let unitInertia = NO_INERTIA;
  for (const part of parts) {
    const aboutCenter = tensor.addScaled(part.unitInertia, tensor.ofPoint(vec3.sub(part.centroid, center)), 1);
    unitInertia = tensor.addScaled(unitInertia, aboutCenter, shareOf(part));
  }
  const trace = unitInertia[0] + unitInertia[1] + unitInertia[2];
  if (!(trace > 0)) unitInertia = BARE_INERTIA;
  else if (!tensor.isPositiveDefinite(tensor.addScaled(unitInertia, BARE_INERTIA, -10 * LEAST_MOMENT * trace))) {
    unitInertia = tensor.addScaled(unitInertia, BARE_INERTIA, 20 * LEAST_MOMENT * trace);
  }
  const mass = total > 0 ? Math.min(Math.max(total, LIMITS.smallestMass), LIMITS.largestMass) : 1;
  return { mass, center, unitInertia };
}

function isIsotropic([xx, yy, zz, xy, xz, yz]: Tensor): boolean {
  return Math.abs(xx - yy) + Math.abs(xx - zz) + Math.abs(xy) + Math.abs(xz) + Math.abs(yz) <= ISOTROPY_TOLERANCE * xx;
}

/** Works out whatever of a body's mass, centre and inertia was not given, and its extents, from its colliders. */
export function updateMass(state: State, library: ShapeLibrary, body: number): void {
  const bodies = state.bodies.columns;
  const flags = bodies.flags[body];
  const parts = collidersOf(state, body).map((collider) => partOf(state, library, collider));
  const { mass, center, unitInertia } = distribution(parts);
  if (!(flags & BodyFlag.givenMass)) bodies.mass[body] = mass;
  if (!(flags & BodyFlag.givenCenter)) bodies.localCenter.set(center, 3 * body);
  if (!(flags & BodyFlag.givenInertia)) {
    bodies.inertia.set(tensor.addScaled(NO_INERTIA, unitInertia, bodies.mass[body]), 6 * body);
  }
  invertTensorInto(bodies.inertia, 6 * body, bodies.inverseInertia, 6 * body);
  bodies.flags[body] = withFlag(flags, BodyFlag.isotropic, isIsotropic(tensor.read(bodies.inertia, 6 * body)));

  const localCenter = vec3.read(bodies.localCenter, 3 * body);
  let reach = 0;
  let lever = 0;
  let thickness = Infinity;
  for (const { shape, centroid, solid } of parts) {
    const farthest = Math.min(vec3.length(vec3.sub(centroid, localCenter)) + shape.outerRadius, LIMITS.distance);
    reach = Math.max(reach, farthest);
    lever = Math.max(lever, farthest - shape.rounding);
    if (solid) thickness = Math.min(thickness, shape.innerRadius);
  }
  bodies.reach[body] = reach;
  bodies.lever[body] = lever;
  bodies.thickness[body] = thickness;
}

/**
 * Writes a dynamic body's inverse inertia in world axes, at the rotation that starts at `q[qAt]`. A lock takes up the
 * torque about its axis, so the free axes get the inverse of their own block of the tensor.
 */
export function worldInverseInertia(
  bodies: State["bodies"]["columns"],
  body: number,
  q: Float64Array,
  qAt: number,
  out: Float64Array,
  at: number,
): void {
  const flags = bodies.flags[body];
  if (flags & ROTATION_LOCKS) {
    rotateTensorInto(bodies.inertia, 6 * body, q, qAt, out, at);
    invertFreeAxes(flags, out, at);
  } else if (flags & BodyFlag.isotropic) copySix(bodies.inverseInertia, 6 * body, out, at);
  else rotateTensorInto(bodies.inverseInertia, 6 * body, q, qAt, out, at);
}

function invertFreeAxes(flags: number, out: Float64Array, at: number): void {
  const x = flags & BodyFlag.lockRotation;
  const y = flags & (BodyFlag.lockRotation << 1);
  const z = flags & (BodyFlag.lockRotation << 2);
  if (x || y) out[at + 3] = 0;
  if (x || z) out[at + 4] = 0;
  if (y || z) out[at + 5] = 0;
  invertTensorInto(out, at, out, at);
  if (x) out[at] = 0;
  if (y) out[at + 1] = 0;
  if (z) out[at + 2] = 0;
}
