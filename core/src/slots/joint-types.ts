import { token } from "../di.js";
import type { Vec3 } from "../math/vector.js";

/** The fields of a joint's description that are particular to its type, and `type` itself. */
export type JointTerms = Readonly<Record<string, unknown>>;

/** The rows that a joint connects. */
export interface JointEnds {
  /** `WORLD_BODY` for the world. */
  readonly bodyA: number;
  readonly bodyB: number;
  /** The joints that a gear couples, whose second bodies are then `bodyA` and `bodyB`. */
  readonly geared?: readonly [number, number];
}

/** Fills the kit's columns of a row of `state.joints`. It cannot fail. */
export type JointWriter = (joint: number) => void;

/**
 * Translates between the types of joint that users describe and the one general form in `state.joints`. The kernel
 * handles `name`, `extras`, `a`, `b`, `jointA`, `jointB`, `collide`, `breakForce` and `breakTorque`.
 */
export interface JointTypes {
  /** Checks the terms of a new joint, at the bodies' present poses, and changes nothing. */
  prepare(terms: JointTerms, ends: JointEnds, path: string): JointWriter;
  /** Checks a new value for one field of a joint, and changes nothing. The joint's zero stays unless it is the field. */
  prepareChange(joint: number, field: string, value: unknown): JointWriter;
  /** The value of a field, or `undefined` if the type has none of that name. Anchors and axes are where they are now. */
  read(joint: number, field: string): unknown;
  /** Plain JSON that makes the same joint, with the same zero, between bodies at their present poses. */
  describe(joint: number): JointTerms;
  /** The joint's angle, offset or length. */
  position(joint: number): number;
  /** The rate of change of `position`. */
  velocity(joint: number): number;
  /** The force and the torque about its centre of mass that a unit of effort along `position` puts on each body. */
  effort(joint: number): { readonly body: number; readonly force: Vec3; readonly torque: Vec3 }[];
  /**
   * Brings `twist` up to date with the bodies' poses, for those of the first `count` of `joints` that have
   * `JointFlag.tracked`. `dt` is the time in which the bodies got there: 0 after a pose was assigned.
   */
  track(joints: Int32Array, count: number, dt: number): void;
  /** Called before a joint's row is freed. */
  release(joint: number): void;
}

/** The world's {@link JointTypes}, from a kit. */
export const JOINT_TYPES = token<JointTypes>("jointTypes");
