import type { Vec3 } from "./vector.js";

/** A symmetric 3 by 3 tensor. */
export type Tensor = [xx: number, yy: number, zz: number, xy: number, xz: number, yz: number];

type Numbers = ArrayLike<number>;
type Output = { [index: number]: number };

/** Writes `R T Rᵀ` for the tensor at `t[at]` and the rotation at `q[qAt]`. Allocates nothing. */
export function rotateTensorInto(
  t: Float64Array,
  at: number,
  q: Float64Array,
  qAt: number,
  out: Float64Array,
  outAt: number,
): void {
  const x = q[qAt];
  const y = q[qAt + 1];
  const z = q[qAt + 2];
  const w = q[qAt + 3];
  const r00 = 1 - 2 * (y * y + z * z);
  const r01 = 2 * (x * y - z * w);
  const r02 = 2 * (x * z + y * w);
  const r10 = 2 * (x * y + z * w);
  const r11 = 1 - 2 * (x * x + z * z);
  const r12 = 2 * (y * z - x * w);
  const r20 = 2 * (x * z - y * w);
  const r21 = 2 * (y * z + x * w);
  const r22 = 1 - 2 * (x * x + y * y);
  const xx = t[at];
  const yy = t[at + 1];
  const zz = t[at + 2];
  const xy = t[at + 3];
  const xz = t[at + 4];
  const yz = t[at + 5];
  const m00 = r00 * xx + r01 * xy + r02 * xz;
  const m01 = r00 * xy + r01 * yy + r02 * yz;
  const m02 = r00 * xz + r01 * yz + r02 * zz;
  const m10 = r10 * xx + r11 * xy + r12 * xz;
  const m11 = r10 * xy + r11 * yy + r12 * yz;
  const m12 = r10 * xz + r11 * yz + r12 * zz;
  const m20 = r20 * xx + r21 * xy + r22 * xz;
  const m21 = r20 * xy + r21 * yy + r22 * yz;
  const m22 = r20 * xz + r21 * yz + r22 * zz;
  out[outAt] = m00 * r00 + m01 * r01 + m02 * r02;
  out[outAt + 1] = m10 * r10 + m11 * r11 + m12 * r12;
  out[outAt + 2] = m20 * r20 + m21 * r21 + m22 * r22;
  out[outAt + 3] = m00 * r10 + m01 * r11 + m02 * r12;
  out[outAt + 4] = m00 * r20 + m01 * r21 + m02 * r22;
  out[outAt + 5] = m10 * r20 + m11 * r21 + m12 * r22;
}

/** Writes the inverse of the tensor at `t[at]`, which may be in place. Allocates nothing. */
export function invertTensorInto(t: Numbers, at: number, out: Output, outAt: number): void {
  const xx = t[at];
  const yy = t[at + 1];
  const zz = t[at + 2];
  const xy = t[at + 3];
  const xz = t[at + 4];
  const yz = t[at + 5];
  const cxx = yy * zz - yz * yz;
  const cxy = xz * yz - xy * zz;
  const cxz = xy * yz - xz * yy;
  const scale = 1 / (xx * cxx + xy * cxy + xz * cxz);
  out[outAt] = cxx * scale;
  out[outAt + 1] = (xx * zz - xz * xz) * scale;
  out[outAt + 2] = (xx * yy - xy * xy) * scale;
  out[outAt + 3] = cxy * scale;
  out[outAt + 4] = cxz * scale;
  out[outAt + 5] = (xy * xz - xx * yz) * scale;
}

const operands = new Float64Array(10);

/** Arithmetic on symmetric tensors. Every result is a new array. */
export const tensor = {
  /** The six numbers from `array[at]` on. */
  read: (array: Numbers, at = 0): Tensor => [
    array[at],
    array[at + 1],
    array[at + 2],
    array[at + 3],
    array[at + 4],
    array[at + 5],
  ],
  /** `a + k b`. */
  addScaled: (a: Numbers, b: Numbers, k: number): Tensor => tensor.read(a).map((c, i) => c + k * b[i]) as Tensor,
  /** `T v`. */
  apply: (t: Numbers, v: Numbers): Vec3 => [
    t[0] * v[0] + t[3] * v[1] + t[4] * v[2],
    t[3] * v[0] + t[1] * v[1] + t[5] * v[2],
    t[4] * v[0] + t[5] * v[1] + t[2] * v[2],
  ],
  /** `R T Rᵀ`. */
  rotate(t: Numbers, q: Numbers): Tensor {
    // One kind of array for every caller keeps the routine fast for the step.
    operands.set(t);
    operands.set(q, 6);
    rotateTensorInto(operands, 0, operands, 6, operands, 0);
    return tensor.read(operands);
  },
  /** The inertia of 1 kg at `r`, about the origin. */
  ofPoint: (r: Numbers): Tensor => [
    r[1] * r[1] + r[2] * r[2],
    r[0] * r[0] + r[2] * r[2],
    r[0] * r[0] + r[1] * r[1],
    -r[0] * r[1],
    -r[0] * r[2],
    -r[1] * r[2],
  ],
  /** By Sylvester's criterion. */
  isPositiveDefinite(t: Numbers): boolean {
    const minor = t[0] * t[1] - t[3] * t[3];
    const determinant = t[2] * minor - t[0] * t[5] * t[5] + 2 * t[3] * t[4] * t[5] - t[1] * t[4] * t[4];
    return t[0] > 0 && minor > 0 && determinant > 0;
  },
};
