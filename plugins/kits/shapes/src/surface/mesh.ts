import type { Tensor, Vec3 } from "@trunnion/core";
import { LIMITS, pathTo, TrunnionError } from "@trunnion/core";
import type { Triangle } from "../geometry.js";
import { Moments } from "../moments.js";
import { boundsOf, centerOf, checkSize, longestSide, radiusAbout, reachOf, scalePoints } from "../points.js";
import type { MeshSource } from "../schema.js";
import { closure, linkSides, nextSide, reverse, rewind } from "./adjacency.js";
import { type BoxTree, buildBoxTree, ROUNDING_MARGIN } from "./box-tree.js";
import { Exposed, exposure } from "./creases.js";
import type { Search, Visitor } from "./search.js";
import { TreeSurface } from "./tree-surface.js";
import { weld } from "./weld.js";

/** Vertices are one within this share of the mesh's size, which is two steps of a 32-bit float... */
const WELD_SHARE = 2.5e-7;
/** ...but never when further apart than this (m). */
const WELD_DISTANCE = 1e-5;
/** A triangle that is lower than this share of its longest edge has no area: its normal would be noise. */
const SLIVER = 1e-9;
/** A closed mesh that is thinner than this share of its size is a sheet with a triangle on each side. */
const SHEET = 1e-9;
/** No more of the triangles on one edge are looked at, so that a pile of them takes linear time. */
const MOST_NEIGHBORS = 8;
const LEAF_SIZE = 4;

const HAS_AREA = 64;
/** Edges are classified when their triangle is first read, as bodies touch little of a large mesh. */
const CLASSIFIED = 128;

/** Triangles with shared vertices. */
export class Mesh extends TreeSurface {
  readonly type = "mesh";
  readonly triangleCount: number;
  readonly solid: boolean;
  readonly bounds: Float64Array;
  readonly volume: number;
  readonly centroid: Vec3;
  readonly unitInertia: Tensor;
  readonly innerRadius: number;
  readonly outerRadius: number;
  readonly tree: BoxTree;
  private readonly vertices: Float64Array;
  private readonly indices: Uint32Array;
  /** See `linkSides`. */
  private readonly links: Int32Array;
  /** For each triangle, `frontEdges`, above them `backEdges`, and above those the bits `HAS_AREA` and `CLASSIFIED`. */
  private readonly marks: Uint8Array;

  constructor(source: MeshSource, scale: Readonly<Vec3>, path: string) {
    super(source);
    const verticesPath = pathTo(path, "vertices");
    this.vertices = scalePoints(source.vertices, scale);
    const given = boundsOf(this.vertices);
    const size = Math.max(longestSide(given), LIMITS.smallestSize);
    const welded = weld(this.vertices, Math.min(WELD_SHARE * size, WELD_DISTANCE));
    const indices = new Uint32Array(source.indices ?? welded);
    if (source.indices) for (let i = 0; i < indices.length; i++) indices[i] = welded[indices[i]];
    this.indices = indices;
    this.triangleCount = indices.length / 3;
    // A mirror turns the triangles inside out.
    if (scale[0] * scale[1] * scale[2] < 0) for (let t = 0; t < this.triangleCount; t++) reverse(indices, t);

    let links = linkSides(indices, welded.length);
    let closed = closure(indices, links);
    if (closed === "miswound") {
      rewind(indices, links);
      links = linkSides(indices, welded.length);
      closed = closure(indices, links);
    }

    this.links = links;
    this.marks = new Uint8Array(this.triangleCount);
    const live = this.listWithArea();
    if (live.length === 0) throw new TrunnionError("invalid-value", verticesPath, "no triangle has an area");
    const used = this.verticesOf(live);
    this.bounds = boundsOf(used);
    checkSize(reachOf(this.bounds), verticesPath);

    const enclosed = closed === "closed" ? this.sum(live, "volume") : undefined;
    const hasVolume = enclosed && Math.abs(enclosed.volume) > SHEET * longestSide(this.bounds) * enclosed.area;
    const moments = hasVolume ? enclosed : this.sum(live, "shell");
    ({ centroid: this.centroid, unitInertia: this.unitInertia } = moments.finish());
    this.volume = hasVolume ? Math.abs(moments.volume) : 0;
    // Inside out, it is either a room or an object that was wound the other way. Having two sides serves both.
    this.solid = this.volume > 0 && moments.volume > 0;
    this.innerRadius = this.volume / moments.area;
    this.outerRadius = radiusAbout(used, this.centroid);
    this.tree = buildBoxTree(this.boxesOf(live), live, LEAF_SIZE);
  }

  corners(index: number, out: Float64Array): void {
    const { vertices, indices } = this;
    for (let k = 0; k < 3; k++) {
      const at = 3 * indices[3 * index + k];
      out[3 * k] = vertices[at];
      out[3 * k + 1] = vertices[at + 1];
      out[3 * k + 2] = vertices[at + 2];
    }
  }

  protected connect(index: number, out: Triangle): void {
    for (let k = 0; k < 3; k++) out.vertices[k] = this.indices[3 * index + k];
    const { marks } = this;
    if ((marks[index] & (HAS_AREA | CLASSIFIED)) === HAS_AREA) marks[index] |= CLASSIFIED | this.classify(index, out);
    out.frontEdges = marks[index] & 7;
    out.backEdges = (marks[index] >> 3) & 7;
  }

  protected open(triangle: number, _node: number, search: Search, visit: Visitor): void {
    const { vertices, indices } = this;
    const i = 3 * triangle;
    if (search.meetsTriangle(vertices, 3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2])) {
      search.offer(triangle, visit);
    }
  }

  private squaredLength(side: number): number {
    const { vertices, indices } = this;
    const tail = 3 * indices[side];
    const head = 3 * indices[nextSide(side)];
    const x = vertices[head] - vertices[tail];
    const y = vertices[head + 1] - vertices[tail + 1];
    const z = vertices[head + 2] - vertices[tail + 2];
    return x * x + y * y + z * z;
  }

  private listWithArea(): Int32Array {
    const { marks } = this;
    const live = new Int32Array(marks.length);
    let count = 0;
    for (let triangle = 0; triangle < marks.length; triangle++) {
      if (!this.hasArea(triangle)) continue;
      marks[triangle] = HAS_AREA;
      live[count++] = triangle;
    }
    return live.subarray(0, count);
  }

  private hasArea(triangle: number): boolean {
    const { vertices, indices } = this;
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    let crossSquared = 0;
    let edgesSquared = 0;
    for (let i = 0, j = 2; i < 3; j = i++) {
      const u = vertices[b + i] - vertices[a + i];
      const v = vertices[c + i] - vertices[a + i];
      const cross = u * (vertices[c + j] - vertices[a + j]) - v * (vertices[b + j] - vertices[a + j]);
      crossSquared += cross * cross;
      edgesSquared += u * u + v * v;
    }
    return Math.sqrt(crossSquared) > SLIVER * edgesSquared;
  }

  private sideHasArea(side: number): boolean {
    return (this.marks[Math.floor(side / 3)] & HAS_AREA) !== 0;
  }

  /** The side of a triangle with area that `side` leads to. One without, as fills a T-junction, is stepped over. */
  private pastSlivers(start: number): number {
    let side = start;
    for (let hop = 0; hop < MOST_NEIGHBORS && !this.sideHasArea(side); hop++) {
      const second = nextSide(side);
      const third = nextSide(second);
      side = this.links[this.squaredLength(second) > this.squaredLength(third) ? second : third];
    }
    return side;
  }

  private classify(index: number, { corners, normal }: Triangle): number {
    const { links } = this;
    let exposed = 0;
    for (let k = 0; k < 3; k++) {
      const side = 3 * index + k;
      let sides: number = Exposed.both;
      for (let other = links[side], n = 0; other !== side && n < MOST_NEIGHBORS; other = links[other], n++) {
        const twin = this.pastSlivers(other);
        if (!this.sideHasArea(twin)) continue;
        sides &= exposure(corners, normal, k, this.vertices, 3 * this.indices[nextSide(nextSide(twin))]);
      }
      exposed |= sides << k;
    }
    return exposed;
  }

  private sum(live: Int32Array, of: "volume" | "shell"): Moments {
    const { vertices, indices } = this;
    const moments = new Moments(of, centerOf(this.bounds));
    for (let i = 0; i < live.length; i++) {
      const side = 3 * live[i];
      moments.add(vertices, 3 * indices[side], 3 * indices[side + 1], 3 * indices[side + 2]);
    }
    return moments;
  }

  /** The vertices that some of the triangles use. */
  private verticesOf(live: Int32Array): Float64Array {
    const { vertices, indices } = this;
    const isUsed = new Uint8Array(vertices.length / 3);
    for (let i = 0; i < live.length; i++) {
      const side = 3 * live[i];
      isUsed[indices[side]] = isUsed[indices[side + 1]] = isUsed[indices[side + 2]] = 1;
    }
    if (!isUsed.includes(0)) return vertices;
    const used = new Float64Array(vertices.length);
    let length = 0;
    for (let vertex = 0; vertex < isUsed.length; vertex++) {
      if (isUsed[vertex]) for (let axis = 0; axis < 3; axis++) used[length++] = vertices[3 * vertex + axis];
    }
    return used.subarray(0, length);
  }

  private boxesOf(live: Int32Array): Float32Array {
    const margin = ROUNDING_MARGIN * reachOf(this.bounds);
    const boxes = new Float32Array(6 * live.length);
    const { vertices, indices } = this;
    for (let i = 0; i < live.length; i++) {
      const a = 3 * indices[3 * live[i]];
      const b = 3 * indices[3 * live[i] + 1];
      const c = 3 * indices[3 * live[i] + 2];
      for (let axis = 0; axis < 3; axis++) {
        boxes[6 * i + axis] = Math.min(vertices[a + axis], vertices[b + axis], vertices[c + axis]) - margin;
        boxes[6 * i + axis + 3] = Math.max(vertices[a + axis], vertices[b + axis], vertices[c + axis]) + margin;
      }
    }
    return boxes;
  }
}
