import type { Dynamics, Scratch, State } from "@trunnion/core";
import type { ContactRows } from "../contact-rows.js";
import type { Island } from "../island.js";

/** Sweeps converge about as many times more slowly as one body outweighs another. Past this, an island is stiff. */
const STIFF_RATIO = 10;

/** An island of up to this many manifolds is cheap whatever it does. */
const FEW_MANIFOLDS = 12;

/** An island stands if the velocities of its bodies differ by less than this along every axis (m/s). */
const STANDING_SPEED = 0.1;

/** What the direct solver does for the contacts of an island. Each level includes those before it. */
export const Level = {
  /** Nothing: there are too many. */
  none: 0,
  /** Impacts, which have no friction and few points. */
  impacts: 1,
  /** Every substep, for as long as the points that hold stay much the same. */
  steady: 2,
  /** And one search for the points that hold, in this step. */
  oneSearch: 3,
  /** And every search. */
  searches: 4,
  /** And overlaps, which sweeps cannot undo under a heavy body or against joints. */
  overlaps: 5,
} as const;

/**
 * Decides how much of each island the direct solver takes.
 *
 * While the same points hold, a direct solve costs one factorisation. A search for them costs about twenty. In a
 * tumbling heap they change in every substep, and among like masses a search then gains little over sweeps.
 */
export class Effort {
  /** By island, of {@link Level}. */
  level: Int32Array = new Int32Array(0);
  /** The least of an island's velocities along x, y and z and of its masses, then the greatest. */
  private readonly range = new Float64Array(8);

  constructor(
    private readonly state: State,
    private readonly dynamics: Dynamics,
    private readonly contacts: ContactRows,
    private readonly scratch: Scratch,
    private readonly mostContacts: number,
  ) {}

  /** Starts a step. Each island must then be planned. */
  begin(islands: number): void {
    this.level = this.scratch.int32("level", islands);
  }

  plan(island: Island): void {
    this.level[island.index] = this.levelOf(island);
  }

  private levelOf(island: Island): number {
    const { range } = this;
    const manifolds = island.contactEnd - island.contactBegin;
    if (manifolds > this.mostContacts) return Level.none;
    if (island.jointEnd > island.jointBegin) return Level.overlaps;
    this.measure(island);
    if (range[7] > STIFF_RATIO * range[3]) return Level.overlaps;
    if (manifolds <= FEW_MANIFOLDS) return Level.searches;
    const spread = Math.max(range[4] - range[0], range[5] - range[1], range[6] - range[2]);
    return spread < STANDING_SPEED ? Level.oneSearch : Level.impacts;
  }

  private measure(island: Island): void {
    const { range } = this;
    const { moverA, moverB } = this.contacts;
    const { mass } = this.state.bodies.columns;
    const { body, velocity } = this.state.movers.columns;
    for (let k = 0; k < 8; k++) range[k] = k < 4 ? Infinity : -Infinity;
    for (let i = island.contactBegin; i < island.contactEnd; i++) {
      for (let side = 0; side < 2; side++) {
        const mover = side === 0 ? moverA[i] : moverB[i];
        for (let k = 0; k < 4 && mover < this.dynamics.constrained; k++) {
          const value = k < 3 ? velocity[6 * mover + k] : mass[body[mover]];
          range[k] = Math.min(range[k], value);
          range[4 + k] = Math.max(range[4 + k], value);
        }
      }
    }
  }
}
