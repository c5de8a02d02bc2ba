import { type Vec3, vec3 } from "@trunnion/core";
import { bindSkin, hangOn, type SkinBinding, type TriangleMesh } from "@trunnion/points";

/** A vertex chooses its triangle of nodes among this many neighbours of its own node. */
const MOST_CANDIDATES = 6;

/** Three nodes make a triangle if the sine of their angle is above this. */
const LEAST_SINE = 0.2;

/** A visible mesh, cut along the rims of the pieces. */
export interface Cut extends SkinBinding {
  readonly indices: Uint32Array;
  /** For each vertex, the one of the whole mesh that it is or copies. */
  readonly sources: Uint32Array;
}

/**
 * Hangs a visible mesh on a lattice. Each vertex belongs to the nearer end of its nearest beam, each triangle goes with
 * the piece that has most of its vertices, and they hang only on the nodes of that piece. It is a cache: all of it
 * follows from the shape at rest and the pieces.
 */
export class Shell {
  private readonly neighbours: number[][];
  private readonly owners: number[];
  private cut: Cut | undefined;
  private pieces: Int32Array = new Int32Array();

  constructor(
    private readonly rest: Float64Array,
    a: Int32Array,
    b: Int32Array,
    private readonly mesh: TriangleMesh<Float64Array>,
  ) {
    this.neighbours = Array.from({ length: rest.length / 3 }, () => []);
    const ends = [...a].flatMap((node, beam) => [node, b[beam]]);
    for (const [i, node] of ends.entries()) this.neighbours[node].push(ends[i ^ 1]);
    const { points, weights } = bindSkin(rest, { size: 2, indices: ends }, mesh.vertices);
    this.owners = Array.from({ length: points.length / 4 }, (_, i) => points[4 * i + Number(weights[8 * i] < 0.5)]);
  }

  /** `pieces` is as on the handle. */
  over(pieces: Int32Array): Cut {
    if (!this.cut || pieces.some((piece, node) => piece !== this.pieces[node])) {
      this.pieces = pieces;
      this.cut = this.divide();
    }
    return this.cut;
  }

  private divide(): Cut {
    const { pieces, mesh } = this;
    const owners = [...this.owners];
    const sources = [...owners.keys()];
    const indices = Uint32Array.from(mesh.indices);
    const copies = new Map<number, number>();
    for (let first = 0; first < indices.length; first += 3) {
      const [i, j, k] = indices.subarray(first, first + 3).map((vertex) => owners[vertex]);
      const keeper = pieces[j] === pieces[k] ? j : i;
      for (let corner = first; corner < first + 3; corner++) {
        if (pieces[owners[indices[corner]]] === pieces[keeper]) continue;
        const key = indices[corner] * pieces.length + pieces[keeper];
        if (!copies.has(key)) {
          copies.set(key, owners.length);
          owners.push(keeper);
          sources.push(indices[corner]);
        }
        indices[corner] = copies.get(key) as number;
      }
    }
    const [points, weights] = [new Int32Array(4 * owners.length).fill(-1), new Float32Array(8 * owners.length)];
    for (const [vertex, owner] of owners.entries()) {
      const place = vec3.read(mesh.vertices, 3 * sources[vertex]);
      const cell = this.cellFor(owner, place);
      points.set(cell, 4 * vertex);
      const corners = cell.map((node) => this.at(node));
      weights.set(hangOn(corners, place), 8 * vertex);
    }
    return { points, weights, indices, sources: Uint32Array.from(sources) };
  }

  /** A triangle of nodes of the owner's piece or, where they lie in a line, what there is of one. */
  private cellFor(owner: number, place: Vec3): number[] {
    const near = this.nearest(this.neighbours[owner], owner, place);
    const further = (): number[] => near.flatMap((node) => this.nearest(this.neighbours[node], owner, place));
    const triangle = this.bestTriangle(owner, near, place) ?? this.bestTriangle(owner, [...near, ...further()], place);
    return triangle ?? [owner, ...near.slice(0, 1)];
  }

  private nearest(nodes: readonly number[], owner: number, place: Vec3): number[] {
    const distance = (node: number): number => vec3.length(vec3.sub(this.at(node), place));
    const kept = nodes.filter((node) => node !== owner && this.pieces[node] === this.pieces[owner]);
    return kept.sort((i, j) => distance(i) - distance(j)).slice(0, MOST_CANDIDATES);
  }

  /** The one that the vertex is least above and least outside of, as both would magnify the nodes' motion. */
  private bestTriangle(owner: number, others: readonly number[], place: Vec3): number[] | undefined {
    let [best, least] = [undefined as number[] | undefined, Infinity];
    const origin = this.at(owner);
    for (const [index, first] of others.entries()) {
      for (const second of others.slice(0, index)) {
        const [p, q] = [this.at(first), this.at(second)];
        const [u, w] = [vec3.sub(p, origin), vec3.sub(q, origin)];
        const size = vec3.length(u) * vec3.length(w);
        if (!(vec3.length(vec3.cross(u, w)) > LEAST_SINE * size)) continue;
        const [x, y, z, height] = hangOn([origin, p, q], place);
        const cost = Math.abs(x) + Math.abs(y) + Math.abs(z) + Math.abs(height) / Math.sqrt(size);
        if (cost < least) [best, least] = [[owner, first, second], cost];
      }
    }
    return best;
  }

  private at(node: number): Vec3 {
    return vec3.read(this.rest, 3 * node);
  }
}
