import type { Table, Tables } from "@trunnion/core";
import { type BoundTables, defineModule, type SimdInstance } from "@trunnion/simd";
import { layout } from "../layout.js";
import type { Store } from "../storage/store.js";
import { WASM } from "../wasm.gen.js";

export interface Exports {
  advanceBody(body: number): void;
  settleBody(body: number): void;
  placeObstacle(obstacle: number): void;
  loadPoints(): void;
  storePoints(): void;
  predict(): void;
  beginSubstep(): void;
  finish(): void;
  collide(): number;
  measure(): void;
  placeTips(): void;
  solveTips(): void;
  slide(first: number): void;
  survey(): number;
  press(): void;
  boundPaths(): void;
  sweep(): number;
  solveDistances(first: number, end: number, base: number, inverseSquare: number, again: boolean): void;
  sortPoints(radius: number): void;
  listNeighbours(radius: number, most: number, once: boolean): number;
}

/** The kit's module, and the tables that it works on for one system. */
export interface Machine extends BoundTables<typeof layout.tables> {
  readonly module: SimdInstance<Exports>;
}

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);

export function createMachine(owner: Tables, store: Store): Machine {
  const { points: _points, distances: _distances, ...scratch } = layout.tables;
  const made = Object.entries(scratch).map(([name, table]) => [name, owner.create(table as Table["layout"])]);
  const tables = { ...Object.fromEntries(made), points: store.points.table, distances: store.distances.table };
  tables.job.push();
  return { ...tables, module: instantiate(owner, tables) };
}
