import { Box, NONE } from "@trunnion/core";
import { Chains, Change, grown, type PairFilter } from "@trunnion/trees";

/** The boxes of one layer that fit one size of cell, and no smaller. */
export interface Level {
  /** Its number among the levels. */
  readonly id: number;
  readonly layer: number;
  /** The side of a cell (m). */
  readonly size: number;
  population: number;
  /** How many of its boxes changed in this update. */
  changed: number;
}

/** Which boxes a search offers. */
export const Partners = { all: 0, unchanged: 1, unchangedOrEarlier: 2 } as const;

/** Neighbours along x get neighbouring buckets, which spares the cache. */
function hashOf(level: number, x: number, y: number, z: number): number {
  const mixed = Math.imul(y, 0x9e3779b1) + Math.imul(z, 0x85ebca77) + Math.imul(level, 0xc2b2ae3d);
  return ((mixed ^ (mixed >>> 15)) + x) | 0;
}

/** The cells of every level, in one hash table. A box is kept in one cell: that of its least corner. */
export class Cells {
  private buckets = new Chains();
  private hashes = new Int32Array(0);
  private levels = new Int32Array(0);
  private mask = 0;

  constructor(private readonly filter: PairFilter) {}

  /** Makes room for `rows` boxes, with at least two buckets for each. */
  reserve(rows: number): void {
    if (2 * rows <= this.mask) return;
    const { listOf } = this.buckets;
    while (this.mask < 2 * rows) this.mask = 2 * this.mask + 1;
    this.hashes = grown(this.hashes, this.mask >> 1);
    this.levels = grown(this.levels, this.mask >> 1);
    this.buckets = new Chains();
    this.buckets.reserve(this.mask + 1, this.mask >> 1);
    for (let row = 0; row < listOf.length; row++) {
      if (listOf[row] !== NONE) this.buckets.add(this.hashes[row] & this.mask, row);
    }
  }

  add(row: number, { id, size }: Level): void {
    const { boxes } = this.filter;
    const low = row * Box.stride + Box.min;
    const x = Math.floor(boxes[low] / size);
    const y = Math.floor(boxes[low + 1] / size);
    const z = Math.floor(boxes[low + 2] / size);
    this.hashes[row] = hashOf(id, x, y, z);
    this.levels[row] = id;
    this.buckets.add(this.hashes[row] & this.mask, row);
  }

  remove(row: number): void {
    this.buckets.remove(row);
  }

  /** About how many cells `search` looks into. */
  cost(row: number, { size }: Level): number {
    const { boxes } = this.filter;
    const at = row * Box.stride;
    let cells = 1;
    for (let k = 0; k < 3; k++) cells *= (boxes[at + Box.max + k] - boxes[at + Box.min + k]) / size + 2;
    return cells;
  }

  /** Offers a box with those of a level that may reach it: from the cells that it covers, and one more below. */
  search(row: number, { id, size }: Level, partners: number): void {
    const { filter, hashes, levels, mask } = this;
    const { boxes, changes } = filter;
    const { first, next } = this.buckets;
    const low = row * Box.stride + Box.min;
    const high = row * Box.stride + Box.max;
    const fromX = Math.floor(boxes[low] / size) - 1;
    const fromY = Math.floor(boxes[low + 1] / size) - 1;
    const fromZ = Math.floor(boxes[low + 2] / size) - 1;
    const toX = Math.floor(boxes[high] / size);
    const toY = Math.floor(boxes[high + 1] / size);
    const toZ = Math.floor(boxes[high + 2] / size);
    // A box that changed is offered only if its row is below this.
    const limit = partners === Partners.all ? changes.length : partners === Partners.unchanged ? 0 : row;
    for (let z = fromZ; z <= toZ; z++) {
      for (let y = fromY; y <= toY; y++) {
        for (let x = fromX, hash = hashOf(id, x, y, z); x <= toX; x++, hash = (hash + 1) | 0) {
          for (let other = first[hash & mask]; other !== NONE; other = next[other]) {
            if (hashes[other] !== hash || levels[other] !== id) continue;
            if (other < limit || changes[other] === Change.none) filter.offer(row, other);
          }
        }
      }
    }
  }
}
