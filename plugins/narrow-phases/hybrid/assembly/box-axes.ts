// The separating axis of two boxes. The fifteen axes are tried three at a time (Gottschalk et al. 1996), which costs
// less than looking after a cached one.
import { choose, max4, splat } from "@trunnion/simd/lanes";
import {
  abs4,
  axisX,
  axisY,
  combine,
  cross,
  dot,
  gatherX,
  gatherY,
  gatherZ,
  greatest,
  greatestLane,
  laneMask,
  lanesOf,
  pickLane,
  timesSign,
  unit,
  vector,
  xOf,
  xxxx,
  yyyy,
  yzx,
  zxy,
  zzzz,
} from "@trunnion/simd/xyz";
import { shapes } from "layout";
import { MARGIN, Pair } from "./records";

/** Edges at a smaller squared sine than this are parallel, and their faces stand for them. */
const PARALLEL_EDGES: f32 = 1e-5;

/** A face of B, or a pair of edges, must beat what was found before it by this share of the slop. */
export const BIAS: f32 = 0.05;

/* @inline */ function withoutFourth(separations: v128): v128 {
  return f32x4.replace_lane(separations, 3, -Infinity);
}

/**
 * The separations across one axis of A and each axis of B. `own` is that axis in B's frame, and `next` and `last` are
 * A's other two, along which the offset and A's half extents are given.
 */
/* @inline */ function acrossEdges(
  own: v128,
  next: v128,
  last: v128,
  offsetNext: v128,
  offsetLast: v128,
  halfNext: v128,
  halfLast: v128,
  halfB: v128,
): v128 {
  const reachA = halfNext * abs4(last) + halfLast * abs4(next);
  const reachB = yzx(halfB) * zxy(abs4(own)) + zxy(halfB) * yzx(abs4(own));
  const sineSquared = next * next + last * last;
  const separation = (abs4(offsetLast * next - offsetNext * last) - reachA - reachB) / f32x4.sqrt(sineSquared);
  return choose(sineSquared > splat(PARALLEL_EDGES), separation, splat(-Infinity));
}

/** Fills `pair.axes`, and `pair.segmentA` and `segmentB` if edges win. Stops early at a gap over the margin. */
/* @inline */ export function searchBoxAxes(pair: Pair): void {
  const axes = pair.axes;
  const offset = pair.offset;
  const halfA = v128.load(shapes.halfExtentsAt(pair.shapeA));
  const halfB = v128.load(shapes.halfExtentsAt(pair.shapeB));
  // The columns of the relative rotation are B's axes in A's frame, and its rows are A's axes in B's.
  const columnX = axisX(pair.rotation);
  const columnY = axisY(pair.rotation);
  const columnZ = cross(columnX, columnY);
  const rowX = gatherX(columnX, columnY, columnZ, splat(0));
  const rowY = gatherY(columnX, columnY, columnZ, splat(0));
  const rowZ = gatherZ(columnX, columnY, columnZ, splat(0));

  const offsetInB = combine(rowX, rowY, rowZ, offset);
  const ofA = withoutFourth(abs4(offset) - halfA - combine(abs4(columnX), abs4(columnY), abs4(columnZ), halfB));
  const ofB = withoutFourth(abs4(offsetInB) - combine(abs4(rowX), abs4(rowY), abs4(rowZ), halfA) - halfB);
  const bias = pair.slop * BIAS;
  const faceIsOfB = xOf(greatest(ofB)) > xOf(greatest(ofA)) + bias;
  const separations = faceIsOfB ? ofB : ofA;
  const axis = greatestLane(separations);
  axes.faceIsOfB = faceIsOfB;
  axes.faceSeparation = xOf(greatest(separations));
  axes.face = 2 * axis + ((lanesOf(faceIsOfB ? -offsetInB : offset) >> axis) & 1);
  axes.edgeSeparation = -Infinity;
  if (axes.faceSeparation < MARGIN) {
    const byX = acrossEdges(rowX, rowY, rowZ, yyyy(offset), zzzz(offset), yyyy(halfA), zzzz(halfA), halfB);
    const byY = acrossEdges(rowY, rowZ, rowX, zzzz(offset), xxxx(offset), zzzz(halfA), xxxx(halfA), halfB);
    const byZ = acrossEdges(rowZ, rowX, rowY, xxxx(offset), yyyy(offset), xxxx(halfA), yyyy(halfA), halfB);
    const byAny = max4(max4(byX, byY), byZ);
    const best = xOf(greatest(byAny));
    if (best > axes.faceSeparation + bias) {
      const axisB = greatestLane(byAny);
      const axisA = xOf(pickLane(byX, axisB)) === best ? 0 : xOf(pickLane(byY, axisB)) === best ? 1 : 2;
      axes.edgeSeparation = best;
      if (best < MARGIN) findBoxEdges(pair, axisA, axisB, halfA, halfB);
    }
  }
}

function findBoxEdges(pair: Pair, axisA: i32, axisB: i32, halfA: v128, halfB: v128): void {
  const axes = pair.axes;
  const alongA = v128.and(vector(1, 1, 1), laneMask(axisA));
  const alongB = pair.fromB(v128.and(vector(1, 1, 1), laneMask(axisB)));
  const across = unit(cross(alongA, alongB));
  const normal = timesSign(across, splat(dot(across, pair.offset)));
  const middleA = v128.andnot(timesSign(halfA, normal), laneMask(axisA));
  const middleB = v128.andnot(timesSign(halfB, pair.towardsB(-normal)), laneMask(axisB));
  pair.segmentA.set(pair.fromA(middleA), alongA, xOf(pickLane(halfA, axisA)));
  pair.segmentB.set(pair.fromB(middleB), alongB, xOf(pickLane(halfB, axisB)));
  axes.edgeNormal = normal;
  axes.edgeOfA = 8 * axisA + lanesOf(middleA);
  axes.edgeOfB = 8 * axisB + lanesOf(middleB);
}
