import { type AxisDescription, atan2, type JointDescription, LIMITS, quat, type Range, vec3 } from "@trunnion/core";

/** A drive has no way to hold a velocity outright, so it reaches it within a microsecond (1/s). */
const FIRM = 1e6;
const AXES = [0, 1, 2];

type Kind = "linear" | "angular";

interface Motor {
  readonly target?: unknown;
  readonly velocity?: unknown;
  readonly stiffness?: number;
  readonly damping?: number;
  readonly maxForce?: number;
}

/** A joint as `toScene` gives it. */
export type FramedJoint = Exclude<JointDescription, { type: "gear" }>;

/** An entry of `physicsJoints`, while it is being filled. */
class Entry {
  readonly limits: object[] = [];
  readonly drives: object[] = [];

  /** `joint` resists each axis that moves. */
  constructor(private readonly joint: { readonly damping?: number; readonly friction?: number }) {}

  limit(kind: Kind, axes: readonly number[], range: Range, softness?: object): void {
    const [min, max] = [range[0], range[1]].map((end) => (Math.abs(end) < LIMITS.largestSize ? end : undefined));
    if (axes.length > 0) this.limits.push({ [`${kind}Axes`]: axes, min, max, ...softness });
  }

  axes(kind: Kind, axes: readonly AxisDescription[] = ["locked", "locked", "locked"]): void {
    const locked = AXES.filter((axis) => axes[axis] === "locked");
    this.limit(kind, locked, [0, 0]);
    for (const [axis, terms] of axes.entries()) {
      if (terms === "locked") continue;
      const { limits, motor } = terms === "free" ? ({} as Exclude<AxisDescription, string>) : terms;
      if (limits) this.limit(kind, [axis], limits);
      const { damping, friction } = this.joint;
      if (motor) this.drive(kind, axis, motor);
      if (damping) this.drive(kind, axis, { velocity: 0, damping });
      if (friction && !motor && !damping) this.drive(kind, axis, { velocity: 0, maxForce: friction });
    }
  }

  drive(type: Kind, axis: number, { target, velocity = 0, stiffness, damping, maxForce }: Motor): void {
    const isFirm = target === undefined && damping === undefined;
    this.drives.push({
      ...{ type, mode: isFirm ? "acceleration" : "force", axis, maxForce },
      ...(target !== undefined && { positionTarget: target, stiffness }),
      ...{ velocityTarget: velocity, damping: isFirm ? FIRM : (damping ?? 0) },
    });
  }
}

/** The twist about X, and the Y and Z parts of the swing that follows it. */
function anglesOf(rotation: readonly number[]): number[] {
  const [x, y, z, w] = rotation[3] < 0 ? rotation.map((part) => -part) : rotation;
  const twist = 2 * atan2(x, w);
  const swing = quat.multiply([x, y, z, w], quat.fromAxisAngle([1, 0, 0], -twist));
  const sine = vec3.length(swing);
  const scale = sine && (2 * atan2(sine, swing[3])) / sine;
  return [twist, scale * swing[1], scale * swing[2]];
}

/** A ball's motor for each of its angles. One with numbers drives only the twist. */
function ballAxes(motor: Motor | undefined, twist?: Range): AxisDescription[] {
  const targets = Array.isArray(motor?.target) ? anglesOf(motor.target) : undefined;
  const velocities = Array.isArray(motor?.velocity) ? motor.velocity : undefined;
  return AXES.map((axis) => {
    const part =
      targets || velocities ? { ...motor, target: targets?.[axis], velocity: velocities?.[axis] } : undefined;
    return {
      limits: axis === 0 ? twist : undefined,
      motor: part ?? (axis === 0 ? motor : undefined),
    } as AxisDescription;
  });
}

function addSpan(entry: Entry, joint: Extract<FramedJoint, { length?: number }>): void {
  const { type, length = 0, limits, motor } = joint;
  if (type === "rope") entry.limit("linear", AXES, [limits?.[0] || -Infinity, Math.min(limits?.[1] ?? length, length)]);
  else if (limits || !motor) entry.limit("linear", AXES, limits ?? [length, length]);
  if (motor && "target" in motor) {
    entry.limit("linear", AXES, [motor.target, motor.target], { stiffness: motor.stiffness, damping: motor.damping });
  }
}

/** The limits and drives that come nearest to a joint. */
export function describeJoint(joint: FramedJoint): object {
  const entry = new Entry(joint.type === "weld" || joint.type === "grab" ? {} : joint);
  if (joint.type === "distance" || joint.type === "rope") addSpan(entry, joint);
  else if (joint.type === "grab") {
    for (const axis of AXES) entry.drive("linear", axis, { ...joint, target: 0 });
  } else if (joint.type === "spherical" || joint.type === "cone-twist") {
    entry.axes("linear");
    entry.axes("angular", ballAxes(joint.motor, joint.type === "cone-twist" ? joint.twist : undefined));
    if (joint.type === "cone-twist") entry.limit("angular", [1, 2], [0, joint.swing]);
  } else {
    for (const kind of ["linear", "angular"] as const) {
      if (joint.type === "generic") entry.axes(kind, joint[kind]);
      else if (joint.type === (kind === "linear" ? "prismatic" : "revolute"))
        entry.axes(kind, [joint, "locked", "locked"]);
      else entry.axes(kind);
    }
  }
  const { limits, drives } = entry;
  return { ...(limits.length > 0 && { limits }), ...(drives.length > 0 && { drives }) };
}

/** The fields of a joint that {@link describeJoint} cannot do justice to. */
export function unsaidOfJoint(joint: FramedJoint): string[] {
  const { damping, friction, motor, angle } = joint as {
    damping?: number;
    friction?: number;
    motor?: Motor;
    angle?: number;
  };
  const isSpan = joint.type === "distance" || joint.type === "rope";
  const isDriven = JSON.stringify(joint).includes('"motor":');
  return [
    ...(isSpan && damping ? ["damping"] : []),
    ...(friction && (isSpan || isDriven || damping) ? ["friction"] : []),
    ...(isSpan && motor && (motor.target === undefined || motor.maxForce !== undefined) ? ["motor"] : []),
    ...(angle ? ["angle"] : []),
  ];
}
