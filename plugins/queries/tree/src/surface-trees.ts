import type { ShapeLibrary, TableOf, Tables, TriangleCuller, VisitTriangle } from "@trunnion/core";
import { defineTable, f64, NONE } from "@trunnion/core";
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

/** The corners of a triangle and then its number. Read from the surface, they would cost two more waits for memory. */
const COPY = 10;
const COPIES = defineTable({ name: "triangles", role: "scratch", columns: { numbers: f64(COPY) } });

/** The most triangles in a leaf. */
const RUN = 4;

/** Rays that roam a vast surface leave copies behind them. Past this many bytes, all are dropped. */
const BUDGET = 1 << 26;

/** Copies of lost shapes are left alone until they take this many bytes, and more than the others do. */
const TOLERATED_WASTE = 1 << 16;

/** A search keeps no more than this many nodes of one level waiting. A leaf of the surface's tree adds up to two. */
const WAITING_PER_LEVEL = 8;
const LEAF_LEVELS = 2;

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
 * cost follows the rays and not the size of the surface. An odd leaf is one more than twice the place of a lane that is
 * yet to be copied. An even one is eight times the row of its first triangle, plus twice the number of the others.
 */
export class SurfaceTrees implements TriangleCuller {
  private readonly nodes: ForestTables["nodes"];
  private readonly copies: TableOf<typeof COPIES>;
  private readonly pending: TableOf<typeof layout.tables.pending>;
  private readonly search: TableOf<typeof layout.tables.search>;
  /** An instance of its own, since its searches run in the middle of one for colliders. */
  private module: SimdInstance<Exports> | undefined = undefined;
  private roots = new WeakMap<Surface, number>();
  /** By row of the library: the bytes of the shape that was last copied from it. */
  private readonly sizes: number[] = [];
  private waste = 0;
  private bytes = 0;
  private shape = 0;
  /** That of `shape` at this version of the library, or `NONE`. */
  private root = NONE;
  private version = 0;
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
    this.copies = tables.create(COPIES);
    this.pending = tables.create(layout.tables.pending);
    this.search = tables.create(layout.tables.search);
  }

  /** Chooses the surface in a row of the library for the next `cast`. */
  choose(shape: number): this {
    const { version } = this.library;
    if (shape !== this.shape || version !== this.version) this.root = NONE;
    this.shape = shape;
    this.version = version;
    return this;
  }

  cast(origin: Float64Array, direction: Float64Array, maxDistance: number, visit: VisitTriangle): void {
    const module = this.module ?? this.start();
    if (this.bytes > BUDGET) this.forgetAll();
    if (this.root === NONE) this.root = this.roots.get(this.surface) ?? this.addRoot(this.surface);
    const { columns } = this.search;
    aim(origin, columns.origin);
    aim(direction, columns.direction);
    columns.reach[0] = maxDistance;
    for (let leaf = module.calls.firstBelow(this.root); leaf !== NONE; ) {
      if (leaf & 1) {
        const child = this.open(this.surface, leaf >> 1);
        leaf = child < 0 ? ~child : module.calls.nextBelow(child);
        continue;
      }
      const { numbers } = this.copies.columns;
      for (let at = (leaf >> 3) * COPY, left = (leaf >> 1) & 3; left >= 0; left--, at += COPY) {
        const wanted = visit(numbers[at + 9] | 0, numbers, at);
        if (wanted < 0) return;
        columns.reach[0] = wanted;
      }
      leaf = module.calls.nextAlong();
    }
  }

  private get surface(): Surface {
    return this.library.rows[this.shape] as Surface;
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
    this.copies.count = 0;
    this.roots = new WeakMap();
    this.sizes.length = 0;
    this.waste = 0;
    this.bytes = 0;
    this.root = NONE;
  }

  private spend(bytes: number): void {
    this.sizes[this.shape] = (this.sizes[this.shape] ?? 0) + bytes;
    this.bytes += bytes;
  }

  private addRoot(surface: Surface): number {
    this.waste += this.sizes[this.shape] ?? 0;
    if (this.waste > TOLERATED_WASTE && 2 * this.waste > this.bytes) this.forgetAll();
    this.sizes[this.shape] = 0;
    this.pending.resize(Math.max(this.pending.count, WAITING_PER_LEVEL * (surface.tree.depth + LEAF_LEVELS)));
    const root = this.copyBranch(surface, 0);
    this.roots.set(surface, root);
    return root;
  }

  /** Copies what is under a lane, and returns that child. */
  private open(surface: Surface, place: number): number {
    const at = Math.floor(place / LANES) * STRIDE + (place % LANES);
    const source = this.view()[at + SOURCES];
    const { triangles } = this;
    triangles.length = 0;
    if (surface.tree.links[2 * source + 1] > 0) surface.leaf(source, this.listTriangle);
    const child =
      triangles.length > 0 ? this.copyTriangles(surface, 0, triangles.length) : this.copyBranch(surface, source);
    this.view()[at + CHILDREN] = child;
    return child;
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
    this.spend(STRIDE * record.BYTES_PER_ELEMENT);
    return node;
  }

  /** `source` is a node of the surface's own binary tree. The largest below it are opened until the lanes are full. */
  private copyBranch(surface: Surface, source: number): number {
    const { boxes, links } = surface.tree;
    const { sources } = this;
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

  private copyRun(surface: Surface, begin: number, end: number): number {
    const { copies, corners, triangles } = this;
    const first = copies.count;
    copies.resize(first + end - begin);
    const { numbers } = copies.columns;
    for (let i = begin, at = first * COPY; i < end; i++, at += COPY) {
      surface.corners(triangles[i], corners);
      numbers.set(corners, at);
      numbers[at + 9] = triangles[i];
    }
    this.spend((end - begin) * COPY * numbers.BYTES_PER_ELEMENT);
    return ~(8 * first + 2 * (end - begin - 1));
  }

  /** Makes a child of some of the listed triangles: a leaf if they are few enough, and else a node. */
  private copyTriangles(surface: Surface, begin: number, end: number): number {
    if (end - begin <= RUN) return this.copyRun(surface, begin, end);
    const node = this.addNode();
    let share = RUN;
    while (share * LANES < end - begin) share *= LANES;
    for (let first = begin, at = node * STRIDE; first < end; first += share, at++) {
      const last = Math.min(first + share, end);
      const child = this.copyTriangles(surface, first, last);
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
