import type { State, Tables } from "@trunnion/core";
import { type ConstraintRows, type IntegratorTraits, JointLoads, RowKind } from "@trunnion/joints";
import type { Springs } from "./springs.js";

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/**
 * The forces of joints. A lock is a damped spring, and a limit one that acts from one side. A motor has its own
 * stiffness and damping as far as they are stable. What a damper has beyond that acts through an anchored spring (a
 * Maxwell element), so friction, whose damping is infinite, holds without creep.
 */
export class JointSprings {
  /** Between steps: how far each lock and limit is stretched, and the force that each other row holds. */
  private readonly memory: JointLoads;

  constructor(
    state: State,
    tables: Tables,
    private readonly rows: ConstraintRows,
    private readonly springs: Springs,
    private readonly traits: IntegratorTraits,
  ) {
    this.memory = new JointLoads(state, tables);
  }

  /** May move tables. */
  reserve(): void {
    this.memory.reserve();
  }

  /** Starts a step. An error beyond the stretch that the last step left is slack. */
  recall(): void {
    const { rows } = this;
    const { held, slack } = this.springs;
    this.memory.read(rows, held, 1);
    for (let row = 0; row < rows.firstPoint[0]; row++) {
      if (rows.kind[row] > RowKind.upper) continue;
      const error = this.breach(row, rows.error[row]);
      slack[row] = error - clamp(error, -held[row], held[row]);
    }
  }

  /** Works out the forces of the evaluated rows. */
  findForces(velocity: Float64Array, h: number): void {
    const { rows } = this;
    const { stiffness, damping, slack, held, force } = this.springs;
    for (let row = 0; row < rows.firstPoint[0]; row++) {
      const rate = rows.rate(row, velocity) - rows.velocity[row];
      let pull: number;
      if (rows.kind[row] <= RowKind.upper)
        pull = -stiffness[row] * (rows.error[row] - slack[row]) - damping[row] * rate;
      else {
        const k = Math.min(rows.stiffness[row], stiffness[row]);
        const c = Math.max(Math.min(this.motorDamping(row), damping[row]), this.traits.gain * h * k);
        pull = held[row] - k * rows.error[row] - c * rate;
      }
      force[row] = clamp(pull, rows.lower[row], rows.upper[row]);
    }
  }

  /** After a substep: takes up slack, and lets the anchors of dampers slip. */
  moveAnchors(velocity: Float64Array, h: number): void {
    const { rows, springs } = this;
    const { stiffness, damping, slack, held } = springs;
    for (let row = 0; row < rows.firstPoint[0]; row++) {
      if (rows.kind[row] <= RowKind.upper) {
        if (slack[row] !== 0) springs.recover(row, h);
        continue;
      }
      const surplus = this.motorDamping(row) - damping[row];
      const kh = stiffness[row] * h;
      const stretched = held[row] - kh * (rows.rate(row, velocity) - rows.velocity[row]);
      held[row] = surplus > 0 ? clamp(stretched / (1 + kh / surplus), rows.lower[row], rows.upper[row]) : 0;
    }
  }

  /** Ends a step. */
  remember(): void {
    const { rows } = this;
    const { held, slack } = this.springs;
    for (let row = 0; row < rows.firstPoint[0]; row++) {
      if (rows.kind[row] <= RowKind.upper) held[row] = Math.abs(this.breach(row, rows.error[row] - slack[row]));
    }
    this.memory.write(rows, held, 1);
  }

  /** The part of an error that a lock or a limit forbids. */
  private breach(row: number, error: number): number {
    return clamp(error, -this.rows.upper[row], -this.rows.lower[row]);
  }

  /** A motor that is too stiff loses damping in proportion, so that it still closes on its target as fast. */
  private motorDamping(row: number): number {
    const { stiffness, damping } = this.rows;
    const stable = this.springs.stiffness[row];
    if (stable === 0) return 0;
    return stiffness[row] > stable ? damping[row] * (stable / stiffness[row]) : damping[row];
  }
}
