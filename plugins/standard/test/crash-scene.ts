import { quat } from "trunnion/core";
import { box, capsule, fixed, flatMesh, hullCube, solid, sphere, ZERO } from "./support.js";

/** A ball about to hit crates on a mesh, with joints, a spring, a field and a trigger: some of every table. */
export function crashScene() {
  const crates = Array.from({ length: 12 }, (_, i) =>
    solid(
      `crate${i}`,
      i % 3 ? box(0.25) : hullCube(0.25),
      [(i % 2) * 0.53, 0.25 + (i >> 2) * 0.5, ((i >> 1) % 2) * 0.53],
      {
        rotation: quat.fromAxisAngle([0, 1, 0], (i % 5) * 0.01),
      },
    ),
  );
  return {
    version: 1,
    bodies: [
      fixed("ground", flatMesh(4, 10), ZERO),
      fixed("zone", box(1), [2, 1, 0], { trigger: true }),
      solid("ball", sphere(0.5), [-3, 0.7, 0.1], { velocity: [9, 0, 0], extras: { team: ["red"] } }),
      solid("door", box(0.5, 0.5, 0.05), [2, 0.6, 1]),
      solid("bob", capsule(0.1, 0.2), [-1, 3, 2], { angularVelocity: [1, 0, 2] }),
      solid("sleeper", box(0.3), [-8, 0.3, 8]),
      ...crates,
    ],
    joints: [
      {
        name: "hinge",
        type: "revolute",
        b: "door",
        anchor: [1.5, 0.6, 1],
        axis: [0, 1, 0],
        limits: [-1, 1],
        motor: { velocity: 1, maxForce: 50 },
      },
    ],
    objects: [
      { name: "cord", type: "spring", b: "bob", anchorA: [0, 4, 2], anchorB: [-1, 3.2, 2], stiffness: 900 },
      { type: "field", kind: "drag", linear: 2, quadratic: 0, region: { min: [-2, 2, 0], max: [2, 5, 4] } },
    ],
  };
}
