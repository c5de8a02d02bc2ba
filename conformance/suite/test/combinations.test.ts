import { examples } from "@trunnion/scenes";
import { createWorld, listPlugins, loadScene } from "trunnion";
import { describe, expect, test } from "vitest";

const namesOf = (wanted: string) => listPlugins().flatMap(({ slot, name }) => (slot === wanted ? name : []));
const box = (halfExtents) => [{ shape: { type: "box", halfExtents } }];
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

describe.each(namesOf("solver"))("%s", (solver) => {
  test.each(namesOf("integrator"))("with %s holds a box on a slope within 2 cm for 5 s", (integrator) => {
    const world = createWorld({ integrator, solver, sleep: false });
    const angle = Math.PI / 9;
    const rotation = [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
    const position = [-Math.sin(angle), Math.cos(angle), 0];
    world.addBody({ type: "static", rotation, colliders: box([20, 0.5, 20]) });
    const crate = world.addBody({ position, rotation, colliders: box([0.5, 0.5, 0.5]) });
    let furthest = 0;
    for (let step = 0; step < 300; step++) {
      world.step();
      furthest = Math.max(furthest, distance(crate.position, position));
    }
    expect(furthest).toBeLessThan(0.02);
  });

  test.each(namesOf("integrator"))("with %s moves a free body as the integrator alone would", (integrator) => {
    const world = createWorld({ integrator, solver });
    const [position, velocity] = [Float64Array.of(2, 1, 0), Float64Array.of(0, 3, -1)];
    const body = world.addBody({ position, velocity, mass: 1, linearDamping: 0.5 });
    world.addObject({ type: "spring", b: body, anchorA: [0, 0, 0], stiffness: 30, length: 1 });
    const accelerate = (out) => {
      const pull = 30 * (1 / Math.hypot(...position) - 1);
      out.set(position.map((x, axis) => pull * x - 0.5 * velocity[axis] - (axis === 1 ? 9.81 : 0)));
    };
    const { dt, substeps } = world.config;
    const alone = createWorld({ integrator }).plugin("integrator");
    for (let step = 0; step < 12; step++) world.step();
    for (let i = 0; i < 12 * substeps; i++) alone.advance({ position, velocity, accelerate }, dt / substeps);
    // An implicit method stops at a relative error of 1e-10 in each substep.
    expect(Math.max(distance(body.position, position), distance(body.velocity, velocity))).toBeLessThan(1e-8);
  });
});

describe("the hash of a busy scene", () => {
  function hashUnder(config) {
    const world = loadScene(examples.find(({ name }) => name === "everything").scene(), config);
    for (let step = 0; step < 70; step++) {
      if (step % 5 === 0) world.applyRadialImpulse({ position: [0, 2, 0], radius: 3, impulse: 20, shield: true });
      if (step === 30) world.removeBody("loose-3");
      if (step === 40) world.body("loose-4").position = [1, 1.5, 1];
      world.step();
    }
    expect(world.stats.contacts).toBeGreaterThan(5);
    return world.hash();
  }

  test("is the same under every broad phase and every query", () => {
    const configs = ["broadPhase", "query"].flatMap((slot) => namesOf(slot).map((name) => ({ [slot]: name })));
    const hashes = configs.map(hashUnder);
    expect(hashes).toEqual(configs.map(() => hashes[0]));
  });
});
