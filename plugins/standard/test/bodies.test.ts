import { quat, tensor, vec3 } from "trunnion/core";
import { describe, expect, test } from "vitest";
import {
  box,
  capsule,
  fixed,
  floor,
  G,
  listen,
  near,
  PRESETS,
  refusal,
  run,
  solid,
  sphere,
  worldOf,
  ZERO,
} from "./support.js";

const inSpace = (bodies, config = {}) => worldOf(bodies, { gravity: ZERO, sleep: false }, config);

describe("mass", () => {
  test("three cubes in a row are one bar, wherever the row lies in its body", () => {
    const rotation = quat.fromAxisAngle(vec3.unit([1, 2, -1]), 0.9);
    const center = [1.2, -0.4, 0.7];
    const colliders = [-0.5, 0, 0.5].map((y) => ({
      shape: box(0.25),
      rotation,
      position: vec3.add(center, quat.rotate(rotation, [0, y, 0])),
    }));
    const [bar] = inSpace([{ colliders }]).bodies;
    near(bar.mass, 375, 1e-9);
    near(bar.centerOfMass, center, 1e-12);
    const [across, along] = [(375 * 2.5) / 12, (375 * 0.5) / 12];
    const expected = tensor.rotate([across, along, across, 0, 0, 0], rotation);
    for (const [i, entry] of bar.inertia.entries()) near(entry, expected[i], 1e-9);
  });

  test("a given mass scales the inertia, and can be taken back", () => {
    const [ball] = inSpace([solid("ball", sphere(0.5), ZERO, { mass: 10 })]).bodies;
    near(ball.inertia[0], 0.4 * 10 * 0.25, 1e-12);
    ball.inertia = [1, 2, 3, 0, 0, 0];
    ball.mass = 20;
    expect(ball.inertia).toEqual([2, 4, 6, 0, 0, 0]);
    ball.mass = undefined;
    ball.inertia = undefined;
    near(ball.mass, (1000 * Math.PI) / 6, 1e-9);
    near(ball.inertia[1], 0.1 * ball.mass, 1e-9);
  });

  test("colliders that come, change and go change the mass, and a trigger has none", () => {
    const [body] = inSpace([solid("body", box(0.5), ZERO)]).bodies;
    const added = body.addCollider({ shape: box(0.5), position: [2, 0, 0], density: 3000 });
    expect([body.mass, body.centerOfMass, body.position]).toEqual([4000, [1.5, 0, 0], ZERO]);
    added.scale = [1, 2, 1];
    expect(body.mass).toBe(7000);
    added.trigger = true;
    expect(body.mass).toBe(1000);
    body.removeCollider(added);
    expect([added.removed, body.colliders.length]).toEqual([true, 1]);
  });
});

describe.each(PRESETS)("free motion under %s", (preset) => {
  test("a force acts for one step and an impulse at once", () => {
    const world = inSpace([solid("ball", sphere(0.5), ZERO, { mass: 2 })], { preset });
    const [ball] = world.bodies;
    ball.applyForce([120, 0, 0]);
    ball.applyTorque([0, 12, 0]);
    run(world, 0.5);
    near(ball.velocity, [1, 0, 0], 1e-12);
    near(ball.angularVelocity, [0, 1, 0], 1e-12);
    ball.applyImpulse({ x: 0, y: 2, z: 0 }, vec3.add(ball.position, [0.5, 0, 0]));
    near(ball.velocity, [1, 1, 0], 1e-12);
    near(ball.angularVelocity, [0, 1, 5], 1e-12);
  });

  test("damping is exponential, and never reverses a body", () => {
    const moving = { velocity: [1, 0, 0], angularVelocity: [0, 1, 0] };
    const world = inSpace(
      [
        { ...moving, linearDamping: 1, angularDamping: 2 },
        { ...moving, linearDamping: 1e6 },
      ],
      { preset },
    );
    run(world, 1, () => expect(world.bodies[1].velocity[0]).toBeGreaterThanOrEqual(-1e-12));
    near(world.bodies[0].velocity[0], Math.exp(-1), 0.004);
    near(world.bodies[0].angularVelocity[1], Math.exp(-2), 0.005);
  });

  test.each([5, 300])("a box tumbling at %d rad/s keeps its energy and angular momentum", (speed) => {
    const world = inSpace([solid("box", box(0.5, 0.3, 0.1), ZERO, { angularVelocity: [0.3, speed, 0.2] })], { preset });
    const [body] = world.bodies;
    const momentum = () => tensor.apply(tensor.rotate(body.inertia, body.rotation), body.angularVelocity);
    const start = momentum();
    const energy = vec3.dot(start, body.angularVelocity);
    let flipped = false;
    run(world, 5, () => (flipped ||= quat.rotate(body.rotation, [0, 1, 0])[1] < -0.9));
    expect(flipped).toBe(true);
    near(momentum(), start, 1e-4 * vec3.length(start));
    near(vec3.dot(momentum(), body.angularVelocity), energy, 1e-4 * energy);
  });

  test("locks hold against gravity, impulses and contacts", () => {
    const lock = { translation: [false, false, true], rotation: [true, true, false] };
    const slope = { type: "static", rotation: quat.fromAxisAngle(vec3.unit([1, 0, 1]), 0.3) };
    const world = worldOf(
      [solid("slope", box(20, 0.5, 20), ZERO, slope), solid("pill", capsule(0.3, 0.3), [0, 2, 0], { lock })],
      {},
      { preset },
    );
    const pill = world.body("pill");
    pill.applyImpulse([0, 0, 500], [0.2, 2.3, 0]);
    run(world, 2);
    expect(pill.position[2]).toBe(0);
    near(quat.rotate(pill.rotation, [0, 0, 1]), [0, 0, 1], 1e-9);
    expect(pill.position[0]).toBeLessThan(-0.1);
  });
});

describe.each(PRESETS)("kinds of body under %s", (preset) => {
  test("moveTo takes a kinematic body to a pose in one step", () => {
    const world = worldOf([solid("arm", box(1), ZERO, { type: "kinematic", centerOfMass: [1, 0, 0] })], {}, { preset });
    const rotation = quat.fromAxisAngle([0, 0.6, 0.8], 1);
    world.bodies[0].moveTo([1, 2, 3], rotation);
    world.step();
    near(world.bodies[0].position, [1, 2, 3], 1e-12);
    near(world.bodies[0].rotation, rotation, 1e-12);
  });

  test("a platform wakes and carries its load, and lets it sleep when it stops", () => {
    const world = worldOf(
      [solid("deck", box(3, 0.1, 3), [0, -0.1, 0], { type: "kinematic" }), solid("crate", box(0.3), [0, 0.3, 0])],
      {},
      { preset },
    );
    const [deck, crate] = world.bodies;
    run(world, 2);
    expect(crate.sleeping).toBe(true);
    deck.velocity = [0.02, 0.03, 0];
    run(world, 5);
    near(crate.position, [0.1, 0.45, 0], 0.006);
    deck.moveTo(deck.position);
    run(world, 1, () => deck.moveTo(deck.position));
    expect(crate.sleeping).toBe(true);
  });

  test("a body falls through what is disabled, and stays where it is made static", () => {
    const world = worldOf(
      [floor(), fixed("shelf", box(1, 0.1, 1), [0, 2, 0]), solid("ball", sphere(0.2), [0, 2.3, 0])],
      {},
      { preset },
    );
    const ball = world.body("ball");
    run(world, 2);
    world.body("shelf").enabled = false;
    run(world, 0.3);
    ball.type = "static";
    const held = ball.position;
    run(world, 1);
    expect([ball.position, ball.velocity]).toEqual([held, ZERO]);
    ball.type = "dynamic";
    run(world, 2);
    near(ball.position, [0, 0.2, 0], 0.006);
  });

  test("groups must accept each other, also after a change", () => {
    const world = worldOf(
      [floor(30, { group: 2 }), solid("ball", sphere(0.2), [0, 0.2, 0], {}, { mask: 2 })],
      {},
      { preset },
    );
    const ball = world.body("ball");
    run(world, 2);
    near(ball.position[1], 0.2, 0.006);
    ball.colliders[0].mask = ~2;
    run(world, 1);
    near(ball.position[1], 0.2 - G / 2, 0.1);
  });

  test.each([
    ["removed", "static", (world) => world.removeBody("support")],
    ["removed", "dynamic", (world) => world.removeBody("support")],
    ["moved", "static", (world) => Object.assign(world.body("support"), { position: [10, 1, 0] })],
    ["shrunk", "static", (world) => Object.assign(world.body("support").colliders[0], { shape: box(0.01) })],
  ])("sleepers fall freely when their support is %s (%s)", (_, type, takeAway) => {
    const stack = [solid("lower", box(0.3), [0.5, 2.3, 0]), solid("upper", box(0.25), [0.5, 2.85, 0])];
    const world = worldOf([floor(), solid("support", box(1), [0, 1, 0], { type }), ...stack], {}, { preset });
    const log = listen(world, "sleep", "wake");
    run(world, 3);
    expect(log).toContain("sleep upper");
    const height = world.body("upper").position[1];
    takeAway(world);
    run(world, 0.5);
    expect(log).toContain("wake upper");
    near(height - world.body("upper").position[1], G / 8, 0.085);
  });

  test("a body out of bounds is frozen and reported, and the others go on", () => {
    const lost = solid("lost", box(0.3), [7, -9_999_990, 2], { velocity: [0, -500, 0] });
    const world = worldOf(
      [floor(5), solid("crate", box(0.4), [1, 0.4, 0]), solid("top", box(0.2), [1, 1, 0]), lost],
      {},
      { preset },
    );
    const log = listen(world, "diverged");
    world.body("top").applyForce([0, -1e90, 0]);
    run(world, 1);
    expect(log.sort()).toEqual(["diverged lost", "diverged top"]);
    near(world.body("crate").position, [1, 0.4, 0], 0.006);
    expect([world.body("lost").diverged, world.body("lost").velocity]).toEqual([true, ZERO]);
    world.body("lost").position = [-2, 1, 0];
    run(world, 2);
    near(world.body("lost").position, [-2, 0.3, 0], 0.01);
  });
});

describe("handles", () => {
  test("a removed handle keeps its labels, throws otherwise, and does not reach its row's next body", () => {
    const world = inSpace([solid("old", box(1), ZERO, { extras: { score: 3 } })]);
    const [old] = world.bodies;
    world.removeBody(old);
    world.removeBody(old);
    const next = world.addBody(solid("old", box(1), ZERO));
    expect([old.removed, old.name, old.extras, next.id > old.id]).toEqual([true, "old", { score: 3 }, true]);
    expect(refusal(() => old.applyImpulse([1, 0, 0])).code).toBe("removed");
    expect(refusal(() => inSpace([]).removeBody(next)).message).toMatch(/another world/);
  });

  test("the list of bodies is read-only, in order, and safe to remove from in a loop", () => {
    const world = inSpace(Array.from({ length: 30 }, (_, i) => ({ name: `${i}` })));
    expect(() => world.bodies.pop()).toThrow(/read-only/);
    expect(world.bodies).toBe(world.bodies);
    for (const body of world.bodies) if (body.name % 10 > 0) world.removeBody(body);
    world.removeBody("10");
    world.addBody({ name: "last" });
    expect(world.bodies.map((body) => body.name)).toEqual(["0", "20", "last"]);
  });

  test("advance takes the steps that are due, and readPoses interpolates all but an assigned pose", () => {
    const world = inSpace([{ velocity: [60, 0, 0] }, { velocity: [60, 0, 0] }]);
    const alpha = world.advance(2.25 / 60);
    world.bodies[1].position = [9, 0, 0];
    const ids = new Uint32Array(2);
    const poses = world.readPoses(new Float32Array(14), alpha, ids);
    expect([...poses]).toEqual([1.25, 0, 0, 0, 0, 0, 1, 9, 0, 0, 0, 0, 0, 1]);
    expect([...ids]).toEqual(world.bodies.map((body) => body.id));
    near(world.advance(1, 3), 0.25, 1e-9);
    near(world.time, 5 / 60, 1e-15);
  });

  test("bodies that come and go leave the memory as it was", () => {
    const world = worldOf([floor()]);
    const churn = (rounds) => {
      for (let round = 0; round < rounds; round++) {
        const crates = [0, 1, 2, 3].map((i) => world.addBody(solid(undefined, box(0.2 + round * 1e-6), [i, 0.2, 0])));
        world.step();
        for (const crate of crates) world.removeBody(crate);
      }
      world.step();
      return [world.stats.bytes, world.snapshot().length];
    };
    const [bytes, saved] = churn(300);
    const [laterBytes, laterSaved] = churn(3000);
    expect(laterBytes).toBe(bytes);
    near(laterSaved, saved, 64);
  });
});
