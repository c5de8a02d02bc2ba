// Small helpers on the vectors of `@trunnion/simd/xyz`.
import { splat } from "@trunnion/simd/lanes";
import { cross, dot, wOf, wwww, xyz } from "@trunnion/simd/xyz";

/* @inline */ export function zero(): v128 {
  return f32x4(0, 0, 0, 0);
}

/* @inline */ export function withW(a: v128, w: f32): v128 {
  return f32x4.replace_lane(a, 3, w);
}

/* @inline */ export function addTo(address: usize, a: v128): void {
  v128.store(address, v128.load(address) + a);
}

/** The rotation `b`, then `a`. */
/* @inline */ export function compose(a: v128, b: v128): v128 {
  return withW(wwww(a) * b + wwww(b) * a + cross(a, b), wOf(a) * wOf(b) - dot(a, b));
}

/* @inline */ export function conjugate(q: v128): v128 {
  return q * f32x4(-1, -1, -1, 1);
}

/* @inline */ export function normalised(q: v128): v128 {
  return q / splat(sqrt(dot(q, q) + wOf(q) * wOf(q)));
}

/** `q` turned by a small rotation vector, but not of unit length. */
/* @inline */ export function turned(q: v128, turn: v128): v128 {
  return compose(withW(xyz(turn) * splat(0.5), 1), q);
}

/** Whether two boxes are apart along x, y or z. */
/* @inline */ export function apart(low: v128, high: v128, otherLow: v128, otherHigh: v128): bool {
  return (i32x4.bitmask(v128.or(low > otherHigh, otherLow > high)) & 7) !== 0;
}
