import type { PreparedShape, SystemHost, Vec3 } from "@trunnion/core";
import { LIMITS, NONE, TrunnionError, vec3 } from "@trunnion/core";
import { type Fractured, type FracturePiece, fracture } from "@trunnion/fracture";
import { boundsOf, type Polyhedron } from "@trunnion/shapes";
import type { Recipe } from "./schema.js";

/** A collider of a chunk, about the chunk's centre of mass. */
export interface ChunkShape extends PreparedShape {
  readonly part: number;
}

/**
 * The chunks of a recipe, with their graph and their prepared shapes. It follows from the recipe alone and never
 * changes, so it is no part of the state, and objects share it.
 */
export class Model {
  readonly cut: Fractured;
  readonly chunks: readonly FracturePiece[];
  /** None for voxels, which collide as merged boxes. */
  readonly shapes: (readonly ChunkShape[])[];
  /** The box of each chunk: its least x, y, z, then its greatest. */
  readonly bounds: Float64Array[];
  /** Chunk `c` has the entries of `links` from `starts[c]` up to `starts[c + 1]`: pairs of an edge and its other chunk. */
  readonly starts: Int32Array;
  readonly links: Int32Array;
  /** The anchors are numbered after the edges, by their chunks. */
  readonly edgeCount: number;
  /** x, y, z of the middle of each edge and anchor, and its level. */
  readonly centers: Float64Array;
  readonly levels: Uint8Array;
  readonly volume: number;
  readonly diagonal: number;
  /** The mean distance between the centres of joined chunks. */
  readonly spacing: number;
  /** Of voxels: the place in the grid of each chunk. */
  readonly voxels: Int32Array;
  private readonly boxes = new Map<string, PreparedShape>();

  constructor(
    { solid, options }: Recipe,
    private readonly host: SystemHost,
  ) {
    this.cut = fracture(solid, options);
    const { pieces: chunks, edges, grid } = this.cut;
    this.chunks = chunks;
    this.shapes = chunks.map((chunk) => (grid ? [] : this.shapesOf(chunk)));
    this.bounds = chunks.map(({ vertices }) => boundsOf(vertices));
    this.voxels = Int32Array.from(grid?.pieces.keys() ?? []).filter((voxel) => grid?.pieces[voxel] !== NONE);
    this.edgeCount = edges.length;
    this.centers = Float64Array.from([...edges, ...chunks].flatMap(({ center }) => center));
    this.levels = new Uint8Array(edges.length + chunks.length);
    const lists = chunks.map((): number[] => []);
    let length = 0;
    for (const [edge, { a, b, level }] of edges.entries()) {
      lists[a].push(edge, b);
      lists[b].push(edge, a);
      this.levels[edge] = level;
      length += vec3.length(vec3.sub(chunks[a].center, chunks[b].center));
    }
    this.links = Int32Array.from(lists.flat());
    this.starts = new Int32Array(chunks.length + 1);
    for (const [chunk, list] of lists.entries()) this.starts[chunk + 1] = this.starts[chunk] + list.length;
    this.volume = chunks.reduce((sum, { volume }) => sum + volume, 0);
    const whole = boundsOf(Float64Array.from(this.bounds.flatMap((box) => [...box])));
    this.diagonal = vec3.length(vec3.sub(vec3.read(whole, 3), whole));
    this.spacing = edges.length > 0 ? length / edges.length : this.diagonal;
  }

  box(halfExtents: Vec3): PreparedShape {
    const key = halfExtents.join();
    const box = this.boxes.get(key) ?? this.host.prepareShape({ type: "box", halfExtents }, "voxels.size");
    this.boxes.set(key, box);
    return box;
  }

  /** The chunk among some that holds a point, or else is nearest to it. */
  locate(among: readonly number[], point: Vec3): number {
    let [nearest, least] = [among[0], Infinity];
    for (const chunk of among) {
      const bounds = this.bounds[chunk];
      let outside = -Infinity;
      for (let k = 0; k < 3; k++) outside = Math.max(outside, bounds[k] - point[k], point[k] - bounds[k + 3]);
      if (outside < least && !this.cut.grid) outside = Math.max(outside, this.heightOver(chunk, point));
      if (outside < least) [nearest, least] = [chunk, outside];
    }
    return nearest;
  }

  private heightOver(chunk: number, point: Vec3): number {
    const [x, y, z] = vec3.sub(point, this.chunks[chunk].center);
    const heights = this.shapes[chunk].map(({ shape }) => {
      const { planes } = shape as unknown as Polyhedron;
      let height = -Infinity;
      for (let at = 0; at < planes.length; at += 4) {
        height = Math.max(height, planes[at] * x + planes[at + 1] * y + planes[at + 2] * z - planes[at + 3]);
      }
      return height;
    });
    return Math.min(...heights);
  }

  /** A crumb too flat or too small to be a hull collides as a cube of about its volume. */
  private shapesOf({ hulls, center, volume }: FracturePiece): ChunkShape[] {
    const shapes = hulls.flatMap(({ points, part }) => {
      const centered = points.map((coordinate, i) => coordinate - center[i % 3]);
      try {
        return { ...this.host.prepareShape({ type: "hull", points: centered as never }, ""), part };
      } catch (error) {
        if (error instanceof TrunnionError) return [];
        throw error;
      }
    });
    if (shapes.length > 0) return shapes;
    let half: number = LIMITS.smallestSize;
    while (64 * half * half * half < volume) half *= 2;
    return [{ ...this.box([half, half, half]), part: hulls[0].part }];
  }
}
