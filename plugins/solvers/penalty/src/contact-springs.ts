import {
  defineTable,
  MANIFOLD_POINTS,
  MANIFOLD_STRIDE,
  RESTITUTION_THRESHOLD,
  type Scratch,
  type State,
  type TableOf,
  type Tables,
  u8,
  u32,
} from "@trunnion/core";
import type { ConstraintRows, IntegratorTraits } from "@trunnion/joints";
import type { Options } from "./options.js";
import type { Springs } from "./springs.js";

/** Where a point is in an impact. */
const Phase = { resting: 0, compressing: 1, turning: 2, rebounding: 3 } as const;

/** The phases of each manifold's points, for impacts that last from one step into the next. */
const IMPACTS = defineTable({
  name: "impacts",
  role: "cache",
  columns: { feature: u32(MANIFOLD_POINTS), phase: u8(MANIFOLD_POINTS) },
});

/** A contact with restitution has this share of the stiffness, so that a bounce takes enough substeps to keep energy. */
const BOUNCY_SHARE = 1 / 16;

/**
 * The forces of contacts, after Cundall and Strack (1979). Each point has a damped spring along the normal that only
 * pushes. Friction is a damped spring to an anchor, which is dragged along once the force reaches Coulomb's bound.
 *
 * A damper gives a restitution that depends on the masses, and a stable one cannot give zero. So, as in the partly
 * latching spring of Walton and Braun (1986), a spring that is struck gives back only `e²` of its energy: when it is
 * shortest, all but `e` of its compression becomes slack.
 */
export class ContactSprings {
  private readonly impacts: TableOf<typeof IMPACTS>;
  /** By row, of `Phase`. */
  private phase: Int32Array = new Int32Array(0);

  constructor(
    private readonly state: State,
    tables: Tables,
    private readonly scratch: Scratch,
    private readonly rows: ConstraintRows,
    private readonly springs: Springs,
    private readonly traits: IntegratorTraits,
    private readonly options: Options,
  ) {
    this.impacts = tables.create(IMPACTS);
  }

  /** May move tables. */
  reserve(): void {
    if (this.impacts.count < this.state.manifolds.count) this.impacts.resize(this.state.manifolds.count);
  }

  /** Softens the points of springs that were just tuned, at the same damping ratio. */
  soften(): void {
    const { rows } = this;
    const { stiffness, damping } = this.springs;
    const { restitution } = this.state.manifolds.columns;
    for (let i = 0; i < rows.manifoldCount; i++) {
      const most = restitution[rows.manifold[i]] > 0 ? BOUNCY_SHARE : 1;
      for (let row = rows.firstPoint[i]; row < rows.firstFriction[i]; row++) {
        const share = Math.min(most, this.options.contactStiffness / stiffness[row]);
        stiffness[row] *= share;
        damping[row] *= Math.sqrt(share);
      }
    }
  }

  /** Starts a step. The loads place the anchors, and an overlap beyond what its load explains is slack. */
  recall(): void {
    const { rows } = this;
    const { stiffness, held, slack } = this.springs;
    const { feature } = this.state.manifolds.columns;
    const last = this.impacts.columns;
    this.phase = this.scratch.int32("phase", rows.count).fill(Phase.resting);
    rows.readContactLoads(held, 1);
    for (let i = 0; i < rows.manifoldCount; i++) {
      const kept = MANIFOLD_POINTS * (rows.manifold[i] / MANIFOLD_STRIDE);
      for (let row = rows.firstPoint[i], point = rows.manifold[i]; row < rows.firstFriction[i]; row++, point++) {
        if (stiffness[row] > 0) slack[row] = Math.max(-rows.error[row] - held[row] / stiffness[row], 0);
        for (let k = kept; k < kept + MANIFOLD_POINTS && held[row] > 0; k++) {
          if (last.feature[k] === feature[point] && last.phase[k] !== Phase.resting) this.phase[row] = last.phase[k];
        }
      }
    }
  }

  /** Before a substep: takes each point to its next phase, if it is due. */
  followImpacts(velocity: Float64Array, h: number): void {
    const { rows, phase } = this;
    const { stiffness: k, damping: c, mass, slack } = this.springs;
    const { restitution } = this.state.manifolds.columns;
    for (let i = 0; i < rows.manifoldCount; i++) {
      const e = restitution[rows.manifold[i]];
      for (let row = rows.firstPoint[i]; row < rows.firstFriction[i]; row++) {
        const rate = rows.rate(row, velocity);
        const compression = -rows.error[row] - slack[row];
        if (phase[row] === Phase.resting) {
          const pressesSoon = k[row] * (compression - h * rate) > c[row] * rate;
          if (rate < -RESTITUTION_THRESHOLD && pressesSoon) phase[row] = Phase.compressing;
        } else if (phase[row] === Phase.compressing) {
          if (mass[row] * rate + h * k[row] * Math.max(compression, 0) < 0) continue;
          slack[row] += (1 - e) * Math.max(compression, 0);
          phase[row] = e > 0 ? Phase.turning : Phase.resting;
        } else if (phase[row] === Phase.turning) {
          if (rate >= 0) phase[row] = Phase.rebounding;
        } else if (rate <= 0 || compression <= 0) phase[row] = Phase.resting;
      }
    }
  }

  /** Works out the forces where the movers have gone by `shift` since the substep began. */
  findForces(shift: Float64Array | undefined, velocity: Float64Array, h: number): void {
    const { rows, phase } = this;
    const { stiffness, damping, slack, held, force } = this.springs;
    const { restitution } = this.state.manifolds.columns;
    // A bounce is undamped, but for what cancels the energy that the integrator would add.
    const leastDamping = Math.max(this.traits.gain, 0) * h;
    for (let i = 0; i < rows.manifoldCount; i++) {
      const bouncy = restitution[rows.manifold[i]] > 0;
      for (let row = rows.firstPoint[i]; row < rows.firstFriction[i]; row++) {
        const compression = -rows.error[row] - (shift ? rows.rate(row, shift) : 0) - slack[row];
        const c = bouncy && phase[row] !== Phase.resting ? leastDamping * stiffness[row] : damping[row];
        // The damper sets in just before the touch. The force then has no jump, which would stall an implicit step.
        force[row] = Math.max(stiffness[row] * compression - c * rows.rate(row, velocity), 0);
      }
      for (let row = rows.firstFriction[i]; row < rows.firstPoint[i + 1]; row += rows.span[row]) {
        const bound = rows.frictionBound(row, force);
        for (let r = row; r < row + rows.span[row]; r++) {
          force[r] = bound > 0 ? held[r] - damping[r] * (rows.rate(r, velocity) - rows.velocity[r]) : 0;
        }
        this.cut(force, row, bound);
      }
    }
  }

  /** Drags each anchor to where its spring is within the bound of the present forces. */
  dragAnchors(): void {
    const { rows, springs } = this;
    for (let row = rows.firstPoint[0]; row < rows.count; row++) {
      if (rows.span[row] > 0) this.cut(springs.held, row, rows.frictionBound(row, springs.force));
    }
  }

  /** After a substep that moved the movers by `shift`: stretches the springs, and takes up slack. */
  stretch(shift: Float64Array, h: number): void {
    const { rows, springs, phase } = this;
    const { stiffness, held, slack } = springs;
    for (let i = 0; i < rows.manifoldCount; i++) {
      for (let row = rows.firstPoint[i]; row < rows.firstFriction[i]; row++) {
        rows.error[row] += rows.rate(row, shift);
        // A surface that rose under a bouncing body would throw it higher.
        if (slack[row] > 0 && phase[row] === Phase.resting) springs.recover(row, h);
      }
      for (let row = rows.firstFriction[i]; row < rows.firstPoint[i + 1]; row++) {
        held[row] -= stiffness[row] * (rows.rate(row, shift) - h * rows.velocity[row]);
      }
    }
  }

  /** Ends a step. The loads are the springs' forces without the dampers'. */
  remember(): void {
    const { rows } = this;
    const { stiffness, held, slack } = this.springs;
    const { feature } = this.state.manifolds.columns;
    const last = this.impacts.columns;
    for (let i = 0; i < rows.manifoldCount; i++) {
      const kept = MANIFOLD_POINTS * (rows.manifold[i] / MANIFOLD_STRIDE);
      for (let point = 0, row = rows.firstPoint[i]; point < MANIFOLD_POINTS; point++, row++) {
        const present = row < rows.firstFriction[i];
        if (present) held[row] = stiffness[row] * Math.max(-rows.error[row] - slack[row], 0);
        last.feature[kept + point] = present ? feature[rows.manifold[i] + point] : 0;
        last.phase[kept + point] = present ? this.phase[row] : Phase.resting;
      }
    }
    rows.writeContactLoads(held, 1);
  }

  /** Shortens the friction that starts at `row` to `bound`. */
  private cut(forces: Float64Array, row: number, bound: number): void {
    const paired = this.rows.span[row] === 2;
    const squared = forces[row] * forces[row] + (paired ? forces[row + 1] * forces[row + 1] : 0);
    if (squared <= bound * bound) return;
    const scale = bound / Math.sqrt(squared);
    forces[row] *= scale;
    if (paired) forces[row + 1] *= scale;
  }
}
