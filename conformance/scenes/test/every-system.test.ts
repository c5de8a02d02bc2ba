import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { createWorld, listPlugins, loadScene } from "trunnion";
import { expect, test } from "vitest";
import { everySystem } from "../src/every-system.js";

const namesIn = (slot) =>
  listPlugins()
    .filter((plugin) => plugin.slot === slot)
    .map(({ name }) => name);

function stepped(world, steps) {
  for (let step = 0; step < steps; step++) world.step();
  return world;
}

const after = (steps, config = {}) => stepped(loadScene(everySystem.scene(), config), steps);
const furthestApart = (a, b) => a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);

test("the scene has an object of every built-in system", () => {
  const { objects } = everySystem.scene();
  expect(objects.map(({ type }) => type).sort()).toEqual(namesIn("system"));
});

test("threads do not change the result", () => {
  const hash = after(30).hash();
  const threaded = after(30, { threads: 2 });
  expect(threaded.hash()).toBe(hash);
  threaded.dispose();
});

test("looking at a world does not change its future", () => {
  const world = loadScene(everySystem.scene());
  for (let step = 0; step < 30; step++) {
    world.step();
    world.toScene();
    for (const object of world.objects) object.draw();
    world.object("sound").render(8000);
  }
  expect(world.hash()).toBe(after(30).hash());
});

test("the solver can be swapped under them all", () => {
  const world = after(10);
  world.on("diverged", ({ body }) => expect.unreachable(`${body.name} diverged`));
  for (const solver of namesIn("solver")) {
    world.configure({ solver });
    stepped(world, 6);
    for (const { position } of world.bodies.filter(({ type }) => type === "dynamic")) {
      expect(position[1], solver).toBeGreaterThan(0);
    }
  }
});

test("a scene of the present state goes on alike", () => {
  const world = after(30);
  const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
  expect(copy.bodies.length).toBe(world.bodies.length);
  for (const each of [world, copy]) stepped(each, 2);
  for (const { name, positions } of world.objects.filter((object) => object.positions)) {
    expect(furthestApart(positions, copy.object(name).positions), name).toBeLessThan(0.005);
  }
});

test("each field of each description can be read, and assigned what it holds", () => {
  const world = after(30);
  for (const { type, name, ...fields } of world.toScene().objects) {
    const object = world.object(name);
    for (const field of Object.keys(fields)) {
      const value = object[field];
      expect(value, `${type}.${field}`).toBeDefined();
      object[field] = value;
    }
  }
  expect(stepped(world, 5).objects.length).toBe(namesIn("system").length);
});

test("removing the objects or the bodies leaves none that an object made, and restoring brings all back", () => {
  const world = after(30);
  const bytes = world.snapshot();
  const hash = stepped(world, 10).hash();
  for (const object of [...world.objects]) {
    world.removeObject(object);
    world.step();
  }
  expect(world.bodies.filter(({ owner }) => owner)).toEqual([]);
  world.restore(bytes);
  for (const body of [...world.bodies].reverse()) {
    world.removeBody(body);
    world.step();
  }
  expect(world.bodies).toEqual([]);
  world.restore(bytes);
  expect(stepped(world, 10).hash()).toBe(hash);
});

test("a stored snapshot of version 1 with every system opens whole, and goes on", () => {
  const fixture = (name) => gunzipSync(readFileSync(new URL(`fixtures/${name}.gz`, import.meta.url)));
  const world = createWorld();
  world.restore(fixture("every-system-v1.bin"));
  // The scene was written from the same state. A later release may describe more.
  const { bodies, joints, objects } = JSON.parse(fixture("every-system-v1.json").toString());
  expect(objects.length).toBe(17);
  expect(JSON.parse(JSON.stringify(world.toScene()))).toMatchObject({ bodies, joints, objects });
  const reloaded = loadScene({ version: 1, bodies, joints, objects });
  for (const each of [world, reloaded]) {
    expect(stepped(each, 60).body("raft").position[1]).toBeGreaterThan(0.3);
    expect(each.object("emitter").positions.length).toBeGreaterThan(0);
  }
});
