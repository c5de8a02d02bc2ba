import { NONE } from "../constants.js";
import type {
  AxisDescription,
  Frame,
  JointDescription,
  Range,
  RotationMotorDescription,
} from "../input/descriptions.js";
import { jointFields } from "../input/entries.js";
import { readNumber } from "../input/numbers.js";
import { parse } from "../input/schema.js";
import { type Vec3, vec3 } from "../math/vector.js";
import { JointFlag } from "../state/joints.js";
import type { State } from "../state/state.js";
import type { Body } from "./body.js";
import { Entry, editable, live, seatOf } from "./entry.js";
import { addForce } from "./pushes.js";

const columnsOf = (joint: Joint): State["joints"]["columns"] => live(joint).kernel.state.joints.columns;
const rowOf = (joint: Joint): number => seatOf(joint).row;

function gearedOf(joint: Joint, side: number): Joint | undefined {
  const row = columnsOf(joint).geared[2 * rowOf(joint) + side];
  return row === NONE ? undefined : live(joint).kernel.joints.at(row);
}

function setBreakLimit(joint: Joint, field: "breakForce" | "breakTorque", value: unknown): void {
  const { kernel, row } = editable(joint);
  kernel.state.joints.columns[field][row] = parse(jointFields[field], value, field) ?? Infinity;
  kernel.activity.disturbJoint(row);
}

/**
 * A joint. Each field of its description can be read, and but for its type and bodies assigned. A field that its type
 * lacks reads as `undefined`. Anchors and axes are in world space, where they are now.
 */
export class Joint extends Entry {
  declare anchor: Vec3 | undefined;
  declare anchorA: Vec3 | undefined;
  declare anchorB: Vec3 | undefined;
  declare axis: Vec3 | undefined;
  declare frameA: Frame | undefined;
  declare frameB: Frame | undefined;
  declare limits: Range | undefined;
  declare motor: RotationMotorDescription | undefined;
  declare length: number | undefined;
  declare swing: number | undefined;
  declare twist: Range | undefined;
  declare ratio: number | undefined;
  /** Where a gear holds its second joint's position less `ratio` times its first's. */
  declare phase: number | undefined;
  /** The angle about the axis. Assigning it moves nothing, but says which turn the joint is on. */
  declare angle: number | undefined;
  declare linear: readonly AxisDescription[] | undefined;
  declare angular: readonly AxisDescription[] | undefined;
  declare damping: number | undefined;
  declare friction: number | undefined;
  /** Where a `grab` pulls its anchor. */
  declare target: Vec3 | undefined;
  declare stiffness: number | undefined;
  declare maxForce: number | undefined;

  get type(): JointDescription["type"] {
    return live(this).kernel.jointEditor.types().read(rowOf(this), "type") as JointDescription["type"];
  }

  /** `undefined` for the world. */
  get a(): Body | undefined {
    return live(this).kernel.bodies.at(columnsOf(this).bodyA[rowOf(this)]);
  }

  get b(): Body {
    return live(this).kernel.bodies.at(columnsOf(this).bodyB[rowOf(this)]);
  }

  /** The first joint of a gear. */
  get jointA(): Joint | undefined {
    return gearedOf(this, 0);
  }

  /** The second joint of a gear. */
  get jointB(): Joint | undefined {
    return gearedOf(this, 1);
  }

  get collide(): boolean {
    return (columnsOf(this).flags[rowOf(this)] & JointFlag.collide) !== 0;
  }

  set collide(value: boolean) {
    editable(this).kernel.jointEditor.setCollide(rowOf(this), parse(jointFields.collide, value, "collide"));
  }

  /** `Infinity` if no force breaks it. */
  get breakForce(): number {
    return columnsOf(this).breakForce[rowOf(this)];
  }

  set breakForce(value: number | undefined) {
    setBreakLimit(this, "breakForce", value);
  }

  /** `Infinity` if no torque breaks it. */
  get breakTorque(): number {
    return columnsOf(this).breakTorque[rowOf(this)];
  }

  set breakTorque(value: number | undefined) {
    setBreakLimit(this, "breakTorque", value);
  }

  /** Its angle (not wrapped), offset or length. */
  get position(): number {
    return live(this).kernel.jointEditor.types().position(rowOf(this));
  }

  /** The rate of change of `position`. */
  get velocity(): number {
    return live(this).kernel.jointEditor.types().velocity(rowOf(this));
  }

  /** On b, in world axes, the mean over the last step (N). */
  get force(): Vec3 {
    return vec3.read(columnsOf(this).force, 3 * rowOf(this));
  }

  /** On b, about the anchor, likewise (N m). */
  get torque(): Vec3 {
    return vec3.read(columnsOf(this).torque, 3 * rowOf(this));
  }

  /** Drives `position` upwards with a force or a torque, for the next step. */
  applyEffort(amount: number): void {
    const { kernel, row } = editable(this);
    const effort = readNumber(amount, "amount");
    for (const { body, force, torque } of kernel.jointEditor.types().effort(row)) {
      addForce(kernel, body, vec3.scale(force, effort), vec3.scale(torque, effort));
    }
  }
}

const TERMS = [
  ...(["anchor", "anchorA", "anchorB", "axis", "frameA", "frameB", "limits", "motor", "length", "swing"] as const),
  ...(["twist", "ratio", "linear", "angular", "damping", "friction", "target", "stiffness", "maxForce"] as const),
  ...(["phase", "angle"] as const),
] satisfies (keyof Joint)[];

for (const field of TERMS) {
  Object.defineProperty(Joint.prototype, field, {
    get(this: Joint) {
      return live(this).kernel.jointEditor.types().read(rowOf(this), field);
    },
    set(this: Joint, value: unknown) {
      editable(this).kernel.jointEditor.change(rowOf(this), field, value);
    },
  });
}
