// Vectors with x, y, z in the first three lanes of a v128 and zero in the fourth, and quaternions in all four.
import { max4, min4, splat } from "./lanes";

/* @inline */ export function vector(x: f32, y: f32, z: f32): v128 {
  return f32x4(x, y, z, 0);
}

/* @inline */ export function xOf(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

/* @inline */ export function wOf(a: v128): f32 {
  return f32x4.extract_lane(a, 3);
}

/** x in every lane. */
/* @inline */ export function xxxx(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 0, 0, 0, 0);
}

/* @inline */ export function yyyy(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 1, 1, 1);
}

/* @inline */ export function zzzz(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 2, 2, 2);
}

/* @inline */ export function wwww(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 3, 3, 3, 3);
}

/* @inline */ export function yzx(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 2, 0, 3);
}

/* @inline */ export function zxy(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 0, 1, 3);
}

/** Clears the fourth lane. */
/* @inline */ export function xyz(a: v128): v128 {
  return f32x4.replace_lane(a, 3, 0);
}

/* @inline */ export function scale(a: v128, factor: f32): v128 {
  return a * splat(factor);
}

/** Ignores the fourth lanes. */
/* @inline */ export function dot(a: v128, b: v128): f32 {
  const product = a * b;
  return xOf(product + yyyy(product) + zzzz(product));
}

/* @inline */ export function cross(a: v128, b: v128): v128 {
  return yzx(a * yzx(b) - yzx(a) * b);
}

/* @inline */ export function length(a: v128): f32 {
  return sqrt(dot(a, a));
}

/* @inline */ export function unit(a: v128): v128 {
  return a / splat(length(a));
}

/** A unit vector at right angles to the unit vector `a`. */
/* @inline */ export function perpendicular(a: v128): v128 {
  return unit(cross(a, abs(xOf(zzzz(a))) < 0.7 ? vector(0, 0, 1) : vector(1, 0, 0)));
}

/** The product of the matrix with these columns and `a`. */
/* @inline */ export function combine(first: v128, second: v128, third: v128, a: v128): v128 {
  return first * xxxx(a) + second * yyyy(a) + third * zzzz(a);
}

/** The dot products of `a` with four vectors, given by their x, y and z. */
/* @inline */ export function dotEach(x: v128, y: v128, z: v128, a: v128): v128 {
  return combine(x, y, z, a);
}

/* @inline */ export function rotate(q: v128, a: v128): v128 {
  const half = cross(q, a);
  const twice = half + half;
  return a + wwww(q) * twice + cross(q, twice);
}

/* @inline */ export function unrotate(q: v128, a: v128): v128 {
  const half = cross(a, q);
  const twice = half + half;
  return a + wwww(q) * twice + cross(twice, q);
}

/** The rotation `b` as seen from `a`: the conjugate of `a` times `b`. */
/* @inline */ export function relativeRotation(a: v128, b: v128): v128 {
  const scaled = wwww(a) * b;
  return f32x4.replace_lane(scaled - wwww(b) * a - cross(a, b), 3, wOf(scaled) + dot(a, b));
}

/** Where the rotation `q` takes the X axis. */
/* @inline */ export function axisX(q: v128): v128 {
  const twice = q + q;
  const first = yyyy(twice) * v128.shuffle<f32>(q, q, 1, 0, 3, 3) * f32x4(-1, 1, -1, 0);
  return vector(1, 0, 0) + first + zzzz(twice) * v128.shuffle<f32>(q, q, 2, 3, 0, 3) * f32x4(-1, 1, 1, 0);
}

/* @inline */ export function axisY(q: v128): v128 {
  const twice = q + q;
  const first = xxxx(twice) * v128.shuffle<f32>(q, q, 1, 0, 3, 3) * f32x4(1, -1, 1, 0);
  return vector(0, 1, 0) + first + zzzz(twice) * v128.shuffle<f32>(q, q, 3, 2, 1, 3) * f32x4(-1, -1, 1, 0);
}

/* @inline */ export function abs4(a: v128): v128 {
  return f32x4.abs(a);
}

/** Each lane of `a`, negated where that of `sign` is negative. */
/* @inline */ export function timesSign(a: v128, sign: v128): v128 {
  return v128.xor(a, v128.and(sign, i32x4.splat(i32.MIN_VALUE)));
}

/* @inline */ export function clamp4(a: v128, low: v128, high: v128): v128 {
  return min4(max4(a, low), high);
}

/** Unlike the built-in `min`, this spends nothing on NaNs and zeros. */
/* @inline */ export function lesser(a: f32, b: f32): f32 {
  return xOf(min4(splat(a), splat(b)));
}

/* @inline */ export function clamp(a: f32, low: f32, high: f32): f32 {
  return xOf(clamp4(splat(a), splat(low), splat(high)));
}

/** The greatest of four lanes, in every lane. */
/* @inline */ export function greatest(a: v128): v128 {
  const pairs = max4(a, v128.shuffle<f32>(a, a, 1, 0, 3, 2));
  return max4(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
}

/* @inline */ export function least(a: v128): v128 {
  const pairs = min4(a, v128.shuffle<f32>(a, a, 1, 0, 3, 2));
  return min4(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
}

/** A bit for each lane in which a comparison holds. */
/* @inline */ export function lanesOf(mask: v128): i32 {
  return i32x4.bitmask(mask);
}

/** The first lane that holds the greatest value, or the last if that is NaN. */
/* @inline */ export function greatestLane(a: v128): i32 {
  return ctz(lanesOf(f32x4.eq(a, greatest(a))) | 8);
}

/** All bits set in one lane. */
/* @inline */ export function laneMask(lane: i32): v128 {
  return i32x4.eq(i32x4.splat(lane), i32x4(0, 1, 2, 3));
}

/** All bits set in the first `count` lanes. */
/* @inline */ export function firstLanes(count: i32): v128 {
  return i32x4.gt_s(i32x4.splat(count), i32x4(0, 1, 2, 3));
}

/** A lane that is not known until the program runs, in every lane. */
/* @inline */ export function pickLane(a: v128, lane: i32): v128 {
  return i8x16.swizzle(a, i32x4.splat(0x03020100 + lane * 0x04040404));
}

/** The x of four vectors. */
/* @inline */ export function gatherX(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 0, 4, 1, 5), 0, 1, 4, 5);
}

/* @inline */ export function gatherY(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 0, 4, 1, 5), 2, 3, 6, 7);
}

/* @inline */ export function gatherZ(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 1, 4, 5);
}

/** The three floats at `address`. */
/* @inline */ export function loadVector(address: usize): v128 {
  return v128.load32_lane(address, v128.load64_zero(address), 2, 8);
}

/* @inline */ export function storeVector(address: usize, a: v128): void {
  v128.store64_lane(address, a, 0);
  v128.store32_lane(address, a, 2, 8);
}

/** Stores four vectors, given by their x, y and z, as twelve floats: x, y, z of the first, and so on. */
/* @inline */ export function storeFourVectors(address: usize, x: v128, y: v128, z: v128): void {
  const x02y02 = v128.shuffle<f32>(x, y, 0, 2, 4, 6);
  const z02x13 = v128.shuffle<f32>(z, x, 0, 2, 5, 7);
  const y13z13 = v128.shuffle<f32>(y, z, 1, 3, 5, 7);
  v128.store(address, v128.shuffle<f32>(x02y02, z02x13, 0, 2, 4, 6));
  v128.store(address, v128.shuffle<f32>(y13z13, x02y02, 0, 2, 5, 7), 16);
  v128.store(address, v128.shuffle<f32>(z02x13, y13z13, 1, 3, 5, 7), 32);
}

/** `a - b` for the three doubles at each address, subtracted before they are rounded. */
/* @inline */ export function subtractPoints(a: usize, b: usize): v128 {
  const xy = f32x4.demote_f64x2_zero(f64x2.sub(v128.load(a), v128.load(b)));
  const z = f32x4.demote_f64x2_zero(f64x2.sub(v128.load64_zero(a, 16), v128.load64_zero(b, 16)));
  return v128.shuffle<f32>(xy, z, 0, 1, 4, 5);
}
