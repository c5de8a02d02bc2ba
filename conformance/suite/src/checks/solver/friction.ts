import { type BodyDescription, type Scene, vec3 } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { checksOf, type Trial } from "../../check.js";
import {
  ball,
  box,
  distance,
  driftFromNow,
  floor,
  GRAVITY,
  type Material,
  run,
  sceneOf,
  tilted,
} from "../../scenes.js";
import { relativeError } from "./mechanics.js";

/** A block that is too flat to tip, on a floor of the same material. */
function block(material: Material, motion: BodyDescription = {}, slope = 0): Scene {
  const body = { name: "block", position: [0, 0.2, 0], colliders: box([0.5, 0.2, 0.5], material), ...motion };
  return sceneOf([floor(material), body], { gravity: tilted(slope) });
}

function rollingBall(material: Material, motion: BodyDescription): Scene {
  return sceneOf([floor(material), { name: "ball", position: [0, 0.5, 0], colliders: ball(0.5, material), ...motion }]);
}

function creep(trial: Trial, scene: Scene, seconds: number): number {
  const world = trial.load(scene);
  return run(world, seconds, driftFromNow(world));
}

export const frictionChecks = checksOf(
  "solver",
  ["solver"],
  [
    {
      id: "slope-hold",
      rule: "A block with friction 0.5 stays on a slope of 20° for 5 s.",
      measures: "greatest movement (m)",
      limit: 0.02,
      measure: (trial) => creep(trial, block({}, {}, Math.PI / 9), 5),
    },
    {
      id: "far-away",
      rule: "It does so for 2 s at 10 km from the origin.",
      measures: "greatest movement (m)",
      limit: 0.02,
      measure(trial) {
        const scene = block({}, {}, Math.PI / 9);
        const bodies = scene.bodies?.map((body) => ({
          ...body,
          position: vec3.add(body.position as number[], [8e3, 5e3, -3e3]),
        }));
        return creep(trial, { ...scene, bodies }, 2);
      },
    },
    {
      id: "static-friction",
      rule: "Static friction of 0.9 holds a block for 2 s on a slope of 20°, on which its dynamic friction of 0.3 would not.",
      measures: "greatest movement (m)",
      limit: 0.02,
      measure: (trial) => creep(trial, block({ friction: 0.3, staticFriction: 0.9 }, {}, Math.PI / 9), 2),
    },
    {
      id: "slope-slide",
      rule: "A sliding block gains speed at g (sin θ − μ cos θ), with μ its dynamic friction: 0 or 0.3, on a slope of 0.6 rad.",
      measures: "relative error",
      limit: 0.05,
      measure: (trial) =>
        worstOf(trial, [0, 0.3], (friction) => {
          const world = trial.load(block({ friction, staticFriction: 1.5 * friction }, {}, 0.6));
          run(world, 0.5);
          const before = world.body("block").velocity[0];
          run(world, 1);
          const expected = GRAVITY * (Math.sin(0.6) - friction * Math.cos(0.6));
          return relativeError(world.body("block").velocity[0] - before, expected);
        }),
    },
    {
      id: "stopping-distance",
      rule: "A block at 4 m/s slides v² / 2μg in a straight line, whichever way it goes.",
      measures: "error in where it stops, as a share of that distance",
      limit: 0.1,
      measure: (trial) =>
        worstOf(trial, [0, Math.PI / 4, 2], (heading) => {
          const way = [Math.cos(heading), 0, Math.sin(heading)];
          const world = trial.load(block({}, { velocity: vec3.scale(way, 4) }));
          run(world, 1.2);
          const expected = 16 / GRAVITY;
          return distance(world.body("block").position, vec3.addScaled([0, 0.2, 0], way, expected)) / expected;
        }),
    },
    {
      id: "twist",
      rule: "Friction stops a block that spins on the spot at 5 rad/s.",
      measures: "spin after 1 s (rad/s)",
      limit: 0.05,
      measure(trial) {
        const world = trial.load(block({}, { angularVelocity: [0, 5, 0] }));
        run(world, 1);
        return vec3.length(world.body("block").angularVelocity);
      },
    },
    {
      id: "rolling",
      rule: "A ball that starts to slide at 2 m/s rolls on at 5/7 of that.",
      measures: "relative error in speed or spin after 1 s",
      limit: 0.05,
      measure(trial) {
        const world = trial.load(rollingBall({}, { velocity: [2, 0, 0] }));
        run(world, 1);
        const { velocity, angularVelocity } = world.body("ball");
        return Math.max(relativeError(velocity[0], 10 / 7), relativeError(-0.5 * angularVelocity[2], 10 / 7));
      },
    },
    {
      id: "rolling-friction",
      rule: "A ball that rolls at 2 m/s against rolling friction μ = 0.2 stops in 0.7 v² / μg.",
      measures: "relative error after 2 s",
      limit: 0.1,
      measure(trial) {
        const motion = { velocity: [2, 0, 0], angularVelocity: [0, 0, -4] };
        const world = trial.load(rollingBall({ friction: 1, rollingFriction: 0.2 }, motion));
        run(world, 2);
        return relativeError(world.body("ball").position[0], (0.7 * 4) / (0.2 * GRAVITY));
      },
    },
    {
      id: "conveyor",
      rule: "Friction brings a block to the surface velocity of 1 m/s that a contact hook sets.",
      measures: "error in velocity after 1 s (m/s)",
      limit: 0.03,
      measure(trial) {
        const world = trial.load(block({}));
        world.modifyContacts((contact) => {
          contact.surfaceVelocity = [0.6, 0, 0.8];
        });
        run(world, 1);
        return distance(world.body("block").velocity, [0.6, 0, 0.8]);
      },
    },
  ],
);
