import { token } from "../di.js";

/**
 * Moves the awake bodies through one step, under their contacts and joints.
 *
 * It is given `state.movers`, `state.contactConstraints` and `state.jointConstraints`. It leaves the new `position`,
 * `rotation` and `velocity` in `state.movers`, with no rotation vector pending; the kernel copies them to the bodies.
 * For each listed manifold it writes `impulse` and the loads, and for each listed joint `force` and `torque`.
 *
 * Smooth forces and free bodies belong to the integrator, which the solver drives through {@link Dynamics}:
 * ```ts
 * for (let i = 0; i < substeps; i++) {
 *   dynamics.kick(h);
 *   correctVelocities(h);
 *   dynamics.drift(h);
 *   dynamics.turn(h);
 * }
 * ```
 */
export interface Solver {
  solve(dt: number, substeps: number): void;

  /**
   * Comes before each `solve` in a world with threads, so that a plugin can `start` a job while the kernel loads the movers.
   * The constraints, the movers' `body` and the counts in {@link Dynamics} are final, and the movers' other columns are
   * not to be touched. The job is finished before `solve`, whose result must be the same as without this.
   */
  anticipate?(): void;
}

/** Adds smooth forces. An integrator may ask several times in a substep, at trial states. */
export interface ForceSource {
  /**
   * Adds force and torque about the centre of mass (six numbers for each mover, in world axes) to `force`, for the
   * state now in `state.movers`. There a body's orientation is `rotation` turned further by the rotation vector in
   * `position`. `h` is the substep. It must change nothing else, and reserve nothing.
   */
  addForces(force: Float64Array, h: number): void;
}

/**
 * The numbers that say what a kick does to one mover. Its linear velocity `v` becomes `v - linearLoss v + gain`, where
 * `gain` is a vector, and its spin `ω` becomes `ω - angularLoss ω`.
 */
export const Kick = { gain: 0, linearLoss: 3, angularLoss: 4, stride: 5 } as const;

/** The world's integrator, applied to `state.movers`. None of these calls moves a table. */
export interface Dynamics {
  /** Movers below this are dynamic and have a contact or a joint. */
  readonly constrained: number;
  /** Movers below this are awake. Those from `constrained` on are free or kinematic. */
  readonly moving: number;
  /** Integrates smooth forces over `h`. Every moving body gets its new velocity, and only the free ones move. */
  kick(h: number): void;
  /** Adds `h` times its velocity to the six coordinates of each constrained mover. */
  drift(h: number): void;
  /** In place of `kick` and `drift`: the integrator moves every moving body, under `source` as well. */
  advance(h: number, source: ForceSource): void;
  /**
   * Ends a substep of length `h`: turns each moving body by its rotation vector, which becomes zero, and applies the
   * gyroscopic torque. Kinetic energy is kept, and so is the angular momentum of a body that turns at its own spin.
   * A solver that does not look at movers from `constrained` on may pass `last: false` for all but its last substep.
   * Their turns may then be saved up.
   */
  turn(h: number, last?: boolean): void;
  /** Works out `inverseInertia` of the constrained movers from their present `rotation`. */
  updateInertia(): void;
  /**
   * Asks, before the first kick, to take the constrained movers through this step without the kernel. That is granted if
   * the integrator is `linear`, and no torque or {@link ForceSource} acts. `kicks` then gets a {@link Kick} of length `h`
   * for each, and `kick` and `turn` pass them by. The solver turns them itself, with their gyroscopic torque.
   */
  delegate(h: number, kicks: Float32Array): boolean;
}

/** The world's {@link Dynamics}. */
export const DYNAMICS = token<Dynamics>("dynamics");
