import type { Shape, Vec3 } from "@trunnion/core";
import type { BoxTree } from "./surface/box-tree.js";

// Prepared shapes, in their own frame and with the collider's scale applied. None ever changes.

/** A ball about the origin. */
export interface Sphere extends Shape {
  readonly type: "sphere";
  readonly radius: number;
  /** So that code for a capsule serves for a sphere too. */
  readonly halfHeight: 0;
}

/** A capsule, a cylinder or a cone along Y, from `-halfHeight` to `halfHeight`. A cone's tip is at +Y. */
export interface Round<Type extends "capsule" | "cylinder" | "cone"> extends Shape {
  readonly type: Type;
  readonly radius: number;
  readonly halfHeight: number;
}

/** A convex polyhedron, with coplanar faces merged. */
export interface Polyhedron {
  /** x, y, z of each vertex. */
  readonly vertices: Float64Array;
  /** The outward unit normal `n` and the offset `d` of each face, which lies in `n · x = d`. */
  readonly planes: Float64Array;
  /** Face `f` has the entries of `faceVertices` from `faceStarts[f]` up to `faceStarts[f + 1]`. */
  readonly faceStarts: Int32Array;
  /** Anticlockwise as seen from outside. */
  readonly faceVertices: Int32Array;
  /** Four numbers for each edge: its tail, its head, the face that runs from tail to head, and the other face. */
  readonly edges: Int32Array;
}

/** A box about the origin. Bit `k` of a vertex's number is set on the + side of axis `k`; faces are +X, -X, +Y, ... */
export interface Cuboid extends Shape, Polyhedron {
  readonly type: "box";
  readonly halfExtents: Readonly<Vec3>;
}

/** The convex hull of some points. */
export interface Hull extends Shape, Polyhedron {
  readonly type: "hull";
  /** The middle of the least box round it that lies along its axes. */
  readonly center: Readonly<Vec3>;
  /** Half the size of that box. */
  readonly halfExtents: Readonly<Vec3>;
}

/** The half-space y ≤ 0. */
export interface Plane extends Shape {
  readonly type: "plane";
}

/** One triangle of a {@link Surface}, as filled in by it. */
export class Triangle {
  /** x, y, z of each corner, anticlockwise as seen from the front. */
  readonly corners = new Float64Array(9);
  /** The unit normal of the front. */
  readonly normal = new Float64Array(3);
  /** The corners' vertex numbers. Coincident vertices of a mesh have one number. */
  readonly vertices = new Int32Array(3);
  /** Edge `k` runs from corner `k` to the next. Bit `k` is set if it is a rim, or a ridge as seen from the front. */
  frontEdges = 0;
  /** The same as seen from behind. An edge in neither lies between coplanar triangles. */
  backEdges = 0;
  /** A place in the shape's `materials`, or `NONE`. */
  material = 0;
}

/** A mesh or a heightfield. */
export interface Surface extends Shape {
  readonly type: "mesh" | "heightfield";
  readonly triangleCount: number;
  /** Whether only the front of a triangle is outside, as on a heightfield or a watertight mesh. */
  readonly solid: boolean;
  /** The least x, y, z of all triangles, then the greatest. */
  readonly bounds: Float64Array;
  /** What the searches go through, for a plugin that keeps a copy in a form of its own. */
  readonly tree: BoxTree;
  /** Visits, in a fixed order, the triangles in a leaf of `tree`. */
  leaf(node: number, visit: (triangle: number) => void): void;
  /** `index` counts triangles as the description does. */
  triangle(index: number, out: Triangle): void;
  /** Writes x, y, z of a triangle's three corners. */
  corners(index: number, out: Float64Array): void;
  /** Visits, in a fixed order, the triangles with area whose boxes overlap `box` (laid out as `bounds`). */
  overlap(box: Float64Array, visit: (triangle: number) => void): void;
  /**
   * Visits, roughly nearest first, the triangles that a box of half-size `extent` may meet on its way from `origin`
   * along the unit vector `direction`. `visit` returns the distance up to which more are wanted.
   */
  cast(
    origin: Float64Array,
    direction: Float64Array,
    extent: Float64Array,
    maxDistance: number,
    visit: (triangle: number) => number,
  ): void;
  /** Visits, roughly nearest first, the triangles that may be within the distance last returned by `visit`. */
  near(point: Float64Array, maxDistance: number, visit: (triangle: number) => number): void;
}

/** A bounded convex shape. */
export type Convex = Sphere | Round<"capsule"> | Round<"cylinder"> | Round<"cone"> | Cuboid | Hull;

/** What every `Shape` from this kit is. */
export type Geometry = Convex | Plane | Surface;
