import type { Dynamics, Scratch, State } from "@trunnion/core";
import { ROW_MOVERS, RowKind } from "@trunnion/joints";
import type { JointImpulses } from "../joint-impulses.js";

/** No chord follows an arc of much more than this in one substep, so a faster joint keeps to its tangent (rad). */
const LARGEST_ARC = 0.7;

/**
 * Keeps the energy of a swing. A velocity along the tangent of an arc leaves it, and cutting that velocity back to
 * the next tangent loses the share `(h ω)²` of the energy each time. SHAKE (Ryckaert et al. 1977) takes the chord
 * instead. Here the chord is predicted: the joints are measured where the present velocities would take them.
 */
export class Curvature {
  constructor(
    private readonly state: State,
    private readonly dynamics: Dynamics,
    private readonly joints: JointImpulses,
    private readonly scratch: Scratch,
  ) {}

  /** Notes the errors one substep ahead. The rows must be evaluated anew after it. */
  lookAhead(h: number, elapsed: number): void {
    const { rows, curvature } = this.joints;
    if (rows.count === 0) return;
    const { position, rotation, velocity } = this.state.movers.columns;
    const { moving } = this.dynamics;
    const positions = this.copy("positions", position, 6 * moving);
    const rotations = this.copy("rotations", rotation, 4 * moving);
    const velocities = this.copy("velocities", velocity, 6 * moving);
    for (let k = 0; k < positions.length; k++) position[k] += h * velocity[k];
    this.dynamics.turn(h);
    velocity.set(velocities);
    for (let i = 0; i < rows.jointCount; i++) rows.evaluate(i, elapsed + h);
    for (let row = 0; row < rows.count; row++) curvature[row] = rows.error[row];
    position.set(positions);
    rotation.set(rotations);
  }

  private copy(name: string, column: Float64Array, length: number): Float64Array {
    const copy = this.scratch.float64(name, length);
    for (let k = 0; k < length; k++) copy[k] = column[k];
    return copy;
  }

  /** Sets the joints' `curvature`, once their rows are evaluated at the start of the substep. */
  measure(h: number): void {
    const { rows, curvature } = this.joints;
    const { velocity } = this.state.movers.columns;
    for (let i = 0; i < rows.jointCount; i++) {
      const begin = rows.first[i],
        end = rows.first[i + 1];
      if (begin === end) continue;
      let smooth = true;
      for (let side = 0; side < 2; side++) {
        const at = 6 * rows.mover[ROW_MOVERS * begin + side] + 3;
        const squared =
          velocity[at] * velocity[at] + velocity[at + 1] * velocity[at + 1] + velocity[at + 2] * velocity[at + 2];
        smooth &&= h * h * squared < LARGEST_ARC * LARGEST_ARC;
      }
      for (let row = begin; row < end; row++) {
        const follows = smooth && rows.kind[row] <= RowKind.upper;
        curvature[row] = follows ? (curvature[row] - rows.error[row]) / h - rows.rate(row, velocity) : 0;
      }
    }
  }
}
