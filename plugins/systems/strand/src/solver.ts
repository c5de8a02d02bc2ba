import type { Columns, State, TableLayout, TableOf, Tables } from "@trunnion/core";
import { BodyFlag, defineTable, f64, i32, quat, vec3, WORLD_BODY } from "@trunnion/core";
import type { Ranges, Workbench } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import type { Strand } from "./description.js";
import { layout, Root } from "./layout.js";
import type { StrandPlan } from "./plan.js";
import { WASM } from "./wasm.gen.js";

const LEAST_SUBSTEPS = 4;
const MOST_SUBSTEPS = 64;

/** Substeps are chosen for this multiple of the weight that a strand bears, and at least that under Earth's gravity. */
const LOAD_FACTOR = 2;
const EARTH_GRAVITY = 9.81;

/** A strand that may bear a body, or the world for its own weight. Tautness is in 1/s² for each m/s² of gravity. */
const LOADS = defineTable({ name: "loads", role: "state", columns: { body: i32(), own: f64(), perKilogram: f64() } });

interface Exports {
  solveStrands(h: number, share: number): void;
}

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

/** Keeps the links of all strands, and solves those that are open. */
export class StrandSolver {
  readonly links: Ranges<typeof tables.links.columns>;
  readonly strands: Ranges<typeof tables.strands.columns>;
  private readonly loads: Ranges<typeof LOADS.columns>;
  private readonly active: TableOf<typeof tables.active>;
  private readonly bands: TableOf<typeof tables.bands>;
  private readonly module: SimdInstance<Exports>;

  constructor(
    owner: Tables,
    private readonly state: State,
    private readonly bench: Workbench,
    ranges: <C extends Columns>(layout: TableLayout<C>) => Ranges<C>,
  ) {
    this.links = ranges(tables.links);
    this.strands = ranges(tables.strands);
    this.loads = ranges(LOADS);
    this.active = owner.create(tables.active);
    this.bands = owner.create(tables.bands);
    const { links, strands, active, bands } = this;
    this.module = instantiate(owner, { work: bench.work, links: links.table, strands: strands.table, active, bands });
  }

  /** `holders` gives the body that holds each point that is held: the world, for a pin. */
  build(row: number, plan: StrandPlan, bending: number, holders: ReadonlyMap<number, number>): void {
    const { links, strands } = this;
    const { polylines, lengths } = plan;
    links.reset(row, lengths.length);
    links.view(row, "direction").set(plan.directions);
    links.view(row, "length").set(lengths);
    const bendAt = (after: number, point: number): number => (2 * bending) / (after + (lengths[point - 1] ?? 0));
    links.view(row, "stiffness").set(lengths.map(bendAt));

    let at = strands.reset(row, polylines.length);
    for (const { first, size, isCurved, frame } of polylines) {
      const holder = holders.get(first) === holders.get(first + 1) ? holders.get(first) : undefined;
      const body = holder ?? WORLD_BODY;
      const { columns } = strands;
      columns.first[at] = first;
      columns.size[at] = size;
      columns.root[at] = !isCurved ? Root.straight : holder === undefined ? Root.free : Root.clamped;
      columns.body[at] = body;
      columns.frame.set(quat.multiply(quat.inverse(this.rotationOf(body)), frame), 4 * at++);
    }
    this.buildLoads(row, plan, holders);
  }

  /** The rotation of each strand's shape at rest, in the world. */
  frames(row: number): Float64Array {
    const own = this.strands.view(row, "frame");
    const frames = new Float64Array(own.length);
    for (const [strand, body] of this.strands.view(row, "body").entries()) {
      frames.set(quat.unit(quat.multiply(this.rotationOf(body), quat.read(own, 4 * strand))), 4 * strand);
    }
    return frames;
  }

  /** Enough substeps that a ripple crosses no more than a link in each, so that contacts can bear the load too. */
  substepsFor(row: number): number {
    const { loads } = this;
    const { body, own, perKilogram } = loads.columns;
    const { flags, mass } = this.state.bodies.columns;
    const { gravity, dt } = this.state.settings;
    let tautness = 0;
    for (let load = loads.start(row), end = loads.end(row); load < end; load++) {
      const borne = flags[body[load]] & BodyFlag.dynamic ? mass[body[load]] : 0;
      tautness = Math.max(tautness, own[load] + borne * perKilogram[load]);
    }
    const wanted = dt * Math.sqrt(LOAD_FACTOR * Math.max(EARTH_GRAVITY, vec3.length(gravity)) * tautness);
    return Math.max(LEAST_SUBSTEPS, Math.min(MOST_SUBSTEPS, Math.ceil(wanted)));
  }

  /** Lists the strands of the objects that are open. May move tables. */
  open(rows: readonly number[], settingsOf: (row: number) => Strand): void {
    const { active, strands, links, bench } = this;
    active.resize(rows.reduce((sum, row) => sum + strands.count(row), 0));
    const { first, size, body } = strands.columns;
    const { rotation, strand: listed, point, link, compliance, bends } = active.columns;
    const turns = this.state.bodies.columns.rotation;
    let at = 0;
    let longest = 0;
    for (const row of rows) {
      const { stretch = Infinity, bending } = settingsOf(row);
      for (let strand = strands.start(row), end = strands.end(row); strand < end; strand++) {
        for (let k = 0; k < 4; k++) rotation[at + k] = turns[4 * body[strand] + k];
        listed[at] = strand;
        point[at] = bench.base(row) + first[strand];
        link[at] = links.start(row) + first[strand];
        compliance[at] = 1 / stretch;
        bends[at] = Number(bending > 0);
        longest = Math.max(longest, size[strand]);
        at += tables.active.stride.strand;
      }
    }
    this.bands.reserve(longest);
  }

  /** `substep` counts from 1. */
  solve(substep: number): void {
    this.module.calls.solveStrands(this.bench.h, 1 / substep);
  }

  private rotationOf(body: number): number[] {
    return quat.read(this.state.bodies.columns.rotation, 4 * body);
  }

  /** A strand bears a body only if something else holds it too, so hair does not bear the head. */
  private buildLoads(row: number, { polylines }: StrandPlan, holders: ReadonlyMap<number, number>): void {
    const worst = new Map<number, { own: number; perKilogram: number }>();
    for (const { first, size, mass, slightest } of polylines) {
      const held = new Set(Array.from({ length: size }, (_, i) => holders.get(first + i) ?? []).flat());
      for (const body of held.size > 1 ? held : [WORLD_BODY]) {
        const { own = 0, perKilogram = 0 } = worst.get(body) ?? {};
        worst.set(body, { own: Math.max(own, mass / slightest), perKilogram: Math.max(perKilogram, 1 / slightest) });
      }
    }
    let at = this.loads.reset(row, worst.size);
    for (const [body, { own, perKilogram }] of worst) {
      this.loads.columns.body[at] = body;
      this.loads.columns.own[at] = own;
      this.loads.columns.perKilogram[at++] = perKilogram;
    }
  }
}
