import type { State, Visit } from "@trunnion/core";
import { grown, layerOf } from "@trunnion/trees";
import { Partition } from "./partition.js";
import type { Search } from "./search.js";

/** Building a box into a partition costs about as much as testing it this many times. */
const BUILD_COST = 30;

/**
 * The colliders of one layer. A partition cannot follow motion, so those that changed since it was built are tested one
 * by one, until that has cost as much as a new partition would. That is at most twice the cost of the better choice.
 */
export class LayerIndex {
  private readonly partition: Partition;
  /** By collider row: 1 if it is among `staleRows`, which voids its place in the partition. */
  private stale = new Uint8Array(0);
  private staleRows = new Int32Array(0);
  private staleCount = 0;
  /** By collider row: 1 if it is in the partition. */
  private built = new Uint8Array(0);
  private builtCount = 0;
  private testsSinceBuild = 0;

  constructor(
    private readonly state: State,
    private readonly layer: number,
    leafSize: number,
  ) {
    this.partition = new Partition(leafSize);
  }

  reserve(rows: number): void {
    this.stale = grown(this.stale, rows);
    this.staleRows = grown(this.staleRows, rows);
    this.built = grown(this.built, rows);
  }

  /** Notes that a collider, of any layer, changed. */
  note(row: number): void {
    if (this.stale[row] || !(this.built[row] || this.has(row))) return;
    this.stale[row] = 1;
    this.staleRows[this.staleCount++] = row;
  }

  run(search: Search, visit: Visit): void {
    this.testsSinceBuild += this.staleCount;
    if (this.testsSinceBuild > BUILD_COST * (this.builtCount + this.staleCount)) this.rebuild();
    const { box } = this.state.colliders.columns;
    const { staleRows, staleCount } = this;
    search.walk(this.partition, this.stale, box, visit);
    for (let i = 0; i < staleCount && search.reach >= 0; i++) {
      if (this.has(staleRows[i])) search.offer(box, staleRows[i], visit);
    }
  }

  private has(row: number): boolean {
    return layerOf(this.state.colliders.columns.flags[row]) === this.layer;
  }

  private rebuild(): void {
    const { partition, stale, built, staleRows } = this;
    partition.rows = grown(partition.rows, this.builtCount + this.staleCount);
    const { rows } = partition;
    let count = 0;
    for (let i = 0; i < this.builtCount; i++) if (!stale[rows[i]]) rows[count++] = rows[i];
    for (let i = 0; i < this.staleCount; i++) {
      const row = staleRows[i];
      stale[row] = 0;
      built[row] = this.has(row) ? 1 : 0;
      if (built[row]) rows[count++] = row;
    }
    partition.build(this.state.colliders.columns.box, count);
    this.builtCount = count;
    this.staleCount = 0;
    this.testsSinceBuild = 0;
  }
}
