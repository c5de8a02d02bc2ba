// The separating axis of a triangle and B. For a polyhedron the search runs in B's frame, where its blocks lie.
import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import {
  abs4,
  cross,
  dot,
  dotEach,
  greatest,
  greatestLane,
  length,
  pickLane,
  scale,
  unit,
  xOf,
  xxxx,
  yyyy,
  zzzz,
} from "@trunnion/simd/xyz";
import { edgeBlocks, LANES, NONE, shapes } from "layout";
import { BIAS } from "./box-axes";
import { beginClimbs, climbExactly, FAR_STRIDE } from "./climb";
import { isRevolved } from "./convex";
import { PARALLEL_EDGES } from "./hull-axes";
import {
  dotVectors,
  faceDistances,
  faceRow,
  isOverFace,
  leftNormal,
  normalOf,
  planeOf,
  rightNormal,
  vectorsAt,
} from "./polyhedron";
import { seekBestAxis } from "./polytope";
import { MARGIN, Pair } from "./records";
import { capAlong, planeOfCap } from "./revolved";
import { PARALLEL } from "./segments";
import { Facet } from "./surface-records";

/* @inline */ function searchFacesOfB(pair: Pair, facet: Facet, a: v128, b: v128, c: v128): void {
  const first = shapes.faceBlocks(pair.shapeB, 0);
  let best = facet.separation + pair.slop * BIAS;
  for (let block = first, end = shapes.faceBlocks(pair.shapeB, 1); block < end; block++) {
    const separations = min4(min4(faceDistances(block, a), faceDistances(block, b)), faceDistances(block, c));
    if (xOf(greatest(separations)) > best) {
      best = xOf(greatest(separations));
      facet.separation = best;
      facet.faceOfB = (block - first) * LANES + greatestLane(separations);
    }
  }
}

/** Whether the corner nearest to B's best face is well over it, and not deep. No edge can then do much better. */
/* @inline */ function meetsMiddle(pair: Pair, facet: Facet, a: v128, b: v128, c: v128): bool {
  const row = faceRow(pair.shapeB, facet.faceOfB);
  const first = choose(splat(dot(planeOf(row), a - b)) < splat(0), a, b);
  const nearest = choose(splat(dot(planeOf(row), first - c)) < splat(0), first, c);
  return facet.separation > -pair.slop && isOverFace(row, nearest, -pair.slop);
}

/** On the Gauss map the edge `k`, from `tail` to `head`, is the half circle round its outward side. */
function searchEdgesOfB(pair: Pair, facet: Facet, k: i32, tail: v128, head: v128, normal: v128): void {
  const along = unit(head - tail);
  const outward = cross(along, normal);
  const first = shapes.edgeBlocks(pair.shapeB, 0);
  for (let block = first, end = shapes.edgeBlocks(pair.shapeB, 1); block < end; block++) {
    const left = vectorsAt(edgeBlocks.leftAt(block));
    const right = vectorsAt(edgeBlocks.rightAt(block));
    const p = dotVectors(left, along);
    const q = dotVectors(right, along);
    const crossing = v128.and(p * q < splat(0), max4(abs4(p), abs4(q)) > splat(PARALLEL_EDGES));
    const share = p / (p - q);
    const x = left.x + (right.x - left.x) * share;
    const y = left.y + (right.y - left.y) * share;
    const z = left.z + (right.z - left.z) * share;
    const start = vectorsAt(edgeBlocks.tailAt(block));
    const height = x * (xxxx(tail) - start.x) + y * (yyyy(tail) - start.y) + z * (zzzz(tail) - start.z);
    const valid = v128.and(crossing, dotEach(x, y, z, outward) < splat(0));
    const separations = choose(valid, height / f32x4.sqrt(x * x + y * y + z * z), splat(-Infinity));
    const floor = facet.edgeOfB === NONE ? facet.separation + pair.slop * BIAS : facet.separation;
    if (xOf(greatest(separations)) > floor) {
      const lane = greatestLane(separations);
      const edge = (block - first) * LANES + lane;
      const from = leftNormal(pair.shapeB, edge);
      facet.axis = -pair.fromB(unit(from + (rightNormal(pair.shapeB, edge) - from) * pickLane(share, lane)));
      facet.separation = xOf(greatest(separations));
      facet.edgeOfB = edge;
      facet.witnessEdges = 1 << k;
    }
  }
}

/**
 * For a cylinder or a cone. An axis that is not the facet's own has `edgeOfB` 0, with its witness, and `faceOfB` is then
 * a cap that nearly faces it. A search that fails leaves an infinite depth.
 */
function climbOverFacet(pair: Pair, facet: Facet): bool {
  const span = length(facet.a) + length(facet.b) + length(facet.c);
  const climb = beginClimbs(pair, shapes.innerRadius(pair.shapeB), span);
  climb.facet = changetype<usize>(facet);
  facet.faceOfB = NONE;
  facet.edgeOfB = NONE;
  facet.axis = facet.normal;
  let isFound = climbExactly(climb, facet.normal, FAR_STRIDE);
  // A climb from the normal may end on the far side of a shape that is clear of the triangle. A proof of passing
  // has no slop, and only needs some axis.
  if (isFound && pair.slop > 0 && climb.separation < -pair.slop) isFound = seekBestAxis(pair);
  if (!isFound) facet.separation = -Infinity;
  else if (climb.separation > facet.separation) {
    const inward = pair.towardsB(-climb.normal);
    const cap = capAlong(pair.shapeB, inward);
    if (dot(planeOfCap(pair.shapeB, cap), inward) > PARALLEL) facet.faceOfB = cap;
    facet.edgeOfB = 0;
    facet.axis = climb.normal;
    facet.separation = climb.separation;
    facet.witness = climb.onB - scale(climb.normal, climb.separation);
  }
  return facet.separation < MARGIN;
}

/**
 * Improves on the separation along the facet's normal, which it holds. Sets its axis and the features that give it, and
 * returns whether the shapes may be within the margin.
 */
export function searchFacetAxes(pair: Pair, facet: Facet): bool {
  if (isRevolved(pair.shapeB)) return climbOverFacet(pair, facet);
  const a = pair.towardsB(facet.a);
  const b = pair.towardsB(facet.b);
  const c = pair.towardsB(facet.c);
  facet.faceOfB = NONE;
  facet.edgeOfB = NONE;
  searchFacesOfB(pair, facet, a, b, c);
  facet.axis = facet.faceOfB === NONE ? facet.normal : -pair.fromB(normalOf(faceRow(pair.shapeB, facet.faceOfB)));
  if (facet.separation >= MARGIN) return false;
  if (facet.faceOfB !== NONE && meetsMiddle(pair, facet, a, b, c)) return true;
  const normal = pair.towardsB(facet.normal);
  searchEdgesOfB(pair, facet, 0, a, b, normal);
  searchEdgesOfB(pair, facet, 1, b, c, normal);
  searchEdgesOfB(pair, facet, 2, c, a, normal);
  return facet.separation < MARGIN;
}
