import { cos, sin } from "./functions.js";

// These return new arrays. They are for set-up and handles; inner loops work on scalars.

/** x, y, z. */
export type Vec3 = [x: number, y: number, z: number];
/** A unit quaternion. */
export type Quat = [x: number, y: number, z: number, w: number];

type Numbers = ArrayLike<number>;

/** Arithmetic on vectors. Every result is a new array. */
export const vec3 = {
  /** The three numbers from `array[at]` on. */
  read: (array: Numbers, at = 0): Vec3 => [array[at], array[at + 1], array[at + 2]],
  add: (a: Numbers, b: Numbers): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]],
  sub: (a: Numbers, b: Numbers): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]],
  scale: (a: Numbers, k: number): Vec3 => [a[0] * k, a[1] * k, a[2] * k],
  /** `a + k b`. */
  addScaled: (a: Numbers, b: Numbers, k: number): Vec3 => [a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k],
  dot: (a: Numbers, b: Numbers): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2],
  cross: (a: Numbers, b: Numbers): Vec3 => [
    a[1] * b[2] - a[2] * b[1],
    a[2] * b[0] - a[0] * b[2],
    a[0] * b[1] - a[1] * b[0],
  ],
  length: (a: Numbers): number => Math.sqrt(vec3.dot(a, a)),
  unit: (a: Numbers): Vec3 => vec3.scale(a, 1 / vec3.length(a)),
};

/** Arithmetic on rotations. Every result is a new array. */
export const quat = {
  /** The four numbers from `array[at]` on. */
  read: (array: Numbers, at = 0): Quat => [array[at], array[at + 1], array[at + 2], array[at + 3]],
  /** `b`, then `a`. */
  multiply: (a: Numbers, b: Numbers): Quat => [
    a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
    a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
    a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  ],
  inverse: (q: Numbers): Quat => [-q[0], -q[1], -q[2], q[3]],
  unit(q: Numbers): Quat {
    const length = Math.sqrt(vec3.dot(q, q) + q[3] * q[3]);
    return [q[0] / length, q[1] / length, q[2] / length, q[3] / length];
  },
  rotate(q: Numbers, v: Numbers): Vec3 {
    const t = vec3.scale(vec3.cross(q, v), 2);
    return vec3.add(vec3.addScaled(v, t, q[3]), vec3.cross(q, t));
  },
  /** Rotates by the inverse of `q`. */
  unrotate: (q: Numbers, v: Numbers): Vec3 => quat.rotate(quat.inverse(q), v),
  /** The turn by `angle` about the unit vector `axis`. */
  fromAxisAngle: (axis: Numbers, angle: number): Quat => [...vec3.scale(axis, sin(angle / 2)), cos(angle / 2)],
};

/** Writes `v` turned by the rotation that starts at `q[at]` to `out`, from `outAt` on. Allocates nothing. */
export function rotateInto(
  q: Float64Array,
  at: number,
  x: number,
  y: number,
  z: number,
  out: Float64Array,
  outAt: number,
): void {
  const qx = q[at];
  const qy = q[at + 1];
  const qz = q[at + 2];
  const qw = q[at + 3];
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  out[outAt] = x + qw * tx + qy * tz - qz * ty;
  out[outAt + 1] = y + qw * ty + qz * tx - qx * tz;
  out[outAt + 2] = z + qw * tz + qx * ty - qy * tx;
}
