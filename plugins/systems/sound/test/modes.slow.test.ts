import { createWorld } from "trunnion";
import { quat } from "trunnion/core";
import { expect, test } from "vitest";
import { tube } from "../../../kits/elasticity/test/shapes.js";
import { box, error, frequenciesOf, peakOf, run, SPEED } from "./support.js";

/** The first frequency of a free beam whose section has this radius of gyration. */
const beam = (gyration: number, length: number) => (3.5608 * gyration * SPEED) / length ** 2;
/** What a plate's frequency parameter ω a² √(ρ t / D) is multiplied by. */
const plate = (thickness: number, size: number) =>
  (thickness * SPEED) / Math.sqrt(12 * 0.91) / (2 * Math.PI * size ** 2);
const mesh = (radius, wall, length) => ({ type: "mesh", ...tube(radius, wall, length) });
const slanted = [-0.2, 0.2].flatMap((x) =>
  [-0.005, 0.005].flatMap((y) => [-0.01, 0.01].map((z) => quat.rotate(quat.unit([1, 5, 3, 8]), [x, y, z]))),
);

test.each([
  ["a rod", { type: "cylinder", radius: 0.01, halfHeight: 0.2 }, [1, 1].map(() => beam(0.005, 0.4)), 0.01],
  ["a pipe", mesh(0.0115, 0.002, 0.6), [1, 1].map(() => beam(Math.hypot(0.0125, 0.0105) / 2, 0.6)), 0.015],
  ["a bar that is a slanted hull", { type: "hull", points: slanted }, [beam(0.01 / Math.sqrt(12), 0.4)], 0.005],
  ["a square plate", box(1, 0.01, 1), [13.468, 19.596, 24.27, 34.8, 34.8].map((x) => x * plate(0.01, 1)), 0.005],
  [
    "a disc",
    { type: "cylinder", radius: 0.1, halfHeight: 0.001 },
    [5.358, 5.358, 9.003].map((x) => x * plate(0.002, 0.1)),
    0.01,
  ],
  ["a thin shell", mesh(0.04, 0.002, 0.1), [1, 1].map(() => (6 / Math.sqrt(5)) * plate(0.002, 0.04)), 0.01],
  // It twists at ω R / c = 2.501 for the speed c of shear waves, in five ways (Lamb).
  ["a ball", { type: "sphere", radius: 0.1 }, Array(5).fill((2.501 * SPEED) / Math.sqrt(2.6) / (0.2 * Math.PI)), 0.005],
])("%s has the frequencies of theory", (_, shape, expected, tolerance) => {
  const found = frequenciesOf([shape]);
  for (const [mode, frequency] of expected.entries()) expect(error(found[mode], frequency)).toBeLessThan(tolerance);
});

test("the prongs of a fork swing as cantilevers, a little lower for their yielding root", () => {
  const prongs = [-0.006, 0.006].map((x) => ({ shape: box(0.004, 0.08, 0.006), position: [x, 0.04, 0] }));
  const [first] = frequenciesOf([...prongs, { shape: box(0.016, 0.01, 0.006), position: [0, -0.005, 0] }], {
    modes: 4,
  });
  const clamped = (0.5596 * 0.004 * SPEED) / (Math.sqrt(12) * 0.08 ** 2);
  expect(first / clamped).toBeGreaterThan(0.9);
  expect(first / clamped).toBeLessThan(1);
});

test("two halves that meet ring as one bar, and two bars apart as two", () => {
  const whole = beam(0.01 / Math.sqrt(12), 0.4);
  const halves = [-0.1, 0.1].map((x) => ({ shape: box(0.2, 0.01, 0.02), position: [x, 0, 0] }));
  expect(error(frequenciesOf(halves, { modes: 4 })[0], whole)).toBeLessThan(0.005);
  const apart = frequenciesOf(
    [0, 0.1].map((z) => ({ shape: box(0.4, 0.01, 0.02), position: [0, 0, z] })),
    { modes: 4 },
  );
  for (const frequency of apart.slice(0, 2)) expect(error(frequency, whole)).toBeLessThan(0.005);
});

test("a sound that is not heard stays small, and loses none of its ringing", () => {
  const ringingAfter = (blows: number) => {
    const world = createWorld({ gravity: [0, 0, 0] });
    const body = world.addBody({ colliders: [{ shape: box(0.4, 0.01, 0.02) }] });
    const sound = world.addObject({ type: "sound", body, modes: 1, resolution: 2 });
    for (let blow = 0; blow < blows; blow++) sound.strike([0, 1 / blows, 0], [0.2, 0.005, 0]);
    run(world, 2);
    return { bytes: world.snapshot().length, peak: peakOf(sound.render(8000)) };
  };
  const many = ringingAfter(150_000);
  expect(many.bytes).toBeLessThan(7e6);
  expect(error(many.peak, ringingAfter(1).peak)).toBeLessThan(1e-5);
});
