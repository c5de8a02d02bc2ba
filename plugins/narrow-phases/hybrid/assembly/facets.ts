// The triangles of a mesh or a heightfield, A, that are near B.
import { loadDoubles, max4, min4, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import {
  abs4,
  cross,
  dot,
  gatherX,
  gatherY,
  gatherZ,
  lanesOf,
  subtractPoints,
  vector,
  xOf,
  xxxx,
  yyyy,
  yzx,
  zxy,
  zzzz,
} from "@trunnion/simd/xyz";
import { Outcome, triangles } from "layout";
import { gapSquared, listTriangles, THREE } from "./neighbourhood";
import { MARGIN, Pair } from "./records";
import { Facet, Terrain } from "./surface-records";

/** Coordinates in f32 are right to this share of themselves, with room to spare. */
export const ROUNDING: f32 = 4e-7;

/* @inline */ const CORNER_BYTES: usize = 3 * sizeof<f64>();

/* @inline */ function loadFacet(pair: Pair, triangle: i32, facet: Facet): void {
  const origin = changetype<usize>(pair) + offsetof<Pair>("offsetX");
  const corners = triangles.cornersAt(triangle);
  const x = triangles.plane(triangle, 0);
  const y = triangles.plane(triangle, 1);
  const z = triangles.plane(triangle, 2);
  facet.a = subtractPoints(corners, origin);
  facet.b = subtractPoints(corners + CORNER_BYTES, origin);
  facet.c = subtractPoints(corners + 2 * CORNER_BYTES, origin);
  facet.normal = vector(<f32>x, <f32>y, <f32>z);
  facet.offset = <f32>(triangles.plane(triangle, 3) - (x * pair.offsetX + y * pair.offsetY + z * pair.offsetZ));
  facet.triangle = triangle;
  facet.exposed = triangles.frontEdges(triangle);
}

/** The very test that the tree makes, so that the list is the same whatever neighbourhood it came from. */
/* @inline */ function meetsBox(triangle: i32, from: v128, to: v128, radius: f32): bool {
  const a = loadDoubles(triangles.cornersAt(triangle));
  const b = loadDoubles(triangles.cornersAt(triangle) + CORNER_BYTES);
  const c = loadDoubles(triangles.cornersAt(triangle) + 2 * CORNER_BYTES);
  const gaps = gapSquared(min4(min4(a, b), c), max4(max4(a, b), c), from, to);
  return xOf(gaps + yyyy(gaps) + zzzz(gaps)) <= radius * radius;
}

/**
 * Lists the triangles whose boxes come within the margin and B's rounding of a box round its core, in the pair's frame.
 * Returns an `Outcome`.
 */
export function findFacets(pair: Pair, terrain: Terrain, low: v128, high: v128): i32 {
  const padding = splat(MARGIN) + (abs4(pair.offset) + high - low + splat(pair.rounding)) * splat(ROUNDING);
  const from = pair.offset + low - padding;
  const to = pair.offset + high + padding;
  const outcome = listTriangles(pair, terrain, from, to);
  if (outcome !== Outcome.done) return outcome;
  const listed = terrain.facetCount;
  let count = 0;
  // A short loop of its own, so that the processor asks for all their lines before it has the first.
  for (let i = 0; i < listed; i++) {
    const triangle = terrain.facet(i).triangle;
    terrain.setPending(count, triangle);
    count += i32(meetsBox(triangle, from, to, pair.rounding));
  }
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const facet = terrain.facet(kept);
    loadFacet(pair, terrain.pending(i), facet);
    kept += terrain.hasOwnBox ? i32(terrain.ownBox.meetsTriangle(facet.a, facet.b, facet.c, pair.rounding)) : 1;
  }
  terrain.facetCount = kept;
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

/** A facet's three corners, one in each lane, and the `outwardOf` of the edge from each. */
@unmanaged
export class Outline {
  x: v128;
  y: v128;
  z: v128;
  outX: v128;
  outY: v128;
  outZ: v128;

  /** The square of `blurOf`. */
  @inline get blurSquared(): v128 {
    const squares = this.x * this.x + this.y * this.y + this.z * this.z;
    return (squares + yzx(squares) + zxy(squares)) * splat(ROUNDING * ROUNDING);
  }

  /** How far a point is beyond each edge, times the length of that. */
  @inline beyond(point: v128): v128 {
    return this.outX * (xxxx(point) - this.x) + this.outY * (yyyy(point) - this.y) + this.outZ * (zzzz(point) - this.z);
  }

  /** Whether no `beyond` stands for more than the distance with this square. */
  @inline isWithin(beyond: v128, squared: v128): bool {
    const lengths = this.outX * this.outX + this.outY * this.outY + this.outZ * this.outZ;
    return !(lanesOf(beyond * abs4(beyond) > squared * lengths) & THREE);
  }
}

/* @inline */ export function outlineOf(facet: Facet): Outline {
  const a = facet.a;
  const b = facet.b;
  const c = facet.c;
  const normal = facet.normal;
  const outline = temporary<Outline>();
  outline.x = gatherX(a, b, c, a);
  outline.y = gatherY(a, b, c, a);
  outline.z = gatherZ(a, b, c, a);
  const edgeX = yzx(outline.x) - outline.x;
  const edgeY = yzx(outline.y) - outline.y;
  const edgeZ = yzx(outline.z) - outline.z;
  outline.outX = edgeY * zzzz(normal) - edgeZ * yyyy(normal);
  outline.outY = edgeZ * xxxx(normal) - edgeX * zzzz(normal);
  outline.outZ = edgeX * yyyy(normal) - edgeY * xxxx(normal);
  return outline;
}

/** Whether a point is over a facet. */
export function isOver(facet: Facet, point: v128): bool {
  const outline = outlineOf(facet);
  return outline.isWithin(outline.beyond(point), outline.blurSquared);
}

/** Whether a point is over a facet, and no nearer to its edges than the size of `inset`. */
export function isWellOver(facet: Facet, point: v128, inset: f32): bool {
  const outline = outlineOf(facet);
  return outline.isWithin(outline.beyond(point), splat(-inset * inset));
}

/** A feature that is this triangle's own. */
/* @inline */ export function featureOf(facet: Facet, local: u32): u32 {
  return local ^ ((<u32>triangles.index(facet.triangle) + 1) * 0x9e3779b1);
}
