// Vectors are in 32 bits, and are differences, so they hold far from the origin. Single numbers are in 64.
import { splat } from "@trunnion/simd/lanes";
import { atan2 as atan2Each } from "@trunnion/simd/wide-numbers";
import { dot as dot32, xOf } from "@trunnion/simd/xyz";

/* @inline */ export function dot(a: v128, b: v128): f64 {
  return <f64>dot32(a, b);
}

/* @inline */ export function times(a: v128, factor: f64): v128 {
  return a * splat(<f32>factor);
}

/** Unlike the built-in ones, these spend nothing on NaNs and zeros. */
/* @inline */ export function least(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
}

/* @inline */ export function most(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(a), f64x2.splat(b)), 0);
}

/* @inline */ export function clamp(value: f64, low: f64, high: f64): f64 {
  return least(most(value, low), high);
}

/* @inline */ export function sign(value: f64): f64 {
  return value === 0 ? 0 : copysign<f64>(1, value);
}

export function atan2(y: f64, x: f64): f64 {
  return <f64>xOf(atan2Each(splat(<f32>y), splat(<f32>x)));
}

/** For an angle within a quarter turn either way, by Lambert's continued fraction. */
export function tan(angle: f64): f64 {
  const s = angle * angle;
  return (angle * (135135 - s * (17325 - s * (378 - s)))) / (135135 - s * (62370 - s * (3150 - 28 * s)));
}

/** The three doubles at `address`, rounded. */
/* @inline */ export function narrow(address: usize): v128 {
  const xy = f32x4.demote_f64x2_zero(v128.load(address));
  return v128.shuffle<f32>(xy, f32x4.demote_f64x2_zero(v128.load64_zero(address, 16)), 0, 1, 4, 5);
}

/* @inline */ export function widen(address: usize, a: v128): void {
  v128.store(address, f64x2.promote_low_f32x4(a));
  store<f64>(address, <f64>f32x4.extract_lane(a, 2), 16);
}

/** Stores the three doubles at `base`, plus a vector. */
/* @inline */ export function storeSum(address: usize, base: usize, a: v128): void {
  v128.store(address, f64x2.add(v128.load(base), f64x2.promote_low_f32x4(a)));
  store<f64>(address, load<f64>(base, 16) + <f64>f32x4.extract_lane(a, 2), 16);
}

/** The bytes of three doubles: from a linear part to an angular one, or from one corner of a box to the other. */
/* @inline */ export const TRIPLE: usize = 3 * sizeof<f64>();
