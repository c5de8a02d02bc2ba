import { atan2, type JointTerms, pathTo, type Quat, quat, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { turnFromX } from "@trunnion/joints";
import type { ParsedJoint } from "./schema.js";

/** An anatomical joint as one of the world's. Its frames are turns from the bone's frame at rest. */
export interface Socket {
  readonly terms: JointTerms;
  /** The frame that the parent carries, and the bone's own. */
  readonly outer: Quat;
  readonly inner: Quat;
  /** A bit for each coordinate that a motor can drive. */
  readonly axes: number;
}

export const SLIDES = 0b000_111;
export const TURNS = 0b111_000;
const TWIST = 0b001_000;

/** `along` is the bone's direction. */
export function socketOf(joint: ParsedJoint, along: Vec3, path: string): Socket {
  const inner = turnFromX(joint.axis ?? along);
  switch (joint.type) {
    case "ball": {
      const own = turnFromX(along);
      const outer = quat.multiply(own, turnFromX(quat.unrotate(own, joint.axis ?? along)));
      const { swing, twist } = joint;
      return { terms: { type: "cone-twist", swing, twist }, outer, inner: own, axes: swing > 0 ? TURNS : TWIST };
    }
    case "hinge":
    case "pivot":
      return { terms: { type: "revolute", limits: joint.limits }, outer: inner, inner, axes: TWIST };
    case "gliding": {
      const slide = { limits: [-joint.slide, joint.slide] };
      return { terms: { type: "generic", linear: ["locked", slide, slide] }, outer: inner, inner, axes: SLIDES - 1 };
    }
    default: {
      const own = turnFromX(along);
      const [, y, z] = quat.unrotate(own, joint.axis);
      if (y * y + z * z < 1e-6) throw new TrunnionError("invalid-value", pathTo(path, "axis"), "lies along the bone");
      const frame = quat.multiply(own, quat.fromAxisAngle([1, 0, 0], atan2(z, y)));
      const { twist, limits, sideLimits } = joint;
      const angular = [twist ? { limits: twist } : "locked", { limits }, { limits: sideLimits }];
      return { terms: { type: "generic", angular }, outer: frame, inner: frame, axes: twist ? TURNS : TURNS - TWIST };
    }
  }
}

/** A bone with no length points away from its parent, or else along Y. */
export function directionOf(reach: Vec3, fromParent: Vec3): Vec3 {
  const line = [reach, fromParent].find((vector) => vec3.length(vector) > 0);
  return line ? vec3.unit(line) : [0, 1, 0];
}
