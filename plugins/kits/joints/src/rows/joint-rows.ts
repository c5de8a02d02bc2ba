import { JointAxis, Motor, NONE, STICKING_SPEED, type State } from "@trunnion/core";
import { JointCoordinates } from "../coordinates.js";
import { ROW_MOVERS, ROW_STRIDE, RowArrays, RowKind } from "./row-arrays.js";

const MOTORS = JointAxis.distance + 1;
const ALL_LINEAR = 7 << JointAxis.linear;
const ALL_ANGULAR = 7 << JointAxis.angular;

/** The first slot of each {@link RowKind}. A coordinate with an equality has no lower limit, so they share theirs. */
const FIRST_SLOT = [0, 0, JointAxis.count, ...[0, 1, 2].map((k) => 2 * JointAxis.count + k * MOTORS)];

/** Every row's `slot` is below this. */
export const JOINT_SLOTS = 2 * JointAxis.count + 3 * MOTORS;

function bitCount(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/**
 * The joints of a step as scalar rows, for any solver written in TypeScript.
 * ```ts
 * rows.list(); // Once a step.
 * for (let index = 0; index < rows.jointCount; index++) {
 *   rows.evaluate(index, elapsed); // As often as the poses change.
 *   for (let row = rows.first[index]; row < rows.first[index + 1]; row++) {
 *     rows.weigh(row);
 *     if (rows.kind[row] === RowKind.equality) rows.apply(row, -rows.error[row] / rows.inverseMass[row], position);
 *   }
 * }
 * ```
 * Which rows a joint has does not depend on its pose: a limit has its row however far off it is. Equalities come
 * first, then damping, friction and motors, and limits last. Three locked linear coordinates are measured along the
 * world's axes. Where all three angular coordinates are resisted, or driven alike, those rows act about the axes of
 * frame a and along the shortest turn to the target, so that a ball joint has no singular pose.
 */
export class JointRows extends RowArrays {
  /** The number of listed joints. */
  jointCount = 0;
  /** The row of `state.joints` of each listed joint. */
  joint = new Int32Array(0);
  /** The first row of each listed joint. One more entry ends the last. */
  first = new Int32Array(1);
  /** How many of each listed joint's rows are equalities. */
  equalities = new Uint8Array(0);
  /** For each listed joint, from the centres of mass of a and of b to their frames' origins. Written by `evaluate`. */
  arms = new Float64Array(0);
  private readonly coordinates: JointCoordinates;

  constructor(state: State) {
    super(state);
    this.coordinates = new JointCoordinates(state);
  }

  /**
   * Lays out the rows of all of `state.jointConstraints`, or of those whose places in it are the first `count` of
   * `subset`. It fills all but `error`, `jacobian` and what `weigh` writes, and may replace every array.
   */
  list(subset?: ArrayLike<number>, count: number = subset?.length ?? this.state.jointConstraints.count): void {
    const { joint, moverA, moverB } = this.state.jointConstraints.columns;
    const { locked, limited, driven, resisted } = this.state.joints.columns;
    if (count > this.joint.length) {
      this.joint = new Int32Array(2 * count);
      this.first = new Int32Array(2 * count + 1);
      this.equalities = new Uint8Array(2 * count);
      this.arms = new Float64Array(12 * count);
    }
    let most = 0;
    for (let index = 0; index < count; index++) {
      const j = joint[subset ? subset[index] : index];
      this.joint[index] = j;
      most += bitCount(locked[j]) + bitCount(driven[j]) + 2 * (bitCount(limited[j]) + bitCount(resisted[j]));
    }
    this.reserve(most);
    this.count = 0;
    this.jointCount = count;
    for (let index = 0; index < count; index++) {
      const constraint = subset ? subset[index] : index;
      this.listJoint(index);
      this.first[index + 1] = this.count;
      this.listMovers(index, moverA[constraint], moverB[constraint]);
    }
  }

  /**
   * Works out `error` and `jacobian` of a listed joint's rows at the trial poses in `state.movers`. `elapsed` is the
   * time into the step that those poses stand for; with the movers' spins it tells which turn a fast wheel is on.
   */
  evaluate(index: number, elapsed: number): void {
    const begin = this.first[index];
    const end = this.first[index + 1];
    if (begin === end) return;
    if (this.width[begin] === ROW_MOVERS) {
      this.evaluateGear(index, elapsed);
      return;
    }
    const { coordinates, jacobian, error } = this;
    const { gradient, value } = coordinates;
    const { locked, limits, motors, resisted } = this.state.joints.columns;
    const joint = this.joint[index];
    coordinates.atMovers(joint, this.mover[ROW_MOVERS * begin], this.mover[ROW_MOVERS * begin + 1], elapsed);
    for (let k = 0; k < 6; k++) this.arms[6 * index + k] = coordinates.arms[k];
    const pinned = (locked[joint] & ALL_LINEAR) === ALL_LINEAR && this.locksAtZero(joint);
    for (let row = begin; row < end; row++) {
      const axis = this.axis[row];
      const kind = this.kind[row];
      const angular = ((1 << axis) & ALL_ANGULAR) !== 0;
      if (kind <= RowKind.upper) {
        if (pinned && axis < JointAxis.angular) coordinates.measureGap(axis);
        // The two limits of a coordinate are neighbours, and one measurement serves both.
        else if (row === begin || kind !== RowKind.upper || this.slot[row - 1] !== axis) coordinates.measure(axis);
        const atZero = angular && (locked[joint] >> axis) & 1;
        error[row] = value[0] - (atZero ? 0 : limits[2 * (JointAxis.count * joint + axis) + (kind >> 1)]);
      } else if (kind !== RowKind.motor) {
        if (angular && (resisted[joint] & ALL_ANGULAR) === ALL_ANGULAR) this.resistBall(row, joint);
        else coordinates.measure(axis);
        error[row] = 0;
      } else if (angular && this.drivesBall(joint)) {
        const targets = Motor.stride * (MOTORS * joint + JointAxis.angular) + Motor.target;
        coordinates.measureTurnFrom(axis - JointAxis.angular, motors, targets, Motor.stride);
        error[row] = value[0];
      } else {
        coordinates.measure(axis);
        error[row] = value[0] - motors[Motor.stride * (MOTORS * joint + axis) + Motor.target];
      }
      for (let k = 0; k < 12; k++) jacobian[ROW_STRIDE * row + k] = gradient[k];
    }
  }

  /** Sets `force` and `torque` of the listed joints to zero, before a step's calls of `addReaction`. */
  clearReactions(): void {
    const { force, torque } = this.state.joints.columns;
    for (let index = 0; index < this.jointCount; index++) {
      for (let k = 3 * this.joint[index], end = k + 3; k < end; k++) {
        force[k] = 0;
        torque[k] = 0;
      }
    }
  }

  /**
   * Adds `scale` times `amounts` (one for each row) along a listed joint's present Jacobians to its `force` and
   * `torque`. For the mean over the step, call it for each substep with its impulses and `1 / dt`.
   */
  addReaction(index: number, amounts: Float64Array, scale: number): void {
    const { force, torque } = this.state.joints.columns;
    const { jacobian, arms } = this;
    const at = 3 * this.joint[index];
    const rx = arms[6 * index + 3],
      ry = arms[6 * index + 4],
      rz = arms[6 * index + 5];
    for (let row = this.first[index]; row < this.first[index + 1]; row++) {
      const amount = scale * amounts[row];
      const j = ROW_STRIDE * row + 6;
      const x = amount * jacobian[j],
        y = amount * jacobian[j + 1],
        z = amount * jacobian[j + 2];
      force[at] += x;
      force[at + 1] += y;
      force[at + 2] += z;
      torque[at] += amount * jacobian[j + 3] - (ry * z - rz * y);
      torque[at + 1] += amount * jacobian[j + 4] - (rz * x - rx * z);
      torque[at + 2] += amount * jacobian[j + 5] - (rx * y - ry * x);
    }
  }

  private listJoint(index: number): void {
    const { locked, limited, driven, resisted, limits, motors, damping, friction } = this.state.joints.columns;
    const joint = this.joint[index];
    const range = 2 * JointAxis.count * joint;
    let held = locked[joint];
    for (let axis = 0; limited[joint] >> axis !== 0; axis++) {
      if ((limited[joint] >> axis) & 1 && limits[range + 2 * axis] === limits[range + 2 * axis + 1]) held |= 1 << axis;
    }
    for (let axis = 0; held >> axis !== 0; axis++) {
      if ((held >> axis) & 1) this.add(RowKind.equality, axis, Infinity, 0, Infinity);
    }
    this.equalities[index] = bitCount(held);
    for (let axis = 0; (resisted[joint] | driven[joint]) >> axis !== 0; axis++) {
      if ((held >> axis) & 1) continue;
      if ((resisted[joint] >> axis) & 1) {
        if (damping[joint] > 0) this.add(RowKind.damping, axis, 0, damping[joint], Infinity);
        if (friction[joint] > 0) this.add(RowKind.friction, axis, 0, Infinity, friction[joint]);
      }
      const at = Motor.stride * (MOTORS * joint + axis);
      if ((driven[joint] >> axis) & 1 && motors[at + Motor.stiffness] + motors[at + Motor.damping] > 0) {
        this.add(
          RowKind.motor,
          axis,
          motors[at + Motor.stiffness],
          motors[at + Motor.damping],
          motors[at + Motor.maxForce],
        );
        this.velocity[this.count - 1] = motors[at + Motor.velocity];
      }
    }
    for (let axis = 0, bits = limited[joint] & ~held; bits >> axis !== 0; axis++) {
      if (!((bits >> axis) & 1)) continue;
      // A length or a swing cannot be negative, and has no gradient at zero.
      const floor = axis >= JointAxis.distance ? 0 : -Infinity;
      if (limits[range + 2 * axis] > floor) this.add(RowKind.lower, axis, Infinity, 0, Infinity);
      if (limits[range + 2 * axis + 1] < Infinity) this.add(RowKind.upper, axis, Infinity, 0, Infinity);
    }
  }

  private add(kind: number, axis: number, stiffness: number, damping: number, bound: number): void {
    const row = this.count++;
    this.kind[row] = kind;
    this.axis[row] = axis;
    this.slot[row] = FIRST_SLOT[kind] + axis;
    this.stiffness[row] = stiffness;
    this.damping[row] = damping;
    this.velocity[row] = 0;
    this.lower[row] = kind === RowKind.lower ? 0 : -bound;
    this.upper[row] = kind === RowKind.upper ? 0 : bound;
  }

  private listMovers(index: number, a: number, b: number): void {
    const { geared, bodyA } = this.state.joints.columns;
    const { mover } = this.state.bodyMovers.columns;
    const joint = this.joint[index];
    for (let row = this.first[index]; row < this.count; row++) {
      const gear = this.axis[row] === JointAxis.gear;
      this.width[row] = gear ? ROW_MOVERS : 2;
      this.mover[ROW_MOVERS * row] = a;
      this.mover[ROW_MOVERS * row + 1] = b;
      this.mover[ROW_MOVERS * row + 2] = gear ? mover[bodyA[geared[2 * joint]]] : NONE;
      this.mover[ROW_MOVERS * row + 3] = gear ? mover[bodyA[geared[2 * joint + 1]]] : NONE;
    }
  }

  private locksAtZero(joint: number): boolean {
    const { limits } = this.state.joints.columns;
    const at = 2 * JointAxis.count * joint;
    return limits[at] === 0 && limits[at + 2] === 0 && limits[at + 4] === 0;
  }

  private drivesBall(joint: number): boolean {
    const { driven, motors } = this.state.joints.columns;
    const at = Motor.stride * (MOTORS * joint + JointAxis.angular);
    const stiffness = motors[at + Motor.stiffness];
    return (
      (driven[joint] & ALL_ANGULAR) === ALL_ANGULAR &&
      motors[at + Motor.stride + Motor.stiffness] === stiffness &&
      motors[at + 2 * Motor.stride + Motor.stiffness] === stiffness &&
      Math.abs(motors[at + Motor.target]) <= Math.PI
    );
  }

  /** While a ball turns, its three rows of friction share one torque, which opposes the spin. */
  private resistBall(row: number, joint: number): void {
    const { coordinates } = this;
    coordinates.measureSpin(this.axis[row] - JointAxis.angular);
    if (this.kind[row] !== RowKind.friction) return;
    const { velocity } = this.state.movers.columns;
    const a = 6 * this.mover[ROW_MOVERS * row] + 3;
    const b = 6 * this.mover[ROW_MOVERS * row + 1] + 3;
    let along = 0;
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      const spin = velocity[b + k] - velocity[a + k];
      along += spin * coordinates.gradient[9 + k];
      squared += spin * spin;
    }
    const share = squared > STICKING_SPEED * STICKING_SPEED ? Math.abs(along) / Math.sqrt(squared) : 1;
    this.upper[row] = share * this.state.joints.columns.friction[joint];
    this.lower[row] = -this.upper[row];
  }

  private evaluateGear(index: number, elapsed: number): void {
    const { geared, gearAxes, gearRatio, limits } = this.state.joints.columns;
    const { coordinates, jacobian, mover } = this;
    const joint = this.joint[index];
    const row = this.first[index];
    const movers = ROW_MOVERS * row;
    jacobian.fill(0, ROW_STRIDE * row, ROW_STRIDE * (row + 1));
    this.error[row] = -limits[2 * (JointAxis.count * joint + JointAxis.gear)];
    for (let side = 0; side < 2; side++) {
      const scale = side === 0 ? -gearRatio[joint] : 1;
      coordinates.atMovers(geared[2 * joint + side], mover[movers + 2 + side], mover[movers + side], elapsed);
      coordinates.measure(gearAxes[2 * joint + side]);
      this.error[row] += scale * coordinates.value[0];
      for (let k = 0; k < 3; k++) this.arms[6 * index + 3 * side + k] = coordinates.arms[3 + k];
      for (let end = 0; end < 2; end++) {
        // A body that takes part twice gets one Jacobian, or its effective mass would lack the cross term.
        const body = mover[movers + side + 2 * (1 - end)];
        let place = mover[movers + 1] === body ? 1 : 0;
        while (mover[movers + place] !== body) place++;
        for (let k = 0; k < 6; k++)
          jacobian[ROW_STRIDE * row + 6 * place + k] += scale * coordinates.gradient[6 * end + k];
      }
    }
  }
}
