import { atan2, JointAxis, Motor, type Quat, type State, type Vec3 } from "@trunnion/core";
import type { AxisTerms, MotorTerms, Terms } from "./schema.js";

const MOTORS = JointAxis.distance + 1;
const LOCKED: readonly AxisTerms[] = ["locked", "locked", "locked"];

/** A grab follows its target like a spring of this frequency (rad/s) and damping ratio, whatever the body's mass. */
const GRAB_FREQUENCY = 2 * Math.PI * 5;
const GRAB_DAMPING_RATIO = 1;
/** The most that a grab accelerates its body along an axis (m/s²). */
const GRAB_ACCELERATION = 1000;

/** What a description leaves to the bodies' present state. */
export interface Defaults {
  /** The distance between the frames. */
  length: number;
  /** Of body b. */
  mass: number;
  /** The gear's coordinate. */
  phase: number;
}

/** The twist, and the Y and Z parts of the swing, of a rotation. */
export function angularCoordinates(rotation: Quat): Vec3 {
  const [x, y, z, w] = rotation[3] < 0 ? rotation.map((part) => -part) : rotation;
  const cosine = Math.sqrt(x * x + w * w);
  const sine = Math.sqrt(y * y + z * z);
  if (cosine === 0) return [0, Math.PI * y, Math.PI * z];
  const scale = sine > 0 ? (2 * atan2(sine, cosine)) / (sine * cosine) : 0;
  return [2 * atan2(x, w), scale * (y * w - z * x), scale * (z * w + y * x)];
}

/** A joint in the one form that solvers know, before it is written to a row of `state.joints`. */
export class GeneralForm {
  /** The described axis that is stored as X. It is not 0 only for a `generic` joint that turns about Y or Z alone. */
  shift = 0;
  /** The coordinate that the handle's `position` gives. */
  main: number = JointAxis.angular;
  /** Whether whole turns of the twist count. */
  tracked = false;
  /** As given: a rope's or a rod's `length`, or a ball motor's target. The columns do not keep them exactly. */
  readonly given = [0, 0, 0, 0];
  /** Whether a rope or a rod was given `limits`. */
  ranged = false;
  private locked = 0;
  private limited = 0;
  private driven = 0;
  private movable = 0;
  private damping = 0;
  private friction = 0;
  private readonly limits = new Float64Array(2 * JointAxis.count);
  private readonly motors = new Float64Array(Motor.stride * MOTORS);

  constructor(terms: Terms, defaults: Defaults) {
    if ("friction" in terms) this.friction = terms.friction ?? 0;
    if ("damping" in terms && terms.type !== "grab") this.damping = terms.damping ?? 0;
    switch (terms.type) {
      case "weld":
        this.setAxes(LOCKED, LOCKED);
        break;
      case "revolute":
        this.setAxes(LOCKED, [terms, "locked", "locked"]);
        break;
      case "prismatic":
        this.setAxes([terms, "locked", "locked"], LOCKED);
        break;
      case "generic":
        this.setAxes(terms.linear ?? LOCKED, terms.angular ?? LOCKED);
        break;
      case "spherical":
        this.setAxes(LOCKED, ["free", "free", "free"]);
        this.driveBall(terms.motor);
        this.tracked = this.driven === 1 << JointAxis.angular;
        break;
      case "cone-twist":
        // A swing has no gradient at zero, so a cone of no width is a hinge.
        this.setAxes(LOCKED, [{ limits: terms.twist }, ...Array(2).fill(terms.swing > 0 ? "free" : "locked")]);
        if (terms.swing > 0) this.limit(JointAxis.swing, -Infinity, terms.swing);
        this.driveBall(terms.motor);
        break;
      case "distance":
      case "rope":
        this.setSpan(terms, terms.length ?? defaults.length);
        break;
      case "grab":
        this.setGrab(terms, defaults.mass);
        break;
      case "gear":
        this.main = JointAxis.gear;
        this.lock(JointAxis.gear, terms.phase ?? defaults.phase);
    }
  }

  write(state: State, joint: number): void {
    const columns = state.joints.columns;
    columns.locked[joint] = this.locked;
    columns.limited[joint] = this.limited;
    columns.driven[joint] = this.driven;
    columns.resisted[joint] = this.damping > 0 || this.friction > 0 ? this.movable : 0;
    columns.damping[joint] = this.damping;
    columns.friction[joint] = this.friction;
    columns.limits.set(this.limits, this.limits.length * joint);
    columns.motors.set(this.motors, this.motors.length * joint);
  }

  private setAxes(linear: readonly AxisTerms[], angular: readonly AxisTerms[]): void {
    const turning = [0, 1, 2].filter((axis) => angular[axis] !== "locked");
    if (turning.length === 1) this.shift = turning[0];
    // Backwards, so that the first axis that moves is the main one.
    for (let described = 5; described >= 0; described--) {
      const terms = described < 3 ? linear[described] : angular[described - 3];
      const axis = storedAxis(described, this.shift);
      if (terms === "locked") {
        this.lock(axis, 0);
        continue;
      }
      this.main = axis;
      this.movable |= 1 << axis;
      if (terms === "free") continue;
      if (terms.limits) this.limit(axis, ...terms.limits);
      if (terms.motor) this.drive(axis, terms.motor);
    }
    this.tracked = (this.movable & (1 << JointAxis.angular)) !== 0;
  }

  /** A rod is rigid unless it has limits or a motor. A rope's `length` bounds it whatever else it has. */
  private setSpan({ type, limits, motor }: Extract<Terms, { type: "distance" | "rope" }>, length: number): void {
    const axis = JointAxis.distance;
    this.main = axis;
    this.given[0] = length;
    this.ranged = limits !== undefined;
    if (limits) this.given.splice(1, 2, ...limits);
    const rigid = type === "distance" && !limits && !motor;
    const greatest = Math.min(limits?.[1] ?? Infinity, type === "rope" || rigid ? length : Infinity);
    if (motor) this.drive(axis, motor);
    // A distance has no gradient at zero, so there the anchors are pinned together.
    if (greatest <= 0) for (let k = 0; k < 3; k++) this.lock(JointAxis.linear + k, 0);
    else if (rigid) this.lock(axis, length);
    else {
      this.movable = 1 << axis;
      const least = limits && limits[0] > 0 ? Math.min(limits[0], greatest) : -Infinity;
      if (greatest < Infinity) this.limit(axis, least, greatest);
    }
  }

  private setGrab(terms: Extract<Terms, { type: "grab" }>, mass: number): void {
    const { stiffness = mass * GRAB_FREQUENCY * GRAB_FREQUENCY, maxForce = mass * GRAB_ACCELERATION } = terms;
    const { damping = 2 * GRAB_DAMPING_RATIO * Math.sqrt(stiffness * mass) } = terms;
    this.main = JointAxis.distance;
    for (let k = 0; k < 3; k++) this.drive(JointAxis.linear + k, { target: 0, stiffness, damping, maxForce });
  }

  private driveBall(motor: MotorTerms<number | Quat, number | Vec3> | undefined): void {
    if (!motor) return;
    const { target, velocity } = motor;
    if (typeof target !== "object" && typeof velocity !== "object") {
      this.drive(JointAxis.angular, { ...motor, target, velocity });
      return;
    }
    if (typeof target === "object") this.given.splice(0, 4, ...target);
    const targets = typeof target === "object" ? angularCoordinates(target) : [];
    const velocities = typeof velocity === "object" ? velocity : [];
    for (let k = 0; k < 3; k++) {
      this.drive(JointAxis.angular + k, { ...motor, target: targets[k], velocity: velocities[k] });
    }
  }

  private lock(axis: number, value: number): void {
    this.locked |= 1 << axis;
    this.limits.set([value, value], 2 * axis);
  }

  private limit(axis: number, least: number, greatest: number): void {
    this.limited |= 1 << axis;
    this.limits.set([least, greatest], 2 * axis);
  }

  private drive(axis: number, { target, velocity, stiffness, damping, maxForce }: MotorTerms): void {
    const at = Motor.stride * axis;
    this.driven |= 1 << axis;
    this.motors[at + Motor.target] = target ?? 0;
    this.motors[at + Motor.velocity] = velocity ?? 0;
    this.motors[at + Motor.stiffness] = stiffness ?? 0;
    this.motors[at + Motor.damping] = damping ?? (target === undefined ? Infinity : 0);
    this.motors[at + Motor.maxForce] = maxForce ?? Infinity;
  }
}

/** The coordinate that stores one of the six described axes. */
export function storedAxis(described: number, shift: number): number {
  return described - (described % 3) + ((described + 3 - shift) % 3);
}
