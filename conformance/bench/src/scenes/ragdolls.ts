import { quat, type Vec3, vec3 } from "@trunnion/core";
import type { BenchScene, Course, Height, JointKind } from "./build.js";
import { body, capsule, gridCell, gridMesh, scene } from "./build.js";
import { aboveFloor, jointsHold } from "./checks.js";
import { distance, type Pose, toWorld, turnBetween, X, Y, Z } from "./geometry.js";
import { Random } from "./random.js";

type Link = JointKind & { parent: string; anchor: Vec3; axis: Vec3 };
type Limb = [name: string, from: Vec3, to: Vec3, radius: number, link?: Link];

const SPACING = 2.5;
const height: Height = (x, z) => 0.4 * Math.sin(0.6 * x) * Math.cos(0.5 * z);

function cone(parent: string, anchor: Vec3, axis: Vec3, swing: number): Link {
  return { parent, anchor, axis, type: "cone-twist", swing, twist: [-0.4, 0.4] };
}

function hinge(parent: string, anchor: Vec3, axis: Vec3): Link {
  return { parent, anchor, axis, type: "revolute", limits: [0, 2.2] };
}

function limbsOfSide(s: number): Limb[] {
  const arm = (x: number): Vec3 => [x * s, 1.42, 0];
  const leg = (y: number): Vec3 => [0.11 * s, y, 0];
  return [
    [`arm${s}`, arm(0.23), arm(0.42), 0.06, cone("chest", arm(0.17), [s, 0, 0], 1.2)],
    [`forearm${s}`, arm(0.54), arm(0.76), 0.055, hinge(`arm${s}`, arm(0.48), [0, -s, 0])],
    [`thigh${s}`, leg(0.82), leg(0.58), 0.08, cone("pelvis", leg(0.9), [0, -1, 0], 0.9)],
    [`shin${s}`, leg(0.42), leg(0.08), 0.065, hinge(`thigh${s}`, leg(0.5), X)],
  ];
}

/** Standing with the arms out. */
const LIMBS: Limb[] = [
  ["pelvis", [-0.06, 1, 0], [0.06, 1, 0], 0.12],
  ["chest", [0, 1.24, 0], [0, 1.38, 0], 0.14, cone("pelvis", [0, 1.11, 0], Y, 0.5)],
  ["head", [0, 1.64, 0], [0, 1.68, 0], 0.1, cone("chest", [0, 1.53, 0], Y, 0.6)],
  ...[-1, 1].flatMap(limbsOfSide),
];

function addRagdoll({ bodies, joints }: BenchScene, id: number, pose: Pose): void {
  for (const [limb, from, to, radius, link] of LIMBS) {
    const name = `${id}.${limb}`;
    const rotation = quat.multiply(pose.rotation, turnBetween(Y, vec3.unit(vec3.sub(to, from))));
    const centre = toWorld(pose, vec3.scale(vec3.add(from, to), 0.5));
    bodies.push(body(capsule(radius, distance(from, to) / 2), centre, { name, rotation }));
    if (!link) continue;
    const { parent, anchor, axis, ...kind } = link;
    const place = { anchor: toWorld(pose, anchor), axis: quat.rotate(pose.rotation, axis) };
    joints.push({ ...kind, a: `${id}.${parent}`, b: name, ...place });
  }
}

/** 100 ragdolls of 11 capsules, 6 cone-twist joints and 4 limited hinges, falling on a hilly triangle mesh. */
export const ragdolls: Course = {
  generate(scale) {
    const count = Math.max(1, Math.round(100 * scale));
    const side = Math.ceil(Math.sqrt(count));
    const random = new Random(11);
    const made = scene([gridMesh(2 * Math.ceil(side * SPACING + 8), 0.5, height)]);
    for (let id = 0; id < count; id++) {
      const [x, z] = gridCell(id, side, SPACING);
      const heading = quat.fromAxisAngle(Y, random.between(0, 2 * Math.PI));
      const rotation = quat.multiply(heading, quat.fromAxisAngle(Z, random.between(-0.4, 0.4)));
      addRagdoll(made, id, { position: [x, height(x, z) + random.between(0.3, 1), z], rotation });
    }
    return made;
  },
  check: (simulation, made) => [
    aboveFloor(simulation, made, (x, z) => height(x, z) - 0.25),
    jointsHold(simulation, made, 0.05),
  ],
};
