import type { Probe } from "@trunnion/core";
import { defineModule, type Instantiate } from "@trunnion/simd";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

type Xyz = [x: number, y: number, z: number];

/** A search by distance gives one leaf at each call, or `NONE` when no more are within its reach. */
export interface Exports {
  updateForest(): void;
  firstAlong(layers: number): number;
  nextAlong(): number;
  /** As `firstAlong`, from any node. */
  firstBelow(node: number): number;
  /** As `nextAlong`, with a node in the place of the last leaf. */
  nextBelow(node: number): number;
  firstNear(layers: number): number;
  nextNear(): number;
  /** Fills `found`, and returns its length. */
  overlap(...search: [...low: Xyz, ...high: Xyz, layers: number]): number;
}

export const instantiate: Instantiate<typeof layout.tables, Exports> = defineModule(WASM, layout);

/** Writes a vector of the search. */
export function aim(from: Float64Array, to: Float32Array): void {
  to[0] = from[0];
  to[1] = from[1];
  to[2] = from[2];
}

const { placement } = layout.tables.search;
const DIRECTION = placement.direction.offset / Float32Array.BYTES_PER_ELEMENT;
const EXTENT = placement.extent.offset / Float32Array.BYTES_PER_ELEMENT;

/** Writes all three at once, to the view of the first, which reaches over the whole row. V8 does not inline three calls. */
export function aimProbe({ origin, direction, extent }: Probe, row: Float32Array): void {
  row[0] = origin[0];
  row[1] = origin[1];
  row[2] = origin[2];
  row[DIRECTION] = direction[0];
  row[DIRECTION + 1] = direction[1];
  row[DIRECTION + 2] = direction[2];
  row[EXTENT] = extent[0];
  row[EXTENT + 1] = extent[1];
  row[EXTENT + 2] = extent[2];
}
