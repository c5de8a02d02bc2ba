import { atan2, cos, JointAxis, JointFlag, rotateInto, type State, sin } from "@trunnion/core";
import { multiplyInto, trialRotation } from "./trial-pose.js";

const TURN = 2 * Math.PI;

/** Twist and swing have no direction where the frames' X axes are opposed. This keeps their gradients finite there. */
export const NEARLY_OPPOSED = 1e-3;

/** The angle that differs from `angle` by whole turns and is nearest to `near`. */
export function unwrap(angle: number, near: number): number {
  return angle + TURN * Math.round((near - angle) / TURN);
}

/**
 * The coordinates of one joint at a time ({@link JointAxis}), and their gradients. Place it with `atBodies` or
 * `atMovers`; each measurement then leaves `value` and `gradient`.
 */
export class JointCoordinates {
  /** The last measurement, as an array so that no number is boxed. */
  readonly value = new Float64Array(1);
  /** Its rate for a unit of each velocity: linear and angular of a, then of b. */
  readonly gradient = new Float64Array(12);
  /** From the centres of mass of a and b to the origins of their frames. */
  readonly arms = new Float64Array(6);
  /** From the origin of frame a to that of frame b. */
  readonly offset = new Float64Array(3);
  /** Frames a and b in the world, then b in a. */
  private readonly rotations = new Float64Array(12);
  private readonly direction = new Float64Array(3);
  private readonly goal = new Float64Array(4);
  /** The angular velocity of b less that of a, times the time since `twist` was stored. */
  private readonly turned = new Float64Array(3);
  private joint = 0;

  constructor(private readonly state: State) {}

  /** Takes the poses in `state.bodies`. */
  atBodies(joint: number): void {
    const { center, rotation } = this.state.bodies.columns;
    const a = this.state.joints.columns.bodyA[joint];
    const b = this.state.joints.columns.bodyB[joint];
    for (let k = 0; k < 4; k++) {
      this.rotations[k] = rotation[4 * a + k];
      this.rotations[4 + k] = rotation[4 * b + k];
    }
    for (let k = 0; k < 3; k++) {
      this.offset[k] = center[3 * b + k] - center[3 * a + k];
      this.turned[k] = 0;
    }
    this.placeFrames(joint, a, b);
  }

  /** Takes the trial poses of two movers, which stand for `elapsed` seconds into the step. */
  atMovers(joint: number, a: number, b: number, elapsed: number): void {
    const { position, velocity, body } = this.state.movers.columns;
    trialRotation(this.state, a, this.rotations, 0);
    trialRotation(this.state, b, this.rotations, 4);
    for (let k = 0; k < 3; k++) {
      this.offset[k] = position[6 * b + k] - position[6 * a + k];
      this.turned[k] = elapsed * (velocity[6 * b + 3 + k] - velocity[6 * a + 3 + k]);
    }
    this.placeFrames(joint, body[a], body[b]);
  }

  /** Measures any coordinate but the gear's. */
  measure(axis: number): void {
    if (axis < JointAxis.angular) {
      this.axisOfA(axis);
      this.along(1);
    } else if (axis === JointAxis.angular) this.twist();
    else if (axis === JointAxis.distance) this.distance();
    else this.swing(axis);
  }

  /** Measures the offset between the frames along a world axis. */
  measureGap(axis: number): void {
    for (let k = 0; k < 3; k++) this.direction[k] = k === axis ? 1 : 0;
    this.along(0);
  }

  /** The gradient of turning about an axis of frame a. No coordinate has it, so the value is zero. */
  measureSpin(axis: number): void {
    this.axisOfA(axis);
    this.about();
    this.value[0] = 0;
  }

  /**
   * Measures, about an axis of frame a, the shortest turn to frame b from the rotation whose three angular
   * coordinates lie `stride` apart in `targets`.
   */
  measureTurnFrom(axis: number, targets: Float64Array, at: number, stride: number): void {
    const { goal } = this;
    const half = targets[at] / 2,
      y = targets[at + stride],
      z = targets[at + 2 * stride];
    const swing = Math.sqrt(y * y + z * z);
    const scale = swing > 0 ? sin(swing / 2) / swing : 0;
    const w = cos(swing / 2),
      s = sin(half),
      c = cos(half);
    goal[0] = -w * s;
    goal[1] = -scale * (y * c + z * s);
    goal[2] = -scale * (z * c - y * s);
    goal[3] = w * c;
    multiplyInto(this.rotations, 8, 1, goal, 0, goal, 0);
    const sine = Math.sqrt(goal[0] * goal[0] + goal[1] * goal[1] + goal[2] * goal[2]);
    this.measureSpin(axis);
    if (sine > 0) this.value[0] = ((goal[3] < 0 ? -2 : 2) * atan2(sine, Math.abs(goal[3])) * goal[axis]) / sine;
  }

  private placeFrames(joint: number, bodyA: number, bodyB: number): void {
    const { frameA, frameB } = this.state.joints.columns;
    const { rotations, arms, offset } = this;
    this.joint = joint;
    this.placeFrame(0, frameA, bodyA);
    this.placeFrame(1, frameB, bodyB);
    multiplyInto(rotations, 0, -1, rotations, 4, rotations, 8);
    for (let k = 0; k < 3; k++) offset[k] += arms[3 + k] - arms[k];
  }

  private placeFrame(side: number, frames: Float64Array, body: number): void {
    const { localCenter } = this.state.bodies.columns;
    const at = 7 * this.joint;
    const x = frames[at] - localCenter[3 * body];
    const y = frames[at + 1] - localCenter[3 * body + 1];
    const z = frames[at + 2] - localCenter[3 * body + 2];
    rotateInto(this.rotations, 4 * side, x, y, z, this.arms, 3 * side);
    multiplyInto(this.rotations, 4 * side, 1, frames, at + 3, this.rotations, 4 * side);
  }

  private axisOfA(axis: number): void {
    rotateInto(this.rotations, 0, axis === 0 ? 1 : 0, axis === 1 ? 1 : 0, axis === 2 ? 1 : 0, this.direction, 0);
  }

  /** The offset along `direction`. `carried` is 1 if the direction turns with a, whose arm then reaches to b. */
  private along(carried: 0 | 1): void {
    const { gradient, arms, offset, direction } = this;
    const x = direction[0],
      y = direction[1],
      z = direction[2];
    const ax = arms[0] + carried * offset[0],
      ay = arms[1] + carried * offset[1],
      az = arms[2] + carried * offset[2];
    gradient[0] = -x;
    gradient[1] = -y;
    gradient[2] = -z;
    gradient[3] = az * y - ay * z;
    gradient[4] = ax * z - az * x;
    gradient[5] = ay * x - ax * y;
    gradient[6] = x;
    gradient[7] = y;
    gradient[8] = z;
    gradient[9] = arms[4] * z - arms[5] * y;
    gradient[10] = arms[5] * x - arms[3] * z;
    gradient[11] = arms[3] * y - arms[4] * x;
    this.value[0] = offset[0] * x + offset[1] * y + offset[2] * z;
  }

  private about(): void {
    const { gradient, direction } = this;
    for (let k = 0; k < 3; k++) {
      gradient[k] = 0;
      gradient[3 + k] = -direction[k];
      gradient[6 + k] = 0;
      gradient[9 + k] = direction[k];
    }
  }

  private distance(): void {
    const { offset, direction } = this;
    const length = Math.sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
    if (length > 0) for (let k = 0; k < 3; k++) direction[k] = offset[k] / length;
    else this.axisOfA(0);
    this.along(0);
  }

  /** Its gradient is `(Xa + Xb) / (1 + Xa·Xb)`. */
  private twist(): void {
    const { rotations, direction, turned, joint } = this;
    const { flags, twist } = this.state.joints.columns;
    const x = rotations[8],
      y = rotations[9],
      z = rotations[10],
      w = rotations[11];
    const scale = 1 / Math.max(x * x + w * w, NEARLY_OPPOSED);
    rotateInto(rotations, 0, 1, scale * (x * y + z * w), scale * (x * z - y * w), direction, 0);
    this.about();
    const angle = w < 0 ? 2 * atan2(-x, -w) : 2 * atan2(x, w);
    // A wheel may turn by more than π between two looks, so its spin says which turn it is on.
    const expected = twist[joint] + turned[0] * direction[0] + turned[1] * direction[1] + turned[2] * direction[2];
    this.value[0] = flags[joint] & JointFlag.tracked ? unwrap(angle, expected) : angle;
  }

  /** With the swing θ about u, and m = u × X: `d(θu) = u (u·ω) + θ m (cot θ m - X)·ω`. */
  private swing(axis: number): void {
    const { rotations, direction } = this;
    const x = rotations[8],
      y = rotations[9],
      z = rotations[10],
      w = rotations[11];
    const cosine = Math.sqrt(x * x + w * w);
    const sine = Math.sqrt(y * y + z * z);
    const angle = 2 * atan2(sine, cosine);
    const product = sine * cosine;
    let uy = 1;
    let uz = 0;
    if (product > 0) {
      uy = (y * w - z * x) / product;
      uz = (z * w + y * x) / product;
    } else if (sine > 0) {
      uy = y / sine;
      uz = z / sine;
    }
    if (axis === JointAxis.swing) {
      rotateInto(rotations, 0, 0, uy, uz, direction, 0);
      this.value[0] = angle;
    } else {
      const u = axis === JointAxis.angular + 1 ? uy : uz;
      const m = axis === JointAxis.angular + 1 ? uz : -uy;
      const fullSine = 2 * sine * Math.max(cosine, NEARLY_OPPOSED);
      const across = m * (sine > 0 ? (angle * (cosine * cosine - sine * sine)) / fullSine : 1);
      rotateInto(rotations, 0, -angle * m, u * uy + across * uz, u * uz - across * uy, direction, 0);
      this.value[0] = angle * u;
    }
    this.about();
  }
}
