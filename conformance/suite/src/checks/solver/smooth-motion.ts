import { type BodyDescription, type Motion, quat, vec3 } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { checksOf } from "../../check.js";
import { ball, box, cube, distance, floor, GRAVITY, run, sceneOf } from "../../scenes.js";
import { angleOf } from "./mechanics.js";

/** Keeps the solver busy, so that it cannot take a short cut for a world without constraints. */
const BYSTANDERS: BodyDescription[] = [floor(), { position: [20, 0.5, 0], colliders: cube() }];

export const smoothMotionChecks = checksOf(
  "solver",
  ["solver"],
  [
    {
      id: "free-flight",
      rule:
        "A body with no contact or joint moves exactly as the integrator alone would move it, substep by substep." +
        " It hangs on a spring for 0.5 s, under three integrators.",
      measures: "error in position (m) or velocity (m/s)",
      limit: 1e-9,
      measure: (trial) =>
        worstOf(trial, ["semi-implicit-euler", "explicit-euler", "rk4"], (integrator) => {
          const [position, velocity] = [Float64Array.of(1, 9, 0.5), Float64Array.of(1, 2, -1)];
          const [anchor, stiffness, length] = [[0, 10, 0], 30, 1];
          const bodies = [...BYSTANDERS, { name: "bob", position: [...position], velocity: [...velocity], mass: 1 }];
          const objects = [{ type: "spring", b: "bob", anchorA: anchor, stiffness, length }];
          const world = trial.load(sceneOf(bodies, { objects }), { integrator });
          const motion: Motion = {
            position,
            velocity,
            accelerate(out) {
              const span = vec3.sub(position, anchor);
              out.set(vec3.addScaled([0, -GRAVITY, 0], span, stiffness * (length / vec3.length(span) - 1)));
            },
          };
          const { dt, substeps } = world.config;
          const bob = world.body("bob");
          return run(world, 0.5, () => {
            for (let i = 0; i < substeps; i++) world.plugin("integrator").advance(motion, dt / substeps);
            return Math.max(distance(bob.position, position), distance(bob.velocity, velocity));
          });
        }),
    },
    {
      id: "free-spin",
      rule: "A free ball turns at its own spin, and keeps it.",
      measures: "error in angle (rad) or spin (rad/s) after 0.5 s",
      limit: 1e-6,
      measure(trial) {
        const angularVelocity = [3, -4, 12];
        const world = trial.load(
          sceneOf([...BYSTANDERS, { name: "ball", position: [0, 9, 0], angularVelocity, colliders: ball(0.5) }]),
        );
        run(world, 0.5);
        const back = quat.fromAxisAngle(vec3.unit(angularVelocity), -0.5 * vec3.length(angularVelocity));
        const found = world.body("ball");
        return Math.max(angleOf(quat.multiply(back, found.rotation)), distance(found.angularVelocity, angularVelocity));
      },
    },
    {
      id: "kinematic",
      rule: "A kinematic platform keeps its velocity under a load, and carries the load with it.",
      measures: "error in the place of the platform, or of its load over the second second (m)",
      limit: 0.01,
      measure(trial) {
        const velocity = [0.4, 0.3, 0];
        const world = trial.load(
          sceneOf([
            { name: "platform", type: "kinematic", velocity, colliders: box([3, 0.1, 3]) },
            { name: "load", position: [0, 0.6, 0], colliders: cube() },
          ]),
        );
        run(world, 1);
        const expected = vec3.add(world.body("load").position, velocity);
        run(world, 1);
        const strayed = distance(world.body("platform").position, vec3.scale(velocity, 2));
        return Math.max(strayed, distance(world.body("load").position, expected));
      },
    },
    {
      id: "locks",
      rule: "Contacts neither move a body along a locked axis nor turn it about one. A tilted cube, free only to fall, lands on a slope.",
      measures: "movement on locked axes (m, rad)",
      limit: 1e-5,
      measure(trial) {
        const rotation = quat.fromAxisAngle([0.6, 0, 0.8], 0.4);
        const lock = { translation: [true, false, true], rotation: [true, true, true] };
        const slope = { ...floor(), rotation: quat.fromAxisAngle([0, 0, 1], -0.3) };
        const world = trial.load(
          sceneOf([slope, { name: "cube", position: [0, 1, 0], rotation, lock, colliders: cube() }]),
        );
        const found = world.body("cube");
        return run(world, 1, () => {
          const [x, , z] = found.position;
          return Math.max(Math.hypot(x, z), angleOf(quat.multiply(quat.inverse(rotation), found.rotation)));
        });
      },
    },
  ],
);
