import { NONE } from "@trunnion/core";
import { dot6 } from "../dot.js";

/** The numbers of a block, which is 6 by 6 and stored by rows. */
export const BLOCK = 36;

function grown(array: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= array.length) return array;
  const larger = new Int32Array(2 * length);
  larger.set(array);
  return larger;
}

/**
 * `L Lᵀ` of a sparse symmetric positive definite matrix of 6 by 6 blocks, one block row for each node of a graph.
 * Nodes are eliminated in the reverse of a breadth-first order, as in reverse Cuthill-McKee. A tree is thus taken
 * leaves first, fills in nothing and costs linear time, like Baraff's (1996) method; a loop or a stack gives a band.
 */
export class BlockCholesky {
  /** The blocks: first each diagonal one by its place, of which the lower triangle counts, then those below. */
  values = new Float64Array(0);
  /** The place of each node in the order of elimination. */
  place = new Int32Array(0);
  private size = 0;
  /** Column `j` has the blocks from `start[j]` up to `start[j + 1]`, whose rows are in `row`. */
  private start = new Int32Array(0);
  private row = new Int32Array(0);
  private node = new Int32Array(0);
  private mark = new Int32Array(0);
  /** The graph as linked lists of half edges, and the tree of elimination as lists of children. */
  private firstEdge = new Int32Array(0);
  private nextEdge = new Int32Array(0);
  private edgeEnd = new Int32Array(0);
  private edges = 0;
  private child = new Int32Array(0);
  private sibling = new Int32Array(0);

  /** Starts a graph of `size` nodes. */
  begin(size: number): void {
    this.size = size;
    this.edges = 0;
    if (size >= this.place.length) {
      for (const name of ["place", "start", "node", "mark", "firstEdge", "child", "sibling"] as const)
        this[name] = new Int32Array(2 * size + 1);
    }
    this.firstEdge.fill(NONE, 0, size);
  }

  connect(a: number, b: number): void {
    const edge = this.edges;
    if (edge > 0 && this.edgeEnd[edge - 2] === b && this.edgeEnd[edge - 1] === a) return;
    this.edges += 2;
    this.nextEdge = grown(this.nextEdge, this.edges);
    this.edgeEnd = grown(this.edgeEnd, this.edges);
    this.edgeEnd[edge] = b;
    this.edgeEnd[edge + 1] = a;
    this.nextEdge[edge] = this.firstEdge[a];
    this.nextEdge[edge + 1] = this.firstEdge[b];
    this.firstEdge[a] = edge;
    this.firstEdge[b] = edge + 1;
  }

  /** Orders the nodes and finds the blocks of L. False if factoring would take more than `budget` products of blocks. */
  analyze(budget: number): boolean {
    const { size, start, mark, child, sibling } = this;
    this.order();
    mark.fill(NONE, 0, size);
    child.fill(NONE, 0, size);
    let count = size;
    let work = 0;
    for (let j = 0; j < size; j++) {
      const row = grown(this.row, count + size);
      this.row = row;
      start[j] = count;
      mark[j] = j;
      // A column has the rows of its own edges, and those of the columns whose first row it is.
      for (let edge = this.firstEdge[this.node[j]]; edge !== NONE; edge = this.nextEdge[edge]) {
        const i = this.place[this.edgeEnd[edge]];
        if (i < j || mark[i] === j) continue;
        mark[i] = j;
        row[count++] = i;
      }
      for (let c = child[j]; c !== NONE; c = sibling[c]) {
        for (let block = start[c]; block < start[c + 1]; block++) {
          if (mark[row[block]] === j) continue;
          mark[row[block]] = j;
          row[count++] = row[block];
        }
      }
      let parent = size;
      for (let block = start[j]; block < count; block++) parent = Math.min(parent, row[block]);
      if (parent < size) {
        sibling[j] = child[parent];
        child[parent] = j;
      }
      work += ((count - start[j]) * (count - start[j] + 1)) / 2;
      if (work > budget) return false;
    }
    start[size] = count;
    if (BLOCK * count > this.values.length) this.values = new Float64Array(2 * BLOCK * count);
    return true;
  }

  /** Makes the matrix the identity. */
  reset(): void {
    this.values.fill(0, 0, BLOCK * this.start[this.size]);
    for (let j = 0; j < this.size; j++) for (let k = 0; k < BLOCK; k += 7) this.values[BLOCK * j + k] = 1;
  }

  /** Where the block of the places `i ≥ j` starts in `values`. */
  find(i: number, j: number): number {
    if (i === j) return BLOCK * i;
    let block = this.start[j];
    while (this.row[block] !== i) block++;
    return BLOCK * block;
  }

  /** Replaces the matrix, which is at least the identity, by L. A diagonal entry holds its reciprocal. */
  factor(): void {
    const { values: L, start, row, mark } = this;
    for (let j = 0; j < this.size; j++) {
      const d = BLOCK * j;
      for (let c = 0; c < 6; c++) {
        for (let r = c; r < 6; r++) {
          let sum = L[d + 6 * r + c];
          for (let k = 0; k < c; k++) sum -= L[d + 6 * r + k] * L[d + 6 * c + k];
          // No true pivot is below 1.
          L[d + 6 * r + c] = r === c ? 1 / Math.sqrt(Math.max(sum, 1)) : sum * L[d + 7 * c];
        }
      }
      for (let at = BLOCK * start[j]; at < BLOCK * start[j + 1]; at += 6) forward(L, d, L, at);
      for (let right = start[j]; right < start[j + 1]; right++) {
        const k = row[right];
        mark[k] = k;
        for (let block = start[k]; block < start[k + 1]; block++) mark[row[block]] = block;
        for (let left = start[j]; left < start[j + 1]; left++) {
          if (row[left] >= k) subtractProduct(L, BLOCK * left, BLOCK * right, BLOCK * mark[row[left]]);
        }
      }
    }
  }

  /** Solves in place. `x` has six numbers for each place. */
  solve(x: Float64Array): void {
    const { values: L, start, row } = this;
    for (let j = 0; j < this.size; j++) {
      const p = 6 * j;
      forward(L, BLOCK * j, x, p);
      for (let block = start[j]; block < start[j + 1]; block++) {
        for (let r = 6 * row[block], at = BLOCK * block, end = at + BLOCK; at < end; r++, at += 6)
          x[r] -= dot6(L, at, x, p);
      }
    }
    for (let j = this.size - 1; j >= 0; j--) {
      const p = 6 * j,
        d = BLOCK * j;
      for (let c = 5; c >= 0; c--) {
        let sum = x[p + c];
        for (let block = start[j]; block < start[j + 1]; block++) {
          for (let r = 0, at = BLOCK * block + c, q = 6 * row[block]; r < 6; r++) sum -= L[at + 6 * r] * x[q + r];
        }
        for (let r = c + 1; r < 6; r++) sum -= L[d + 6 * r + c] * x[p + r];
        x[p + c] = sum * L[d + 7 * c];
      }
    }
  }

  /** Each part of the graph is searched twice: the second time from where the first ended, for a narrower band. */
  private order(): void {
    const { size, place, node } = this;
    place.fill(NONE, 0, size);
    let free = size;
    for (let root = 0; root < size; root++) {
      if (place[root] !== NONE) continue;
      const last = this.search(root, free);
      for (let j = last; j < free; j++) place[node[j]] = NONE;
      free = this.search(node[last], free);
    }
  }

  /** Hands out the places below `free`, downwards and breadth first. Returns the last. */
  private search(root: number, free: number): number {
    const { place, node } = this;
    let last = free - 1;
    place[root] = last;
    node[last] = root;
    for (let j = last; j >= last; j--) {
      for (let edge = this.firstEdge[node[j]]; edge !== NONE; edge = this.nextEdge[edge]) {
        const other = this.edgeEnd[edge];
        if (place[other] !== NONE) continue;
        place[other] = --last;
        node[last] = other;
      }
    }
    return last;
  }
}

/** Forward substitution of six numbers from `x[p]` on, by the diagonal block at `d`. */
function forward(L: Float64Array, d: number, x: Float64Array, p: number): void {
  const x0 = x[p] * L[d];
  const x1 = (x[p + 1] - L[d + 6] * x0) * L[d + 7];
  const x2 = (x[p + 2] - L[d + 12] * x0 - L[d + 13] * x1) * L[d + 14];
  const x3 = (x[p + 3] - L[d + 18] * x0 - L[d + 19] * x1 - L[d + 20] * x2) * L[d + 21];
  const x4 = (x[p + 4] - L[d + 24] * x0 - L[d + 25] * x1 - L[d + 26] * x2 - L[d + 27] * x3) * L[d + 28];
  x[p + 5] =
    (x[p + 5] - L[d + 30] * x0 - L[d + 31] * x1 - L[d + 32] * x2 - L[d + 33] * x3 - L[d + 34] * x4) * L[d + 35];
  x[p] = x0;
  x[p + 1] = x1;
  x[p + 2] = x2;
  x[p + 3] = x3;
  x[p + 4] = x4;
}

/** `C -= A Bᵀ`, for the blocks that start at `a`, `b` and `c`. */
function subtractProduct(L: Float64Array, a: number, b: number, c: number): void {
  for (let r = 0; r < BLOCK; r += 6) {
    const a0 = L[a + r],
      a1 = L[a + r + 1],
      a2 = L[a + r + 2],
      a3 = L[a + r + 3],
      a4 = L[a + r + 4],
      a5 = L[a + r + 5];
    for (let k = 0, q = b; k < 6; k++, q += 6) {
      L[c + r + k] -= a0 * L[q] + a1 * L[q + 1] + a2 * L[q + 2] + a3 * L[q + 3] + a4 * L[q + 4] + a5 * L[q + 5];
    }
  }
}
