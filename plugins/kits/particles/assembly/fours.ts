// Reads neighbours four at a time. A four holds the offsets of their vectors within a column (bytes).
import { firstLanes, gatherX, gatherY, gatherZ } from "@trunnion/simd/xyz";
import { neighbourhoods, neighbours } from "layout";

/** A vector has 2 to this power bytes. */
/* @inline */ export const VECTOR_SHIFT: i32 = 4;

/** Where the fours of the point at a place of `neighbourhoods.order` begin. No two points' overlap. */
/* @inline */ export function firstFour(place: i32): i32 {
  return (neighbourhoods.first(neighbourhoods.order(place)) + 3 * place + 3) >> 2;
}

/** The four from a row of `neighbours` on. Lanes from the row `end` on get the point `filler`. */
/* @inline */ export function makeFour(row: i32, end: i32, filler: i32): v128 {
  const points = v128.bitselect(v128.load(neighbours.pointAt(row)), i32x4.splat(filler), firstLanes(end - row));
  return i32x4.shl(points, VECTOR_SHIFT);
}

/* @inline */ export function vectorOf(column: usize, four: usize, lane: i32): v128 {
  return v128.load(column + load<usize>(four + <usize>lane * sizeof<i32>()));
}

/* @inline */ export function gatherW(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 2, 3, 6, 7);
}

/** The sums of the lanes of four values. */
/* @inline */ export function sumEach(a: v128, b: v128, c: v128, d: v128): v128 {
  return gatherX(a, b, c, d) + gatherY(a, b, c, d) + (gatherZ(a, b, c, d) + gatherW(a, b, c, d));
}
