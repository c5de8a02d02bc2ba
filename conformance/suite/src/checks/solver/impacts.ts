import { type Scene, type Vec3, vec3, type World } from "@trunnion/core";
import fc from "fast-check";
import { between, rotations, vectors, worstOf, worstOfRandom } from "../../cases.js";
import { checksOf, demand, type Trial } from "../../check.js";
import { ball, box, distance, floor, GRAVITY, run, sceneOf, ZERO } from "../../scenes.js";
import { angularMomentum, energy, momentum } from "./mechanics.js";

const DOWN: Vec3 = [0, -GRAVITY, 0];

/** A ball of 10 kg at 2 m/s meets a box that is turned any way, off its centre, with no gravity. */
const glancingBlows: fc.Arbitrary<Scene> = fc
  .record({ rotation: rotations, aim: vectors(0.2), mass: between(4, 25, 1), friction: between(0, 0.8) })
  .map(({ rotation, aim, mass, friction }) =>
    sceneOf(
      [
        { rotation, mass, colliders: box([0.6, 0.3, 0.2], { friction, restitution: 0.3 }) },
        { position: vec3.add(aim, [-1.2, 0, 0]), velocity: [2, 0, 0], mass: 10, colliders: ball(0.3, { friction }) },
      ],
      { gravity: ZERO },
    ),
  );

/** The change in a conserved quantity, over the ball's momentum. */
function changeIn(trial: Trial, quantity: (world: World) => Vec3): number {
  return worstOfRandom(trial, 8, glancingBlows, (scene) => {
    const world = trial.load(scene);
    const before = quantity(world);
    run(world, 0.6);
    demand(vec3.length(world.bodies[0].velocity) > 0.05, "the ball did not move the box");
    return distance(quantity(world), before) / 20;
  });
}

/** Bodies that fall on one another from a little way apart. */
const heaps: fc.Arbitrary<Scene> = fc
  .array(fc.record({ round: fc.boolean(), rotation: rotations, offset: vectors(0.15), restitution: between(0, 0.5) }), {
    minLength: 1,
    maxLength: 4,
  })
  .map((parts) =>
    sceneOf([
      floor(),
      ...parts.map(({ round, rotation, offset, restitution }, level) => ({
        position: vec3.add([offset[0], 0, offset[2]], [0, 0.6 + 1.1 * level, 0]),
        rotation,
        colliders: round ? ball(0.4, { restitution }) : box([0.4, 0.25, 0.25], { restitution }),
      })),
    ]),
  );

/** The most that the energy ever exceeds its start by, as a share of that. */
function energyGain(trial: Trial, scene: Scene, seconds: number): number {
  const world = trial.load(scene);
  const start = energy(world, DOWN);
  return Math.max(0, run(world, seconds, () => energy(world, DOWN)) / start - 1);
}

export const impactChecks = checksOf(
  "solver",
  ["solver"],
  [
    {
      id: "restitution",
      rule: "Balls of 1 kg and 3 kg that meet at 1 m/s or 3 m/s part at e times that, for e of 0, 0.5 and 0.9.",
      measures: "error in e",
      limit: 0.1,
      measure: (trial) =>
        worstOf(
          trial,
          [1, 3].flatMap((speed) => [0, 0.5, 0.9].map((e) => [speed, e])),
          ([speed, restitution]) => {
            const colliders = ball(0.5, { restitution });
            const bodies = [
              { position: [-1.107, 0, 0], velocity: [speed, 0, 0], mass: 1, colliders },
              { mass: 3, colliders },
            ];
            const world = trial.load(sceneOf(bodies, { gravity: ZERO }));
            run(world, 0.5);
            return Math.abs((world.bodies[1].velocity[0] - world.bodies[0].velocity[0]) / speed - restitution);
          },
        ),
    },
    {
      id: "momentum",
      rule: "A ball that strikes a box off its centre leaves their linear momentum as it was.",
      measures: "change, over the ball's momentum",
      limit: 0.03,
      measure: (trial) => changeIn(trial, momentum),
    },
    {
      id: "angular-momentum",
      rule: "It also leaves their angular momentum as it was.",
      measures: "change, over the ball's momentum (m)",
      limit: 0.02,
      measure: (trial) => changeIn(trial, angularMomentum),
    },
    {
      id: "energy",
      rule: "Bodies that fall in a heap never have more energy than they started with.",
      measures: "greatest relative gain in 1.5 s",
      limit: 0.01,
      measure: (trial) => worstOfRandom(trial, 4, heaps, (scene) => energyGain(trial, scene, 1.5)),
    },
    {
      id: "elastic-bounce",
      rule: "A ball with a restitution of 1, dropped from 1 m, does not climb.",
      measures: "greatest relative gain of energy in 5 s",
      limit: 0.05,
      measure(trial) {
        const ground = { ...floor(), position: [0, -1, 0] };
        return energyGain(
          trial,
          sceneOf([ground, { position: [0, 1, 0], colliders: ball(0.5, { restitution: 1 }) }]),
          5,
        );
      },
    },
    {
      id: "joint-energy",
      rule: "A chain of three links that swings down never has more energy than it started with.",
      measures: "greatest relative gain in 3 s",
      limit: 0.01,
      measure(trial) {
        const links = [0, 1, 2];
        const bodies = links.map((i) => ({
          name: `link${i}`,
          position: [i + 0.5, 1.5, 0],
          colliders: box([0.45, 0.15, 0.15]),
        }));
        const joints = links.map((i) => ({
          type: "spherical" as const,
          ...(i ? { a: `link${i - 1}` } : {}),
          b: `link${i}`,
          anchor: [i, 1.5, 0],
        }));
        return energyGain(trial, sceneOf(bodies, { joints }), 3);
      },
    },
    {
      id: "exact-momentum",
      claim: "conservesMomentum",
      rule: "A ball that strikes a box leaves their linear momentum as it was, to the rounding of 32-bit numbers.",
      measures: "change, over the ball's momentum",
      limit: 1e-5,
      measure: (trial) => changeIn(trial, momentum),
    },
    {
      id: "cradle",
      claim: "propagatesImpacts",
      rule: "An elastic ball at 1 m/s that strikes a row of four stops, and only the last one leaves.",
      measures: "greatest error in velocity (m/s)",
      limit: 0.02,
      measure(trial) {
        const colliders = ball(0.5, { restitution: 1, friction: 0 });
        const row = [0, 1, 2, 3].map((x) => ({ position: [x, 0, 0], colliders }));
        const world = trial.load(
          sceneOf([{ position: [-1.107, 0, 0], velocity: [1, 0, 0], colliders }, ...row], { gravity: ZERO }),
        );
        run(world, 0.5);
        return Math.max(...world.bodies.map((body, index) => distance(body.velocity, [index === 4 ? 1 : 0, 0, 0])));
      },
    },
  ],
);
