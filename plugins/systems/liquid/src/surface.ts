// The surface of a cloud of points, by surface nets (Gibson 1998) on a grid that has blocks only where points are.
import type { LiquidSurface } from "./description.js";

/** The side of a cell, and the reach of a point, in spacings. */
const CELL = 0.75;
const REACH = 1.5;
/** A little under half of the field deep in the liquid, which is 64π/315 REACH³, since the nets cut corners. */
const LEVEL = 0.9;
/** The node nearest to a point is at least this far inside, or a lone drop would vanish between the nodes. */
const LEAST_DEPTH = 0.4;

/** A block has this many cells along each side, and the nodes of one more, so that it can be meshed alone. */
const BLOCK = 16;
const NODES = BLOCK + 2;
const STRIDES = [1, NODES, NODES * NODES];
const RADIUS = REACH / CELL;

interface Block {
  /** Its first node, in cells. */
  readonly corner: number[];
  readonly points: number[];
}

/** Lists each point in the blocks that have a node within its reach. `places` are in cells. */
function sortIntoBlocks(places: Float64Array): Iterable<Block> {
  const blocks = new Map<number | string, Block>();
  const first = (at: number): number => Math.floor((places[at] - RADIUS - 1) / BLOCK);
  const last = (at: number): number => Math.floor((places[at] + RADIUS) / BLOCK);
  for (let at = 0; at < places.length; at += 3) {
    for (let z = first(at + 2); z <= last(at + 2); z++) {
      for (let y = first(at + 1); y <= last(at + 1); y++) {
        for (let x = first(at); x <= last(at); x++) {
          // A number is the quicker key, but holds only the blocks that are near.
          const key = Math.abs(x) + Math.abs(y) + Math.abs(z) < 500 ? x + 1000 * (y + 1000 * z) : `${x} ${y} ${z}`;
          if (!blocks.has(key)) blocks.set(key, { corner: [BLOCK * x, BLOCK * y, BLOCK * z], points: [] });
          blocks.get(key)?.points.push(at);
        }
      }
    }
  }
  return blocks.values();
}

function fillField(field: Float32Array, { corner, points }: Block, places: Float64Array): void {
  const first = (x: number): number => Math.max(0, Math.ceil(x - RADIUS));
  const last = (x: number): number => Math.min(NODES - 1, Math.floor(x + RADIUS));
  field.fill(-LEVEL);
  for (const at of points) {
    const x = places[at] - corner[0];
    const y = places[at + 1] - corner[1];
    const z = places[at + 2] - corner[2];
    for (let k = first(z), lastK = last(z); k <= lastK; k++) {
      for (let j = first(y), lastJ = last(y); j <= lastJ; j++) {
        const rest = 1 - ((j - y) * (j - y) + (k - z) * (k - z)) / (RADIUS * RADIUS);
        for (let i = first(x), lastI = last(x); i <= lastI && rest > 0; i++) {
          const share = Math.max(0, rest - ((i - x) * (i - x)) / (RADIUS * RADIUS));
          field[i + NODES * (j + NODES * k)] += share * share * share;
        }
      }
    }
  }
  for (const at of points) {
    const i = Math.round(places[at]) - corner[0];
    const j = Math.round(places[at + 1]) - corner[1];
    const k = Math.round(places[at + 2]) - corner[2];
    if (Math.min(i, j, k) < 0 || Math.max(i, j, k) >= NODES) continue;
    const node = i + NODES * (j + NODES * k);
    field[node] = Math.max(field[node], LEAST_DEPTH);
  }
}

class Net {
  /** In cells. */
  readonly vertices: number[] = [];
  readonly indices: number[] = [];
  /** The vertices of the cells that two blocks have, by their place. */
  private readonly shared = new Map<string, number>();
  /** The vertex of each cell of the present block, or -1. */
  private readonly own = new Int32Array(NODES * NODES * NODES);

  constructor(private readonly field: Float32Array) {}

  /** Each edge of the grid that crosses the surface gives a quad, between the four cells round it. */
  addBlock(corner: number[]): void {
    const { field } = this;
    this.own.fill(-1);
    for (let k = 1; k <= BLOCK; k++) {
      for (let j = 1; j <= BLOCK; j++) {
        for (let node = 1 + NODES * (j + NODES * k), end = node + BLOCK; node < end; node++) {
          for (let axis = 0; axis < 3; axis++) {
            if (field[node] > 0 !== field[node + STRIDES[axis]] > 0) this.addQuad(node, axis, corner);
          }
        }
      }
    }
  }

  private addQuad(node: number, axis: number, corner: number[]): void {
    const turn = this.field[node] > 0 ? 1 : 2;
    const u = STRIDES[(axis + turn) % 3];
    const v = STRIDES[(axis + 3 - turn) % 3];
    const a = this.vertexOf(node, corner);
    const c = this.vertexOf(node - u - v, corner);
    this.indices.push(a, this.vertexOf(node - u, corner), c, a, c, this.vertexOf(node - v, corner));
  }

  private vertexOf(cell: number, corner: number[]): number {
    if (this.own[cell] >= 0) return this.own[cell];
    const local = STRIDES.map((stride) => Math.floor(cell / stride) % NODES);
    const place = local.map((i, axis) => i + corner[axis]);
    const key = local.some((i) => i % BLOCK === 0) ? place.join() : "";
    const vertex = this.shared.get(key) ?? this.addVertex(cell, place);
    if (key) this.shared.set(key, vertex);
    this.own[cell] = vertex;
    return vertex;
  }

  /** A vertex lies at the mean of the places where the surface crosses the edges of its cell. */
  private addVertex(cell: number, place: number[]): number {
    const sum = [0, 0, 0];
    let crossings = 0;
    for (let edge = 0; edge < 12; edge++) {
      const axis = edge >> 2;
      const from = cell + (edge & 1) * STRIDES[(axis + 1) % 3] + ((edge >> 1) & 1) * STRIDES[(axis + 2) % 3];
      const here = this.field[from];
      const there = this.field[from + STRIDES[axis]];
      if (here > 0 === there > 0) continue;
      sum[axis] += here / (here - there);
      sum[(axis + 1) % 3] += edge & 1;
      sum[(axis + 2) % 3] += (edge >> 1) & 1;
      crossings++;
    }
    for (let axis = 0; axis < 3; axis++) this.vertices.push(place[axis] + sum[axis] / crossings);
    return this.vertices.length / 3 - 1;
  }
}

export function surfaceOf(positions: Float64Array, spacing: number): LiquidSurface {
  const cell = CELL * spacing;
  // The grid stands still in the world, so the surface of a liquid at rest does not shimmer.
  const origin = [0, 1, 2].map((axis) => Math.round((positions[axis] ?? 0) / cell));
  const places = positions.map((x, i) => x / cell - origin[i % 3]);
  const field = new Float32Array(NODES * NODES * NODES);
  const net = new Net(field);
  for (const block of sortIntoBlocks(places)) {
    fillField(field, block, places);
    net.addBlock(block.corner);
  }
  const vertices = Float64Array.from(net.vertices).map((x, i) => (x + origin[i % 3]) * cell);
  return { vertices, indices: Uint32Array.from(net.indices) };
}
