import { DYNAMICS, type Dynamics, Scratch, type Services, STATE, type State } from "@trunnion/core";

/**
 * How far each mover goes in a substep: the unknowns of a position solver. They are kept apart from the poses, whose
 * differences would lose bits far from the origin. Each array has six numbers to a mover, the last three a rotation
 * vector.
 */
export class Displacements {
  /** The trial displacement. Divided by the substep, it becomes the velocity. */
  shift: Float64Array = new Float64Array(0);
  /** The displacement that the velocity at the start of the substep would give. */
  coasting: Float64Array = new Float64Array(0);
  private start: Float64Array = new Float64Array(0);
  private readonly scratch = new Scratch();
  private readonly state: State;
  private readonly dynamics: Dynamics;

  constructor(services: Services) {
    this.state = services.resolve(STATE);
    this.dynamics = services.resolve(DYNAMICS);
  }

  /** Starts a substep of length `h`, with no displacement yet. */
  begin(h: number): void {
    const { scratch } = this;
    const { position, velocity } = this.state.movers.columns;
    const length = 6 * this.state.movers.count;
    this.shift = scratch.float64("shift", length).fill(0);
    this.coasting = scratch.float64("coasting", length);
    this.start = scratch.float64("start", length);
    for (let k = 0; k < length; k++) {
      this.coasting[k] = h * velocity[k];
      this.start[k] = position[k];
    }
    this.dynamics.updateInertia();
  }

  /** Has the integrator apply the smooth forces, and moves every body as if nothing held it. */
  predict(h: number): void {
    const { shift } = this;
    const { velocity } = this.state.movers.columns;
    this.dynamics.kick(h);
    for (let k = 0; k < shift.length; k++) shift[k] = h * velocity[k];
    this.placeAll();
  }

  /** Brings a mover's trial pose up to date with `shift`. Only constrained movers follow it. */
  place(mover: number): void {
    if (mover >= this.dynamics.constrained) return;
    const { position } = this.state.movers.columns;
    for (let k = 6 * mover, end = k + 6; k < end; k++) position[k] = this.start[k] + this.shift[k];
  }

  /** Brings every trial pose up to date. What changes `shift` after the last such call changes velocities alone. */
  placeAll(): void {
    for (let mover = 0; mover < this.dynamics.constrained; mover++) this.place(mover);
  }

  /** Ends the substep: each constrained mover takes `shift / h` as its velocity, and all bodies turn. */
  finish(h: number): void {
    const { shift } = this;
    const { velocity } = this.state.movers.columns;
    for (let k = 0, end = 6 * this.dynamics.constrained; k < end; k++) velocity[k] = shift[k] / h;
    this.dynamics.turn(h);
  }
}
