import { type BodyDescription, type JointDescription, type Scene, vec3 } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { checksOf } from "../../check.js";
import { ball, box, distance, GRAVITY, mean, run, sceneOf, ZERO } from "../../scenes.js";
import { relativeError } from "./mechanics.js";

/** 2 kg, and 2 kg m² about every axis, so that one closed form serves a hinge and a slider. */
const MASS = 2;
const ROTOR: BodyDescription = { name: "b", mass: MASS, inertia: [MASS, MASS, MASS, 0, 0, 0] };
const AXES = ["revolute", "prismatic"] as const;

/** The rotor on a hinge or a slider along Y, with no gravity, moving at `speed`. */
function driven(type: (typeof AXES)[number], terms: object, speed = 0): Scene {
  const body = { ...ROTOR, [type === "revolute" ? "angularVelocity" : "velocity"]: [0, speed, 0] };
  return sceneOf([body], { gravity: ZERO, joints: [{ type, b: "b", anchor: ZERO, axis: [0, 1, 0], ...terms }] });
}

export const driveChecks = checksOf(
  "solver",
  ["solver"],
  [
    {
      id: "joint-pendulum",
      rule: "A hinged bar of 1 m, released level, hangs straight down after the quarter period that theory gives.",
      measures: "relative error",
      limit: 0.03,
      measure(trial) {
        const bar = { name: "bar", position: [0.5, 0, 0], colliders: box([0.5, 0.1, 0.1]) };
        const world = trial.load(
          sceneOf([bar], { joints: [{ type: "revolute", b: "bar", anchor: ZERO, axis: [0, 0, 1] }] }),
        );
        // The complete elliptic integral K(sin 45°), times √(I / m g d).
        const quarter = 1.854_074_677 * Math.sqrt((1.04 / 12 + 0.25) / (0.5 * GRAVITY));
        const { dt } = world.config;
        for (let before = 0.5; world.time < 2 * quarter; ) {
          run(world, dt);
          const [x] = world.body("bar").position;
          if (x <= 0) return relativeError(world.time + (dt * x) / (before - x), quarter);
          before = x;
        }
        return 1;
      },
    },
    {
      id: "joint-motor",
      rule: "A motor with force to spare brings a hinge or a slider to its speed.",
      measures: "relative error after 1 s",
      limit: 0.02,
      measure: (trial) =>
        worstOf(trial, AXES, (type) => {
          const world = trial.load(driven(type, { motor: { velocity: -1.5, maxForce: 100 } }));
          run(world, 1);
          return relativeError(world.joints[0].velocity, -1.5);
        }),
    },
    {
      id: "joint-motor-force",
      rule: "A motor that falls short of its speed pushes with `maxForce`.",
      measures: "relative error in speed after 1 s",
      limit: 0.05,
      measure: (trial) =>
        worstOf(trial, AXES, (type) => {
          const world = trial.load(driven(type, { motor: { velocity: 10, maxForce: 3 } }));
          run(world, 1);
          return relativeError(world.joints[0].velocity, 3 / MASS);
        }),
    },
    {
      id: "joint-servo",
      rule: "A critically damped motor brings a hinge or a slider to its target.",
      measures: "error after 2 s (m, rad)",
      limit: 0.01,
      measure: (trial) =>
        worstOf(trial, AXES, (type) => {
          const world = trial.load(driven(type, { motor: { target: 0.5, stiffness: 200, damping: 40 } }));
          run(world, 2);
          return Math.abs(world.joints[0].position - 0.5);
        }),
    },
    {
      id: "joint-resistance",
      rule: "On a hinge or a slider, friction takes speed away evenly, and damping exponentially.",
      measures: "relative error in speed after 1 s",
      limit: 0.05,
      measure: (trial) =>
        worstOf(trial, AXES, (type) =>
          worstOf(
            trial,
            [[{ friction: 2 }, 1] as const, [{ damping: 2 }, 2 / Math.E] as const],
            ([terms, expected]) => {
              const world = trial.load(driven(type, terms, 2));
              run(world, 1);
              return relativeError(world.joints[0].velocity, expected);
            },
          ),
        ),
    },
    {
      id: "joint-gear",
      rule: "A torque on one hinge drives a second at the gear's ratio, against the inertia of both.",
      measures: "relative error in either angle after 1 s",
      limit: 0.05,
      measure(trial) {
        const joints: JointDescription[] = [
          { type: "revolute", name: "first", b: "a", anchor: ZERO, axis: [0, 1, 0] },
          { type: "revolute", name: "second", b: "b", anchor: [2, 0, 0], axis: [0, 0, 1] },
          { type: "gear", jointA: "first", jointB: "second", ratio: -2 },
        ];
        const world = trial.load(
          sceneOf(
            [
              { ...ROTOR, name: "a" },
              { ...ROTOR, position: [2, 0, 0] },
            ],
            { gravity: ZERO, joints },
          ),
        );
        world.on("beforeStep", () => world.body("a").applyTorque([0, 10, 0]));
        run(world, 1);
        const angle = 10 / (MASS + 4 * MASS) / 2;
        return Math.max(
          relativeError(world.joints[0].position, angle),
          relativeError(world.joints[1].position, -2 * angle),
        );
      },
    },
    {
      id: "joint-grab",
      rule: "A grab brings its anchor to its target.",
      measures: "distance after 2 s (m)",
      limit: 0.02,
      measure(trial) {
        const target = [0.5, 0.3, -0.2];
        const world = trial.load(
          sceneOf([ROTOR], { gravity: ZERO, joints: [{ type: "grab", b: "b", anchor: ZERO, target }] }),
        );
        run(world, 2);
        return distance(world.body("b").position, target);
      },
    },
    {
      id: "joint-force",
      rule: "A weld that holds a body 0.5 m out reports the body's weight and its moment.",
      measures: "relative error of the mean over 0.5 s",
      limit: 0.03,
      measure(trial) {
        const body = { name: "b", position: [0.5, 0, 0], mass: MASS, colliders: box([0.5, 0.25, 0.25]) };
        const world = trial.load(sceneOf([body], { joints: [{ type: "weld", b: "b", anchor: ZERO }] }));
        const weight = MASS * GRAVITY;
        run(world, 1);
        const force = mean(world, 0.5, () => world.joints[0].force);
        const torque = mean(world, 0.5, () => world.joints[0].torque);
        return Math.max(distance(force, [0, weight, 0]), distance(vec3.scale(torque, 2), [0, 0, weight])) / weight;
      },
    },
    {
      id: "joint-stiffness",
      claim: "physicalStiffness",
      rule: "A body on a sprung slider sags by m g / k, at 30, 60 and 240 steps a second.",
      measures: "relative error after 2 s",
      limit: 0.03,
      measure: (trial) =>
        worstOf(trial, [30, 60, 240], (rate) => {
          const scene = driven("prismatic", { motor: { target: 0, stiffness: 200, damping: 40 } });
          const world = trial.load({ ...scene, gravity: [0, -GRAVITY, 0], dt: 1 / rate });
          run(world, 2);
          return relativeError(world.joints[0].position, (-MASS * GRAVITY) / 200);
        }),
    },
    {
      id: "joint-mass-ratio",
      claim: "jointMassRatio",
      rule: "A hanging chain of five links carries a load that is heavier than a link by the ratio that it claims.",
      measures: "greatest relative stretch in the third second",
      limit: 0.01,
      measure(trial) {
        const links = [0, 1, 2, 3, 4, 5];
        const bodies = links.map((i) => ({
          name: `link${i}`,
          position: [0, -0.5 * i - 0.25, 0],
          ...(i === 5 ? { mass: Number(trial.claims.jointMassRatio), velocity: [0.3, 0, 0] } : { mass: 1 }),
          colliders: ball(0.2),
        }));
        const joints = links.map((i) => ({
          type: "spherical" as const,
          ...(i ? { a: `link${i - 1}` } : {}),
          b: `link${i}`,
          anchor: [0, -0.5 * i, 0],
        }));
        const world = trial.load(sceneOf(bodies, { joints }));
        run(world, 2);
        return run(world, 1, () => relativeError(vec3.length(world.body("link5").position), 2.75));
      },
    },
  ],
);
