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
  type Solver,
  STATE,
  type State,
  TABLES,
  type Tables,
} from "@trunnion/core";
import { type BoundTables, defineModule, type SimdInstance } from "@trunnion/simd";
import { LINE_BYTES, layout } from "./layout.js";
import type { options } from "./options.js";
import { WASM } from "./wasm.gen.js";

/** The exports of `assembly/index.ts`. */
interface Calls {
  workspaceBytes(movers: number): number;
  plan(h: number, constrained: number, moving: number): number;
  softenContacts(stiffness: number, staticStiffness: number, damping: number): void;
  softenJoints(stiffness: number, damping: number): void;
  prepare(leanTolerance: number): number;
  configureImpacts(rounds: number, lead: number): void;
  substep(index: number, substeps: number): void;
  report(substeps: number): void;
}

const instantiate = defineModule<typeof layout.tables, Calls>(WASM, layout);

/** Sizes the tables and drives the integrator. All the arithmetic is in `assembly`. */
@injectable()
export class SoftStep implements Solver {
  private readonly tables: BoundTables<typeof layout.tables>;
  private readonly module: SimdInstance<Calls>;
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
      workspace: owner.create(layout.tables.workspace),
      bundles: owner.create(layout.tables.bundles),
    };
    this.module = instantiate(owner, this.tables);
  }

  solve(dt: number, substeps: number): void {
    const { dynamics, module, tables } = this;
    const h = dt / substeps;
    const busy = tables.contactConstraints.count + tables.jointConstraints.count > 0;
    if (busy) this.prepare(h);
    for (let i = 0; i < substeps; i++) {
      dynamics.kick(h);
      if (busy) module.calls.substep(i, substeps);
      else dynamics.drift(h);
      dynamics.turn(h);
    }
    if (busy) module.calls.report(substeps);
  }

  private prepare(h: number): void {
    const { dynamics, module, settings } = this;
    const { bodies, manifolds, joints, movers, contactConstraints, jointConstraints } = this.tables;
    const { colours, stances, jointLoads, marks, queue, workspace, bundles } = this.tables;
    if (colours.count < manifolds.count) colours.resize(manifolds.count);
    if (stances.count < bodies.count) stances.resize(bodies.count);
    if (jointLoads.count < joints.count) jointLoads.resize(joints.count);
    // A table that moves keeps only the rows that it counts.
    const claim = (table: { count: number; reserve(rows: number): void }, rows: number): void => {
      table.count = 0;
      table.reserve(rows);
      table.count = rows;
    };
    claim(marks, movers.count);
    claim(queue, contactConstraints.count + jointConstraints.count);
    claim(workspace, Math.ceil(module.calls.workspaceBytes(movers.count) / LINE_BYTES));
    claim(bundles, module.calls.plan(h, dynamics.constrained, dynamics.moving));

    const { calls } = module;
    calls.softenContacts(settings.contactStiffness, settings.staticStiffness, settings.contactDamping);
    calls.softenJoints(settings.jointStiffness, settings.jointDamping);
    if (calls.prepare(settings.leanTolerance) > 0) calls.configureImpacts(settings.impactRounds, this.lead(h));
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
