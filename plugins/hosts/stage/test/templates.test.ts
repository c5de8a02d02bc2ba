import { chain, combine, dominoes, loadStage, pile, wreckingBall } from "trunnion/stage";
import { expect, test } from "vitest";
import { at, near } from "./parts.js";

const actives = (stage) => stage.objects.filter(({ role }) => role === "active");
const shifts = (stage, frame) => {
  const starts = actives(at(stage, 0)).map(({ position }) => position);
  return actives(at(stage, frame)).map(({ position }, index) =>
    Math.hypot(...position.map((x, k) => x - starts[index][k])),
  );
};

test("the wall stands until the ball comes, and then falls", () => {
  const stage = loadStage(wreckingBall({ frame: 20 }));
  expect(Math.max(...shifts(stage, 20))).toBeLessThan(0.01);
  expect(shifts(stage, 110).filter((shift) => shift > 0.5).length).toBeGreaterThan(20);
});

test.each([0.05, 0.5, 3])("dominoes %d m tall fall to the last, round a bend", (height) => {
  const bend = Array.from({ length: 13 }, (_, k) => [
    4 * height * Math.sin(k / 8),
    0,
    4 * height * (1 - Math.cos(k / 8)),
  ]);
  const description = dominoes({ path: bend, size: [height / 2, height, height / 8] });
  const stage = at(loadStage(description), Math.round(130 * Math.sqrt(height)));
  expect(Math.max(...actives(stage).map(({ position }) => position[1]))).toBeLessThan(0.3 * height);
});

test("a chain hangs from its hook, or between its ends", () => {
  const loose = loadStage(chain({ from: [0, 4, 0], to: [0, 1, 0] }));
  near(at(loose, 30).object("chain-11").position, [0, 1.125, 0], 0.02);
  const held = loadStage(chain({ held: true, to: [2, 4, 2] }));
  expect(Math.max(...shifts(held, 30))).toBeLessThan(0.25);
});

test("a pile comes to the ground, and its seed decides it", () => {
  const stage = at(loadStage(pile({ count: 30 })), 100);
  expect(Math.max(...actives(stage).map(({ position }) => position[1]))).toBeLessThan(1.5);
  expect(pile({ seed: 2 })).toEqual(pile({ seed: 2 }));
  expect(pile({ seed: 2 })).not.toEqual(pile({ seed: 3 }));
  expect(() => pile({ count: 1e9 })).toThrow(/^count: /);
});

test("templates combine on one ground", () => {
  const stage = loadStage(combine(chain(), chain({ name: "other", position: [0, 0, 2] }), { fps: 24 }));
  expect([stage.objects.length, stage.simulation("main").world().joints.length, stage.fps]).toEqual([27, 24, 24]);
});
