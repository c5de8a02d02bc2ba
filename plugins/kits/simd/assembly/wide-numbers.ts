// Functions of four independent numbers, one in each lane.
import { choose, max4, min4, splat } from "./lanes";

/** Squares of numbers above this do not underflow in f32. */
export const TINY: f32 = 1e-18;

/** Stands for infinity where a product with zero must stay a number. */
export const HUGE: f32 = 1e30;

/* @inline */ export function zero4(): v128 {
  return f32x4(0, 0, 0, 0);
}

/** `value` where `mask` is set, and zero elsewhere, even in place of a NaN. */
/* @inline */ export function where(mask: v128, value: v128): v128 {
  return v128.and(mask, value);
}

/* @inline */ export function clamp4(value: v128, bound: v128): v128 {
  return min4(max4(value, -bound), bound);
}

/** `1 / value`, or zero where `value` is not above `least`. */
/* @inline */ export function inverseAbove(value: v128, least: v128): v128 {
  return where(value > least, splat(1) / value);
}

/** `1 / value`, or zero where there is next to nothing to divide by. */
/* @inline */ export function inverseOrZero(value: v128): v128 {
  return inverseAbove(value, splat(1 / HUGE));
}

/** The factor, at most 1, that brings a vector of the squared length `square` within `radius`. */
/* @inline */ export function shrinkage(square: v128, radius: v128): v128 {
  return min4(splat(1), radius / max4(f32x4.sqrt(square), splat(TINY)));
}

/** The same angle, from -π to π. */
/* @inline */ export function wrapAngle(angle: v128): v128 {
  return angle - f32x4.nearest(angle * splat(0.5 / Mathf.PI)) * splat(2 * Mathf.PI);
}

/** The angle of the point (x, y), within 3e-7 rad. */
/* @inline */ export function atan2(y: v128, x: v128): v128 {
  const across = f32x4.abs(x);
  const up = f32x4.abs(y);
  const low = min4(across, up);
  const high = max4(max4(across, up), splat(TINY));
  // Past π/8 the angle is taken from the diagonal, which brings it within reach of the Taylor series.
  const diagonal = low > high * splat(Mathf.SQRT2 - 1);
  const t = (low - where(diagonal, high)) / (high + where(diagonal, low));
  const s = t * t;
  const tail = splat(1.0 / 9) - s * (splat(1.0 / 11) - s * splat(1.0 / 13));
  const series = t - t * s * (splat(1.0 / 3) - s * (splat(1.0 / 5) - s * (splat(1.0 / 7) - s * tail)));
  const octant = series + where(diagonal, splat(Mathf.PI / 4));
  const acute = choose(up > across, splat(Mathf.PI / 2) - octant, octant);
  const angle = choose(x < zero4(), splat(Mathf.PI) - acute, acute);
  return choose(y < zero4(), -angle, angle);
}

/** One lane of the wide number at `address`. */
/* @inline */ export function laneAt(address: usize, lane: i32): f32 {
  return load<f32>(address + <usize>lane * sizeof<f32>());
}

/* @inline */ export function setLaneAt(address: usize, lane: i32, value: f32): void {
  store<f32>(address + <usize>lane * sizeof<f32>(), value);
}

/** `wide` with one lane replaced. */
/* @inline */ export function withLane(wide: v128, lane: i32, value: f32): v128 {
  return choose(i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane)), splat(value), wide);
}
