import { Box, ColliderFlag, Layer, type Pairs, type RowList, type State } from "@trunnion/core";
import { grown } from "./arrays.js";
import { boxesOverlap, layerOf } from "./boxes.js";

/** What became of a collider since the last update. One that is new, or changed its layer or filter, is `renewed`. */
export const Change = { none: 0, moved: 1, renewed: 2, gone: 3 } as const;

/**
 * Takes the candidate pairs of a broad phase and keeps those that have begun to overlap. It holds them back until
 * `end`, so no table moves, and `boxes` stays valid, from `begin` until then.
 */
export class PairFilter {
  /** The kernel's column of boxes. */
  boxes: Float32Array = new Float32Array(0);
  /** The `Layer` of each collider, or 0. */
  layers = new Uint8Array(0);
  /** The {@link Change} of each collider. */
  changes = new Uint8Array(0);
  private formerBoxes = new Float32Array(0);
  private found = new Int32Array(0);
  private length = 0;

  constructor(private readonly state: State) {}

  /** Starts an update. */
  begin(changed: RowList): void {
    const { count, columns } = this.state.colliders;
    this.boxes = columns.box;
    this.layers = grown(this.layers, count);
    this.changes = grown(this.changes, count);
    this.formerBoxes = grown(this.formerBoxes, count * Box.stride);
    for (let i = 0, end = changed.count; i < end; i++) {
      const row = changed.columns.row[i];
      const layer = layerOf(columns.flags[row]);
      const renewed = layer !== this.layers[row] || columns.flags[row] & ColliderFlag.renewed;
      this.changes[row] = layer === 0 ? Change.gone : renewed ? Change.renewed : Change.moved;
      this.layers[row] = layer;
    }
  }

  /** Keeps a pair of two present colliders if it is new. */
  offer(a: number, b: number): void {
    if (!boxesOverlap(this.boxes, a, b) || (this.layers[a] | this.layers[b]) === Layer.fixed) return;
    const renewed = this.changes[a] === Change.renewed || this.changes[b] === Change.renewed;
    if (!renewed && boxesOverlap(this.formerBoxes, a, b)) return;
    this.found = grown(this.found, this.length + 2);
    this.found[this.length++] = a;
    this.found[this.length++] = b;
  }

  /** Ends an update, and appends the pairs that were kept. May move tables. */
  end(changed: RowList, pairs: Pairs): void {
    const { boxes, formerBoxes, found, length } = this;
    for (let i = 0, end = changed.count; i < end; i++) {
      const row = changed.columns.row[i];
      this.changes[row] = Change.none;
      for (let k = row * Box.stride; k < (row + 1) * Box.stride; k++) formerBoxes[k] = boxes[k];
    }
    let count = pairs.count;
    pairs.reserve(count + length / 2);
    const { a, b } = pairs.columns;
    for (let i = 0; i < length; i += 2, count++) {
      a[count] = found[i];
      b[count] = found[i + 1];
    }
    pairs.count = count;
    this.length = 0;
  }
}
