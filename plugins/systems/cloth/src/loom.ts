import type { Columns, TableLayout, TableOf, Tables } from "@trunnion/core";
import { defineTable, f64, i32 } from "@trunnion/core";
import type { Ranges, Workbench } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

interface Exports {
  solveHinges(first: number, end: number, rate: number, again: boolean): void;
  solveTethers(first: number, end: number): void;
  solveLeashes(share: number): void;
  blow(first: number, end: number, h: number, drag: number, lift: number): void;
  findPairs(firstNode: number, firstTriangle: number, remaining: number, margin: number): boolean;
  staysInBoxes(elapsed: number, thickness: number): boolean;
  solvePairs(firstRest: number, thickness: number, friction: number): number;
}

/** One row for each cloth. */
const FACTS = defineTable({
  name: "facts",
  role: "state",
  columns: {
    /** The greatest and the mean squared frequency of a hinge alone (1/s²). */
    stiffestHinge: f64(),
    meanHinge: f64(),
    /** The mean mass of a point times the mean spacing of the points (kg m). */
    grain: f64(),
    /** The greatest force that it has lately put on a body (N). */
    burden: f64(),
    /** The distance constraints from this one on are diagonals. */
    threadCount: i32(),
  },
});

const BONES = defineTable({ name: "bones", role: "state", columns: { matrix: f64(16) } });

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

type RangesOf<L extends TableLayout> = Ranges<L["columns"]>;

/** The tables of all cloths, and the module that works on them. */
export class Loom {
  readonly facts: RangesOf<typeof FACTS>;
  readonly bones: RangesOf<typeof BONES>;
  readonly triangles: RangesOf<typeof tables.triangles>;
  readonly hinges: RangesOf<typeof tables.hinges>;
  readonly tethers: RangesOf<typeof tables.tethers>;
  readonly nodes: RangesOf<typeof tables.nodes>;
  readonly rests: RangesOf<typeof tables.rests>;
  readonly targets: RangesOf<typeof tables.targets>;
  readonly nodeBoxes: TableOf<typeof tables.nodeBoxes>;
  readonly pointBoxes: TableOf<typeof tables.pointBoxes>;
  readonly pairs: TableOf<typeof tables.pairs>;
  readonly leashes: TableOf<typeof tables.leashes>;
  readonly module: SimdInstance<Exports>;

  constructor(
    owner: Tables,
    readonly bench: Workbench,
    ranges: <C extends Columns>(layout: TableLayout<C>) => Ranges<C>,
  ) {
    this.facts = ranges(FACTS);
    this.bones = ranges(BONES);
    this.triangles = ranges(tables.triangles);
    this.hinges = ranges(tables.hinges);
    this.tethers = ranges(tables.tethers);
    this.nodes = ranges(tables.nodes);
    this.rests = ranges(tables.rests);
    this.targets = ranges(tables.targets);
    this.nodeBoxes = owner.create(tables.nodeBoxes);
    this.pointBoxes = owner.create(tables.pointBoxes);
    this.pairs = owner.create(tables.pairs);
    this.leashes = owner.create(tables.leashes);
    this.module = instantiate(owner, {
      work: bench.work,
      triangles: this.triangles.table,
      hinges: this.hinges.table,
      tethers: this.tethers.table,
      nodes: this.nodes.table,
      rests: this.rests.table,
      targets: this.targets.table,
      nodeBoxes: this.nodeBoxes,
      pointBoxes: this.pointBoxes,
      pairs: this.pairs,
      leashes: this.leashes,
    });
  }
}
