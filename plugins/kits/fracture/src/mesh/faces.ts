import type { Polyhedron } from "@trunnion/shapes";

/** The array itself if it has the room, or else a larger one without its content. */
const roomy = (array: Int32Array, length: number): Int32Array =>
  array.length >= length ? array : new Int32Array(2 * length);

/**
 * A closed surface of flat faces. A face is a bag of directed edges with its inside on their left, so it may be
 * concave, have holes or be in several parts.
 */
export class Faces {
  points: Float64Array = new Float64Array(0);
  tails: Int32Array = new Int32Array(0);
  heads: Int32Array = new Int32Array(0);
  /** Face `f` has the edges from `starts[f]` up to `starts[f + 1]`. */
  starts: Int32Array = new Int32Array(1);
  /** Where each face comes from: a face of the solid if 0 or more, and otherwise the cut towards the site `~tag`. */
  tags: Int32Array = new Int32Array(0);
  pointCount = 0;
  faceCount = 0;

  /** Makes room, and keeps nothing. */
  reserve(points: number, edges: number, faces: number): void {
    if (this.points.length < 3 * points) this.points = new Float64Array(6 * points);
    this.tails = roomy(this.tails, edges);
    this.heads = roomy(this.heads, edges);
    this.starts = roomy(this.starts, faces + 1);
    this.tags = roomy(this.tags, faces);
  }

  /** A copy with no spare room. */
  copy(): Faces {
    const { pointCount, faceCount } = this;
    return Object.assign(new Faces(), {
      points: this.points.slice(0, 3 * pointCount),
      tails: this.tails.slice(0, this.starts[faceCount]),
      heads: this.heads.slice(0, this.starts[faceCount]),
      starts: this.starts.slice(0, faceCount + 1),
      tags: this.tags.slice(0, faceCount),
      pointCount,
      faceCount,
    });
  }
}

/** Each face is tagged with its number. */
export function facesOfLoops(loops: Pick<Polyhedron, "vertices" | "faceStarts" | "faceVertices">): Faces {
  const { vertices, faceStarts: starts, faceVertices: tails } = loops;
  const faceCount = starts.length - 1;
  const heads = new Int32Array(tails.length);
  const tags = new Int32Array(faceCount);
  heads.set(tails.subarray(1));
  for (let face = 0; face < faceCount; face++) {
    heads[starts[face + 1] - 1] = tails[starts[face]];
    tags[face] = face;
  }
  const pointCount = vertices.length / 3;
  return Object.assign(new Faces(), { points: vertices, tails, heads, starts, tags, pointCount, faceCount });
}

export function facesOfTriangles(vertices: Float64Array, indices: ArrayLike<number>): Faces {
  const faceStarts = new Int32Array(indices.length / 3 + 1).map((_, face) => 3 * face);
  return facesOfLoops({ vertices, faceStarts, faceVertices: new Int32Array(indices) });
}
