import {
  MANIFOLD_POINTS,
  MANIFOLD_STRIDE,
  rotateInto,
  type Shape,
  type ShapeLibrary,
  type State,
} from "@trunnion/core";
import { multiplyInto, trialRotation } from "../trial-pose.js";

/**
 * Writes two unit vectors that are square to each other and to the unit vector `normal`, with `t1 × t2 = normal`
 * (Duff et al. 2017). They depend on the normal alone.
 */
export function tangentsInto(normal: ArrayLike<number>, at: number, out: Float64Array, outAt: number): void {
  const x = normal[at],
    y = normal[at + 1],
    z = normal[at + 2];
  const sign = z < 0 ? -1 : 1;
  const a = -1 / (sign + z);
  const b = x * y * a;
  out[outAt] = 1 + sign * x * x * a;
  out[outAt + 1] = sign * b;
  out[outAt + 2] = -sign * x;
  out[outAt + 3] = b;
  out[outAt + 4] = sign + y * y * a;
  out[outAt + 5] = -y;
}

/**
 * The points of one manifold at a time, at the trial poses in `state.movers`.
 *
 * The normal stays as the narrow phase found it. A corner goes where its body takes it, but the point of a round
 * shape does not turn with the shape as it rolls, or the shape would seem to lift off and would sink.
 */
export class ContactPoints {
  /** The number of points. */
  count = 0;
  /** A unit vector from a to b. */
  readonly normal = new Float64Array(3);
  /** The gap at each point, negative where the shapes overlap. */
  readonly separation = new Float64Array(MANIFOLD_POINTS);
  /** Each point from the centre of mass of a: x, y, z for each. */
  readonly armA = new Float64Array(3 * MANIFOLD_POINTS);
  /** The same from that of b. */
  readonly armB = new Float64Array(3 * MANIFOLD_POINTS);
  /** The turn of a body since the step began, then the shortest turn that takes its shape's axis to the same place. */
  private readonly turns = new Float64Array(8);
  /** A shape's axis at the start and now, then two turned vectors. */
  private readonly vectors = new Float64Array(12);

  /** `shapes` is the world's `SHAPE_LIBRARY`. */
  constructor(
    private readonly state: State,
    private readonly shapes: ShapeLibrary,
  ) {}

  /** Takes the points of a row of `state.contactConstraints` as they were at the start of the step. */
  atStart(constraint: number): void {
    const { normal, pointCount, separation, armA, armB } = this.state.manifolds.columns;
    const m = MANIFOLD_STRIDE * this.state.contactConstraints.columns.manifold[constraint];
    const count = pointCount[m];
    // A normal in single precision is not quite of unit length.
    const scale = 1.5 - 0.5 * (normal[m] * normal[m] + normal[m + 1] * normal[m + 1] + normal[m + 2] * normal[m + 2]);
    this.count = count;
    for (let k = 0; k < 3; k++) this.normal[k] = scale * normal[m + k];
    for (let point = 0; point < count; point++) this.separation[point] = separation[m + point];
    for (let k = 0; k < 3 * count; k++) {
      this.armA[k] = armA[m + k];
      this.armB[k] = armB[m + k];
    }
  }

  /** Takes the points of a row of `state.contactConstraints` at the trial poses. */
  evaluate(constraint: number): void {
    const { manifold, moverA, moverB } = this.state.contactConstraints.columns;
    const { colliderA, colliderB } = this.state.contacts.columns;
    const m = MANIFOLD_STRIDE * manifold[constraint];
    const contact = this.state.manifolds.columns.contact[m];
    this.atStart(constraint);
    this.carry(moverA[constraint], colliderA[contact], m, -1, this.armA);
    this.carry(moverB[constraint], colliderB[contact], m, 1, this.armB);
  }

  /**
   * Writes the Jacobian of a point's motion, b relative to a, along `direction` (the normal, for its separation, or a
   * tangent): twelve numbers, linear and angular of a and then of b.
   */
  jacobianInto(point: number, direction: Float64Array, at: number, out: Float64Array, outAt: number): void {
    const { armA, armB } = this;
    const x = direction[at],
      y = direction[at + 1],
      z = direction[at + 2];
    const p = 3 * point;
    out[outAt] = -x;
    out[outAt + 1] = -y;
    out[outAt + 2] = -z;
    out[outAt + 3] = armA[p + 2] * y - armA[p + 1] * z;
    out[outAt + 4] = armA[p] * z - armA[p + 2] * x;
    out[outAt + 5] = armA[p + 1] * x - armA[p] * y;
    out[outAt + 6] = x;
    out[outAt + 7] = y;
    out[outAt + 8] = z;
    out[outAt + 9] = armB[p + 1] * z - armB[p + 2] * y;
    out[outAt + 10] = armB[p + 2] * x - armB[p] * z;
    out[outAt + 11] = armB[p] * y - armB[p + 1] * x;
  }

  /** Moves one side's arms with its body, and the separations with them. `sign` is -1 for a and 1 for b. */
  private carry(mover: number, collider: number, m: number, sign: 1 | -1, arms: Float64Array): void {
    const { state, turns, vectors, normal, separation } = this;
    const { position, body } = state.movers.columns;
    const { center, rotation } = state.bodies.columns;
    const row = body[mover];
    const shape = this.shapes.rows[state.colliders.columns.shape[collider]] as Shape;
    const nx = normal[0],
      ny = normal[1],
      nz = normal[2];
    const travel =
      nx * (position[6 * mover] - center[3 * row]) +
      ny * (position[6 * mover + 1] - center[3 * row + 1]) +
      nz * (position[6 * mover + 2] - center[3 * row + 2]);
    trialRotation(state, mover, turns, 0);
    for (let k = 0; k < 3; k++) turns[4 + k] = -rotation[4 * row + k];
    turns[7] = rotation[4 * row + 3];
    multiplyInto(turns, 0, 1, turns, 4, turns, 0);
    const { rounding } = shape;
    const revolved = shape.rollingRadius > rounding;
    if (revolved) this.findSwing(collider);
    const qx = turns[0],
      qy = turns[1],
      qz = turns[2],
      qw = turns[3];
    for (let point = 0, p = 0; point < this.count; point++, p += 3) {
      // The body carries the point of its core: a sphere's centre, the segment of a capsule, or else the surface.
      const depth = sign * (rounding + 0.5 * state.manifolds.columns.separation[m + point]);
      const x = arms[p] + depth * nx,
        y = arms[p + 1] + depth * ny,
        z = arms[p + 2] + depth * nz;
      const tx = 2 * (qy * z - qz * y),
        ty = 2 * (qz * x - qx * z),
        tz = 2 * (qx * y - qy * x);
      let dx = qw * tx + qy * tz - qz * ty,
        dy = qw * ty + qz * tx - qx * tz,
        dz = qw * tz + qx * ty - qy * tx;
      if (revolved) {
        vectors[6] = x;
        vectors[7] = y;
        vectors[8] = z;
        this.turnRevolved(collider, row);
        dx = vectors[6] - x;
        dy = vectors[7] - y;
        dz = vectors[8] - z;
      }
      arms[p] += dx;
      arms[p + 1] += dy;
      arms[p + 2] += dz;
      separation[point] += sign * (travel + nx * dx + ny * dy + nz * dz);
    }
  }

  private findSwing(collider: number): void {
    const { turns, vectors: v } = this;
    rotateInto(this.state.colliders.columns.pose, 7 * collider + 3, 0, 1, 0, v, 0);
    rotateInto(turns, 0, v[0], v[1], v[2], v, 3);
    const w = 1 + v[0] * v[3] + v[1] * v[4] + v[2] * v[5];
    const scale = 1 / Math.sqrt(Math.max(2 * w, Number.EPSILON));
    turns[4] = scale * (v[1] * v[5] - v[2] * v[4]);
    turns[5] = scale * (v[2] * v[3] - v[0] * v[5]);
    turns[6] = scale * (v[0] * v[4] - v[1] * v[3]);
    turns[7] = scale * w;
  }

  /** A cylinder or a cone looks the same however it turns about its axis, so only its swing moves a point on it. */
  private turnRevolved(collider: number, body: number): void {
    const { turns, vectors: v } = this;
    const { pose } = this.state.colliders.columns;
    const { center } = this.state.bodies.columns;
    const x = pose[7 * collider] - center[3 * body];
    const y = pose[7 * collider + 1] - center[3 * body + 1];
    const z = pose[7 * collider + 2] - center[3 * body + 2];
    rotateInto(turns, 4, v[6] - x, v[7] - y, v[8] - z, v, 6);
    rotateInto(turns, 0, x, y, z, v, 9);
    for (let k = 0; k < 3; k++) v[6 + k] += v[9 + k];
  }
}
