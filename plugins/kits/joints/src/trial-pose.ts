import { cos, type State, sin } from "@trunnion/core";

/** Below this squared angle, four terms of the series of the sine and cosine are exact to rounding. */
const SMALL_TURN = 1e-3;

/** Writes the product of two rotations (`b`, then `a`), which may be in place. `sign` -1 inverts `a` first. */
export function multiplyInto(
  a: Float64Array,
  aAt: number,
  sign: 1 | -1,
  b: Float64Array,
  bAt: number,
  out: Float64Array,
  outAt: number,
): void {
  const ax = sign * a[aAt],
    ay = sign * a[aAt + 1],
    az = sign * a[aAt + 2],
    aw = a[aAt + 3];
  const bx = b[bAt],
    by = b[bAt + 1],
    bz = b[bAt + 2],
    bw = b[bAt + 3];
  out[outAt] = aw * bx + ax * bw + ay * bz - az * by;
  out[outAt + 1] = aw * by + ay * bw + az * bx - ax * bz;
  out[outAt + 2] = aw * bz + az * bw + ax * by - ay * bx;
  out[outAt + 3] = aw * bw - ax * bx - ay * by - az * bz;
}

/** Writes a mover's trial orientation: its `rotation`, turned by the rotation vector that is pending in `position`. */
export function trialRotation(state: State, mover: number, out: Float64Array, at: number): void {
  const { position, rotation } = state.movers.columns;
  const x = position[6 * mover + 3],
    y = position[6 * mover + 4],
    z = position[6 * mover + 5];
  const squared = x * x + y * y + z * z;
  let scale = 0.5 - squared * (1 / 48 - squared * (1 / 3840 - squared * (1 / 645120)));
  let w = 1 - squared * (1 / 8 - squared * (1 / 384 - squared * (1 / 46080)));
  if (squared > SMALL_TURN) {
    const angle = Math.sqrt(squared);
    scale = sin(angle / 2) / angle;
    w = cos(angle / 2);
  }
  out[at] = scale * x;
  out[at + 1] = scale * y;
  out[at + 2] = scale * z;
  out[at + 3] = w;
  multiplyInto(out, at, 1, rotation, 4 * mover, out, at);
}
