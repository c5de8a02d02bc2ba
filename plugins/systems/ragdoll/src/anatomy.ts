import { atan2, quat, type Vec3, vec3 } from "@trunnion/core";
import type { BoneCapsule, BoneDescription, BoneJoint } from "./description.js";
import { type Pose, pointIn } from "./poses.js";

/** A human's parts that have bodies. */
export type HumanoidPart =
  | "hips"
  | "spine"
  | "chest"
  | "head"
  | `${"left" | "right"}${"UpperArm" | "LowerArm" | "Hand" | "UpperLeg" | "LowerLeg" | "Foot"}`;

/** What a part adds to its bone. */
export type Anatomy = Pick<BoneDescription, "capsules" | "joint" | "mass" | "strength">;

/** Sizes below are for a human of 75 kg, whose hip joints are this far below the shoulder joints and above the ankles (m). */
const TRUNK = 0.52;
const LEG = 0.86;

/**
 * Gives the parts of a standing human, whose arms may be level or lowered, their shapes, masses and joints. `rest` has
 * each part's bone in the world. Hands and heads are light for their joints in life, and a little heavier here.
 */
export function anatomyOf(rest: Readonly<Record<HumanoidPart, Pose>>): Record<HumanoidPart, Anatomy> {
  const at = (part: HumanoidPart): Vec3 => rest[part].position;
  const line = (from: HumanoidPart, to: HumanoidPart): Vec3 => vec3.sub(at(to), at(from));
  const trunk = vec3.scale(vec3.add(line("leftUpperLeg", "leftUpperArm"), line("rightUpperLeg", "rightUpperArm")), 0.5);
  const legs = vec3.scale(vec3.add(line("leftFoot", "leftUpperLeg"), line("rightFoot", "rightUpperLeg")), 0.5);
  const size = (vec3.length(trunk) + vec3.length(legs)) / (TRUNK + LEG);
  const up = vec3.unit(vec3.add(trunk, legs));
  const ahead = vec3.unit(vec3.cross(line("rightUpperLeg", "leftUpperLeg"), up));
  const left = vec3.cross(up, ahead);
  const way = (x: number, y: number, z: number): Vec3 =>
    vec3.addScaled(vec3.addScaled(vec3.scale(left, x), up, y), ahead, z);
  const near = (point: Vec3, x: number, y: number, z: number): Vec3 => vec3.addScaled(point, way(x, y, z), size);
  const between = (from: HumanoidPart, to: HumanoidPart, share: number): Vec3 =>
    vec3.addScaled(at(from), line(from, to), share);

  type Rod = [from: Vec3, to: Vec3, radius: number];
  const across = (middle: Vec3, half: number, radius: number): Rod => [
    near(middle, -half, 0, 0),
    near(middle, half, 0, 0),
    radius,
  ];
  const parts = {} as Record<HumanoidPart, Anatomy>;
  const define = (part: HumanoidPart, mass: number, rods: Rod[], joint?: BoneJoint, strength?: number): void => {
    const own = (point: Vec3): Vec3 => pointIn(rest[part], point);
    const capsules = rods.map(([from, to, r]): BoneCapsule => ({ from: own(from), to: own(to), radius: r * size }));
    const axis = joint?.axis && { axis: quat.unrotate(rest[part].rotation, joint.axis as Vec3) };
    parts[part] = { capsules, mass: mass * size * size * size };
    if (joint) parts[part].joint = { ...joint, ...axis };
    if (strength) parts[part].strength = strength;
  };

  const back: BoneJoint = { type: "saddle", axis: left, limits: [-0.25, 0.6], sideLimits: [-0.3, 0.3] };
  const shoulders = between("leftUpperArm", "rightUpperArm", 0.5);
  define("hips", 11, [across(near(between("leftUpperLeg", "rightUpperLeg", 0.5), 0, 0.03, 0), 0.06, 0.11)]);
  define("spine", 10, [across(between("spine", "chest", 0.45), 0.045, 0.105)], back);
  const ribs = [across(near(at("chest"), 0, 0.05, 0), 0.045, 0.11), across(near(shoulders, 0, -0.05, 0), 0.06, 0.105)];
  define("chest", 15, ribs, back);
  const skull: Rod = [near(at("head"), 0, 0.05, 0.015), near(at("head"), 0, 0.1, 0.015), 0.09];
  define("head", 5.6, [skull], { type: "ball", swing: 0.7, twist: [-1.1, 1.1] });

  for (const [side, out] of [
    ["left", 1],
    ["right", -1],
  ] as const) {
    const [arm, forearm, hand] = [`${side}UpperArm`, `${side}LowerArm`, `${side}Hand`] as const;
    const [thigh, shin, foot] = [`${side}UpperLeg`, `${side}LowerLeg`, `${side}Foot`] as const;
    const rod = (from: HumanoidPart, to: HumanoidPart, radius: number): Rod[] => [
      [between(from, to, 0.12), between(from, to, 0.9), radius],
    ];
    /** A limb that is already bent at rest has that much less to go. */
    const hinge = (upper: Vec3, lower: Vec3, towards: Vec3, most: number): BoneJoint => {
      const axis = vec3.unit(vec3.cross(upper, towards));
      const bent = atan2(vec3.dot(vec3.cross(upper, lower), axis), vec3.dot(upper, lower));
      return { type: "hinge", axis, limits: [Math.min(-bent, 0), most - bent] };
    };
    const reach = vec3.unit(line(forearm, hand));
    const palm = (distance: number): Vec3 => vec3.addScaled(at(hand), reach, distance * size);
    const wrist: BoneJoint = { type: "condyloid", axis: ahead, limits: [-1, 1], sideLimits: [-0.4, 0.4] };
    const sole = [-0.015, 0.015].map(
      (x): Rod => [near(at(foot), x, -0.04, -0.04), near(at(foot), 1.5 * x, -0.04, 0.15), 0.04],
    );
    const shoulder: BoneJoint = { type: "ball", axis: way(out, -0.3, 0.45), swing: 1.65, twist: [-1.2, 1.2] };
    const hip: BoneJoint = { type: "ball", axis: way(0.2 * out, -1, 0.75), swing: 1.1, twist: [-0.6, 0.6] };
    define(arm, 2.2, rod(arm, forearm, 0.048), shoulder);
    define(forearm, 1.4, rod(forearm, hand, 0.04), hinge(line(arm, forearm), reach, ahead, 2.5));
    define(hand, 0.7, [[palm(0.04), palm(0.13), 0.035]], wrist, 0.3);
    define(thigh, 7.6, rod(thigh, shin, 0.072), hip);
    define(shin, 3.5, rod(shin, foot, 0.052), hinge(line(thigh, shin), line(shin, foot), way(0, 0, -1), 2.4));
    define(foot, 1.3, sole, { type: "condyloid", axis: left, limits: [-0.4, 0.7], sideLimits: [-0.3, 0.3] }, 3);
  }
  return parts;
}
