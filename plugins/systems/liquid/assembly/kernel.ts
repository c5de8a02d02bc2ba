// The weight of a neighbour at q spacings is a polynomial in t = 1 - q² / REACH², so it needs no root. Its integral is
// 1. The coefficients are a least-squares fit that makes k times its Fourier transform vanish from k = 5.7 to 16, where
// the points' own pattern lies. Under the usual cubic spline that pattern resists shear, and waves run 5% fast.
import { max4, splat } from "@trunnion/simd/lanes";

/* @inline */ const REACH: f32 = 2.15;

/** Of t², t⁴, t⁶ and t⁸. */
/* @inline */ const A: f32 = 0.01038;
/* @inline */ const B: f32 = 0.10232;
/* @inline */ const C: f32 = 0.10887;
/* @inline */ const D: f32 = 0.06097;

/** A point's own weight. */
/* @inline */ export const OWN: f32 = A + B + C + D;

/** Added to a square, it keeps points in one place from dividing by zero. */
/* @inline */ export const NEAREST: f32 = 1e-12;

// The loops work with REACH² t, which spares a product.
/* @inline */ const R2: f32 = REACH * REACH;
/* @inline */ const R4: f32 = R2 * R2;
/* @inline */ const A2: f32 = A / R4;
/* @inline */ const B4: f32 = B / (R4 * R4);
/* @inline */ const C6: f32 = C / (R4 * R4 * R4);
/* @inline */ const D8: f32 = D / (R4 * R4 * R4 * R4);

/** How far `x` falls short of `limit`. */
/* @inline */ function within(x: v128, limit: f32): v128 {
  return max4(splat(limit) - x, splat(0));
}

/** Takes q². */
/* @inline */ export function weight(square: v128): v128 {
  const t = within(square, R2);
  const u = t * t;
  return u * (splat(A2) + u * (splat(B4) + u * (splat(C6) + u * splat(D8))));
}

/** The rate at which `weight` falls with q, over q. Takes q². */
/* @inline */ export function slope(square: v128): v128 {
  const t = within(square, R2);
  const u = t * t;
  return t * (splat(4 * A2) + u * (splat(8 * B4) + u * (splat(12 * C6) + u * splat(16 * D8))));
}
