import {
  DYNAMICS,
  type Dynamics,
  INTEGRATOR,
  type Integrator,
  inject,
  injectable,
  type Motion,
  OPTIONS,
  type OptionValues,
  type RangeTask,
  type Solver,
  STATE,
  type State,
  TABLES,
  type Table,
  type Tables,
  THREADS,
  type Threads,
} from "@trunnion/core";
import { type BoundTables, defineModule, type SimdInstance } from "@trunnion/simd";
import { BLOCK_SIZE, JOBS_PER_BATCH, LINE_BYTES, layout, OTHER_JOBS, SLAB_SIZE } from "./layout.js";
import type { options } from "./options.js";
import { WASM } from "./wasm.gen.js";

/** The exports of `assembly/index.ts`. */
interface Calls {
  workspaceBytes(movers: number): number;
  keysPerSlab(): number;
  plan: RangeTask;
  bundleLines(): number;
  frictionBytes(): number;
  rarityBytes(): number;
  quartetBytes(): number;
  setSubsteps(substeps: number, h: number, isDelegated: number, lead: number): void;
  softenContacts(stiffness: number, staticStiffness: number, damping: number, restingDamping: number): void;
  tuneContacts(leanTolerance: number, impactRounds: number): void;
  softenJoints(stiffness: number, damping: number): void;
  prepareImmovable(): void;
  solveBlocks: RangeTask;
  listJobs(block: number, substep: number): void;
  runPass: RangeTask;
}

/** The fewest constraints whose plan is worth handing to another thread. */
const PLAN_GRAIN = 256;

/** The substep in which the blocks are prepared. */
const PREPARING = -1;

/** A worker that stays at one job for many seconds is taken for dead. */
const SUBSTEPS_PER_JOB = 16;

/** Makes room for rows that are written before they are read. A table that moves keeps only the rows that it counts. */
function claim(table: Table, rows: number): void {
  table.count = 0;
  table.reserve(Math.ceil(rows));
  table.count = Math.ceil(rows);
}

const instantiate = defineModule<typeof layout.tables, Calls>(WASM, layout);

/** Sizes the tables, and hands the blocks to the threads. All the arithmetic is in `assembly`. */
@injectable()
export class SoftStep implements Solver {
  private readonly tables: BoundTables<typeof layout.tables>;
  private readonly module: SimdInstance<Calls>;
  private planned = false;
  private readonly fall: Motion = {
    position: new Float64Array(1),
    velocity: new Float64Array(1),
    accelerate: (out) => out.fill(1),
  };

  constructor(
    @inject(STATE) state: State,
    @inject(TABLES) owner: Tables,
    @inject(DYNAMICS) private readonly dynamics: Dynamics,
    @inject(INTEGRATOR) private readonly integrator: Integrator,
    @inject(THREADS) private readonly threads: Threads,
    @inject(OPTIONS) private readonly settings: OptionValues<typeof options>,
  ) {
    const { bodies, manifolds, joints, movers, bodyMovers, contactConstraints, jointConstraints } = state;
    this.tables = {
      bodies,
      manifolds,
      joints,
      movers,
      bodyMovers,
      contactConstraints,
      jointConstraints,
      colours: owner.create(layout.tables.colours),
      stances: owner.create(layout.tables.stances),
      jointLoads: owner.create(layout.tables.jointLoads),
      marks: owner.create(layout.tables.marks),
      queue: owner.create(layout.tables.queue),
      schedule: owner.create(layout.tables.schedule),
      batches: owner.create(layout.tables.batches),
      blocks: owner.create(layout.tables.blocks),
      jobs: owner.create(layout.tables.jobs),
      buckets: owner.create(layout.tables.buckets),
      kicks: owner.create(layout.tables.kicks),
      quartets: owner.create(layout.tables.quartets),
      temporaries: owner.create(layout.tables.temporaries),
      frictions: owner.create(layout.tables.frictions),
      rarities: owner.create(layout.tables.rarities),
      workspace: owner.create(layout.tables.workspace),
      bundles: owner.create(layout.tables.bundles),
    };
    this.module = instantiate(owner, this.tables);
  }

  private get constraints(): number {
    return this.tables.contactConstraints.count + this.tables.jointConstraints.count;
  }

  anticipate(): void {
    this.planned = this.constraints >= PLAN_GRAIN;
    if (this.planned) this.plan("start");
  }

  solve(dt: number, substeps: number): void {
    const { dynamics } = this;
    const h = dt / substeps;
    const busy = this.constraints > 0;
    // A worker's death may have cut the last step short.
    if (busy && !(this.planned && this.threads.count > 1)) this.plan("run");
    this.planned = false;
    const isDelegated = busy && this.prepare(h, substeps);
    if (busy) this.advance(PREPARING, isDelegated ? substeps : 0);
    for (let i = 0; i < substeps; i++) {
      dynamics.kick(h);
      if (!busy) dynamics.drift(h);
      else if (!isDelegated) this.advance(i, i + 1);
      dynamics.turn(h, i === substeps - 1);
    }
  }

  private plan(call: "run" | "start"): void {
    const { constraints, dynamics, module, tables, threads } = this;
    const { bodies, manifolds, joints, movers, colours, stances, jointLoads } = tables;
    if (colours.count < manifolds.count) colours.resize(manifolds.count);
    if (stances.count < bodies.count) stances.resize(bodies.count);
    if (jointLoads.count < joints.count) jointLoads.resize(joints.count);
    claim(tables.marks, movers.count);
    claim(tables.queue, constraints);
    claim(tables.schedule, constraints + 1);
    claim(tables.batches, constraints + 1);
    const mostBlocks = Math.ceil(constraints / BLOCK_SIZE);
    claim(tables.blocks, mostBlocks + 1);
    claim(tables.buckets, (2 * mostBlocks + constraints / SLAB_SIZE) * module.calls.keysPerSlab() + 1);
    claim(tables.kicks, dynamics.constrained);
    claim(tables.temporaries, threads.count);
    claim(tables.workspace, module.calls.workspaceBytes(movers.count) / LINE_BYTES);
    threads[call](module, "plan", 0, 1, 1, dynamics.constrained, dynamics.moving, threads.count);
  }

  /** Returns whether the kernel leaves the constrained movers to the solver for the whole step. */
  private prepare(h: number, substeps: number): boolean {
    const { module, settings, tables } = this;
    claim(tables.bundles, module.calls.bundleLines());
    claim(tables.frictions, module.calls.frictionBytes() / LINE_BYTES);
    claim(tables.rarities, module.calls.rarityBytes() / LINE_BYTES);
    claim(tables.jobs, JOBS_PER_BATCH * tables.batches.count + OTHER_JOBS);
    claim(tables.quartets, module.calls.quartetBytes() / LINE_BYTES);

    // No table may move from here to the end of the step.
    const { calls } = module;
    const isDelegated = this.dynamics.delegate(h, tables.kicks.columns.numbers);
    calls.setSubsteps(substeps, h, Number(isDelegated), this.lead(h));
    calls.softenContacts(
      settings.contactStiffness,
      settings.staticStiffness,
      settings.contactDamping,
      settings.restingDamping,
    );
    calls.tuneContacts(settings.leanTolerance, settings.impactRounds);
    calls.softenJoints(settings.jointStiffness, settings.jointDamping);
    calls.prepareImmovable();
    return isDelegated;
  }

  /** Takes every block through the substeps [from, to). */
  private advance(from: number, to: number): void {
    const { threads, module } = this;
    const { blocks } = this.tables;
    for (let first = from; first < to; first += SUBSTEPS_PER_JOB) {
      threads.run(module, "solveBlocks", 0, blocks.count - 1, 1, first, Math.min(first + SUBSTEPS_PER_JOB, to));
    }
    if (threads.count === 1) return;
    for (let block = 0; block < blocks.count - 1; block++) {
      if (!blocks.columns.shared[block * blocks.layout.stride.shared]) continue;
      for (let substep = from; substep < to; substep++) this.share(block, substep);
    }
  }

  private share(block: number, substep: number): void {
    const { threads, module } = this;
    const { jobs } = this.tables;
    module.calls.listJobs(block, substep);
    const { pass, begin, end, grain } = jobs.columns;
    for (let job = 0, count = jobs.count; job < count; job++) {
      threads.run(module, "runPass", begin[job], end[job], grain[job], pass[job], block, substep);
    }
  }

  /**
   * In free fall the integrator keeps the energy of the velocity this share of a kick ahead: 1/2 for semi-implicit
   * Euler and 0 for any method of second order. A bounce must reflect that velocity, or a ball climbs or sinks.
   */
  private lead(h: number): number {
    const { fall } = this;
    fall.position[0] = 0;
    fall.velocity[0] = 0;
    this.integrator.advance(fall, h);
    return fall.position[0] / (h * h) - 0.5;
  }
}
