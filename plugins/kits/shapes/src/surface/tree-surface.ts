import type { SurfaceMaterial, Tensor, Vec3 } from "@trunnion/core";
import { NONE } from "@trunnion/core";
import type { Surface, Triangle } from "../geometry.js";
import { NO_MATERIALS } from "../polyhedra.js";
import type { MaterialSource } from "../schema.js";
import type { BoxTree } from "./box-tree.js";
import { Search, SLACK, type Visitor } from "./search.js";

/** What a mesh and a heightfield share: searches through a tree of boxes, whose leaves each knows how to open. */
export abstract class TreeSurface implements Surface {
  abstract readonly type: "mesh" | "heightfield";
  abstract readonly triangleCount: number;
  abstract readonly solid: boolean;
  abstract readonly bounds: Float64Array;
  abstract readonly volume: number;
  abstract readonly centroid: Readonly<Vec3>;
  abstract readonly unitInertia: Readonly<Tensor>;
  abstract readonly innerRadius: number;
  abstract readonly outerRadius: number;
  abstract readonly tree: BoxTree;
  readonly rounding = 0;
  readonly rollingRadius = 0;
  readonly concave = true;
  readonly materials: readonly SurfaceMaterial[];
  private readonly triangleMaterials: Uint32Array | undefined;
  /** Searches that are not under way, to be used again. */
  private readonly idle: Search[] = [];

  constructor(source: MaterialSource) {
    this.materials = source.materials ?? NO_MATERIALS;
    this.triangleMaterials = source.triangleMaterials;
  }

  /** Writes x, y, z of a triangle's three corners. */
  abstract corners(index: number, out: Float64Array): void;
  /** Fills in the vertex numbers and the classes of the edges, given the corners and the normal. */
  protected abstract connect(index: number, out: Triangle): void;
  /** Offers the search those triangles of one item of the tree that it meets. */
  protected abstract open(item: number, node: number, search: Search, visit: Visitor): void;

  triangle(index: number, out: Triangle): void {
    this.corners(index, out.corners);
    unitNormal(out.corners, out.normal);
    this.connect(index, out);
    out.material = this.triangleMaterials ? this.triangleMaterials[index] : NONE;
  }

  leaf(node: number, visit: (triangle: number) => void): void {
    const { links, items } = this.tree;
    const search = this.take(0);
    search.overlap(this.bounds);
    for (let i = 0; i < links[2 * node + 1]; i++) this.open(items[links[2 * node] + i], node, search, visit);
    this.idle.push(search);
  }

  overlap(box: Float64Array, visit: (triangle: number) => void): void {
    const search = this.take(0);
    search.overlap(box);
    // Every contact with a surface comes through here in every step, so it has a descent of its own, with no sorting.
    const { boxes, links, items } = this.tree;
    const { nodes } = search;
    const minX = box[0];
    const minY = box[1];
    const minZ = box[2];
    const maxX = box[3];
    const maxY = box[4];
    const maxZ = box[5];
    nodes[0] = 0;
    for (let top = 1; top > 0; ) {
      const node = nodes[--top];
      const at = 6 * node;
      if (boxes[at] > maxX || boxes[at + 3] < minX || boxes[at + 2] > maxZ || boxes[at + 5] < minZ) continue;
      if (boxes[at + 1] > maxY || boxes[at + 4] < minY) continue;
      const first = links[2 * node];
      const count = links[2 * node + 1];
      for (let i = first; i < first + count; i++) this.open(items[i], node, search, visit);
      if (count > 0) continue;
      nodes[top++] = first + 1;
      nodes[top++] = first;
    }
    this.idle.push(search);
  }

  cast(
    origin: Float64Array,
    direction: Float64Array,
    extent: Float64Array,
    maxDistance: number,
    visit: (triangle: number) => number,
  ): void {
    const search = this.take(maxDistance);
    search.cast(origin, direction, extent);
    this.descend(search, visit);
  }

  near(point: Float64Array, maxDistance: number, visit: (triangle: number) => number): void {
    const search = this.take(maxDistance);
    search.near(point);
    this.run(search, visit);
  }

  private take(limit: number): Search {
    const search = this.idle.pop() ?? new Search(this.tree.depth);
    search.limit = limit;
    return search;
  }

  /** As `run`, for a cast, with all that does not change in locals: wheels, feet and rays come through here in every step. */
  private descend(search: Search, visit: Visitor): void {
    const { boxes, links, items } = this.tree;
    const { nodes, distances, start, inverse } = search;
    const scaleX = inverse[0];
    const scaleY = inverse[1];
    const scaleZ = inverse[2];
    // The places in a box of the faces that the cast enters and leaves by.
    const inX = scaleX < 0 ? 3 : 0;
    const inY = scaleY < 0 ? 4 : 1;
    const inZ = scaleZ < 0 ? 5 : 2;
    const outX = 3 - inX;
    const outY = 5 - inY;
    const outZ = 7 - inZ;
    const frontX = start[outX];
    const frontY = start[outY];
    const frontZ = start[outZ];
    const backX = start[inX];
    const backY = start[inY];
    const backZ = start[inZ];
    let top = 0;
    for (let first = 0, last = 0; ; ) {
      const bottom = top;
      for (let node = last; node >= first; node--) {
        const at = 6 * node;
        let enter = 0;
        let exit = search.limit;
        // A cast along a face gives NaN, which no comparison heeds.
        let distance = (boxes[at + inX] - frontX) * scaleX;
        if (distance > enter) enter = distance;
        distance = (boxes[at + outX] - backX) * scaleX;
        if (distance < exit) exit = distance;
        distance = (boxes[at + inZ] - frontZ) * scaleZ;
        if (distance > enter) enter = distance;
        distance = (boxes[at + outZ] - backZ) * scaleZ;
        if (distance < exit) exit = distance;
        if (enter > exit * SLACK) continue;
        distance = (boxes[at + inY] - frontY) * scaleY;
        if (distance > enter) enter = distance;
        distance = (boxes[at + outY] - backY) * scaleY;
        if (distance < exit) exit = distance;
        if (enter > exit * SLACK || enter === Infinity) continue;
        // The nearer child goes on top.
        const place = top > bottom && enter > distances[bottom] ? bottom : top;
        nodes[top] = nodes[bottom];
        distances[top++] = distances[bottom];
        nodes[place] = node;
        distances[place] = enter;
      }
      for (first = NONE; first === NONE && top > 0; ) {
        const node = nodes[--top];
        if (distances[top] > search.limit * SLACK) continue;
        const link = links[2 * node];
        const count = links[2 * node + 1];
        for (let i = link; i < link + count; i++) this.open(items[i], node, search, visit);
        if (count === 0) first = link;
      }
      if (first === NONE) break;
      last = first + 1;
    }
    this.idle.push(search);
  }

  private run(search: Search, visit: Visitor): void {
    const { boxes, links, items } = this.tree;
    const { nodes, distances } = search;
    let top = search.meetsNode(boxes, 0) ? 1 : 0;
    nodes[0] = 0;
    distances[0] = search.enter;
    while (top > 0) {
      const node = nodes[--top];
      if (!search.wants(distances[top])) continue;
      const first = links[2 * node];
      const count = links[2 * node + 1];
      for (let i = first; i < first + count; i++) this.open(items[i], node, search, visit);
      if (count > 0) continue;
      const bottom = top;
      for (let child = first + 1; child >= first; child--) {
        if (!search.meetsNode(boxes, 6 * child)) continue;
        // The nearer child goes on top.
        const place = top > bottom && search.enter > distances[bottom] ? bottom : top;
        nodes[top] = nodes[bottom];
        distances[top++] = distances[bottom];
        nodes[place] = child;
        distances[place] = search.enter;
      }
    }
    this.idle.push(search);
  }
}

/** Writes the unit normal of a triangle's front, or zero if it has no area. */
export function unitNormal(corners: Float64Array, out: Float64Array, at = 0): void {
  const ux = corners[at + 3] - corners[at];
  const uy = corners[at + 4] - corners[at + 1];
  const uz = corners[at + 5] - corners[at + 2];
  const vx = corners[at + 6] - corners[at];
  const vy = corners[at + 7] - corners[at + 1];
  const vz = corners[at + 8] - corners[at + 2];
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const length = Math.sqrt(nx * nx + ny * ny + nz * nz) || 1;
  out[0] = nx / length;
  out[1] = ny / length;
  out[2] = nz / length;
}
