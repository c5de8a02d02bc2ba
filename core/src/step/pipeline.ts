import { pairOf, startOf } from "../api/contact-report.js";
import type { Kernel } from "../kernel.js";
import { Scratch } from "../memory/scratch.js";
import { CONTINUOUS, SEAMS } from "../slots/geometry.js";
import { ContactFlag } from "../state/contacts.js";
import { substepsOf } from "../wiring/setup.js";
import { ArrivalStage, withinBounds } from "./arrival.js";
import { ConstraintStage } from "./constraints.js";
import { ContactHooks } from "./contact-hooks.js";
import { IslandStage } from "./islands.js";
import { PairStage } from "./pairs.js";
import { markTouches } from "./touches.js";

/** The milliseconds that the last step spent in each stage, and in all. */
export interface StageTimes {
  systems: number;
  broadPhase: number;
  narrowPhase: number;
  /** With the integrator. */
  solver: number;
  continuous: number;
  /** Placing colliders, islands and sleep. */
  islands: number;
  /** Users' listeners. */
  events: number;
  total: number;
}

/** One step, stage by stage. */
export class Pipeline {
  readonly hooks: ContactHooks;
  readonly times: StageTimes = {
    systems: 0,
    broadPhase: 0,
    narrowPhase: 0,
    solver: 0,
    continuous: 0,
    islands: 0,
    events: 0,
    total: 0,
  };
  private readonly pairs: PairStage;
  private readonly constraints: ConstraintStage;
  private readonly arrival: ArrivalStage;
  private readonly islands: IslandStage;
  private readonly scratch = new Scratch();
  private lapStart = 0;

  constructor(private readonly kernel: Kernel) {
    const { state, contacts, tables, activity, placement } = kernel;
    this.hooks = new ContactHooks(kernel);
    this.pairs = new PairStage(state, contacts, tables);
    this.constraints = new ConstraintStage(state, activity);
    this.arrival = new ArrivalStage(state, placement);
    this.islands = new IslandStage(state, activity);
  }

  /** Whatever a user's callback throws is thrown again at the end, when the world is whole. */
  step(): void {
    const { kernel, times } = this;
    const { events, state } = kernel;
    kernel.crew.checkAlive();
    for (const stage in times) times[stage as keyof StageTimes] = 0;
    this.lapStart = performance.now();
    kernel.stepping = true;
    try {
      events.emit("beforeStep", { dt: state.settings.dt });
      this.lap("events");
      if (!kernel.disposed) this.simulate(state.settings.dt);
      events.deliver();
      events.emit("afterStep", { dt: state.settings.dt });
      this.lap("events");
    } finally {
      kernel.stepping = false;
      kernel.simulating = false;
      kernel.busy = undefined;
    }
    events.rethrow();
  }

  private simulate(dt: number): void {
    const { kernel } = this;
    const { state, wiring, objectEditor } = kernel;
    kernel.simulating = true;
    for (const system of objectEditor.active) system.beforeStep?.(dt);
    this.lap("systems");

    this.freezeStrays();
    this.collide();
    wiring.optional(SEAMS)?.mend();
    const hooked = this.hooks.hooks.any;
    kernel.busy = "a contact hook";
    if (hooked) this.hooks.run();
    this.lap("narrowPhase");

    this.constraints.gather(hooked);
    this.move(dt);
    state.clock.columns.time[0] += dt;
    state.clock.columns.lastDt[0] = dt;

    for (const system of objectEditor.active) system.afterStep?.(dt);
    kernel.simulating = false;
    this.lap("systems");
  }

  private collide(): void {
    const { state, wiring, crew } = this.kernel;
    const narrowPhase = wiring.plugin("narrowPhase");
    if (crew.count > 1) narrowPhase.anticipate?.();
    if (state.moved.count > 0) {
      try {
        this.pairs.begin(wiring.plugin("broadPhase"));
        this.lap("broadPhase");
      } finally {
        crew.finish();
      }
      this.lap("narrowPhase");
      this.pairs.end();
    }
    this.lap("broadPhase");
    crew.finish();
    narrowPhase.collide();
  }

  private move(dt: number): void {
    const { kernel, arrival, constraints, islands } = this;
    const { state, wiring, dynamics } = kernel;
    const { constrained, moving } = constraints;
    const diverged = dynamics.overloaded;
    kernel.busy = "the solver";
    try {
      this.solve(dt);
      markTouches(state, this.scratch, this.announceTouch);
      arrival.commit(moving, diverged);
      this.lap("solver");

      arrival.sweep(wiring.optional(CONTINUOUS));
      this.lap("continuous");

      arrival.place(moving);
      islands.choose(constrained, moving, arrival.travel);
    } finally {
      this.hooks.undo();
      constraints.release();
      kernel.busy = undefined;
    }
    islands.putToSleep();
    for (const body of [...diverged].sort((a, b) => a - b)) kernel.bodyEditor.freeze(body);
    diverged.clear();
    kernel.jointEditor.afterSolve(dt);
    this.lap("islands");
  }

  private solve(dt: number): void {
    const { wiring, dynamics, crew, setup, objectEditor } = this.kernel;
    dynamics.constrained = this.constraints.constrained;
    dynamics.moving = this.constraints.moving;
    const solver = dynamics.moving > 0 ? wiring.plugin("solver") : undefined;
    if (crew.count > 1) solver?.anticipate?.();
    dynamics.load(objectEditor.forceSources);
    crew.finish();
    solver?.solve(dt, substepsOf(setup));
  }

  /** Users may assign any finite state. One out of bounds is frozen before it can meet another body. */
  private freezeStrays(): void {
    const { state, bodyEditor } = this.kernel;
    const { row } = state.awake.columns;
    const { center, velocity } = state.bodies.columns;
    const strays: number[] = [];
    for (let i = 0, end = state.awake.count; i < end; i++) {
      if (!withinBounds(center, 3 * row[i], velocity, 6 * row[i])) strays.push(row[i]);
    }
    for (const body of strays) bodyEditor.freeze(body);
  }

  private readonly announceTouch = (contact: number): void => {
    const { kernel } = this;
    const flags = kernel.state.contacts.columns.flags[contact];
    if (!(flags & ContactFlag.touching)) kernel.announceEnd(contact);
    else if (flags & ContactFlag.trigger) kernel.announce("triggerEnter", contact, pairOf);
    else kernel.announce("contactStart", contact, startOf);
  };

  private lap(stage: keyof StageTimes): void {
    const now = performance.now();
    this.times[stage] += now - this.lapStart;
    this.times.total += now - this.lapStart;
    this.lapStart = now;
  }
}
