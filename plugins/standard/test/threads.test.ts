import { execFileSync } from "node:child_process";
import { createWorld, loadScene } from "trunnion";
import { defineBroadPhase, defineNarrowPhase, defineSolver, MEMORY } from "trunnion/core";
import { expect, test } from "vitest";

const SHAPES = [
  { type: "box", halfExtents: [0.3, 0.3, 0.3] },
  { type: "sphere", radius: 0.35 },
  { type: "capsule", radius: 0.2, halfHeight: 0.2 },
];

/** Enough bodies, contacts and joints on a heightfield for every stage to be shared out. */
function crowd() {
  const heights = Array.from({ length: 400 }, (_, i) => 0.05 * (i % 3));
  const ground = { type: "heightfield", rows: 20, columns: 20, heights, cellSize: [1, 1] };
  const place = (i) => [0.65 * (i % 16) - 5, 0.5 + 0.68 * (i >> 8), 0.65 * ((i >> 4) % 16) - 5];
  const bodies = Array.from({ length: 768 }, (_, i) => ({
    name: `b${i}`,
    position: place(i),
    colliders: [{ shape: SHAPES[i % 3], restitution: i % 50 === 0 ? 0.5 : 0 }],
  }));
  const joints = bodies
    .slice(512)
    .map(({ name }, i) => ({ type: "spherical", a: `b${i + 256}`, b: name, anchor: place(i + 256) }));
  return { version: 1, bodies: [{ type: "static", colliders: [{ shape: ground }] }, ...bodies], joints };
}

function hashAfter(world, steps, each = (_step) => {}) {
  for (let step = 0; step < steps; step++) {
    each(step);
    world.step();
  }
  const hash = world.hash();
  world.dispose();
  return hash;
}

test("the hash is the same with any number of threads, also when that changes on the way", () => {
  const alone = hashAfter(loadScene(crowd()), 60);
  expect(hashAfter(loadScene(crowd(), { threads: 2 }), 60)).toBe(alone);
  const world = loadScene(crowd());
  expect(hashAfter(world, 60, (step) => step % 20 === 5 && world.configure({ threads: step === 25 ? 1 : 3 }))).toBe(
    alone,
  );
});

test("tables may move while workers are at the narrow phase", () => {
  const world = loadScene(crowd(), { threads: 2 });
  const moving = hashAfter(world, 24, (step) => {
    world.service(MEMORY).restless = step === 20;
  });
  expect(moving).toBe(hashAfter(loadScene(crowd()), 24));
});

test("bodies that are thrown from place to place end and begin the same contacts with any number of threads", () => {
  const [alone, together] = [1, 2].map((threads) => {
    const world = loadScene(crowd(), { threads });
    return hashAfter(world, 40, (step) => {
      world.body(`b${7 * step}`).position = [(step % 9) - 4, 0.6, (step % 7) - 3];
      if (step % 8 === 7) world.removeBody(world.body(`b${300 + step}`));
    });
  });
  expect(together).toBe(alone);
});

test("plugins are asked to anticipate only in a world with threads", () => {
  const calls = [];
  const spy = (name, method) => () => ({
    anticipate: () => calls.push(`${name} anticipates`),
    [method]: () => calls.push(name),
    timeOfImpact: () => Infinity,
  });
  const broadPhase = defineBroadPhase({ name: "b", useFactory: () => ({ update: () => calls.push("broad") }) });
  const narrowPhase = defineNarrowPhase({ name: "n", useFactory: spy("narrow", "collide") });
  const solver = defineSolver({ name: "s", useFactory: spy("solver", "solve") });
  for (const threads of [1, 2]) {
    const world = createWorld({ broadPhase, narrowPhase, solver, threads });
    world.addBody({ colliders: [{ shape: SHAPES[1] }] });
    hashAfter(world, 1);
  }
  expect(calls).toEqual([
    ...["broad", "narrow", "solver"],
    ...["narrow anticipates", "broad", "narrow", "solver anticipates", "solver"],
  ]);
});

test("too many threads are refused by name", () => {
  expect(() => createWorld({ threads: 65 })).toThrow(/^threads: /);
});

const runScript = (source) =>
  execFileSync(process.execPath, ["--input-type=module", "-e", source], { encoding: "utf8", timeout: 100_000 }).trim();

test("idle workers use no core, and let the process end", () => {
  const used = runScript(`
    import { loadScene } from "trunnion";
    const world = loadScene({ version: 1 }, { threads: 2 });
    const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
    world.step();
    // The worker's start and the compiler's threads must be over first.
    let least = Infinity;
    for (let i = 0; i < 20 && least > 0.05; i++) {
      const before = process.cpuUsage();
      await pause();
      least = Math.min(least, process.cpuUsage(before).user / 500_000);
    }
    console.log(least <= 0.05);`);
  expect(used).toBe("true");
});

test("a worker that dies gives an error, and the world goes on without it", () => {
  const said = runScript(`
    import { createWorld } from "trunnion";
    const started = new Promise((resolve) => process.once("worker", resolve));
    const world = createWorld({ threads: 2 });
    const alive = setInterval(() => {}, 100);
    await (await started).terminate();
    clearInterval(alive);
    try { world.step(); } catch (error) { console.log(error.code); }
    world.step();
    console.log(world.config.threads);`);
  expect(said.split("\n")).toEqual(["worker-died", "1"]);
});

test("a worker that dies in the middle of a job gives an error, and no hang", () => {
  const said = runScript(`
    import { createWorld } from "trunnion";
    import { THREADS } from "trunnion/core";
    // A module whose one export, "task", traps. The calling thread gets a slow stand-in, so that the worker takes a piece.
    const sections = [[1, 4, 1, 0x60, 0, 0], [3, 2, 1, 0], [7, 8, 1, 4, ...Buffer.from("task"), 0, 0], [10, 5, 1, 3, 0, 0, 11]];
    const sharedCode = Uint8Array.of(0, ...Buffer.from("asm"), 1, 0, 0, 0, ...sections.flat());
    const task = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    const world = createWorld({ threads: 2 });
    const module = { sharedCode, tables: [], calls: { task } };
    try {
      for (let job = 0; job < 1000; job++) world.service(THREADS).run(module, "task", 0, 64, 1);
    } catch (error) { console.log(error.code, /incomplete/.test(error.message)); }
    world.step();
    console.log(world.config.threads);`);
  expect(said.split("\n")).toEqual(["worker-died true", "1"]);
});
