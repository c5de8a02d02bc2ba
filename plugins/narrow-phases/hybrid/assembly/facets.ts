// The triangles of a mesh or a heightfield, A, that are near B.
import { splat } from "@trunnion/simd/lanes";
import {
  abs4,
  cross,
  dot,
  gatherX,
  gatherY,
  gatherZ,
  greatest,
  lanesOf,
  subtractPoints,
  vector,
  xxxx,
  xyz,
  yyyy,
  yzx,
  zxy,
  zzzz,
} from "@trunnion/simd/xyz";
import { LANES, NEAR_LEAVES, NONE, neighbourhoods, nodes, Outcome, shapes, triangles } from "layout";
import { vectorsAt } from "./polyhedron";
import { MARGIN, Pair } from "./records";
import { Facet, MOST_FACETS, MOST_PENDING, Terrain } from "./surface-records";

/** Coordinates in f32 are right to this share of themselves, with room to spare. */
const ROUNDING: f32 = 4e-7;

/** A neighbourhood reaches this share of a box's longest side beyond it. */
const ROOM: f32 = 0.35;

/** The lanes of a vector, or of a triangle's three corners or edges. */
export const THREE = 7;

/* @inline */ function loadFacet(pair: Pair, triangle: i32, facet: Facet): void {
  const origin = changetype<usize>(pair) + offsetof<Pair>("offsetX");
  const corners = triangles.cornersAt(triangle);
  const x = triangles.plane(triangle, 0);
  const y = triangles.plane(triangle, 1);
  const z = triangles.plane(triangle, 2);
  facet.a = subtractPoints(corners, origin);
  facet.b = subtractPoints(corners + 3 * sizeof<f64>(), origin);
  facet.c = subtractPoints(corners + 6 * sizeof<f64>(), origin);
  facet.normal = vector(<f32>x, <f32>y, <f32>z);
  facet.offset = <f32>(triangles.plane(triangle, 3) - (x * pair.offsetX + y * pair.offsetY + z * pair.offsetZ));
  facet.exposed = triangles.frontEdges(triangle);
}

/** Lists the triangles whose boxes meet a box in A's own frame, under the first `roots` pending nodes. */
function descend(pair: Pair, terrain: Terrain, roots: i32, from: v128, to: v128): i32 {
  let count = 0;
  // Level by level, so that the processor can fetch a level's nodes, and then the triangles, all at once.
  for (let next = 0, end = roots; next < end; next++) {
    if (end > MOST_PENDING - LANES) return Outcome.needsKit;
    const node = terrain.pending(next);
    const least = vectorsAt(nodes.lowAt(node));
    const most = vectorsAt(nodes.highAt(node));
    const inX = v128.and(least.x <= xxxx(to), most.x >= xxxx(from));
    const inY = v128.and(least.y <= yyyy(to), most.y >= yyyy(from));
    const inZ = v128.and(least.z <= zzzz(to), most.z >= zzzz(from));
    for (let lanes = lanesOf(v128.and(v128.and(inX, inY), inZ)); lanes; lanes &= lanes - 1) {
      const child = nodes.child(node, ctz(lanes));
      if (child > 0) terrain.setPending(end++, child);
      else if (child < 0) {
        if (count === MOST_FACETS) return Outcome.needsKit;
        terrain.facet(count).leaf = node;
        terrain.facet(count++).triangle = ~child;
      } else {
        pair.wanted = node * LANES + ctz(lanes);
        return Outcome.needsBranch;
      }
    }
  }
  terrain.facetCount = count;
  return Outcome.done;
}

/** Notes the leaves round a box as the contact's neighbourhood. Returns false if a branch must be copied first. */
function survey(pair: Pair, terrain: Terrain, from: v128, to: v128): bool {
  const contact = pair.contact;
  const room = greatest(xyz(to - from)) * splat(ROOM);
  terrain.setPending(0, shapes.root(pair.shapeA));
  const outcome = descend(pair, terrain, 1, from - room, to + room);
  if (outcome === Outcome.needsBranch) return false;
  let count = outcome === Outcome.done ? 0 : NONE;
  for (let i = 0; count !== NONE && i < terrain.facetCount; i++) {
    const leaf = terrain.facet(i).leaf;
    if (i > 0 && leaf === terrain.facet(i - 1).leaf) continue;
    if (count === NEAR_LEAVES) count = NONE;
    else neighbourhoods.setLeaves(contact, count++, leaf);
  }
  v128.store(neighbourhoods.lowAt(contact), from - room);
  v128.store(neighbourhoods.highAt(contact), to + room);
  neighbourhoods.setRoot(contact, shapes.root(pair.shapeA));
  neighbourhoods.setLeafCount(contact, count);
  return true;
}

/* @inline */ function isSurveyed(pair: Pair, from: v128, to: v128): bool {
  const low = v128.load(neighbourhoods.lowAt(pair.contact));
  const high = v128.load(neighbourhoods.highAt(pair.contact));
  const isInside = (lanesOf(v128.and(low <= from, high >= to)) & THREE) === THREE;
  return isInside && neighbourhoods.root(pair.contact) === shapes.root(pair.shapeA);
}

/**
 * Lists the triangles whose boxes come within the margin of the box from `low` to `high`, in the pair's frame.
 * Returns an `Outcome`. Starting from a neighbourhood gives the same list, in the same order, as starting from the root.
 */
export function findFacets(pair: Pair, terrain: Terrain, low: v128, high: v128): i32 {
  const contact = pair.contact;
  const padding = splat(MARGIN) + (abs4(pair.offset) + high - low) * splat(ROUNDING);
  const from = pair.offset + low - padding;
  const to = pair.offset + high + padding;
  if (!isSurveyed(pair, from, to) && !survey(pair, terrain, from, to)) return Outcome.needsBranch;
  const leaves = neighbourhoods.leafCount(contact);
  terrain.setPending(0, shapes.root(pair.shapeA));
  for (let i = 0; i < leaves; i++) terrain.setPending(i, neighbourhoods.leaves(contact, i));
  const outcome = descend(pair, terrain, leaves === NONE ? 1 : leaves, from, to);
  if (outcome !== Outcome.done) return outcome;
  for (let i = 0; i < terrain.facetCount; i++) loadFacet(pair, terrain.facet(i).triangle, terrain.facet(i));
  return Outcome.done;
}

/** Turns a facet to its back. Its edges then come in the opposite order. */
export function flip(facet: Facet): void {
  const b = facet.b;
  const edges = triangles.backEdges(facet.triangle);
  facet.b = facet.c;
  facet.c = b;
  facet.normal = -facet.normal;
  facet.offset = -facet.offset;
  facet.exposed = ((edges & 1) << 2) | (edges & 2) | (edges >> 2);
}

/** Square to the edge from corner `k`, out of the triangle, and as long as the edge. */
/* @inline */ export function outwardOf(facet: Facet, k: i32): v128 {
  return cross(facet.next(k) - facet.corner(k), facet.normal);
}

/** How far rounding may have moved a facet's edges. A point that near to an inner edge is over both its triangles. */
/* @inline */ export function blurOf(facet: Facet): f32 {
  return sqrt(dot(facet.a, facet.a) + dot(facet.b, facet.b) + dot(facet.c, facet.c)) * ROUNDING;
}

/** Whether a point is over a facet. */
export function isOver(facet: Facet, point: v128): bool {
  const x = gatherX(facet.a, facet.b, facet.c, facet.a);
  const y = gatherY(facet.a, facet.b, facet.c, facet.a);
  const z = gatherZ(facet.a, facet.b, facet.c, facet.a);
  const edgeX = yzx(x) - x;
  const edgeY = yzx(y) - y;
  const edgeZ = yzx(z) - z;
  const normal = facet.normal;
  const outX = edgeY * zzzz(normal) - edgeZ * yyyy(normal);
  const outY = edgeZ * xxxx(normal) - edgeX * zzzz(normal);
  const outZ = edgeX * yyyy(normal) - edgeY * xxxx(normal);
  const beyond = outX * (xxxx(point) - x) + outY * (yyyy(point) - y) + outZ * (zzzz(point) - z);
  const squares = x * x + y * y + z * z;
  const blurSquared = (squares + yzx(squares) + zxy(squares)) * splat(ROUNDING * ROUNDING);
  return !(lanesOf(beyond * abs4(beyond) > blurSquared * (outX * outX + outY * outY + outZ * outZ)) & THREE);
}

/** A feature that is this triangle's own. */
/* @inline */ export function featureOf(facet: Facet, local: u32): u32 {
  return local ^ ((<u32>triangles.index(facet.triangle) + 1) * 0x9e3779b1);
}
