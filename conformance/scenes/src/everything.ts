import type { BodyDescription, ColliderDescription, JointDescription, ShapeDescription } from "@trunnion/core";
import { box, type Example, round, sphere, times, turnX, turnY, turnZ } from "./parts.js";
import { bowl } from "./terrain.js";

// Loose bodies fall into a bowl at the origin. The machines hang in a row behind it, one at each x.
const ROW = { y: 4, z: -10 };
const MACHINES = [
  "ball",
  "hinge",
  "slider",
  "weld",
  "rod",
  "rope",
  "shoulder",
  "free",
  "cog",
  "wheel",
  "held",
  "sprung",
];

/** A point relative to the body of a machine. */
const at = (machine: string, x = 0, y = 0): number[] => [3 * MACHINES.indexOf(machine) - 16 + x, ROW.y + y, ROW.z];

/** A closed wedge. */
function wedge(size: number): ShapeDescription {
  const vertices = [-1, 0, -1, 1, 0, -1, -1, 1, -1, -1, 0, 1, 1, 0, 1, -1, 1, 1].map((unit) => unit * size);
  return { type: "mesh", vertices, indices: [0, 2, 1, 3, 4, 5, 0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 0, 3, 5, 0, 5, 2] };
}

function looseShapes(): ColliderDescription[][] {
  const points = times(10, (index) => {
    const [, y, , w] = turnY(4.8 * index);
    return [0.5 * w, 0.1 * index - 0.45, 0.4 * y];
  });
  return [
    [sphere(0.4, { restitution: 0.6, rollingFriction: 0.02 })],
    [box([0.4, 0.3, 0.5], { friction: 0.4, staticFriction: 0.7 })],
    [round("capsule", 0.25, 0.4)],
    [round("cylinder", 0.4, 0.3)],
    [round("cone", 0.4, 0.4)],
    [{ shape: { type: "hull", points } }],
    [{ shape: wedge(0.5) }],
    [box([0.5, 0.1, 0.1]), sphere(0.25, { position: [0.5, 0, 0] }), sphere(0.25, { position: [-0.5, 0, 0] })],
  ];
}

function looseBodies(): BodyDescription[] {
  return [...looseShapes(), ...looseShapes()].map((colliders, index) => ({
    name: `loose-${index}`,
    position: [1.6 * (index % 3) - 1.6, 3 + 1.5 * Math.floor(index / 6), index % 6 < 3 ? -0.8 : 0.8],
    rotation: turnX(0.7 * index),
    colliders,
  }));
}

function scenery(): BodyDescription[] {
  return [
    { name: "floor", type: "static", position: [0, -1, 0], colliders: [{ shape: { type: "plane" } }] },
    { name: "bowl", type: "static", colliders: [{ shape: bowl(13, 2) }] },
    { name: "ramp", type: "static", position: [-2.5, 0.5, 0], colliders: [{ shape: wedge(1) }] },
    { name: "sensor", type: "static", position: [0, 2, 0], colliders: [box([2, 0.25, 2], { trigger: true })] },
    {
      name: "paddle",
      type: "kinematic",
      position: [1, 0.7, 0],
      angularVelocity: [0, 1, 0],
      colliders: [box([1.2, 0.3, 0.1])],
    },
    { name: "bullet", position: [5, 3, 0], velocity: [-80, -20, 0], ccd: true, colliders: [sphere(0.05)] },
  ];
}

function machineBody(name: string): BodyDescription {
  const collider = box([0.3, 0.2, 0.1]);
  return { name, position: at(name), rotation: turnZ(0.2), angularVelocity: [0.5, 1, 0], colliders: [collider] };
}

function joints(): JointDescription[] {
  const motor = { velocity: 2, maxForce: 500 };
  return [
    { type: "spherical", b: "ball", anchor: at("ball", 1) },
    { type: "revolute", b: "hinge", anchor: at("hinge", 1), axis: [0, 0, 1], limits: [-0.5, 2], damping: 1 },
    { type: "prismatic", b: "slider", anchor: at("slider"), axis: [1, 1, 0], limits: [-1, 1], friction: 20 },
    { type: "weld", a: "slider", b: "weld", anchor: at("weld", -1.5) },
    { type: "distance", b: "rod", anchorA: at("rod", 1, 1), anchorB: at("rod", 0.2) },
    { type: "rope", b: "rope", anchorA: at("rope", 0.5, 1), anchorB: at("rope", 0.2), length: 2 },
    { type: "cone-twist", b: "shoulder", anchor: at("shoulder", 1), axis: [-1, 0, 0], swing: 0.8, twist: [-0.3, 0.3] },
    {
      type: "generic",
      b: "free",
      anchor: at("free"),
      axis: [1, 0, 0],
      linear: ["locked", { motor: { target: 0, stiffness: 2000, damping: 10 } }, { limits: [-0.2, 0.2] }],
      angular: ["free", "locked", "locked"],
    },
    { type: "revolute", name: "cog-axle", b: "cog", anchor: at("cog"), axis: [0, 0, 1], motor },
    { type: "revolute", name: "wheel-axle", b: "wheel", anchor: at("wheel", 0.1), axis: [0, 0, 1] },
    { type: "gear", jointA: "cog-axle", jointB: "wheel-axle", ratio: -0.5 },
    { type: "grab", b: "held", anchor: at("held", 0.2), target: at("held", 0, 1) },
  ];
}

export const everything: Example = {
  name: "everything",
  description: "Every shape and type of joint, a spring and a field. Its hash is the same on every JavaScript engine.",
  scene: () => ({
    version: 1,
    bodies: [...scenery(), ...looseBodies(), ...MACHINES.map(machineBody)],
    joints: joints(),
    objects: [
      { type: "spring", b: "sprung", anchorA: at("sprung", 0, 1), anchorB: at("sprung", 0.2), stiffness: 800 },
      {
        type: "field",
        kind: "vortex",
        position: [0, 0, 0],
        axis: [0, 1, 0],
        strength: 1,
        region: { min: [-4, 1, -4], max: [4, 8, 4] },
      },
    ],
  }),
};
