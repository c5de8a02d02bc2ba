import { type Integrator, type Motion, RESTITUTION_THRESHOLD, type Scratch, type State } from "@trunnion/core";
import { type ContactRows, IMPULSE, STRIDE, TARGET, TOUCHING_GAP } from "./contact-rows.js";

/** A point bounces if it would touch within this many substeps. Over 1, or other impulses could let it land unseen. */
const LOOKAHEAD = 1.25;

/** A point in overlap that would be out in this time by its own rebound is not pushed as well (s). */
export const COASTING_TIME = 0.1;

/**
 * Newton's law of restitution, kept true to energy. A point is found a little above or below the surface, and leaves
 * from there. So its speeds are carried to the surface and back under the acceleration that closes the gap.
 */
export class Restitution {
  /** By row: the acceleration that closes a point's gap, as far as it is known. */
  closing: Float64Array = new Float64Array(0);
  /** How far the integrator's velocities trail its positions, in substeps. */
  private lag = 0;
  private readonly probe: Motion = {
    position: new Float64Array(1),
    velocity: new Float64Array(1),
    accelerate: (out) => out.fill(1),
  };

  constructor(
    private readonly state: State,
    private readonly contacts: ContactRows,
    private readonly integrator: Integrator,
    private readonly scratch: Scratch,
  ) {}

  /**
   * Finds `closing` from the velocities before the kick, after it, and after the warm start. The last shows which
   * bodies are held up by others, but also repeats the last substep's blows, so it is believed only within bounds.
   */
  survey(before: Float64Array, kicked: Float64Array, warm: Float64Array, h: number): void {
    const { contacts, probe } = this;
    const { restitution } = this.state.manifolds.columns;
    const [x, y, z] = this.state.settings.gravity;
    const gravity = Math.sqrt(x * x + y * y + z * z);
    // A fall from rest under unit acceleration covers 1/2 in unit time. Semi-implicit Euler makes it 1.
    probe.position[0] = 0;
    probe.velocity[0] = 0;
    this.integrator.advance(probe, 1);
    this.lag = probe.position[0] - 0.5;
    this.closing = this.scratch.float64("closing", contacts.first[contacts.count]);
    for (let i = 0; i < contacts.count; i++) {
      if (restitution[contacts.manifold[i]] === 0) continue;
      for (let row = contacts.firstPoint[i]; row < contacts.first[i + 1]; row++) {
        const rate = contacts.rate(i, row, before);
        const limit = Math.max(gravity, Math.abs(rate - contacts.rate(i, row, kicked)) / h);
        this.closing[row] = Math.min(Math.max((rate - contacts.rate(i, row, warm)) / h, -limit), limit);
      }
    }
  }

  /** Whether a point that approaches at `rate` before the kick is about to land. */
  lands(row: number, rate: number, h: number): boolean {
    return this.contacts.gap[row] + LOOKAHEAD * h * (rate - h * Math.max(this.closing[row], 0)) < TOUCHING_GAP;
  }

  /** The rate, before the kick, at which a point leaves that came at `rate`. Zero if it would not get as far as it is. */
  rebound(row: number, rate: number, restitution: number, h: number): number {
    const acceleration = this.closing[row];
    const trailing = this.lag * h * acceleration;
    const fall = 2 * acceleration * this.contacts.gap[row];
    const arrival = Math.max((rate - trailing) * (rate - trailing) + fall, 0);
    const departure = restitution * restitution * arrival - fall;
    return departure > 0 ? Math.sqrt(departure) + trailing : 0;
  }

  /** Makes each landing point's rebound its target, to be solved with all else. Resting neighbours act as one lump. */
  aim(before: Float64Array, h: number): void {
    const { contacts } = this;
    const { restitution } = this.state.manifolds.columns;
    for (let i = 0; i < contacts.count; i++) {
      const coefficient = restitution[contacts.manifold[i]];
      for (let row = contacts.firstPoint[i]; coefficient > 0 && row < contacts.first[i + 1]; row++) {
        const rate = contacts.rate(i, row, before);
        if (rate > -RESTITUTION_THRESHOLD || !this.lands(row, rate, h)) continue;
        const target = this.rebound(row, rate, coefficient, h) - h * this.closing[row];
        if (target > 0) contacts.data[STRIDE * row + TARGET] = target;
      }
    }
  }

  /** A bounce is over within its substep, so its impulses must not start the next. */
  forget(): void {
    const { contacts } = this;
    for (let i = 0; i < contacts.count; i++) {
      for (let row = contacts.firstPoint[i]; row < contacts.first[i + 1]; row++) {
        if (contacts.data[STRIDE * row + TARGET] > 0 && contacts.data[STRIDE * row + IMPULSE] > 0) {
          contacts.load.fill(0, contacts.first[i], contacts.first[i + 1]);
        }
      }
    }
  }
}
