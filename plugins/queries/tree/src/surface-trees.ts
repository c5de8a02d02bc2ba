import type { ShapeLibrary, TableOf, Tables, TriangleCuller, Visit } from "@trunnion/core";
import { NONE } from "@trunnion/core";
import type { Surface } from "@trunnion/shapes";
import type { SimdInstance } from "@trunnion/simd";
import type { ForestTables } from "@trunnion/trees";
import { layout } from "./layout.js";
import { aim, type Exports, instantiate } from "./module.js";

// The words of a `Node`: the least and the greatest of four lanes on each axis, four children, and four that are free.
const LANES = 4;
const CHILDREN = 6 * LANES;
const SOURCES = 7 * LANES;
const STRIDE = 8 * LANES;

/** Bodies that roam a vast surface leave copies behind them. Past this many nodes, which are 32 MB, all are dropped. */
const MOST_NODES = 1 << 18;

/** Copies of lost shapes are left alone until they take this many nodes, and more than the others do. */
const TOLERATED_WASTE = 512;

/** A search keeps no more than this many nodes of one level waiting. A leaf of the surface's tree adds up to three. */
const WAITING_PER_LEVEL = 8;
const LEAF_LEVELS = 3;

/** Moving a number outwards by this share of itself makes up for rounding it to 32 bits. */
const ROUNDING = 1.2e-7;

function halfArea(boxes: Float32Array, at: number): number {
  const x = boxes[at + 3] - boxes[at];
  const y = boxes[at + 4] - boxes[at + 1];
  const z = boxes[at + 5] - boxes[at + 2];
  return x * y + y * z + z * x;
}

/**
 * Four-wide copies of the trees of meshes and heightfields, for rays. A node is copied when a ray first enters it, so the
 * cost follows the rays and not the size of the surface. A leaf is twice a triangle's number, or else one more than
 * twice the place of a lane that is yet to be copied.
 */
export class SurfaceTrees implements TriangleCuller {
  private readonly nodes: ForestTables["nodes"];
  private readonly pending: TableOf<typeof layout.tables.pending>;
  private readonly search: TableOf<typeof layout.tables.search>;
  /** An instance of its own, since its searches run in the middle of one for colliders. */
  private module: SimdInstance<Exports> | undefined = undefined;
  private roots = new WeakMap<Surface, number>();
  /** By row of the library: the nodes of the shape that was last copied from it. */
  private readonly sizes: number[] = [];
  private waste = 0;
  private shape = 0;
  private words: Int32Array = new Int32Array(0);
  private readonly sources = new Int32Array(LANES);
  private readonly triangles: number[] = [];
  private readonly corners = new Float64Array(9);

  constructor(
    private readonly tables: Tables,
    private readonly library: ShapeLibrary,
    private readonly others: Parameters<typeof instantiate>[1],
  ) {
    this.nodes = tables.create(layout.tables.nodes);
    this.pending = tables.create(layout.tables.pending);
    this.search = tables.create(layout.tables.search);
  }

  /** Chooses the surface in a row of the library for the next `cast`. */
  choose(shape: number): this {
    this.shape = shape;
    return this;
  }

  cast(origin: Float64Array, direction: Float64Array, maxDistance: number, visit: Visit): void {
    const module = this.module ?? this.start();
    const surface = this.library.rows[this.shape] as Surface;
    if (this.nodes.count > MOST_NODES) this.forgetAll();
    const root = this.roots.get(surface) ?? this.addRoot(surface);
    const { columns } = this.search;
    aim(origin, columns.origin);
    aim(direction, columns.direction);
    columns.reach[0] = maxDistance;
    for (let leaf = module.calls.firstBelow(root); leaf !== NONE; ) {
      if (leaf & 1) {
        const node = this.open(surface, leaf >> 1);
        leaf = module.calls.nextBelow(node);
        continue;
      }
      const wanted = visit(leaf >> 1);
      if (wanted < 0) return;
      columns.reach[0] = wanted;
      leaf = module.calls.nextAlong();
    }
  }

  private start(): SimdInstance<Exports> {
    const { nodes, pending, search } = this;
    search.push();
    // The first row stands for no child.
    nodes.push();
    this.module = instantiate(this.tables, { ...this.others, nodes, pending, search });
    return this.module;
  }

  private forgetAll(): void {
    this.nodes.count = 1;
    this.roots = new WeakMap();
    this.sizes.length = 0;
    this.waste = 0;
  }

  private addRoot(surface: Surface): number {
    this.waste += this.sizes[this.shape] ?? 0;
    if (this.waste > TOLERATED_WASTE && 2 * this.waste > this.nodes.count) this.forgetAll();
    this.sizes[this.shape] = 0;
    this.pending.resize(Math.max(this.pending.count, WAITING_PER_LEVEL * (surface.tree.depth + LEAF_LEVELS)));
    const root = this.copy(surface, 0);
    this.roots.set(surface, root);
    return root;
  }

  /** Copies what is under a lane, and returns its node. */
  private open(surface: Surface, place: number): number {
    const at = Math.floor(place / LANES) * STRIDE + (place % LANES);
    const node = this.copy(surface, this.view()[at + SOURCES]);
    this.view()[at + CHILDREN] = node;
    return node;
  }

  /** The nodes as whole numbers. */
  private view(): Int32Array {
    const { record } = this.nodes.columns;
    const { words } = this;
    if (words.buffer !== record.buffer || words.byteOffset !== record.byteOffset || words.length !== record.length) {
      this.words = new Int32Array(record.buffer, record.byteOffset, record.length);
    }
    return this.words;
  }

  private addNode(): number {
    const node = this.nodes.push();
    const { record } = this.nodes.columns;
    for (let word = 0; word < CHILDREN; word++) record[node * STRIDE + word] = word & LANES ? -Infinity : Infinity;
    this.sizes[this.shape]++;
    return node;
  }

  /** `source` is a node of the surface's own binary tree. The largest below it are opened until the lanes are full. */
  private copy(surface: Surface, source: number): number {
    const { boxes, links } = surface.tree;
    const { sources, triangles } = this;
    if (links[2 * source + 1] > 0) {
      triangles.length = 0;
      surface.leaf(source, this.listTriangle);
      return this.copyTriangles(surface, 0, triangles.length);
    }
    sources[0] = source;
    let count = 1;
    for (; count < LANES; count++) {
      let largest = NONE;
      for (let lane = 0; lane < count; lane++) {
        if (links[2 * sources[lane] + 1] > 0) continue;
        if (largest === NONE || halfArea(boxes, 6 * sources[lane]) > halfArea(boxes, 6 * sources[largest]))
          largest = lane;
      }
      if (largest === NONE) break;
      sources[largest] = links[2 * sources[largest]];
      sources[count] = sources[largest] + 1;
    }
    const node = this.addNode();
    const { record } = this.nodes.columns;
    const words = this.view();
    for (let lane = 0, at = node * STRIDE; lane < count; lane++, at++) {
      words[at + CHILDREN] = ~(2 * (node * LANES + lane) + 1);
      words[at + SOURCES] = sources[lane];
      for (let axis = 0; axis < 3; axis++) {
        record[at + 2 * axis * LANES] = boxes[6 * sources[lane] + axis];
        record[at + (2 * axis + 1) * LANES] = boxes[6 * sources[lane] + axis + 3];
      }
    }
    return node;
  }

  private readonly listTriangle = (triangle: number): void => {
    this.triangles.push(triangle);
  };

  /** Makes a node over some of the listed triangles, with nodes under it if they are more than its lanes. */
  private copyTriangles(surface: Surface, begin: number, end: number): number {
    const node = this.addNode();
    let share = 1;
    while (share * LANES < end - begin) share *= LANES;
    for (let first = begin, at = node * STRIDE; first < end; first += share, at++) {
      const last = Math.min(first + share, end);
      const child = last - first > 1 ? this.copyTriangles(surface, first, last) : ~(2 * this.triangles[first]);
      this.view()[at + CHILDREN] = child;
      for (let i = first; i < last; i++) this.include(surface, this.triangles[i], at);
    }
    return node;
  }

  /** Widens the box of the lane whose first word is `at`. */
  private include(surface: Surface, triangle: number, at: number): void {
    const { corners } = this;
    const { record } = this.nodes.columns;
    surface.corners(triangle, corners);
    for (let axis = 0, word = at; axis < 3; axis++, word += 2 * LANES) {
      const low = Math.min(corners[axis], corners[axis + 3], corners[axis + 6]);
      const high = Math.max(corners[axis], corners[axis + 3], corners[axis + 6]);
      record[word] = Math.min(record[word], low - ROUNDING * Math.abs(low));
      record[word + LANES] = Math.max(record[word + LANES], high + ROUNDING * Math.abs(high));
    }
  }
}
