import type { ColliderDescription, Tensor, Vec3, Vec3Like } from "@trunnion/core";

/** Part of a solid, described like a collider: a convex shape or a closed mesh. */
export interface FracturePart
  extends Pick<ColliderDescription, "shape" | "position" | "rotation" | "scale" | "density"> {
  /** For a mesh: u, v of each vertex. [each side of the part's box runs from 0 to 1] */
  uvs?: ArrayLike<number>;
  /** For a mesh: x, y, z of each vertex. [flat faces] */
  normals?: ArrayLike<number>;
  /** For a mesh: 1 for each triangle that is an inner face already, and 0 for the others. */
  inner?: ArrayLike<number>;
}

/** One part, or a compound of several. */
export type FractureSolid = FracturePart | readonly FracturePart[];

/** A grid of boxes, fitted to the solid's bounds or else centred on the origin. */
export interface FractureVoxels {
  /** The side of a voxel (m). On a solid, voxels are stretched so that a whole number of them fits along each axis. */
  size: number;
  /** The voxels along X, Y and Z of a grid that stands in place of the solid. */
  counts?: readonly number[];
  /** With `counts`: 0 for each empty voxel, with X running fastest and Z slowest. [all are filled] */
  filled?: ArrayLike<number>;
}

/** How to cut. Points and directions are in the solid's frame. */
export interface FractureOptions {
  /** The number of Voronoi cells, or the pieces themselves. [20] */
  pieces?: number | readonly FractureSolid[];
  /** How the cells' sites are spread. [`uniform`] */
  pattern?: "uniform" | "clustered" | "radial";
  /** [0] */
  seed?: number;
  /** The middle of a radial pattern [the centroid], or of a single cluster [three clusters, at random]. */
  center?: Vec3Like;
  /** With 2, every cut runs straight through along `normal`. [2 if radial or thinner than a cell is wide, or else 3] */
  dimensions?: 2 | 3;
  /** The normal of a pane or a wall. Giving it makes `dimensions` 2. [the axis along which the solid is thinnest] */
  normal?: Vec3Like;
  /** x, y, z of each cell's site, in place of `pieces` and `pattern`. */
  sites?: ArrayLike<number>;
  /** Cuts into voxels in place of Voronoi cells. */
  voxels?: FractureVoxels;
  /** The number of groups in each level above the pieces, coarsest first. [none] */
  levels?: readonly number[];
  /** Given pieces, and parts of a compound, hold together across a gap up to this (m). [0.001] */
  gap?: number;
}

/** What a piece looks like. Faces share no vertices, so each has its own normals and texture coordinates. */
export interface FractureMesh {
  /** x, y, z of each vertex, in the frame of the whole. */
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** u, v of each vertex. On a new inner face they are metres along that face. */
  readonly uvs: Float32Array;
  /** Three vertex numbers for each triangle, anticlockwise as seen from outside. */
  readonly indices: Uint32Array;
  /** 1 for each triangle of an inner face, and 0 for the others. Outer triangles come first. */
  readonly inner: Uint8Array;
}

/** A convex part of a piece, to collide with. */
export interface FractureHull {
  /** x, y, z of points whose convex hull it is. */
  readonly points: Float64Array;
  /** The place in the compound of the part that it comes from. */
  readonly part: number;
}

/** One piece, in the frame of the whole. */
export interface FracturePiece {
  /** x, y, z of each vertex of its watertight surface. */
  readonly vertices: Float64Array;
  /** Three vertex numbers for each triangle of that surface. */
  readonly indices: Uint32Array;
  /** For each such triangle, the piece on its other side, or -1. Given pieces have -1 throughout. */
  readonly across: Int32Array;
  readonly mesh: FractureMesh;
  /** One for a convex piece. Those of a concave piece together cover it closely. */
  readonly hulls: readonly FractureHull[];
  readonly volume: number;
  readonly mass: number;
  /** The centre of mass. */
  readonly center: Vec3;
  /** About the centre of mass. */
  readonly inertia: Tensor;
  /** Its group in each of `levels`. */
  readonly groups: number[];
}

/** An edge of the connectivity graph: two pieces share a face. */
export interface FractureEdge {
  /** The lower number of the two. */
  readonly a: number;
  readonly b: number;
  /** Of the face (m²). Zero on an edge that joins parts of the solid that do not touch. */
  readonly area: number;
  /** The middle of the face. */
  readonly center: Vec3;
  /** The first level in which its pieces are in different groups, or the number of `levels` if there is none. */
  level: number;
}

/** Where voxels lie. */
export interface FractureGrid {
  /** Along X, Y and Z. */
  readonly counts: Vec3;
  /** The sides of a voxel. */
  readonly size: Vec3;
  /** The piece in each voxel, or -1, with X running fastest and Z slowest. */
  readonly pieces: Int32Array;
}

/** A solid in pieces. */
export interface Fractured {
  readonly pieces: FracturePiece[];
  /** They connect all the pieces. */
  readonly edges: FractureEdge[];
  /** Only of voxels. */
  readonly grid?: FractureGrid;
}
