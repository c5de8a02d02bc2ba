import { expect, test } from "vitest";
import { error, lengthsOf, mean, run, slopeOf } from "../../../kits/particles/test/support.js";
import { collapse, drainBin, lubeRunOut, pourHeap, reposeOf } from "./experiments.js";

const degrees = (angle: number) => (180 * angle) / Math.PI;

test.each([1, 3])("a column of aspect %i runs out as far as Lube measured, and stops within 2 s", (aspect) => {
  const { grains, runOut } = collapse(aspect);
  expect(error(runOut, lubeRunOut(aspect))).toBeLessThan(0.4);
  expect(mean(lengthsOf(grains.velocities))).toBeLessThan(0.002);
});

test("a poured heap stands at its friction angle, and does not creep in 30 s", () => {
  const { world, grains } = pourHeap(0.56);
  const angle = reposeOf(grains);
  expect(Math.abs(angle - degrees(0.56))).toBeLessThan(5);
  run(world, 1800);
  expect(Math.abs(reposeOf(grains) - angle)).toBeLessThan(1);
}, 300_000);

test.each([0.42, 0.7])("so does one with a friction angle of %f", (frictionAngle) => {
  expect(Math.abs(reposeOf(pourHeap(frictionAngle, 14).grains) - degrees(frictionAngle))).toBeLessThan(5);
});

test("a bin drains at a steady rate while its level halves", () => {
  const left = drainBin(4);
  const [early, late] = [left.slice(30, 120), left.slice(150)].map(slopeOf);
  expect(left.at(-1)[1]).toBeLessThan(0.5 * left[0][1]);
  // A liquid's rate would have fallen by a fifth.
  expect(error(late, early)).toBeLessThan(0.1);
});
