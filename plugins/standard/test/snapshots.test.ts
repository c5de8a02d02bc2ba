import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { createWorld, loadScene } from "trunnion";
import { MEMORY } from "trunnion/core";
import { describe, expect, test } from "vitest";
import { crashScene } from "./crash-scene.js";
import { box, near, PRESETS, refusal, run, solid } from "./support.js";

function midCrash(config = {}) {
  const world = loadScene(crashScene(), config);
  run(world, 0.6);
  return world;
}

function hashAfter(world, steps) {
  run(world, steps / 60);
  return world.hash();
}

describe.each(PRESETS)("under %s", (preset) => {
  test("a snapshot in mid-crash replays bit for bit, in the same world and in others", () => {
    // Long enough for bodies to fall asleep, under the one preset that gets there quickly.
    const steps = preset === "game" ? 200 : 15;
    const expected = hashAfter(midCrash({ preset }), steps);
    const world = midCrash({ preset });
    const [bytes, hash] = [world.snapshot(), world.hash()];
    expect(hashAfter(world, steps)).toBe(expected);
    for (const other of [
      world,
      createWorld({ preset, gravity: [1, 0, 0], dt: 1 }),
      loadScene(crashScene(), { preset }),
    ]) {
      other.restore(bytes);
      expect(other.hash()).toBe(hash);
      expect(hashAfter(other, steps)).toBe(expected);
    }
  });

  test("moving every table at every reserve changes nothing", () => {
    const world = loadScene(crashScene(), { preset });
    world.service(MEMORY).restless = true;
    run(world, 0.6);
    expect(world.hash()).toBe(midCrash({ preset }).hash());
  });

  test("a scene of the present state is strict JSON and goes on alike", () => {
    const world = loadScene(crashScene(), { preset });
    world.addJoint({
      type: "weld",
      a: "sleeper",
      b: world.addBody(solid(undefined, box(0.1), [-8, 1, 8])),
      anchor: [-8, 1, 8],
    });
    run(world, 0.2);
    const scene = world.toScene();
    const copy = loadScene(JSON.parse(JSON.stringify(scene)));
    expect(JSON.parse(JSON.stringify(scene))).toEqual(scene);
    expect([copy.body("ball").extras, copy.config]).toEqual([{ team: ["red"] }, world.config]);
    near(copy.joint("hinge").position, world.joint("hinge").position, 1e-9);
    for (const each of [world, copy]) run(each, 0.05);
    for (const [index, body] of world.bodies.entries()) near(copy.bodies[index].position, body.position, 0.005);
  });
});

test("restore keeps, revives and retires handles, and says which", () => {
  const world = midCrash();
  const [ball, door, hinge, cord] = [
    world.body("ball"),
    world.body("door"),
    world.joint("hinge"),
    world.object("cord"),
  ];
  const [bytes, position] = [world.snapshot(), door.position];
  door.userData = "mine";
  world.removeBody(door);
  world.removeBody("bob");
  const late = world.addBody({ name: "late" });
  expect([hinge.removed, cord.removed]).toEqual([true, true]);
  const events = [];
  world.on("restore", ({ added, removed }) =>
    events.push([added, removed].map((list) => list.map(({ name }) => name))),
  );
  world.restore(bytes);
  expect(events).toEqual([[["door", "bob", "hinge", "cord"], ["late"]]]);
  for (const [now, before] of [
    [world.body("ball"), ball],
    [world.body("door"), door],
    [hinge.b, door],
    [world.object("cord"), cord],
  ]) {
    expect(now).toBe(before);
  }
  expect([door.position, door.userData, cord.stiffness]).toEqual([position, "mine", 900]);
  expect([world.addBody({ name: "late" }).id, late.removed]).toEqual([late.id, true]);
});

test("a snapshot opens under another config, from the same state", () => {
  const world = midCrash();
  const other = createWorld({ preset: "reference" });
  other.restore(Buffer.concat([Buffer.of(0), world.snapshot()]).subarray(1));
  expect([other.hash(), other.time, other.config.preset]).toEqual([world.hash(), world.time, "reference"]);
  run(other, 3);
  expect(other.bodies.filter((body) => body.position[1] < -0.01)).toEqual([]);
});

test("a snapshot without shapes opens where the geometry has been, and only there", () => {
  const world = midCrash();
  const [bytes, hash] = [world.snapshot({ shapes: false }), world.hash()];
  expect(bytes.length).toBeLessThan(world.snapshot().length);
  world.removeBody("ground");
  for (let i = 1; i < 200; i++) world.removeBody(world.addBody(solid("passing", box(i), [0, 0, 0])));
  world.restore(bytes);
  expect(world.hash()).toBe(hash);
  expect(refusal(() => createWorld().restore(bytes)).code).toBe("snapshot-incomplete");
});

test("a snapshot has the same bytes in an array of the user's, and leaves alone one that it cannot use", () => {
  const world = midCrash();
  const fresh = world.snapshot();
  const room = new Uint8Array(fresh.length + 16).fill(255);
  for (const into of [room.subarray(1), room.subarray(24)]) {
    expect(Buffer.compare(world.snapshot({ into }), fresh)).toBe(0);
    expect(room.every((byte) => byte === 255)).toBe(true);
  }
  const bytes = world.snapshot({ into: room.subarray(8) });
  expect(bytes.buffer).toBe(room.buffer);
  expect(Buffer.compare(bytes, fresh)).toBe(0);
  expect([...room.subarray(0, 8), ...room.subarray(-8)]).toEqual(Array(16).fill(255));
  expect(refusal(() => world.snapshot({ into: [] })).path).toBe("into");
});

test("a world's own snapshot is checked like any other, and read anew when another is written over it", () => {
  const world = loadScene({ version: 1, bodies: [solid("first", box(1), [0, 0, 0])] });
  const other = loadScene({ version: 1, bodies: [solid("other", box(1), [0, 0, 0])] });
  const bytes = world.snapshot();
  for (let at = 0; at < bytes.length; at++) {
    bytes[at] ^= 128;
    expect(() => world.restore(bytes)).toThrow();
    bytes[at] ^= 128;
  }
  expect(other.snapshot({ into: bytes }).buffer).toBe(bytes.buffer);
  world.restore(bytes);
  expect(world.bodies.map(({ name }) => name)).toEqual(["other"]);
});

test("a rollback brings back names, extras and settings as they were, however often", () => {
  const world = loadScene({ version: 1, bodies: [solid("first", box(1), [0, 0, 0])] });
  const [first, bare] = [world.body("first"), world.snapshot()];
  first.extras = { hits: [1] };
  const marked = world.snapshot();
  for (let turn = 0; turn < 2; turn++) {
    first.extras.hits.push(2);
    world.configure({ dt: 1 });
    world.restore(marked);
    expect([first.extras, world.config.dt]).toEqual([{ hits: [1] }, 1 / 60]);
  }
  world.restore(bare);
  expect(first.extras).toBeUndefined();

  world.removeBody(first);
  world.addBody({ name: "second" });
  const copy = createWorld();
  copy.restore(world.snapshot());
  expect(copy.bodies.map(({ name }) => name)).toEqual(["second"]);
});

test("a snapshot that is cut short, altered or newer is refused by name, and the world stays", () => {
  const world = midCrash();
  const bytes = world.snapshot();
  run(world, 0.1);
  const hash = world.hash();
  const codeOf = (input) => refusal(() => world.restore(input)).code;
  const place = fc.oneof(fc.nat(200), fc.nat(bytes.length - 1));
  fc.assert(
    fc.property(place, fc.integer({ min: 1, max: 255 }), (at, bits) => {
      expect(codeOf(bytes.slice(0, at))).toBe("snapshot-truncated");
      expect(codeOf(bytes.map((byte, i) => (i === at ? byte ^ bits : byte)))).toMatch(/^snapshot-/);
    }),
    { seed: 3, numRuns: 300 },
  );
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 300 }), fc.nat(24), (noise, kept) => {
      expect(codeOf(Uint8Array.of(...bytes.slice(0, kept), ...noise))).toMatch(/^snapshot-/);
    }),
    { seed: 4, numRuns: 300 },
  );
  expect(codeOf(bytes.map((byte, i) => (i === 4 ? 4 : byte)))).toBe("snapshot-version");
  expect(codeOf(bytes.map((byte, i) => (i === 4 ? 1 : byte)))).toBe("snapshot-corrupt");
  expect(codeOf(Uint8Array.of(...bytes, 0))).toBe("snapshot-corrupt");
  expect(codeOf("bytes")).toBe("invalid-value");
  expect(world.hash()).toBe(hash);
});

describe("stored data keeps opening", () => {
  const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
  const scene = () => JSON.parse(fixture("scene-v1.json").toString());

  test("a scene of version 1", () => {
    const world = loadScene(scene());
    expect([world.bodies.length, world.joints.length, world.objects.length]).toEqual([18, 1, 2]);
    near(world.body("ball").mass, (1000 * Math.PI) / 6, 1e-9);
  });

  test.each([1, 2])("a snapshot of version %i, which holds the state of that scene", (version) => {
    const world = createWorld();
    const bytes = gunzipSync(fixture(`snapshot-v${version}.bin.gz`));
    expect(bytes.readUInt32LE(4)).toBe(version);
    world.restore(bytes);
    const { bodies, joints, objects } = scene();
    expect(world.toScene().bodies).toEqual(bodies);
    expect([world.joint("hinge").limits, world.object("cord").length]).toEqual([joints[0].limits, objects[0].length]);
    run(world, 2);
    near(world.joint("hinge").anchor, [1.5, 0.6, 1], 0.01);
    expect(world.body("sleeper").sleeping).toBe(true);
  });

  test("a snapshot of version 3, which leaves out what a row of 300 crates repeats", () => {
    const world = createWorld();
    const bytes = gunzipSync(fixture("snapshot-v3.bin.gz"));
    expect(bytes.readUInt32LE(4)).toBe(3);
    world.restore(bytes);
    const crate = (_, i) => [[2 * i, 0.5, 0], i === 150 ? 8000 : 1000, [0, 0, i < 200 ? 0 : 1]];
    expect(world.bodies.map(({ position, mass, velocity }) => [position, mass, velocity])).toEqual(
      Array.from({ length: 300 }, crate),
    );
  });
});
