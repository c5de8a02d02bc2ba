import { expect, test } from "vitest";
import { choicesOf, configOf, withChoice } from "../src/choices.js";
import { readAddress, writeAddress } from "../src/page/model/address.js";
import { pick } from "../src/page/model/hold.js";
import { Session } from "../src/page/model/session.js";
import { Timeline } from "../src/page/model/timeline.js";

const source = {
  name: "ball",
  description: "",
  scene: () => ({
    version: 1,
    bodies: [{ name: "ball", colliders: [{ shape: { type: "sphere", radius: 1 } }] }],
    objects: [{ type: "spring", name: "spring", b: "ball", anchorA: [0, 2, 0], stiffness: 10 }],
  }),
};

test("an address holds the whole set-up", () => {
  const views = [{}, { solver: "xpbd", "solver.iterations": 2, dt: 1 / 240, gravity: [0, -1, 0], word: "7" }, {}];
  const address = { scene: "a&b #1.json", views, show: ["shapes", "boxes"], speed: 0.5, paused: true };
  expect(readAddress(writeAddress(address))).toEqual(address);
  expect(readAddress("#c.sleep=false").views).toEqual([{}, {}, { sleep: false }]);
  expect(readAddress("#views=1e9").views).toHaveLength(4);
});

test("choices made one by one give the config that they give at once", () => {
  const [run] = new Session(source, [{}], []).runs;
  const edits = {
    substeps: 3,
    integrator: "rk4",
    preset: "precise",
    "solver.slop": 0.001,
    solver: "impulses",
    "solver.iterations": 2,
  };
  for (const [key, value] of Object.entries(edits)) {
    run.choose(key, value);
    expect(new Session(source, [run.choices], []).runs[0].world.config).toEqual(run.world.config);
  }
  expect(choicesOf(configOf(run.choices))).toEqual(run.choices);
  expect(() => run.choose("solver.iterations", -1)).toThrow(/iterations/);
  expect(run.choices["solver.iterations"]).toBe(2);
  expect(withChoice({ "spring.damping": 1, dt: 1 }, "preset", "game")).toMatchObject({ "spring.damping": 1, dt: 1 });
});

test("worlds with different steps keep to one clock, and one that throws stops alone", () => {
  const apply = (world) => {
    if (!world.config.sleep) throw new Error("no");
  };
  const session = new Session({ ...source, controls: { apply } }, [{ dt: 0.1 }, { dt: 0.025 }, { sleep: false }], []);
  session.step(10);
  expect(session.runs.map(({ world }) => world.time)).toEqual([0.2, 0.225, 0].map((time) => expect.closeTo(time)));
  expect(session.runs.map(({ fault }) => fault)).toEqual([undefined, undefined, "no"]);
});

test("going back keeps the present choices, lets go of what was held, and forgets the future at the next step", () => {
  const session = new Session(source, [{}], []);
  const [run] = session.runs;
  pick(run.world, [0, 0, 5], [0, 0, -1]).hold(run.world);
  for (let step = 0; step < 5; step++) session.step();
  run.choose("dt", 0.01);
  run.choose("spring.damping", 2);
  session.seek(2);
  expect([run.world.joints.length, run.world.config.dt, run.world.object("spring").damping]).toEqual([0, 0.01, 2]);
  session.step();
  expect(session.timeline.moments.map(({ time }) => 60 * time)).toEqual([0, 1, 2, 2.6].map((at) => expect.closeTo(at)));
});

test("the energy counts objects made of points", () => {
  const rag = { type: "cloth", vertices: [0, 3, 0, 2, 3, 0, 0, 3, 1], indices: [0, 2, 1], density: 2 };
  const session = new Session({ ...source, scene: () => ({ version: 1, objects: [rag] }) }, [{}], []);
  session.step(30);
  const [first, last] = session.timeline.moments.map(({ samples }) => samples[0].energy);
  expect(first).toBeCloseTo(2 * 9.81 * 3);
  expect(last / first).toBeCloseTo(1, 1);
});

test("a full timeline keeps its start, its end and no wide gap", () => {
  const timeline = new Timeline({ moments: 1000, bytes: 500 });
  for (let time = 0; time <= 1000; time++) timeline.record({ time, samples: [{ snapshot: new Uint8Array(10) }] });
  const times = timeline.moments.map(({ time }) => time);
  expect([times.length, times[0], times.at(-1)]).toEqual([50, 0, 1000]);
  expect(Math.max(...times.slice(1).map((time, at) => time - times[at]))).toBeLessThan(100);
});
