import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadStage } from "trunnion/stage";
import { expect, onTestFinished, test } from "vitest";
import { at, cached, described, fixture, hashes, keys, near, seen } from "./parts.js";

function played(description) {
  const stage = loadStage(description);
  return Array.from({ length: stage.frames + 1 }, (_, frame) => [seen(stage, frame), hashes(stage, frame)]);
}

test("seeking in any order gives the bits of playing, in the caches and in the worlds", () => {
  const [frames, stage] = [played(described()), loadStage(described())];
  expect(frames[40][0].states.map(([started]) => started)).toEqual([false, false, true, true, true, true, false]);
  for (const frame of [33, 7, 40, 0, 21, 20, 39, 12]) {
    expect([seen(stage, frame), hashes(stage, frame)]).toEqual(frames[frame]);
    if (frame === 21) stage.simulation("debris").cache.free();
    if (frame === 20) stage.simulation("hero").cache.free();
  }
});

test.each([
  ["a colour", "ball", { extras: { color: "#000000" } }, [40, 40, 40]],
  ["a crate", "crate", { mass: 3 }, [40, 0, 40]],
  ["the ground", "ground", { position: [0, -0.1, 0] }, [0, 0, 40]],
  ["a start", "ball", { start: { frame: 25 } }, [12, 12, 40]],
  ["a starting velocity", "ball", { velocity: [0, 2, 0] }, [12, 12, 40]],
  ["a first key", "crate", { keys: { strength: keys([33, 0], [36, 0.5]) } }, [40, 33, 40]],
  [
    "a parent's later key",
    "hand",
    { keys: { position: keys([0, [-4, 0.6, 0]], [12, [-2, 1, 0]], [30, [-2, 1, 0]], [35, [0, 0, 0]]) } },
    [30, 30, 40],
  ],
  [
    "the wind",
    "fan",
    { keys: { "field.velocity": keys([5, [0, 0, 0]], [25, [0, 0, 6]], [30, [1, 0, 0]]) } },
    [40, 40, 25],
  ],
])("an edit of %s drops only the frames that it affects", (_, name, changes, kept) => {
  const stage = at(loadStage(described()), 40);
  stage.editObject(name, changes);
  expect(cached(stage)).toEqual(kept);
  const fresh = loadStage(stage.toJSON());
  expect([seen(stage, 40), hashes(stage, 40)]).toEqual([seen(fresh, 40), hashes(fresh, 40)]);
});

test("the stage's gravity spares a simulation that has its own, and its length spares all", () => {
  const stage = at(loadStage(described()), 40);
  stage.edit({ frames: 30 });
  expect([stage.frame, ...cached(stage)]).toEqual([30, 30, 30, 30]);
  stage.edit({ frames: 50, gravity: [0, -1, 0] });
  expect(cached(stage)).toEqual([0, 0, 30]);
});

test("a saved cache is loaded whole, in part if the stage has changed since, and is gone on from", async () => {
  const source = loadStage(described());
  await source.bake();
  expect(source.simulations.map(({ cache }) => cache.baked)).toEqual([true, true, true]);
  const load = (stage) => stage.simulations.map(({ name, cache }) => cache.load(source.simulation(name).cache.save()));
  const same = loadStage({ ...described(), frames: 50 });
  expect(load(same)).toEqual(new Array(3).fill({ stale: false, frames: 40 }));
  expect(seen(same, 31)).toEqual(seen(source, 31));
  expect(seen(same, 50)).toEqual(seen(loadStage(same.toJSON()), 50));

  const changed = loadStage(described());
  changed.editObject("ball", { velocity: [1, 0, 0] });
  expect(load(changed).map(({ stale }) => stale)).toEqual([true, true, false]);
  expect(cached(changed)).toEqual([12, 12, 40]);
  expect(load(loadStage(described(), { config: { solver: "pbd" } }))).toEqual(
    new Array(3).fill({ stale: true, frames: 0 }),
  );
});

test("frames that a new simulation does not repeat are dropped, and not joined to it", () => {
  let due = 5;
  const description = {
    stage: 1,
    objects: [{ name: "ball", start: { when: "due" } }],
    simulations: [{ name: "a" }, { name: "b" }],
  };
  const open = () => loadStage(description, { triggers: { due: ({ frame }) => frame >= due } });
  const bytes = at(open(), 20).simulation("a").cache.save();
  due = 10;
  const stage = open();
  stage.simulation("a").cache.load(bytes);
  at(stage, 20).seek(25);
  expect([seen(stage, 15), hashes(stage, 15)]).toEqual([seen(open(), 15), hashes(open(), 15)]);
});

test("a damaged cache is refused by its cause, and the cache stays", () => {
  const { cache } = at(loadStage(described()), 9).simulation("hero");
  const bytes = cache.save();
  expect(() => cache.load(bytes.subarray(0, -1))).toThrow(/cut short/);
  expect(() => cache.load(bytes.with(900, bytes[900] ^ 1))).toThrow(/checksum/);
  expect(() => cache.load(bytes.with(8, 2))).toThrow(/format version 2/);
  expect(() => cache.load(new TextEncoder().encode("{}"))).toThrow(/not a point cache/);
  expect(cache.frames).toBe(9);
});

test("an interrupted bake leaves the earlier file whole", async () => {
  const folder = mkdtempSync(join(tmpdir(), "trunnion-stage-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [stage, file, stopper] = [loadStage(described()), join(folder, "hero.cache"), new AbortController()];
  const { cache } = stage.simulation("hero");
  await cache.bake({ file });
  const earlier = readFileSync(file);
  stage.editObject("ball", { mass: 2 });
  const onProgress = (frame) => frame === 17 && stopper.abort();
  await expect(cache.bake({ file, onProgress, signal: stopper.signal })).rejects.toThrow(/aborted/);
  expect([cache.frames, readdirSync(folder), readFileSync(file).equals(earlier)]).toEqual([17, ["hero.cache"], true]);
  expect(await cache.loadFile(file)).toEqual({ stale: true, frames: 0 });
  await cache.bake({ file });
  expect(await cache.loadFile(file)).toEqual({ stale: false, frames: 40 });
});

test("the stage and the cache of format version 1 open", async () => {
  const stage = loadStage(described());
  expect(await stage.simulation("air").cache.loadFile(fixture("v1.air.cache"))).toEqual({ stale: false, frames: 40 });
  near(at(stage, 12).object("ball").position, [-2, 1, 0]);
  const [x, y, z] = at(stage, 40).object("lantern").position;
  near(Math.hypot(x - 2, y - 3, z), Math.SQRT2, 0.01);
  expect(x).toBeLessThan(2);
  const [{ vertices, indices }] = stage.systems[0].draw();
  expect([[...vertices.subarray(0, 3)], vertices[11] > 0.5, [...indices]]).toEqual([
    [5, 3, 0],
    true,
    [0, 2, 1, 1, 2, 3],
  ]);
});
