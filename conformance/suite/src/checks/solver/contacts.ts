import { type BodyDescription, PUSH_OUT_SPEED, quat, type Scene, vec3 } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { checksOf, type Trial } from "../../check.js";
import { ball, cube, distance, driftFromNow, floor, GRAVITY, mean, run, sceneOf, tilted } from "../../scenes.js";

const LYING = quat.fromAxisAngle([1, 0, 0], Math.PI / 2);

/** Bodies whose centres rest 0.5 m above the floor, from 10 g to 100 t. The floor is side a of some and b of others. */
function resting(gap: number): Scene {
  const bodies: BodyDescription[] = [
    { mass: 0.01, colliders: cube() },
    { mass: 1e5, colliders: cube() },
    { colliders: ball(0.5) },
    { rotation: LYING, colliders: [{ shape: { type: "capsule", radius: 0.5, halfHeight: 0.4 } }] },
  ];
  const placed = bodies.map((body, index) => ({ ...body, position: [2 * index, 0.5 + gap, 0] }));
  return sceneOf([placed[0], placed[2], floor(), placed[1], placed[3]]);
}

/** How far any cube of a column strays. Each stands a little askew, so that symmetry does not hold it up. */
function columnDrift(trial: Trial, masses: readonly number[], seconds: number): number {
  const cubes = masses.map((mass, level) => ({
    position: [level % 2 ? 0.01 : -0.01, level + 0.5, level % 3 ? 0.005 : -0.01],
    mass,
    colliders: cube(),
  }));
  const world = trial.load(sceneOf([floor(), ...cubes]));
  run(world, seconds - 1);
  return run(world, 1, () =>
    Math.max(...cubes.map(({ position }, i) => distance(world.bodies[i + 1].position, position))),
  );
}

const SUNKEN = sceneOf([floor(), { name: "cube", position: [0, 0.3, 0], colliders: cube() }]);

export const contactChecks = checksOf(
  "solver",
  ["solver"],
  [
    {
      id: "rest",
      rule: "Cubes of 10 g and 100 t, a ball and a capsule stay where they are put on a floor, for 2 s.",
      measures: "greatest movement (m)",
      limit: 0.012,
      measure(trial) {
        const world = trial.load(resting(0));
        return run(world, 2, driftFromNow(world));
      },
    },
    {
      id: "stillness",
      rule: "Those bodies, dropped from 15 mm, come to rest and do not jitter.",
      measures: "greatest speed (m/s) or spin (rad/s) from 1.5 s to 2 s",
      limit: 0.01,
      measure(trial) {
        const world = trial.load(resting(0.015));
        run(world, 1.5);
        const speeds = (): number[] =>
          world.bodies.flatMap((body) => [body.velocity, body.angularVelocity].map(vec3.length));
        return run(world, 0.5, () => Math.max(...speeds()));
      },
    },
    {
      id: "open-gap",
      rule: "A contact point with an open gap carries nothing, so those bodies come all the way down.",
      measures: "gap after 1 s (m)",
      limit: 0.001,
      measure(trial) {
        const world = trial.load(resting(0.015));
        run(world, 1);
        return Math.max(0, ...world.bodies.map((body) => body.position[1] - 0.5));
      },
    },
    {
      id: "release",
      rule: "A contact never pulls. A resting cube that is thrown upwards at 1 m/s flies freely.",
      measures: "error in its velocity after 0.05 s (m/s)",
      limit: 0.05,
      measure(trial) {
        const world = trial.load(sceneOf([floor(), { name: "cube", position: [0, 0.5, 0], colliders: cube() }]));
        run(world, 0.5);
        world.body("cube").velocity = [0, 1, 0];
        run(world, 0.05);
        // A springy contact gives back what it stored, so only a loss of speed counts.
        return Math.max(0, 1 - 0.05 * GRAVITY - world.body("cube").velocity[1]);
      },
    },
    {
      id: "contact-force",
      rule: "The reported force, friction included, is the weight of a cube that rests on a floor or on a slope.",
      measures: "relative error of the mean over 0.5 s",
      limit: 0.02,
      measure: (trial) =>
        worstOf(trial, [0, 0.3], (slope) => {
          const gravity = tilted(slope);
          const world = trial.load(
            sceneOf([floor(), { position: [0, 0.5, 0], mass: 7, colliders: cube() }], { gravity }),
          );
          run(world, 1);
          const force = mean(world, 0.5, () => world.contacts()[0]?.force ?? [0, 0, 0]);
          return distance(force, vec3.scale(gravity, -7)) / (7 * GRAVITY);
        }),
    },
    {
      id: "overlap",
      rule: "A cube that starts 0.2 m deep in the floor comes out.",
      measures: "distance from its resting height after 3 s (m)",
      limit: 0.05,
      measure(trial) {
        const world = trial.load(SUNKEN);
        run(world, 3);
        return Math.abs(world.body("cube").position[1] - 0.5);
      },
    },
    {
      id: "push-out",
      rule: "That cube leaves no faster than `PUSH_OUT_SPEED`.",
      measures: "greatest speed, as a share of that",
      limit: 1.1,
      measure(trial) {
        const world = trial.load(SUNKEN);
        return run(world, 0.5, () => vec3.length(world.body("cube").velocity)) / PUSH_OUT_SPEED;
      },
    },
    {
      id: "stack",
      rule: "A column of four 1 m cubes stands for 4 s.",
      measures: "greatest movement in the last second (m)",
      limit: 0.05,
      measure: (trial) => columnDrift(trial, [1000, 1000, 1000, 1000], 4),
    },
    {
      id: "load",
      rule: "A 1 m cube carries one of ten times its mass for 3 s.",
      measures: "greatest movement in the last second (m)",
      limit: 0.05,
      measure: (trial) => columnDrift(trial, [100, 1000], 3),
    },
    {
      id: "stack-height",
      claim: "stackHeight",
      rule: "A column of as many 1 m cubes as it claims stands for 10 s.",
      measures: "greatest movement in the last second (m)",
      limit: 0.1,
      measure: (trial) => columnDrift(trial, new Array(Math.ceil(Number(trial.claims.stackHeight))).fill(1000), 10),
    },
    {
      id: "mass-ratio",
      claim: "massRatio",
      rule: "A 1 m cube carries one that is heavier by the ratio that it claims, for 5 s.",
      measures: "greatest movement in the last second (m)",
      limit: 0.02,
      measure: (trial) => columnDrift(trial, [10, 10 * Number(trial.claims.massRatio)], 5),
    },
  ],
);
