// Cylinders and cones, on their true round surfaces. The `size` of one is its lower radius, its half height and its upper
// radius. So the core of a capsule is one too, with no radius.
import { choose, max4, splat } from "@trunnion/simd/lanes";
import { TINY } from "@trunnion/simd/wide-numbers";
import { clamp, cross, dot, length, scale, vector, wOf, xOf, xxxx, xyz, yyyy, zzzz } from "@trunnion/simd/xyz";
import { shapes } from "layout";
import { OF_B } from "./clip";
import { Pair, Points } from "./records";
import { MIDDLE } from "./segments";

/** The caps count as faces 0 and 1. */
export const UPPER_CAP = 1;

const RIM_POINTS = 8;

/** While its rim falls by less than this share of the slop, a cap keeps its points where they are on the body. */
export const LEVEL: f32 = 0.6;

/* @inline */ export function sizeOfRevolved(shape: i32): v128 {
  return v128.load(shapes.halfExtentsAt(shape));
}

/* @inline */ export function furthestOfRevolved(size: v128, direction: v128): v128 {
  const squares = direction * direction;
  const radial = f32x4.sqrt(xxxx(squares) + zzzz(squares));
  const half = yyyy(size);
  const isUpper = (half + half) * yyyy(direction) > (xxxx(size) - zzzz(size)) * radial;
  const rim = xyz(direction) * (choose(isUpper, zzzz(size), xxxx(size)) / max4(radial, splat(TINY)));
  return v128.shuffle<f32>(rim, choose(isUpper, half, -half), 0, 5, 2, 3);
}

/* @inline */ export function capRadius(shape: i32, cap: i32): f32 {
  return shapes.halfExtents(shape, 2 * cap);
}

/** The cap that best faces a direction. A cone has only its lower one. */
/* @inline */ export function capAlong(shape: i32, direction: v128): i32 {
  return i32(xOf(yyyy(direction)) > 0) & i32(capRadius(shape, UPPER_CAP) > 0);
}

/* @inline */ export function planeOfCap(shape: i32, cap: i32): v128 {
  return f32x4(0, cap ? 1 : -1, 0, shapes.halfExtents(shape, 1));
}

/** Where a direction points away from the axis, as a unit vector. It is X if that part is no more than `least`. */
/* @inline */ function outwardFrom(direction: v128, least: f32): v128 {
  const radial = direction * vector(1, 0, 1);
  return length(radial) > least ? radial / splat(length(radial)) : vector(1, 0, 0);
}

/** The normal of the side, where that lies `outward` from the axis. */
/* @inline */ function sideNormal(size: v128, outward: v128): v128 {
  const normal = outward * (yyyy(size) + yyyy(size)) + vector(0, 1, 0) * (xxxx(size) - zzzz(size));
  return normal / splat(length(normal));
}

/** An end of the line of the side that lies `outward` from the axis. */
/* @inline */ function endOfSide(size: v128, outward: v128, cap: i32): v128 {
  return outward * (cap ? zzzz(size) : xxxx(size)) + size * vector(0, cap ? 1 : -1, 0);
}

/** The normal where the surface is nearest to a point, and in the fourth lane the signed distance. */
export function nearestOnRevolved(shape: i32, point: v128): v128 {
  const size = sizeOfRevolved(shape);
  const outward = outwardFrom(point, TINY);
  const cap = capAlong(shape, point);
  const overCap = dot(planeOfCap(shape, cap), point) - shapes.halfExtents(shape, 1);
  const foot = endOfSide(size, outward, 0);
  const side = sideNormal(size, outward);
  const overSide = dot(point - foot, side);
  const isAtCap = overCap > 0 ? dot(point, outward) <= capRadius(shape, cap) : overCap > overSide;
  if (isAtCap) return f32x4.replace_lane(planeOfCap(shape, cap), 3, overCap);
  const line = endOfSide(size, outward, UPPER_CAP) - foot;
  const share = dot(point - foot, line) / dot(line, line);
  const apart = point - foot - scale(line, clamp(share, 0, 1));
  const isAtRim = (share < 0 || share > 1) && max(overCap, overSide) > 0 && length(apart) > 0;
  return isAtRim
    ? f32x4.replace_lane(apart / splat(length(apart)), 3, length(apart))
    : f32x4.replace_lane(side, 3, overSide);
}

/* @inline */ export function collideSphereWithRevolved(pair: Pair): void {
  const nearest = nearestOnRevolved(pair.shapeA, pair.offset);
  pair.patch.normal = xyz(nearest);
  pair.patch.offer(splat(0), wOf(nearest) - pair.rounding, MIDDLE);
}

/** Adds points round a rim, anticlockwise. The first is furthest along `direction`, so that a tilted cap rolls smoothly. */
export function addRim(pair: Pair, out: Points, cap: i32, ofB: bool, direction: v128): void {
  const shape = pair.shape(ofB);
  const plane = planeOfCap(shape, cap);
  const center = pair.from(ofB, scale(xyz(plane), shapes.halfExtents(shape, 1)));
  const label = <u32>(2 + RIM_POINTS * cap) | (ofB ? OF_B : 0);
  let spoke = pair.directionFrom(
    ofB,
    scale(outwardFrom(direction, (pair.slop * LEVEL) / capRadius(shape, cap) + TINY), capRadius(shape, cap)),
  );
  out.normal = pair.directionFrom(ofB, plane);
  let ahead = cross(out.normal, spoke);
  for (let i: u32 = 0; i < <u32>RIM_POINTS; i++) {
    out.add(center + spoke, 0, ((label + ((i - 1) & (RIM_POINTS - 1))) << 16) | (label + i));
    const next = scale(spoke + ahead, <f32>Math.SQRT1_2);
    ahead = scale(ahead - spoke, <f32>Math.SQRT1_2);
    spoke = next;
  }
}

/** Makes `pair.polygon` the line of the side of A or B that is furthest along a direction of its own frame. */
export function loadSide(pair: Pair, ofB: bool, direction: v128): void {
  const size = sizeOfRevolved(pair.shape(ofB));
  const outward = outwardFrom(direction, TINY);
  const label: u32 = ofB ? (OF_B << 16) | OF_B : 0;
  pair.polygon.count = 0;
  pair.polygon.add(pair.from(ofB, endOfSide(size, outward, 0)), 0, label | (1 << 16));
  pair.polygon.add(pair.from(ofB, endOfSide(size, outward, UPPER_CAP)), 0, label | 1);
}

/** The same, or a cap if that faces the direction better. */
export function loadSideOrCap(pair: Pair, ofB: bool, direction: v128): void {
  const shape = pair.shape(ofB);
  const cap = capAlong(shape, direction);
  const side = sideNormal(sizeOfRevolved(shape), outwardFrom(direction, TINY));
  if (capRadius(shape, cap) > 0 && dot(planeOfCap(shape, cap), direction) > dot(side, direction)) {
    pair.polygon.count = 0;
    addRim(pair, pair.polygon, cap, ofB, direction);
  } else loadSide(pair, ofB, direction);
}
