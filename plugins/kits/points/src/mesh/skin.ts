import { quat, type Vec3, vec3 } from "@trunnion/core";
import { buildTree, type FlatTree } from "./box-tree.js";

/** The segments, triangles or tetrahedra between an object's points. */
export interface Cells {
  /** The points of one cell. */
  readonly size: 2 | 3 | 4;
  readonly indices: ArrayLike<number>;
}

/** How the vertices of a visible mesh hang on points. */
export interface SkinBinding {
  /** Four for each vertex. The cell's points come first, and -1 fills the rest. */
  readonly points: Int32Array;
  /**
   * Eight for each vertex: the weights of those points, and then for a triangle the height above it, for a segment
   * the offset from it and its direction at rest, or for a lone point the offset from it.
   */
  readonly weights: Float32Array;
}

/** Below this share of the product of its edges' squares, a cell's Gram determinant shows that it is flat. */
const FLAT = 1e-10;

/** The weights of the point nearest to `offset` in the span of `edges`, by Gram-Schmidt. Nothing for a flat cell. */
function weightsIn(edges: readonly Vec3[], offset: Vec3): number[] | undefined {
  const axes: Vec3[] = [];
  for (const edge of edges) {
    const axis = axes.reduce((e, to) => vec3.addScaled(e, to, -vec3.dot(e, to) / vec3.dot(to, to)), edge);
    if (!(vec3.dot(axis, axis) > FLAT * vec3.dot(edge, edge))) return undefined;
    axes.push(axis);
  }
  const weights: number[] = [];
  let rest = offset;
  for (let k = edges.length - 1; k >= 0; k--) {
    weights.unshift(vec3.dot(rest, axes[k]) / vec3.dot(axes[k], axes[k]));
    rest = vec3.addScaled(rest, edges[k], -weights[0]);
  }
  return [weights.reduce((sum, weight) => sum - weight, 1), ...weights];
}

function weightsOn([first, ...others]: readonly Vec3[], place: Vec3): number[] | undefined {
  const edges = others.map((corner) => vec3.sub(corner, first));
  return weightsIn(edges, vec3.sub(place, first));
}

const blend = (corners: readonly Vec3[], weights: readonly number[]): Vec3 =>
  corners.reduce((sum, corner, k) => vec3.addScaled(sum, corner, weights[k]), [0, 0, 0]);

function unitOrZero(a: Vec3): Vec3 {
  const length = vec3.length(a);
  return length > 0 ? vec3.scale(a, 1 / length) : a;
}

const normalOf = (a: Vec3, b: Vec3, c: Vec3): Vec3 => unitOrZero(vec3.cross(vec3.sub(b, a), vec3.sub(c, a)));

/** The box round each cell, as `buildTree` takes them. */
export function cellBoxes(rest: Float64Array, cells: Cells): Float64Array {
  const { size, indices } = cells;
  const boxes = new Float64Array((6 * indices.length) / size);
  for (let i = 0; i < indices.length; i++) {
    for (let axis = 0, at = 6 * Math.floor(i / size); axis < 3; axis++, at++) {
      const x = rest[3 * indices[i] + axis];
      boxes[at] = i % size ? Math.min(boxes[at], x) : x;
      boxes[at + 3] = i % size ? Math.max(boxes[at + 3], x) : x;
    }
  }
  return boxes;
}

class CellSearch {
  private readonly tree: FlatTree;
  /** The last answer, which bounds the search for the next vertex, as that is seldom far away. */
  private best = 0;

  constructor(
    private readonly rest: Float64Array,
    private readonly cells: Cells,
  ) {
    this.tree = buildTree(cellBoxes(rest, cells));
  }

  corners(cell: number): Vec3[] {
    const { size, indices } = this.cells;
    return Array.from({ length: size }, (_, k) => vec3.read(this.rest, 3 * indices[size * cell + k]));
  }

  nearest(place: Vec3): number {
    const { boxes, skips, items } = this.tree;
    let least = this.squaredDistance(this.best, place);
    for (let node = 0; node < skips.length; ) {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const gap = Math.max(0, boxes[6 * node + axis] - place[axis], place[axis] - boxes[6 * node + 3 + axis]);
        squared += gap * gap;
      }
      if (squared < least && items[node] >= 0) {
        const own = this.squaredDistance(items[node], place);
        if (own < least) [least, this.best] = [own, items[node]];
      }
      node = squared < least ? node + 1 : skips[node];
    }
    return this.best;
  }

  /** To the point of the cell that is left when negative weights are dropped, which is near the nearest. */
  private squaredDistance(cell: number, place: Vec3): number {
    const weights = weightsOn(this.corners(cell), place)?.map((weight) => Math.max(0, weight));
    if (!weights) return Infinity;
    const total = weights.reduce((sum, weight) => sum + weight);
    const offset = vec3.addScaled(place, blend(this.corners(cell), weights), -1 / total);
    return vec3.dot(offset, offset);
  }
}

/** The weights of a {@link SkinBinding} for a vertex at `place`, on a cell with one to four corners. */
export function hangOn(corners: readonly Vec3[], place: Vec3): number[] {
  const [a, b, c] = corners;
  const weights = weightsOn(corners, place) ?? corners.map(() => 1 / corners.length);
  const offset = vec3.sub(place, blend(corners, weights));
  if (corners.length === 3) weights.push(vec3.dot(offset, normalOf(a, b, c)));
  if (corners.length < 3) weights.push(...offset, ...(b ? unitOrZero(vec3.sub(b, a)) : []));
  return weights;
}

/** Hangs each of `vertices` on the nearest cell of points that are at `rest`. There must be a cell. */
export function bindSkin(rest: Float64Array, cells: Cells, vertices: Float64Array): SkinBinding {
  const count = vertices.length / 3;
  const binding = { points: new Int32Array(4 * count).fill(-1), weights: new Float32Array(8 * count) };
  const search = new CellSearch(rest, cells);
  for (let vertex = 0; vertex < count; vertex++) {
    const place = vec3.read(vertices, 3 * vertex);
    const cell = search.nearest(place);
    binding.weights.set(hangOn(search.corners(cell), place), 8 * vertex);
    for (let k = 0; k < cells.size; k++) binding.points[4 * vertex + k] = cells.indices[cells.size * cell + k];
  }
  return binding;
}

/** The offset of a vertex from its segment, turned by the least rotation that follows the segment. */
function besideSegment(weights: Float32Array, at: number, along: Vec3): Vec3 {
  const [offset, rest, now] = [vec3.read(weights, at + 2), vec3.read(weights, at + 5), unitOrZero(along)];
  const cosine = vec3.dot(rest, now);
  return cosine > FLAT - 1 ? quat.rotate(quat.unit([...vec3.cross(rest, now), 1 + cosine]), offset) : offset;
}

/** Where the vertices of a visible mesh are when its points are at `positions`. */
export function applySkin({ points, weights }: SkinBinding, positions: Float64Array): Float64Array {
  const out = new Float64Array((3 * points.length) / 4);
  const edges = new Float64Array(6);
  for (let vertex = 0, i = 0; i < out.length; vertex++, i += 3) {
    const first = 3 * points[4 * vertex];
    let size = 1;
    // Weights act on edges, so that their rounding does not grow with the distance from the origin.
    for (let axis = 0; axis < 3; axis++) out[i + axis] = positions[first + axis];
    for (; size < 4 && points[4 * vertex + size] >= 0; size++) {
      for (let axis = 0; axis < 3; axis++) {
        const edge = positions[3 * points[4 * vertex + size] + axis] - positions[first + axis];
        out[i + axis] += weights[8 * vertex + size] * edge;
        if (size < 3) edges[3 * size - 3 + axis] = edge;
      }
    }
    if (size === 1) {
      for (let axis = 0; axis < 3; axis++) out[i + axis] += weights[8 * vertex + 1 + axis];
    } else if (size === 2) {
      out.set(vec3.add(vec3.read(out, i), besideSegment(weights, 8 * vertex, vec3.read(edges))), i);
    } else if (size === 3) {
      const x = edges[1] * edges[5] - edges[2] * edges[4];
      const y = edges[2] * edges[3] - edges[0] * edges[5];
      const z = edges[0] * edges[4] - edges[1] * edges[3];
      const scale = weights[8 * vertex + 3] / (Math.sqrt(x * x + y * y + z * z) || 1);
      out[i] += scale * x;
      out[i + 1] += scale * y;
      out[i + 2] += scale * z;
    }
  }
  return out;
}
