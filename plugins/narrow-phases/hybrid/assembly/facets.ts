// The triangles of a mesh or a heightfield, A, that are near B.
import { splat } from "@trunnion/simd/lanes";
import { abs4, cross, dot, lanesOf, subtractPoints, vector, xxxx, yyyy, zzzz } from "@trunnion/simd/xyz";
import { LANES, nodes, Outcome, shapes, triangles } from "layout";
import { vectorsAt } from "./polyhedron";
import { MARGIN, Pair } from "./records";
import { Facet, MOST_FACETS, MOST_PENDING, Terrain } from "./surface-records";

/** Coordinates in f32 are right to this share of themselves, with room to spare. */
const ROUNDING: f32 = 4e-7;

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

/**
 * Lists the triangles whose boxes come within the margin of the box from `low` to `high`, in the pair's frame.
 * Returns an `Outcome`.
 */
export function findFacets(pair: Pair, terrain: Terrain, low: v128, high: v128): i32 {
  const padding = splat(MARGIN) + (abs4(pair.offset) + high - low) * splat(ROUNDING);
  const from = pair.offset + low - padding;
  const to = pair.offset + high + padding;
  let count = 0;
  terrain.setPending(0, shapes.root(pair.shapeA));
  // Level by level, so that the processor can fetch a level's nodes, and then the triangles, all at once.
  for (let next = 0, end = 1; next < end; next++) {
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
        terrain.facet(count++).triangle = ~child;
      } else {
        pair.wanted = node * LANES + ctz(lanes);
        return Outcome.needsBranch;
      }
    }
  }
  for (let i = 0; i < count; i++) loadFacet(pair, terrain.facet(i).triangle, terrain.facet(i));
  terrain.facetCount = count;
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
  const blur = blurOf(facet);
  for (let k = 0; k < 3; k++) {
    const outward = outwardOf(facet, k);
    const beyond = dot(outward, point - facet.corner(k));
    if (beyond > 0 && beyond * beyond > blur * blur * dot(outward, outward)) return false;
  }
  return true;
}

/** A feature that is this triangle's own. */
/* @inline */ export function featureOf(facet: Facet, local: u32): u32 {
  return local ^ ((<u32>triangles.index(facet.triangle) + 1) * 0x9e3779b1);
}
