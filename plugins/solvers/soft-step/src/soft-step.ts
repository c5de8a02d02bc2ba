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
import { LINE_BYTES, layout, MOST_BATCHES } from "./layout.js";
import type { options } from "./options.js";
import { WASM } from "./wasm.gen.js";

type BodyTask = "prepareBodies" | "loadVelocities" | "advanceBodies" | "storeVelocities";
type JointedTask = "settleJointed" | "turnJointed";
type ContactTask = "prepareContacts" | "pushContacts" | "relaxContacts";
type JointTask = "prepareJoints" | "warmJoints" | "pushJoints" | "relaxJoints";

/** The exports of `assembly/index.ts`. */
interface Calls extends Record<BodyTask | JointedTask | ContactTask | JointTask, RangeTask> {
  workspaceBytes(movers: number): number;
  plan: RangeTask;
  bundleLines(): number;
  setSubstep(h: number): void;
  contactBundles(): number;
  frictionBytes(): number;
  rarityBytes(): number;
  jointedMovers(): number;
  hasGears(): number;
  isBouncy(): number;
  softenContacts(stiffness: number, staticStiffness: number, damping: number, restingDamping: number): void;
  softenJoints(stiffness: number, damping: number): void;
  resolveImpacts(rounds: number, lead: number): void;
  prepareGears(): void;
  pushGears(): void;
  relaxGears(): void;
  reportGears(substeps: number): void;
}

/** The least that is worth handing to another thread: a few microseconds of work. */
const BODY_GRAIN = 256;
const BUNDLE_GRAIN = 6;
const PLAN_GRAIN = 256;

/** Makes room for rows that are written before they are read. A table that moves keeps only the rows that it counts. */
function claim(table: Table, rows: number): void {
  table.count = 0;
  table.reserve(Math.ceil(rows));
  table.count = Math.ceil(rows);
}

const instantiate = defineModule<typeof layout.tables, Calls>(WASM, layout);

/** Sizes the tables, and calls the passes and the integrator in their order. All the arithmetic is in `assembly`. */
@injectable()
export class SoftStep implements Solver {
  private readonly tables: BoundTables<typeof layout.tables>;
  private readonly module: SimdInstance<Calls>;
  /** The numbers of bundles of contacts, of all bundles, and of movers with a joint, in this step. */
  private contactBundles = 0;
  private allBundles = 0;
  private jointed = 0;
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
    if (busy) this.prepare(h);
    for (let i = 0; i < substeps; i++) {
      dynamics.kick(h);
      if (busy) this.substep(h, i, substeps);
      else dynamics.drift(h);
      dynamics.turn(h, i === substeps - 1);
    }
  }

  private plan(call: "run" | "start"): void {
    const { constraints, dynamics, module, tables } = this;
    const { bodies, manifolds, joints, movers, colours, stances, jointLoads } = tables;
    if (colours.count < manifolds.count) colours.resize(manifolds.count);
    if (stances.count < bodies.count) stances.resize(bodies.count);
    if (jointLoads.count < joints.count) jointLoads.resize(joints.count);
    claim(tables.marks, movers.count);
    claim(tables.queue, constraints);
    claim(tables.schedule, constraints + 1);
    claim(tables.batches, MOST_BATCHES);
    claim(tables.temporaries, this.threads.count);
    claim(tables.workspace, module.calls.workspaceBytes(movers.count) / LINE_BYTES);
    this.threads[call](module, "plan", 0, 1, 1, dynamics.constrained, dynamics.moving);
  }

  private prepare(h: number): void {
    const { module, settings, tables } = this;
    claim(tables.bundles, module.calls.bundleLines());
    claim(tables.frictions, module.calls.frictionBytes() / LINE_BYTES);
    claim(tables.rarities, module.calls.rarityBytes() / LINE_BYTES);

    // No table may move from here to the end of the step.
    const { calls } = module;
    this.contactBundles = calls.contactBundles();
    this.allBundles = tables.schedule.count - 1;
    this.jointed = calls.jointedMovers();
    calls.setSubstep(h);
    calls.softenContacts(
      settings.contactStiffness,
      settings.staticStiffness,
      settings.contactDamping,
      settings.restingDamping,
    );
    calls.softenJoints(settings.jointStiffness, settings.jointDamping);
    this.threads.run(module, "prepareBodies", 0, tables.movers.count, BODY_GRAIN, settings.leanTolerance);
    this.threads.run(module, "prepareJoints", this.contactBundles, this.allBundles, BUNDLE_GRAIN);
    if (calls.hasGears()) calls.prepareGears();
    this.overContacts("prepareContacts");
  }

  /** Runs between the integrator's kick and turn. Contacts come last in each pass, so that they win over joints. */
  private substep(h: number, index: number, substeps: number): void {
    const { calls } = this.module;
    const last = index === substeps - 1;
    // Each two substeps go over the joints forwards, backwards, backwards and forwards. Sweeps in one direction feed a
    // wave that runs round the joints of a light hub.
    const second = index % 2 === 1;
    if (calls.isBouncy()) calls.resolveImpacts(this.settings.impactRounds, this.lead(h));
    else this.overBodies("loadVelocities");

    if (this.jointed > 0) {
      this.settleJointed();
      // Against the pass that follows, which then starts with what is still in the cache.
      this.overJoints("warmJoints", !second, index);
      if (calls.hasGears()) calls.pushGears();
      this.overJoints("pushJoints", second);
      this.settleJointed();
    }
    this.overContacts("pushContacts");
    this.overBodies("advanceBodies");

    if (this.jointed > 0) {
      this.threads.run(this.module, "turnJointed", 0, this.jointed, BODY_GRAIN);
      this.settleJointed();
      if (calls.hasGears()) calls.relaxGears();
      if (last && calls.hasGears()) calls.reportGears(substeps);
      this.overJoints("relaxJoints", !second && !last, last ? substeps : 0);
      this.settleJointed();
    }
    this.overContacts("relaxContacts", last);
    this.overBodies("storeVelocities");
  }

  private settleJointed(): void {
    if (this.contactBundles > 0) this.threads.run(this.module, "settleJointed", 0, this.jointed, BODY_GRAIN);
  }

  private overBodies(task: BodyTask): void {
    this.threads.run(this.module, task, 0, this.dynamics.constrained, BODY_GRAIN);
  }

  private overContacts(task: ContactTask, last = false): void {
    this.overBundles(task, 0, this.contactBundles, false, Number(last), 0);
  }

  private overJoints(task: JointTask, backwards: boolean, argument = 0): void {
    this.overBundles(task, this.contactBundles, this.allBundles, backwards, Number(backwards), argument);
  }

  /** Runs a task on the bundles [begin, end), colour by colour. One thread needs no pause between colours. */
  private overBundles(task: keyof Calls, begin: number, end: number, backwards: boolean, a: number, b: number): void {
    const { threads, module } = this;
    if (threads.count === 1) {
      threads.run(module, task, begin, end, BUNDLE_GRAIN, a, b);
      return;
    }
    const { count, columns } = this.tables.batches;
    for (let i = 0; i < count - 1; i++) {
      const batch = backwards ? count - 2 - i : i;
      const first = columns.first[batch];
      if (first < begin || first >= end) continue;
      threads.run(module, task, first, columns.first[batch + 1], columns.serial[batch] ? end : BUNDLE_GRAIN, a, b);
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
