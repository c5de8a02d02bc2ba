import { createWorld, LIMITS, listPlugins, loadScene } from "trunnion";
import * as core from "trunnion/core";
import { game, rk4 } from "trunnion/plugins";
import { describe, expect, test } from "vitest";
import { box, column, floor, near, refusal, run, solid, sphere, worldOf, ZERO } from "./support.js";

const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 0);
const ball = (rest = {}, material = {}) => solid(undefined, sphere(1), ZERO, rest, material);

describe("a scene is refused with the path of the fault", () => {
  test.each([
    [{ version: undefined }, "version", /required/],
    [{ version: 2 }, "version", /up to version 1/],
    [{ bodys: [] }, "bodys", /did you mean "bodies"/],
    [{ dt: 0 }, "dt", /got 0/],
    [{ bodies: [ball(), ball({ postion: ZERO })] }, "bodies[1].postion", /did you mean "position"/],
    [{ bodies: [ball({ linearVelocity: ZERO })] }, "bodies[0].linearVelocity", /did you mean "velocity"/],
    [{ bodies: [ball({ anglarVelocity: ZERO })] }, "bodies[0].anglarVelocity", /did you mean "angularVelocity"/],
    [{ bodies: [ball({ position: [0, NaN, 0] })] }, "bodies[0].position[1]", /finite/],
    [{ bodies: [ball({ rotation: [0, 0, 0, 0] })] }, "bodies[0].rotation", /zero quaternion/],
    [{ bodies: [ball({ type: "statik" })] }, "bodies[0].type", /did you mean "static"/],
    [{ bodies: [ball({ type: "KINEMATIC" })] }, "bodies[0].type", /did you mean "kinematic"/],
    [{ bodies: [ball({ mass: 0 })] }, "bodies[0].mass", /got 0/],
    [{ bodies: [ball({ inertia: [1, 1, 1, 2, 0, 0] })] }, "bodies[0].inertia", /positive definite/],
    [{ bodies: [ball({ lock: { rotaton: [] } })] }, "bodies[0].lock.rotaton", /did you mean "rotation"/],
    [{ bodies: [ball({ extras: nested(100) })] }, "bodies[0].extras", /nested/],
    [{ bodies: [ball({}, { density: 0 })] }, "bodies[0].colliders[0].density", /mass of 0/],
    [{ bodies: [ball({}, { shape: sphere(-1) })] }, "bodies[0].colliders[0].shape.radius", /got -1/],
    [
      { bodies: [ball({}, { shape: { type: "spere" } })] },
      "bodies[0].colliders[0].shape.type",
      /did you mean "sphere"/,
    ],
    [{ bodies: [ball({}, { shape: { type: "plane" } })] }, "bodies[0].colliders[0].shape", /dynamic/],
    [{ bodies: [{ name: "a" }, { name: "a" }] }, "bodies[1].name", /another entry/],
    [{ bodies: new Array(LIMITS.entries + 1) }, "bodies", /at most/],
    [{ bodies: [{ name: "arm" }], joints: [{ type: "weld", b: "arn" }] }, "joints[0].b", /did you mean "arm"/],
    [
      { bodies: [{ name: "a" }], joints: [{ type: "weld", b: "a", anchor: ZERO, colide: true }] },
      "joints[0].colide",
      /"collide"/,
    ],
    [{ objects: [{ type: "sprung" }] }, "objects[0].type", /did you mean "spring"/],
    [{ config: { solver: "soft-stop" } }, "config.solver", /did you mean "soft-step"/],
    [{ config: { plugins: ["./evil.js"] } }, "config.plugins", /unknown key/],
  ])("case %#", (scene, path, message) => {
    const error = refusal(() => loadScene({ version: 1, ...scene }));
    expect(error.path).toBe(path);
    expect(error.message).toContain(path);
    expect(error.message).toMatch(message);
  });
});

describe("configs", () => {
  test("merge by key: a slot resets its options, a solver the substeps, and a preset everything", () => {
    const world = createWorld({ integrator: "rk4", solver: "impulses", substeps: 7, gravity: [0, -1, 0] });
    const [option, { default: usual }] = Object.entries(
      listPlugins().find(({ name }) => name === "impulses").options,
    ).find(([, { integer }]) => integer);
    world.configure({ solver: { [option]: usual + 1 } });
    expect(world.config).toMatchObject({ solver: { use: "impulses", [option]: usual + 1 }, substeps: 7 });
    world.configure({ solver: "impulses" });
    expect(world.config.solver[option]).toBe(usual);
    expect(world.config.substeps).toBe(createWorld({ solver: "impulses" }).config.substeps);
    world.configure({ preset: "game", query: "brute-force" });
    expect(world.config).toEqual(createWorld({ query: "brute-force", gravity: [0, -1, 0] }).config);
  });

  test("resolve to JSON that makes the same world", () => {
    const { config } = createWorld({ preset: "reference", integrator: rk4, dt: 0.01 });
    expect(createWorld(JSON.parse(JSON.stringify(config))).config).toEqual(config);
  });

  test("that are refused, or whose plugin fails to start, change nothing", () => {
    const world = createWorld();
    const { config } = world;
    const failing = core.defineSolver({ name: "failing", useFactory: () => JSON.parse("{") });
    expect(() => world.configure({ integrator: "rk4", solver: failing, dt: 1 })).toThrow(SyntaxError);
    expect(refusal(() => world.configure({ dt: 1, solver: { use: "impulses", nonsense: 1 } })).path).toBe(
      "solver.nonsense",
    );
    expect(refusal(() => world.configure({ solver: rk4 })).code).toBe("invalid-plugin");
    expect(refusal(() => world.configure({ plugins: [{ ...rk4, apiVersion: 99 }] })).message).toMatch(/apiVersion/);
    expect(world.config).toEqual(config);
  });

  test("let an outside plugin shadow a built-in name, with its options and the world's services", () => {
    const frozen = core.defineIntegrator({
      name: "rk4",
      options: { lift: { default: 0, min: 0, max: 9, description: "" } },
      useFactory: (services, { lift }) => ({
        advance: ({ position }, h) =>
          position.set([0, position[1] + (lift * h) / services.resolve(core.STATE).settings.dt]),
      }),
    });
    const world = worldOf([{}], {}, { plugins: [frozen], integrator: { use: "rk4", lift: 2 } });
    world.step();
    near(world.bodies[0].position, [0, 2, 0], 1e-12);
  });

  test("give the bare kernel its plugins as values", () => {
    const world = core.loadScene(
      { version: 1, bodies: [floor(), solid("crate", box(0.5), [0, 1, 0])] },
      { preset: game },
    );
    run(world, 2);
    near(world.body("crate").position, [0, 0.5, 0], 0.005);
    expect(refusal(() => core.createWorld({})).message).toMatch(/needs a plugin/);
  });

  test("keep a stack standing while its narrow phase and its solver are swapped under it", () => {
    const stack = column(5);
    const world = worldOf([floor(), ...stack], { sleep: false });
    run(world, 0.5);
    for (const change of [
      { solver: "impulses" },
      { narrowPhase: "gjk" },
      { solver: "soft-step" },
      { preset: "game" },
    ]) {
      const hash = world.hash();
      world.configure(change);
      expect(world.hash()).toBe(hash);
      run(world, 0.3, () => near(world.body("4").position, stack[4].position, 0.01));
    }
  });
});

test("a disposed world lets go of its handles, and removing from it does nothing", () => {
  const world = worldOf([floor()]);
  const [body] = world.bodies;
  world.dispose();
  world.removeBody(body);
  world.dispose();
  expect([body.removed, refusal(() => world.step()).code]).toEqual([true, "removed"]);
});
