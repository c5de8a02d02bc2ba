import { loadScene } from "trunnion";
import { loadStage, stageFromScene } from "trunnion/stage";
import { expect, test } from "vitest";
import { aboutY, at, bodyAt, cube, ground, keys, near, posesAt, sphere, WEIGHTLESS } from "./parts.js";

test("keys are followed in line, smoothly or in steps, and rotations the short way", () => {
  const position = keys([30, [9, 0, 0]], [0, [0, 0, 0]], [10, [1, 0, 0], "smooth"], [20, [2, 0, 0], "step"]);
  const rotation = keys([0, aboutY(0)], [40, aboutY(2).map((part) => -part)]);
  const stage = loadStage({ stage: 1, objects: [{ name: "o", role: "passive", keys: { position, rotation } }] });
  near(
    [5, 12, 29, 30, 99].map((frame) => at(stage, frame).object("o").position[0]),
    [0.5, 1.104, 2, 9, 9],
  );
  near(at(stage, 10).object("o").rotation, aboutY(0.5));
});

test("a passive object is static, or kinematic when it is animated, and then carries what stands on it", () => {
  const lift = {
    name: "lift",
    role: "passive",
    colliders: cube(),
    keys: { position: keys([0, [0, 1, 0]], [60, [0, 3, 0]]) },
  };
  const stage = loadStage({
    stage: 1,
    objects: [ground, lift, { name: "load", position: [0, 2, 0], colliders: cube() }],
  });
  expect(stage.objects.map(({ type }) => type)).toEqual(["static", "kinematic", "dynamic"]);
  expect(
    stage
      .simulation("main")
      .world()
      .bodies.map(({ type }) => type),
  ).toEqual(["static", "kinematic", "dynamic"]);
  near(at(stage, 45).object("load").position, [0, 3.5, 0], 5e-3);
});

const thrown = { position: keys([0, [0, 0, 0]], [30, [3, 4, 0]]), rotation: keys([0, aboutY(0)], [30, aboutY(2)]) };

test.each([
  ["its start", { start: { frame: 30 }, keys: thrown }],
  ["its strength", { keys: { ...thrown, strength: keys([0, 1, "step"], [30, 0]) } }],
])("an object let go by %s keeps its velocity and spin", (_, fields) => {
  const stage = loadStage({ stage: 1, objects: [{ name: "ball", colliders: sphere(), ...fields }] });
  near(at(stage, 30).object("ball").position, [3, 4, 0]);
  const ball = bodyAt(stage, 60, "ball");
  near([...ball.velocity, ...ball.angularVelocity], [3, 4 - 9.81, 0, 0, 2, 0]);
  near(ball.position, [6, 8 - 9.81 / 2, 0], 0.025);
});

test("keyed position with free rotation rolls a ball, and lets a sign swing about its origin", () => {
  const ball = { name: "ball", colliders: sphere(), keys: { position: keys([0, [0, 0.5, 0]], [60, [2, 0.5, 0]]) } };
  const rolling = bodyAt(loadStage({ stage: 1, objects: [ground, ball] }), 45, "ball");
  near(rolling.position, [1.5, 0.5, 0]);
  near(rolling.angularVelocity, [0, 0, -2], 0.1);

  const rotation = [0, 0, Math.sin(0.05), Math.cos(0.05)];
  const sign = { name: "sign", rotation, positionStrength: 1, colliders: sphere(0.05, { position: [0, -1, 0] }) };
  const stage = loadStage({ stage: 1, objects: [sign] });
  // Half the period of a pendulum of 1 m is 1.003 s.
  near(at(stage, 15).object("sign").rotation[2], 0, 0.003);
  near(at(stage, 30).object("sign").rotation[2], -0.05, 0.003);
  near(stage.object("sign").position, [0, 0, 0]);
});

test("keyed rotation with free position falls as it turns", () => {
  const top = { name: "top", colliders: cube(), keys: { rotation: thrown.rotation } };
  const stage = at(loadStage({ stage: 1, objects: [top] }), 30);
  near(stage.object("top").rotation, aboutY(2));
  near(stage.object("top").position, [0, -9.81 / 2, 0], 0.025);
});

test.each([0.25, 0.5, 0.75])("at a strength of %d, an object hangs as on its spring, whatever its mass", (strength) => {
  const objects = [1, 1000].map((mass) => ({
    name: `${mass}`,
    position: [mass, 0, 0],
    mass,
    strength,
    colliders: cube(),
  }));
  const stage = at(loadStage({ stage: 1, objects, simulations: [{ name: "main", dt: 1 / 240 }] }), 90);
  const rate = (10 * strength) / (1 - strength);
  // The spring is stepped apart from gravity, which is right to first order in the rate times the step.
  for (const { position } of stage.objects) near((-position[1] * rate ** 2) / 9.81, 1, (1.5 * rate) / 240);
});

test("an object that waits for a hit floats until then, and shares the momentum", () => {
  const shot = {
    name: "shot",
    position: [-3, 0, 0],
    velocity: [4, 0, 0],
    gravityScale: 0,
    colliders: sphere(0.5, { restitution: 1 }),
  };
  const waiting = (name, position) => ({ name, position, start: "hit", colliders: sphere() });
  const stage = loadStage({ stage: 1, objects: [shot, waiting("target", [0, 0, 0]), waiting("spared", [0, 0, 5])] });
  expect([at(stage, 14).object("target").position, stage.object("target").started]).toEqual([[0, 0, 0], false]);
  near([bodyAt(stage, 30, "shot").velocity[0], bodyAt(stage, 30, "target").velocity[0]], [0, 4], 0.05);
  near(bodyAt(stage, 30, "target").velocity[1], -9.81 / 2, 0.35);
  expect(stage.objects.map(({ started }) => started)).toEqual([true, true, false]);
  expect(stage.object("spared").position).toEqual([0, 0, 5]);
});

test("a blow passes through waiting objects that touch, and the ground starts none", () => {
  const shot = { name: "shot", position: [-3, 0.5, 0], velocity: [6, 0, 0], colliders: cube(0.5, { friction: 0 }) };
  const row = {
    name: "row",
    position: [0, 0.5, 0],
    start: "hit",
    colliders: cube(0.5, { friction: 0 }),
    duplicate: { count: [2, 1, 2], spacing: [1, 0, 3] },
  };
  const stage = loadStage({ stage: 1, objects: [ground, shot, row] });
  near(
    ["shot", "row.0", "row.1"].reduce((sum, name) => sum + bodyAt(stage, 20, name).velocity[0], 0),
    6,
    0.01,
  );
  expect(stage.objects.slice(2).map(({ started }) => started)).toEqual([true, true, false, false]);
});

test("a trigger starts an object, which then gets its own velocity", () => {
  const objects = [
    { name: "runner", velocity: [3, 0, 0], position: [0, 5, 0] },
    { name: "rocket", start: { when: "passed" }, velocity: [0, 0, 2] },
  ];
  const passed = ({ world }) => world.body("runner").position[0] > 0.95;
  const stage = loadStage({ ...WEIGHTLESS, objects }, { triggers: { passed } });
  near(at(stage, 40).object("rocket").position, [0, 0, 2]);
});

test("settings of bodies, colliders, joints, systems and gravity can be keyed", () => {
  const stage = loadStage({
    stage: 1,
    keys: { gravity: keys([0, [0, 0, 0]], [30, [0, -6, 0]]) },
    objects: [
      {
        name: "late",
        position: [5, 0, 0],
        colliders: cube(),
        keys: { enabled: keys([0, false], [10, true]), friction: keys([0, 0.25, "step"], [5, 1]) },
      },
      { name: "free", keys: { mass: keys([0, 1, "step"], [20, 7]) } },
      { name: "wheel", position: [9, 0, 0], colliders: cube() },
    ],
    simulations: [
      {
        name: "main",
        joints: [{ type: "revolute", b: "wheel", axis: [0, 1, 0], keys: { "motor.velocity": keys([0, 0], [10, 3]) } }],
        systems: [{ type: "spring", name: "spring", b: "wheel", keys: { stiffness: keys([0, 1], [10, 5]) } }],
      },
    ],
  });
  expect([9, 10].map((frame) => at(stage, frame).object("late").visible)).toEqual([false, true]);
  const world = at(stage, 30).simulation("main").world();
  near(
    [world.body("free").velocity[1], world.body("free").mass, world.body("wheel").angularVelocity[1]],
    [-3, 7, 3],
    1e-3,
  );
  expect([world.body("late").colliders[0].friction, world.object("spring").stiffness]).toEqual([1, 5]);
});

test("an effector's field turns and moves with it, and can be switched on", () => {
  const fan = {
    name: "fan",
    role: "effector",
    rotation: aboutY(Math.PI / 2),
    field: { kind: "wind", velocity: [5, 0, 0] },
    keys: { enabled: keys([0, false], [10, true]) },
  };
  const leaf = { name: "leaf", mass: 0.001, colliders: sphere() };
  const blown = loadStage({ ...WEIGHTLESS, objects: [fan, leaf] });
  expect(bodyAt(blown, 10, "leaf").velocity).toEqual([0, 0, 0]);
  near(bodyAt(blown, 60, "leaf").velocity, [0, 0, -5], 0.01);

  const magnet = {
    name: "magnet",
    role: "effector",
    parent: "cart",
    position: [0, 1, 0],
    field: { kind: "attractor" },
    keys: { "field.strength": keys([0, 0], [10, 2]) },
  };
  const cart = { name: "cart", role: "passive", velocity: [1, 0, 0] };
  const field = at(loadStage({ ...WEIGHTLESS, objects: [magnet, cart] }), 30)
    .simulation("main")
    .world()
    .object("magnet");
  near([...field.position, field.strength], [1 - 1 / 120, 1, 0, 2]);
});

test("children follow their parents: a plain one as a part of its body, and a waiting one until it starts", () => {
  const stage = loadStage({
    ...WEIGHTLESS,
    objects: [
      { name: "arm", role: "passive", parent: "hub", position: [2, 0, 0], colliders: cube() },
      { name: "hub", velocity: [0, 1, 0], angularVelocity: [0, 1, 0], colliders: cube() },
      { name: "rider", parent: "hub", position: [1, 0.5, 0], start: { frame: 30 }, colliders: cube(0.25) },
      {
        name: "lamp",
        role: "passive",
        parent: "hub",
        position: [0, 0.2, 0],
        angularVelocity: [0, 3, 0],
        colliders: cube(),
      },
    ],
  });
  near(bodyAt(stage, 29, "hub").mass, 2000);
  near(bodyAt(stage, 29, "hub").velocity, [0, 1, 0]);
  const [cosine, sine] = [Math.cos(29 / 30), Math.sin(29 / 30)];
  near(stage.object("arm").position, [1 + cosine, 29 / 30, -sine], 1e-4);
  near(stage.object("rider").position, [1, 0.5 + 29 / 30, 0], 1e-4);
  near(stage.object("lamp").rotation, aboutY((4 * 29) / 30), 1e-4);
});

test("duplicators copy on a grid, at points and on a mesh, with their children", () => {
  const shape = { type: "mesh", vertices: [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1] };
  const stage = loadStage({
    stage: 1,
    objects: [
      { name: "box", position: [0, 5, 0], duplicate: { count: [2, 1, 2], spacing: [3, 0, 4] } },
      { name: "tag", role: "passive", parent: "box", duplicate: { vertices: [0, 1, 0, 0, 2, 0] } },
      { name: "tray", role: "passive", position: [10, 0, 0], colliders: [{ shape, scale: 2 }] },
      { name: "pea", position: [0, 1, 0], duplicate: { mesh: "tray" } },
    ],
  });
  expect(stage.objects).toHaveLength(4 + 8 + 1 + 4);
  expect(["box.3", "tag.1.1", "pea.3"].map((name) => stage.object(name).position)).toEqual([
    [3, 5, 4],
    [3, 7, 0],
    [12, 1, 2],
  ]);
  expect([stage.object("tag.1.1").parent.name, stage.object("tag.1.1").source]).toEqual(["box.1", "tag"]);
});

test("an object is dynamic in its first simulation and kinematic in later ones, each with its own settings", () => {
  const stage = loadStage({
    stage: 1,
    gravity: [0, -2, 0],
    objects: [
      { name: "ram", velocity: [3, 0, 0], mass: 1, colliders: cube() },
      { name: "block", position: [2, 0, 0], mass: 1000, colliders: cube() },
      { name: "drop", position: [0, 9, 0] },
    ],
    simulations: [
      { name: "hero", objects: ["ram"], gravity: [0, 0, 0], dt: 0.01 },
      { name: "debris", objects: ["ram", "block"], gravity: [0, 0, 0], config: { solver: "xpbd" }, substeps: 7 },
      { name: "rain", objects: ["drop"] },
    ],
  });
  near(at(stage, 30).object("ram").position, [3, 0, 0]);
  near(bodyAt(stage, 30, "ram", "debris").position, [3, 0, 0]);
  near(bodyAt(stage, 30, "block", "debris").velocity, [3, 0, 0], 0.05);
  near(bodyAt(stage, 30, "drop", "rain").velocity, [0, -2, 0]);
  expect(bodyAt(stage, 30, "ram", "debris").type).toBe("kinematic");
  expect(stage.simulation("debris").world().config).toMatchObject({ solver: { use: "xpbd" }, substeps: 7 });
  expect(stage.simulations.map(({ dt }) => 1 / dt)).toEqual([120, 60, 60]);
});

test("the stage of a scene moves as the scene does, bit for bit", () => {
  const scene = {
    version: 1,
    dt: 1 / 120,
    config: { solver: "impulses" },
    bodies: [
      { type: "static", colliders: ground.colliders },
      { name: "a", position: [0, 1, 0], velocity: [1, 0, 2], colliders: cube() },
      { position: [0.3, 3, 0], colliders: sphere() },
    ],
    joints: [{ type: "rope", b: "a", anchorA: [0, 2, 0] }],
    objects: [{ type: "field", kind: "drag", linear: 50 }],
  };
  const world = loadScene(scene);
  for (let step = 0; step < 120; step++) world.step();
  expect(posesAt(loadStage(stageFromScene(scene)), 30)).toEqual(world.readPoses(new Float64Array(21)));
});

test("a passive object that is broken gives way to its pieces, which have its colour, in a saved cache too", () => {
  const description = {
    ...WEIGHTLESS,
    frames: 10,
    objects: [
      { name: "wall", role: "passive", colliders: cube(), extras: { color: "#aa3322" } },
      { name: "shot", position: [-2, 0, 0], velocity: [20, 0, 0], colliders: sphere(0.3) },
    ],
    simulations: [{ name: "main", systems: [{ type: "destructible", body: "wall", pieces: 4 }] }],
  };
  const [stage, later] = [loadStage(description), loadStage(description)];
  later.simulation("main").cache.load(at(stage, 10).simulation("main").cache.save());
  const pieces = at(later, 10).bodies.filter((body) => !("role" in body));
  expect(pieces.map(({ extras }) => extras.color)).toEqual(Array(4).fill("#aa3322"));
  expect([0, 10].map((frame) => at(later, frame).object("wall").visible)).toEqual([true, false]);
});
