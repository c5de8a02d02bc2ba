import { cos, NONE, rotateInto, type State, sin } from "@trunnion/core";

/** A point of a body at the integrator's trial state, in world axes. */
export class Anchor {
  /** From the centre of mass. */
  private readonly arm = new Float64Array(3);
  private readonly turn = new Float64Array(4);
  private mover = NONE;
  readonly position = new Float64Array(3);
  readonly velocity = new Float64Array(3);

  constructor(private readonly state: State) {}

  /** Follows the point that starts at `points[at]`, in the frame of the body in row `body`. */
  locate(body: number, points: Float64Array, at: number): void {
    const { arm, position, velocity } = this;
    const bodies = this.state.bodies.columns;
    const movers = this.state.movers.columns;
    const mover = this.state.bodyMovers.columns.mover[body];
    const x = points[at] - bodies.localCenter[3 * body];
    const y = points[at + 1] - bodies.localCenter[3 * body + 1];
    const z = points[at + 2] - bodies.localCenter[3 * body + 2];
    this.mover = mover;
    if (mover === NONE) {
      rotateInto(bodies.rotation, 4 * body, x, y, z, arm, 0);
      for (let k = 0; k < 3; k++) {
        position[k] = bodies.center[3 * body + k] + arm[k];
        velocity[k] = 0;
      }
      return;
    }
    const i = 6 * mover;
    const v = movers.velocity;
    rotateInto(movers.rotation, 4 * mover, x, y, z, arm, 0);
    this.turnArm(movers.position, i + 3);
    for (let k = 0; k < 3; k++) position[k] = movers.position[i + k] + arm[k];
    velocity[0] = v[i] + v[i + 4] * arm[2] - v[i + 5] * arm[1];
    velocity[1] = v[i + 1] + v[i + 5] * arm[0] - v[i + 3] * arm[2];
    velocity[2] = v[i + 2] + v[i + 3] * arm[1] - v[i + 4] * arm[0];
  }

  /** Adds `sign` times `pull`, and its torque, to the movers' forces. */
  apply(pull: Float64Array, sign: number, force: Float64Array): void {
    if (this.mover === NONE) return;
    const { arm } = this;
    const i = 6 * this.mover;
    for (let k = 0; k < 3; k++) force[i + k] += sign * pull[k];
    force[i + 3] += sign * (arm[1] * pull[2] - arm[2] * pull[1]);
    force[i + 4] += sign * (arm[2] * pull[0] - arm[0] * pull[2]);
    force[i + 5] += sign * (arm[0] * pull[1] - arm[1] * pull[0]);
  }

  /** Turns the arm by the rotation vector that starts at `vectors[at]`. */
  private turnArm(vectors: Float64Array, at: number): void {
    const { arm, turn } = this;
    let squared = 0;
    for (let k = 0; k < 3; k++) squared += vectors[at + k] * vectors[at + k];
    if (squared === 0) return;
    const angle = Math.sqrt(squared);
    const scale = sin(angle / 2) / angle;
    for (let k = 0; k < 3; k++) turn[k] = scale * vectors[at + k];
    turn[3] = cos(angle / 2);
    rotateInto(turn, 0, arm[0], arm[1], arm[2], arm, 0);
  }
}
