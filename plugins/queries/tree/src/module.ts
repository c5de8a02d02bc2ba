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
