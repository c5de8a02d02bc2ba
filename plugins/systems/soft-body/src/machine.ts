import type { Columns, TableLayout, TableOf, Tables } from "@trunnion/core";
import { defineTable, f64, i32 } from "@trunnion/core";
import type { Ranges, Workbench } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

interface Exports {
  addForces(member: number, h: number): boolean;
  applyForces(first: number, end: number, h: number): void;
  flow(member: number): void;
  refit(member: number, end: number): void;
  drift(): number;
  listPairs(member: number, other: number, margin: number): boolean;
  listTipPairs(member: number, margin: number): boolean;
  solvePairs(h: number): void;
}

/** One row for each body. */
const FACTS = defineTable({
  name: "facts",
  role: "state",
  columns: {
    /** A bound on the squared frequencies at rest (1/s²), and on the rates of damping (1/s). */
    rest: f64(2),
    /** The same for the strains that it has lately had. */
    recent: f64(2),
    /** The mean height of the tetrahedra over the surface (m). */
    cell: f64(),
    /** The mean area that a kilogram turns to a wind (m²/kg). */
    areaPerMass: f64(),
    substeps: i32(),
  },
});

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

type RangesOf<L extends TableLayout> = Ranges<L["columns"]>;

/** The tables of all soft bodies, and the module that works on them. */
export class Machine {
  readonly facts: RangesOf<typeof FACTS>;
  readonly elements: RangesOf<typeof tables.elements>;
  readonly faces: RangesOf<typeof tables.faces>;
  readonly nodes: RangesOf<typeof tables.nodes>;
  readonly probes: RangesOf<typeof tables.probes>;
  readonly members: TableOf<typeof tables.members>;
  readonly extras: TableOf<typeof tables.extras>;
  readonly boxes: TableOf<typeof tables.boxes>;
  readonly pairs: TableOf<typeof tables.pairs>;
  readonly module: SimdInstance<Exports>;

  constructor(owner: Tables, bench: Workbench, ranges: <C extends Columns>(layout: TableLayout<C>) => Ranges<C>) {
    this.facts = ranges(FACTS);
    this.elements = ranges(tables.elements);
    this.faces = ranges(tables.faces);
    this.nodes = ranges(tables.nodes);
    this.probes = ranges(tables.probes);
    this.members = owner.create(tables.members);
    this.extras = owner.create(tables.extras);
    this.boxes = owner.create(tables.boxes);
    this.pairs = owner.create(tables.pairs);
    const temporaries = owner.create(tables.temporaries);
    temporaries.push();
    this.module = instantiate(owner, {
      work: bench.work,
      tips: bench.tips,
      elements: this.elements.table,
      faces: this.faces.table,
      nodes: this.nodes.table,
      probes: this.probes.table,
      members: this.members,
      extras: this.extras,
      boxes: this.boxes,
      pairs: this.pairs,
      temporaries,
    });
  }
}
