import { defineIntegrator, quat, vec3 } from "trunnion/core";
import { expect, test } from "vitest";
import { box, distance, expectNear, floor, G, length, makeWorld, range, run, solid, sphere, ZERO } from "./support.js";

/** Semi-implicit Euler that promises nothing, so the kernel kicks and turns every body, in 64 bits. */
const plainEuler = (limit = Infinity) =>
  defineIntegrator({
    name: "plain-euler",
    useFactory: () => ({
      advance(motion, h) {
        const acceleration = new Float64Array(motion.position.length);
        motion.accelerate(acceleration);
        for (const [i, a] of acceleration.entries()) {
          motion.velocity[i] = Math.max(-limit, Math.min(limit, motion.velocity[i] + h * a));
          motion.position[i] += h * motion.velocity[i];
        }
      },
    }),
  });

/** A body that is pinned at its centre of mass is constrained, and yet turns freely. */
const gimbal = (fields, config = {}) =>
  makeWorld(
    { bodies: [{ name: "top", mass: 1, ...fields }], joints: [{ type: "spherical", b: "top", anchor: ZERO }] },
    config,
  );

const { rotate } = quat;
const { dot } = vec3;

function momentumOf({ rotation, angularVelocity }, [xx, yy, zz, xy, xz, yz]) {
  const [x, y, z] = rotate([...rotation.slice(0, 3), -rotation[3]], angularVelocity);
  return rotate(rotation, [xx * x + xy * y + xz * z, xy * x + yy * y + yz * z, xz * x + yz * y + zz * z]);
}

const TUMBLERS = [
  ["a brick", [1, 2, 2.5, 0, 0, 0], [1, 6, 0.5]],
  ["a slow brick", [1, 2, 2.5, 0, 0, 0], [0.1, 0.3, 0.05]],
  ["a body off its principal axes", [1, 2, 2.5, 0.3, -0.2, 0.4], [4, -3, 5]],
  ["a needle", [1, 1e-6, 1, 0, 0, 0], [3, 40, -2]],
  ["a brick that turns by 3 rad a substep", [1, 2, 2.5, 0, 0, 0], [100, 50, 700]],
  ["a disc flatter than any can be", [1, 20, 1, 0, 0, 0], [5, 30, 0]],
];

test.each(TUMBLERS)("%s keeps its energy and angular momentum on a joint", (_, inertia, angularVelocity) => {
  const world = gimbal({ inertia, angularVelocity });
  const top = world.body("top");
  const momentum = momentumOf(top, inertia);
  let furthest = 0;
  run(world, 10, () => {
    furthest = Math.max(furthest, distance(top.angularVelocity, angularVelocity));
  });
  expect(furthest).toBeGreaterThan(1e-7 * length(angularVelocity));
  expectNear(momentumOf(top, inertia), momentum, 5e-5 * length(momentum));
  expectNear(dot(momentumOf(top, inertia), top.angularVelocity) / dot(momentum, angularVelocity), 1, 1e-4);
});

test("a symmetric top on a joint precesses at Euler's rate", () => {
  const world = gimbal({ inertia: [1, 1.5, 1, 0, 0, 0], angularVelocity: [1, 4, 0] });
  run(world, 2);
  const { rotation, angularVelocity } = world.body("top");
  const angle = 2 * 4 * (1.5 - 1);
  const own = rotate([...rotation.slice(0, 3), -rotation[3]], angularVelocity);
  expectNear(own, [Math.cos(angle), 4, -Math.sin(angle)], 2e-4);
});

test.each([1e-9, 1, 3000])("a ball on a joint turns by its spin of %s rad/s, to six digits", (spin) => {
  const world = gimbal({ inertia: [1, 1, 1, 0, 0, 0], angularVelocity: [0, 0, spin] });
  run(world, 0.5);
  const [, , z, w] = world.body("top").rotation;
  const half = spin / 4;
  expectNear(z * Math.cos(half) - w * Math.sin(half), 0, 1e-6 * half);
});

test.each([
  ["semi-implicit-euler", (z) => 1 - z],
  ["implicit-euler", (z) => 1 / (1 + z)],
  ["midpoint", (z) => 1 - z + (z * z) / 2],
  ["rk4", (z) => 1 - z + z ** 2 / 2 - z ** 3 / 6 + z ** 4 / 24],
])("a body on a joint is damped by the factor of %s", (integrator, factor) => {
  const rates = [3, 3, 0, 20];
  const bodies = rates.map((rate, i) =>
    solid(`b${i}`, sphere(0.1), [0, 0, i], {
      angularVelocity: [0, 0, 1],
      linearDamping: rate,
      angularDamping: 2 * rate,
    }),
  );
  const free = { type: "generic", linear: ["locked", "free", "locked"], angular: ["free", "free", "free"] };
  const joints = bodies.map(({ name }) => ({ ...free, b: name }));
  const world = makeWorld({ bodies, joints }, { integrator, substeps: 2 });
  run(world, 0.1);
  for (const [i, rate] of rates.entries()) {
    const { velocity, angularVelocity } = world.body(`b${i}`);
    expectNear(angularVelocity[2], factor((2 * rate) / 120) ** 12, 1e-6);
    expectNear(velocity[1], rate ? (-G / rate) * (1 - factor(rate / 120) ** 12) : -G * 0.1, 1e-6);
  }
});

test("the solver moves a swinging, sliding scene as the kernel would", () => {
  const link = (i) => solid(`link${i}`, box(0.4, 0.1, 0.2), [i + 0.5, 6, 0], { angularVelocity: [3, 0, 0] });
  const scene = {
    bodies: [
      floor(),
      ...range(3).map(link),
      solid("crate", box(0.5, 0.2, 0.3), [5, 0.2, 0], { velocity: [4, 0, 0], gravityScale: 0.5, linearDamping: 0.3 }),
    ],
    joints: range(3).map((i) => ({
      type: "spherical",
      a: i ? `link${i - 1}` : undefined,
      b: `link${i}`,
      anchor: [i, 6, 0],
    })),
  };
  const worlds = [makeWorld(scene), makeWorld(scene, { integrator: plainEuler() })];
  for (const world of worlds) run(world, 0.5, () => world.body("crate").applyForce([0, 0, 400]));
  for (const [i, body] of worlds[0].bodies.entries()) {
    expectNear(body.position, worlds[1].bodies[i].position, 1e-5);
    expectNear(body.rotation, worlds[1].bodies[i].rotation, 1e-4);
  }
});

test("an integrator that is not linear gives a constrained body every kick", () => {
  const bodies = [solid("bead", sphere(0.1), ZERO)];
  const joints = [{ type: "prismatic", b: "bead", anchor: ZERO, axis: [0, 1, 0] }];
  const world = makeWorld({ bodies, joints }, { integrator: plainEuler(2) });
  run(world, 1);
  expectNear(world.body("bead").velocity, [0, -2, 0], 1e-6);
});
