import { vec3 } from "trunnion/core";
import { describe, expect, test } from "vitest";
import { box, fixed, floor, G, listen, near, PRESETS, refusal, run, solid, sphere, worldOf, ZERO } from "./support.js";

describe.each(PRESETS)("contacts under %s", (preset) => {
  test("a landing is reported once, with its speed, and a resting box reports its weight, asleep too", () => {
    const world = worldOf([floor(), solid("crate", box(0.5), [2, 1, 0], { mass: 10 })], {}, { preset });
    const starts = [];
    world.on("contactStart", (event) => starts.push(event));
    run(world, 3);
    expect(starts.map(({ a, b }) => [a.name, b.name])).toEqual([["floor", "crate"]]);
    near(starts[0].speed, Math.sqrt(G), 0.2);
    near(starts[0].normal, [0, 1, 0], 1e-6);
    near(starts[0].point, [2, 0, 0], 0.03);
    near(starts[0].impulse, 10 * starts[0].speed, 0.25 * 10 * starts[0].speed);
    const [contact, ...others] = world.contacts("crate");
    expect([world.body("crate").sleeping, contact.points.length, others]).toEqual([true, 4, []]);
    near(contact.force, [0, 10 * G, 0], 0.01 * 10 * G);
  });

  test("passing close by is no touch", () => {
    const world = worldOf(
      [floor(), solid("ball", sphere(0.2), [0, 0.21, 0], { velocity: [3, 0, 0], gravityScale: 0 })],
      {},
      { preset },
    );
    const log = listen(world, "contactStart");
    run(world, 1);
    expect([log, world.contacts()]).toEqual([[], []]);
  });

  test("a trigger senses dynamic and kinematic bodies, and pushes neither", () => {
    const world = worldOf(
      [
        solid("ball", sphere(0.2), [-2, 0, 0], { velocity: [2, 0, 0] }),
        solid("cart", box(0.2), [0, 0.6, 3], { type: "kinematic", velocity: [0, 0, -2] }),
        fixed("zone", box(1), ZERO, { trigger: true }),
      ],
      { gravity: ZERO },
      { preset },
    );
    const log = listen(world, "triggerEnter", "triggerExit", "contactStart");
    run(world, 3);
    expect(log).toEqual([
      "triggerEnter zone+ball",
      "triggerEnter zone+cart",
      "triggerExit zone+ball",
      "triggerExit zone+cart",
    ]);
    expect(world.body("ball").velocity).toEqual([2, 0, 0]);
  });

  test("a trigger put round a sleeper finds it and lets it sleep", () => {
    const world = worldOf([floor(), solid("crate", box(0.2), [0, 0.2, 0])], {}, { preset });
    run(world, 2);
    const log = listen(world, "triggerEnter", "triggerExit", "wake");
    const zone = world.addBody(fixed("zone", box(1), ZERO, { trigger: true }));
    run(world, 0.1);
    zone.position = [5, 0, 0];
    run(world, 0.1);
    expect(log).toEqual(["triggerEnter zone+crate", "triggerExit zone+crate"]);
  });

  test.each([0.3, 4])("removal after %d s ends a body's contacts at the next step, and sleep ends none", (wait) => {
    const world = worldOf(
      [floor(), solid("pallet", box(0.6, 0.1, 0.6), [0, 0.1, 0]), solid("parcel", box(0.2), [0.1, 0.4, 0])],
      {},
      { preset },
    );
    const log = listen(world, "contactEnd");
    run(world, wait);
    world.removeBody("pallet");
    world.addBody(solid("newcomer", sphere(0.2), [-5, 5, 0]));
    expect(log).toEqual([]);
    world.step();
    expect(log.sort()).toEqual(["contactEnd floor+pallet", "contactEnd pallet+parcel"]);
  });

  test("a hook makes a conveyor belt, for as long as it is there", () => {
    const world = worldOf([floor(), solid("crate", box(0.3), [0, 0.3, 0])], {}, { preset });
    const stop = world.modifyContacts((contact) => {
      contact.surfaceVelocity = [1, 0, 0];
    });
    run(world, 1);
    near(world.body("crate").velocity, [1, 0, 0], 0.01);
    stop();
    run(world, 1);
    near(world.body("crate").velocity, ZERO, 0.01);
  });

  test.each([7, 30])("a hook makes a one-way platform for a ball thrown up at %d m/s", (speed) => {
    const world = worldOf(
      [fixed("deck", box(2, 0.05, 2), [0, 1, 0]), solid("ball", sphere(0.2), ZERO, { velocity: [0, speed, 0] })],
      {},
      { preset },
    );
    world.modifyContacts((contact) => {
      contact.enabled = contact.normal[1] > 0.5 && !(contact.wasDropped && contact.depth > 0);
    });
    run(world, speed / 5 + 1);
    near(world.body("ball").position, [0, 1.25, 0], 0.006);
  });

  test.each([
    [{}, {}, Math.sqrt(0.2 * 0.8)],
    [{ frictionCombine: "minimum" }, {}, 0.2],
    [{ frictionCombine: "multiply" }, { frictionCombine: "average" }, 0.5],
  ])("friction combines by %j and %j", (ofFloor, ofTile, friction) => {
    const tile = solid(
      "tile",
      box(0.3, 0.05, 0.3),
      [0, 0.05, 0],
      { velocity: [6, 0, 0] },
      { friction: 0.8, ...ofTile },
    );
    const world = worldOf([floor(30, { friction: 0.2, ...ofFloor }), tile], {}, { preset });
    run(world, 0.5);
    near(world.body("tile").velocity[0], 6 - friction * G * 0.5, 0.03);
  });
});

describe("listeners", () => {
  const landing = () => worldOf([floor(), ...[0, 1, 2].map((i) => solid(`ball${i}`, sphere(0.2), [i, 0.3, 0]))]);

  test("may swap bodies, and every event of the step still comes", () => {
    const world = landing();
    world.on("contactStart", ({ b }) => {
      world.removeBody(b);
      world.addBody(solid(`new-${b.name}`, sphere(0.2), [0, 5 * b.id, 0], { gravityScale: 0 }));
    });
    run(world, 1);
    expect(world.bodies.map((body) => body.name)).toEqual(["floor", "new-ball0", "new-ball1", "new-ball2"]);
  });

  test("that throw stop neither the step nor the other listeners", () => {
    const [world, twin] = [landing(), landing()];
    for (const type of ["beforeStep", "contactStart"]) world.on(type, () => JSON.parse("{"));
    world.modifyContacts(() => world.body("ball0").wake());
    const log = listen(world, "contactStart");
    for (let i = 0; i < 30; i++) expect(() => world.step()).toThrow(SyntaxError);
    run(twin, 0.5);
    expect([log.length, world.hash()]).toEqual([3, twin.hash()]);
  });

  test("come in order, can unsubscribe, and cannot step", () => {
    const world = worldOf([floor(), solid("ball", sphere(0.2), [0, 0.2, 0])]);
    const log = [];
    const stops = ["afterStep", "contactStart", "beforeStep"].map((type) => world.on(type, () => log.push(type)));
    world.on("afterStep", () => expect(refusal(() => world.step()).code).toBe("busy"));
    world.step();
    for (const stop of stops) stop();
    world.step();
    expect(log).toEqual(["beforeStep", "contactStart", "afterStep"]);
    expect(refusal(() => world.on("contactstart", () => {})).message).toMatch(/did you mean "contactStart"/);
  });
});

test("an explosion fades with distance, and a wall shields", () => {
  const ball = (name, position) => solid(name, sphere(0.5), position, { mass: 2 });
  const bodies = [
    ball("near", [2.5, 0, 0]),
    ball("far", [0, 0, 20]),
    ball("hidden", [-5.5, 0, 0]),
    fixed("wall", box(0.1, 3, 3), [-2, 0, 0]),
  ];
  for (const shield of [false, true]) {
    const world = worldOf(bodies);
    world.applyRadialImpulse({ position: ZERO, radius: 10, impulse: 20, shield });
    near(world.body("near").velocity, [8, 0, 0], 1e-9);
    near(world.body("hidden").velocity, vec3.scale([-5, 0, 0], shield ? 0 : 1), 1e-9);
    expect(world.body("far").velocity).toEqual(ZERO);
  }
});
