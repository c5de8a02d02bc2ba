import { quat, vec3 } from "trunnion/core";
import { expect, test } from "vitest";
import { box, near, run, solid, worldOf, ZERO } from "./support.js";

const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const START = quat.unit([0.3, -0.5, 0.2, 0.8]);

const cases = [0, 1, 2].flatMap((axis) => [0.1, 1.9].flatMap((along) => [3, 900].map((rate) => [axis, along, rate])));

test.each(cases)("a top about axis %i with %d of the other moments follows Euler at %d rad/s", (axis, along, rate) => {
  const inertia = [1, 1, 1, 0, 0, 0].with(axis, along);
  const spin = vec3.scale(vec3.unit([1, 2, -2]), rate);
  const top = solid("top", box(0.5), ZERO, { mass: 1, inertia, rotation: START, angularVelocity: spin });
  const world = worldOf([top], { gravity: ZERO, sleep: false });
  run(world, 1);

  const figure = quat.rotate(START, AXES[axis]);
  const ownRate = (1 - along) * vec3.dot(spin, figure);
  const momentum = vec3.addScaled(spin, figure, -ownRate);
  const precession = quat.fromAxisAngle(vec3.unit(momentum), vec3.length(momentum));
  const rotation = quat.multiply(precession, quat.multiply(START, quat.fromAxisAngle(AXES[axis], ownRate)));
  for (const edge of AXES) near(quat.rotate(world.body("top").rotation, edge), quat.rotate(rotation, edge), 1e-9);
  near(world.body("top").angularVelocity, quat.rotate(precession, spin), 1e-9 * rate);
});

test("a body that is all but a top moves as one does", () => {
  const bodies = [0, 1e-9].map((odd, i) =>
    solid(`${i}`, box(0.5), [5 * i, 0, 0], { inertia: [1, 0.3, 1 + odd, 0, 0, 0], angularVelocity: [1, 2, -2] }),
  );
  const world = worldOf(bodies, { gravity: ZERO });
  run(world, 1);
  near(world.body("1").angularVelocity, world.body("0").angularVelocity, 1e-4);
  expect(vec3.length(vec3.sub(world.body("0").angularVelocity, [1, 2, -2]))).toBeGreaterThan(1);
});
