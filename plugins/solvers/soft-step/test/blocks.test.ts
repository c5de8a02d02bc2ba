import { expect, test } from "vitest";
import { box, distance, expectNear, floor, G, makeWorld, range, run, solid, sphere } from "./support.js";

const place = (i, y) => [2 * (i % 45) - 45, y, 2 * Math.floor(i / 45) - 45];

/** The two links of each pendulum are far apart in the order of the bodies. */
function pendulums(count, carrier) {
  const link = (i, k) => {
    const [x, y, z] = place(i, 5);
    return solid(`${i}.${k}`, box(0.15, 0.05, 0.1), [x + 0.2 + 0.4 * k, y, z], { angularVelocity: [2, 0, 0] });
  };
  const joint = (i, k) => {
    const [x, y, z] = place(i, 5);
    return { type: "spherical", a: k ? `${i}.0` : carrier?.(i), b: `${i}.${k}`, anchor: [x + 0.4 * k, y, z] };
  };
  const all = (make) => [0, 1].flatMap((k) => range(count).map((i) => make(i, k)));
  return { bodies: all(link), joints: all(joint) };
}

const tipOf = (world, i) => world.body(`${i}.1`).position.map((x, axis) => x - place(i, 5)[axis]);

test.each([
  ["the solver", () => {}],
  ["the kernel", (world) => world.body("spinner").applyTorque([1, 0, 0])],
])("each of 1,500 pendulums swings as one alone does, when %s integrates", (_, eachStep) => {
  const [alone, crowd] = [1, 1500].map((count) => {
    const { bodies, joints } = pendulums(count);
    const world = makeWorld({ bodies: [solid("spinner", sphere(1), [0, 99, 0]), ...bodies], joints });
    run(world, 0.4, () => eachStep(world));
    return world;
  });
  expect(tipOf(alone, 0)[1]).toBeLessThan(-0.4);
  expect(Math.max(...range(1500).map((i) => distance(tipOf(crowd, i), tipOf(alone, 0))))).toBeLessThan(1e-5);
});

test("a turning kinematic body carries pendulums that are scattered among others", () => {
  const tips = [1, 1500].map((count) => {
    const { bodies, joints } = pendulums(count, (i) => (i % 500 === 0 ? "crane" : undefined));
    const crane = { name: "crane", type: "kinematic", position: [-45, 9, -45], angularVelocity: [0, 0.05, 0] };
    const world = makeWorld({ bodies: [...bodies, crane], joints });
    run(world, 0.4);
    return tipOf(world, 0);
  });
  expectNear(tips[1], tips[0], 1e-5);
});

test("one ball bounces among 2,000 crates that stay at rest", () => {
  const crates = range(2000).map((i) => solid(`${i}`, box(0.5), place(i, 0.5), { mass: 1 + (i % 7) }));
  const ball = solid("ball", sphere(0.2), [0, 0.25, 0], { velocity: [0, -6, 0] }, { restitution: 1 });
  crates.splice(1200, 0, ball);
  const world = makeWorld({ bodies: [floor(), ...crates] });
  run(world, 0.25);
  const landing = Math.sqrt(6 * 6 + 2 * G * 0.05);
  // It may be stopped at the floor for the rest of a step.
  expectNear(world.body("ball").velocity[1], landing - G * (0.25 - (landing - 6) / G), G / 60);
  expect(Math.max(...range(2000).map((i) => distance(world.body(`${i}`).position, place(i, 0.5))))).toBeLessThan(1e-3);
});

test("threads give the same hash for one large island among many small ones", () => {
  const { bodies, joints } = pendulums(700);
  const heap = range(1000).map((i) => {
    const position = [0.98 * (i % 10), 0.49 + 0.98 * Math.floor(i / 100), 20 + 0.98 * (Math.floor(i / 10) % 10)];
    return solid(
      `heap${i}`,
      i % 3 ? sphere(0.5) : box(0.5, 0.5, 0.45),
      position,
      {},
      { restitution: i === 500 ? 0.5 : 0 },
    );
  });
  const hashes = [1, 2, 3].map((threads) => {
    const world = makeWorld(
      { bodies: [floor(), ...bodies.slice(0, 300), ...heap, ...bodies.slice(300)], joints },
      { threads },
    );
    run(world, 0.2);
    run(world, 0.1, () => world.body("0.0").applyTorque([1, 0, 0]));
    const hash = world.hash();
    world.dispose();
    return hash;
  });
  expect(hashes).toEqual([hashes[0], hashes[0], hashes[0]]);
});

test("an island that is swept in slabs stands on its floor, with the same hash on two threads", () => {
  const at = (i) => [i % 36, 0.5 + Math.floor(i / 1296), Math.floor(i / 36) % 36];
  const balls = range(4 * 1296).map((i) => solid(`${i}`, sphere(0.5), at(i)));
  const hashes = [1, 2].map((threads) => {
    const world = makeWorld({ bodies: [floor(), ...balls] }, { threads });
    run(world, 0.25);
    expect(world.stats.contacts).toBeGreaterThan(13_000);
    expect(Math.max(...balls.map(({ name }, i) => distance(world.body(name).position, at(i))))).toBeLessThan(3e-3);
    const hash = world.hash();
    world.dispose();
    return hash;
  });
  expect(hashes[1]).toBe(hashes[0]);
});
