import {
  defineTable,
  f64,
  i32,
  JointAxis,
  JointFlag,
  Motor,
  quat,
  type State,
  type TableOf,
  vec3,
} from "@trunnion/core";
import { type Frames, shiftAxes } from "./frames.js";
import { storedAxis } from "./general-form.js";
import { type AxisTerms, JOINT_TYPE_NAMES, type MotorTerms } from "./schema.js";

/** What the general form does not say of a joint, by its row. The columns are those of `GeneralForm`. */
export const JOINT_KINDS = defineTable({
  name: "jointKinds",
  role: "state",
  columns: { type: i32(), shift: i32(), main: i32(), ranged: i32(), given: f64(4) },
});

/** A twist beyond this could be mistaken for one on another turn. */
const NEARLY_HALF_A_TURN = 3;

const withoutGaps = <T extends object>(terms: T): T =>
  Object.fromEntries(Object.entries(terms).filter(([, value]) => value !== undefined)) as T;

/** Reads joints back from the general form into the terms of their types. */
export class Describer {
  constructor(
    private readonly state: State,
    private readonly kinds: TableOf<typeof JOINT_KINDS>,
  ) {}

  /** The frames as they were described. */
  frames(joint: number): Frames {
    const back = 3 - this.kinds.columns.shift[joint];
    const read = (column: Float64Array) =>
      shiftAxes({ position: vec3.read(column, 7 * joint), rotation: quat.read(column, 7 * joint + 3) }, back);
    return { frameA: read(this.state.joints.columns.frameA), frameB: read(this.state.joints.columns.frameB) };
  }

  describe(joint: number): Record<string, unknown> {
    const { flags, twist, damping, friction, gearRatio, limits } = this.state.joints.columns;
    const type = JOINT_TYPE_NAMES[this.kinds.columns.type[joint]];
    if (type === "gear") {
      return { type, ratio: gearRatio[joint], phase: limits[2 * (JointAxis.count * joint + JointAxis.gear)] };
    }
    const wound = flags[joint] & JointFlag.tracked && Math.abs(twist[joint]) > NEARLY_HALF_A_TURN;
    return withoutGaps({
      type,
      ...this.frames(joint),
      angle: wound ? twist[joint] : undefined,
      damping: damping[joint] || undefined,
      friction: friction[joint] || undefined,
      ...this.particulars(joint),
    });
  }

  private particulars(joint: number): object {
    const { type, shift, ranged, given } = this.kinds.columns;
    const line = (axis: number) => ({ limits: this.limits(joint, axis), motor: this.motor(joint, axis) });
    const axes = (first: number) => [0, 1, 2].map((k) => this.axis(joint, storedAxis(first + k, shift[joint])));
    switch (JOINT_TYPE_NAMES[type[joint]]) {
      case "revolute":
        return line(JointAxis.angular);
      case "prismatic":
        return line(JointAxis.linear);
      case "generic":
        return { linear: axes(JointAxis.linear), angular: axes(JointAxis.angular) };
      case "spherical":
        return { motor: this.ballMotor(joint) };
      case "cone-twist":
        return {
          swing: this.limits(joint, JointAxis.swing)?.[1] ?? 0,
          twist: this.limits(joint, JointAxis.angular),
          motor: this.ballMotor(joint),
        };
      case "distance":
      case "rope":
        return {
          length: given[4 * joint],
          limits: ranged[joint] ? [given[4 * joint + 1], given[4 * joint + 2]] : undefined,
          motor: this.motor(joint, JointAxis.distance),
        };
      case "grab": {
        const { stiffness = 0, damping = 0, maxForce } = this.motor(joint, JointAxis.linear) ?? {};
        return { stiffness, damping, maxForce };
      }
      default:
        return {};
    }
  }

  private axis(joint: number, axis: number): AxisTerms {
    if ((this.state.joints.columns.locked[joint] >> axis) & 1) return "locked";
    const terms = { limits: this.limits(joint, axis), motor: this.motor(joint, axis) };
    return terms.limits || terms.motor ? withoutGaps(terms) : "free";
  }

  private limits(joint: number, axis: number): [number, number] | undefined {
    const { limited, limits } = this.state.joints.columns;
    const at = 2 * (JointAxis.count * joint + axis);
    return (limited[joint] >> axis) & 1 ? [limits[at], limits[at + 1]] : undefined;
  }

  private motor(joint: number, axis: number): MotorTerms | undefined {
    const { driven, motors } = this.state.joints.columns;
    if (!((driven[joint] >> axis) & 1)) return undefined;
    const field = (offset: number) => motors[Motor.stride * ((JointAxis.distance + 1) * joint + axis) + offset];
    const finite = (value: number) => (value < Infinity ? value : undefined);
    const velocity = field(Motor.velocity);
    const damping = finite(field(Motor.damping));
    const maxForce = finite(field(Motor.maxForce));
    if (damping === undefined) return withoutGaps({ velocity, maxForce });
    const spring = { target: field(Motor.target), stiffness: field(Motor.stiffness), damping };
    return withoutGaps({ ...spring, velocity: velocity || undefined, maxForce });
  }

  private ballMotor(joint: number): MotorTerms<unknown, unknown> | undefined {
    const motors = [0, 1, 2].map((k) => this.motor(joint, JointAxis.angular + k));
    if (!motors[1]) return motors[0];
    const velocity = motors.map((motor) => motor?.velocity ?? 0);
    if (motors[1].target === undefined) return { ...motors[0], velocity };
    const given = quat.read(this.kinds.columns.given, 4 * joint);
    const target = given.some(Boolean) ? given : [0, 0, 0, 1];
    return withoutGaps({ ...motors[0], target, velocity: velocity.some(Boolean) ? velocity : undefined });
  }
}
