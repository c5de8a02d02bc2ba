import { Probe, type Visit } from "@trunnion/core";
import { boxIsNear, boxMeetsRegion, probeReachesBox } from "@trunnion/trees";
import { CHILDREN, LEAF, MAX_DEPTH, type Partition } from "./partition.js";

/** Makes up for the rounding of a distance, so that a cell that is only grazed is never culled. */
const ROUND_DOWN = 1 - 16 * Number.EPSILON;

const STACK_SIZE = CHILDREN * (MAX_DEPTH + 1);

/** One search, of any of the three kinds, and its walk through a partition from front to back. */
export class Search {
  /** The distance up to which boxes are still wanted. Negative once the search is over. */
  reach = -1;
  private kind: "cast" | "overlap" | "near" = "cast";
  private probe = new Probe();
  /** The region of an overlap, or the point of a search nearby. */
  private place: Float64Array = new Float64Array(0);
  // A stack of nodes, each with the distances between which the search is inside its cell.
  private readonly nodes = new Int32Array(STACK_SIZE);
  private readonly enters = new Float64Array(STACK_SIZE);
  private readonly exits = new Float64Array(STACK_SIZE);

  along(probe: Probe, reach: number): void {
    this.kind = "cast";
    this.probe = probe;
    this.reach = reach;
  }

  at(kind: "overlap" | "near", place: Float64Array, reach: number): void {
    this.kind = kind;
    this.place = place;
    this.reach = reach;
  }

  /** Visits a collider if its box is within reach. */
  offer(boxes: Float32Array, row: number, visit: Visit): void {
    const { kind, reach } = this;
    if (reach < 0) return;
    const met =
      kind === "cast"
        ? probeReachesBox(boxes, row, this.probe, reach)
        : kind === "near"
          ? boxIsNear(boxes, row, this.place, reach)
          : boxMeetsRegion(boxes, row, this.place);
    if (met) this.reach = visit(row);
  }

  /** Offers the rows in the cells within reach, but for those that are `stale`. */
  walk(partition: Partition, stale: Uint8Array, boxes: Float32Array, visit: Visit): void {
    const { nodes, enters, exits } = this;
    const { rows, axes, links, slabs } = partition;
    nodes[0] = 0;
    enters[0] = 0;
    exits[0] = Number.POSITIVE_INFINITY;
    for (let height = 1; height > 0 && this.reach >= 0; ) {
      const node = nodes[--height];
      const enter = enters[height];
      const exit = exits[height];
      if (enter * ROUND_DOWN > this.reach) continue;
      const axis = axes[node];
      const first = links[2 * node];
      if (axis === LEAF) {
        for (let i = first; i < links[2 * node + 1]; i++) if (!stale[rows[i]]) this.offer(boxes, rows[i], visit);
        continue;
      }
      // The side that the search comes to first is pushed last.
      const plane = slabs[2 * first + 1];
      const behindFirst = this.kind === "cast" ? this.probe.direction[axis] > 0 : this.place[axis] < plane;
      for (let k = 0; k < CHILDREN; k++) {
        nodes[height] = first + (behindFirst ? CHILDREN - 1 - k : k);
        enters[height] = enter;
        exits[height] = exit;
        if (this.clip(height, slabs, axis)) height++;
      }
    }
  }

  /** Narrows the distances of an entry of the stack to its node's slab. Returns whether any are left. */
  private clip(entry: number, slabs: Float64Array, axis: number): boolean {
    const { enters, exits, place } = this;
    const low = slabs[2 * this.nodes[entry]];
    const high = slabs[2 * this.nodes[entry] + 1];
    if (this.kind === "overlap") return place[axis] <= high && place[3 + axis] >= low;
    if (this.kind === "near") {
      enters[entry] = Math.max(enters[entry], low - place[axis], place[axis] - high);
      return true;
    }
    const { origin, direction, extent } = this.probe;
    const toLow = low - extent[axis] - origin[axis];
    const toHigh = high + extent[axis] - origin[axis];
    const d = direction[axis];
    if (d === 0) return toLow <= 0 && toHigh >= 0;
    enters[entry] = Math.max(enters[entry], (d > 0 ? toLow : toHigh) / d);
    exits[entry] = Math.min(exits[entry], (d > 0 ? toHigh : toLow) / d);
    return enters[entry] * ROUND_DOWN <= exits[entry];
  }
}
