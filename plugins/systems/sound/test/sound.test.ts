import { createWorld, loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { amplitudeAt, box, error, floored, frequenciesOf, peakOf, run, STEEL, times } from "./support.js";

const RATE = 22050;
const BAR = box(0.4, 0.01, 0.02);
const COARSE = { modes: 4, resolution: 6 };

describe("a steel bar", () => {
  test("has the bending frequencies of beam theory, across its thickness and its width", () => {
    const frequencies = frequenciesOf([BAR], { material: "steel" });
    expect(frequencies).toEqual([...frequencies].sort((a, b) => a - b));
    expect(error(frequencies[0], 324.3)).toBeLessThan(0.005);
    for (const ratio of [2, 2.757, 5.404, 8.933]) {
      expect(Math.min(...frequencies.map((frequency) => error(frequency, 324.3 * ratio)))).toBeLessThan(0.02);
    }
  });

  test("is an octave lower at twice the size, and two at twice the length, however its collider lies", () => {
    const base = frequenciesOf([BAR], COARSE);
    const doubled = frequenciesOf(
      [{ shape: BAR, scale: [2, 2, 2], position: [1, 2, 3], rotation: [1, 5, 3, 8] }],
      COARSE,
    );
    for (const [mode, frequency] of base.entries()) expect(error(doubled[mode], frequency / 2)).toBeLessThan(1e-4);
    expect(error(frequenciesOf([box(0.8, 0.01, 0.02)], COARSE)[0], base[0] / 4)).toBeLessThan(0.005);
  });
});

function floating(fields = {}, bodyFields = {}) {
  const world = createWorld({ gravity: [0, 0, 0] });
  const body = world.addBody({ colliders: [{ shape: BAR, density: 7850 }], ...bodyFields });
  return { world, body, sound: world.addObject({ type: "sound", body, ...COARSE, ...fields }) };
}

/** The samples of a bar along X, which a ball hits from above. */
function struck(x: number, speed: number, bodyFields = {}) {
  const { world, body, sound } = floating({}, bodyFields);
  const colliders = [{ shape: { type: "sphere", radius: 0.01 }, restitution: 1 }];
  world.addBody({ position: [body.position[0] + x, 0.05, 0], velocity: [0, -speed, 0], mass: 0.001, colliders });
  run(world, 20);
  const samples = sound.render(RATE);
  const { frequencies } = sound;
  return { samples, frequencies, modes: [...frequencies].map((f) => amplitudeAt(samples.slice(RATE / 10), RATE, f)) };
}

describe("a blow", () => {
  test("gives peaks at the frequencies, from the moment that it lands", () => {
    const { samples, frequencies } = struck(0.19, 1);
    expect(samples.length).toBe(RATE / 3);
    expect(samples.findIndex((sample) => sample !== 0) / RATE).toBeCloseTo(0.035, 3);
    for (const frequency of [frequencies[0], frequencies[2]]) {
      const [below, at, above] = [0.99, 1, 1.01].map((ratio) => amplitudeAt(samples, RATE, ratio * frequency));
      expect(at).toBeGreaterThan(1.5 * Math.max(below, above));
    }
  });

  test("rings each mode by its shape at that place, and in proportion to the speed", () => {
    const [end, middle, node, hard] = [struck(0.19, 1), struck(0, 1), struck(0.1103, 1), struck(0, 3)].map(
      ({ modes }) => modes,
    );
    // The first mode of a free beam is 0.608 in the middle, 0.884 at 2.5% from an end, and zero at 22.4%.
    expect(error(middle[0] / end[0], 0.608 / 0.884)).toBeLessThan(0.02);
    expect(node[0] / end[0]).toBeLessThan(0.01);
    expect(middle[2] / end[2]).toBeLessThan(1e-3);
    expect(end[1] / end[0]).toBeLessThan(1e-3);
    expect(error(hard[0] / middle[0], 3)).toBeLessThan(0.05);
  });

  test.each([{ type: "static" }, { position: [1e5, 0, 0], rotation: [0, 1, 0, 0] }])("sounds alike on %j", (fields) => {
    expect(error(struck(0.15, 1, fields).modes[0], struck(0.15, 1).modes[0])).toBeLessThan(0.02);
  });

  test("dies away as its material says, the high modes sooner", () => {
    const { world, sound } = floating({ material: { ...STEEL, damping: 4 } });
    sound.strike([0, 0.01, 0], [0.2, 0.005, 0]);
    const [first, second] = times(2, () => {
      run(world, 12);
      return sound.render(RATE);
    });
    for (const f of [sound.frequencies[0], sound.frequencies[2]]) {
      const rate = Math.log(amplitudeAt(first, RATE, f) / amplitudeAt(second, RATE, f)) / 0.2;
      expect(error(rate, 2 * (1 + f / 1000))).toBeLessThan(0.01);
    }
  });

  test("above half the sample rate is left out", () => {
    const { world, sound } = floating();
    sound.strike([0, 1, 0], [0.2, 0.005, 0]);
    run(world, 5);
    expect(peakOf(sound.render(600))).toBe(0);
  });
});

test.each(["soft-step", "impulses", "pbd", "xpbd", "penalty", "lcp", "avbd"])(
  "under %s only impacts sound",
  (solver) => {
    const world = floored(0.5, { solver, sleep: false });
    const add = (position, fields = {}, shape = BAR) => {
      const body = world.addBody({ position, colliders: [{ shape, density: 7850 }], ...fields });
      return world.addObject({ type: "sound", body, modes: 2, resolution: 2 });
    };
    const quiet = [add([0, 0.005, 0]), add([0, 0.015, 0]), add([0, 0.005, 1], { velocity: [2, 0, 0] })];
    const dropped = add([0, 0.2, 2], { rotation: [0, 0, 0.1, 1] });
    run(world, 120);
    const loud = peakOf(dropped.render(RATE));
    run(world, 10);
    expect(loud).toBeGreaterThan(0.01);
    expect(peakOf(dropped.render(RATE))).toBeLessThan(1e-4 * loud);
    expect(quiet.map((sound) => peakOf(sound.render(RATE)))).toEqual([0, 0, 0]);
  },
);

describe("listening", () => {
  function dropped() {
    const world = floored();
    const body = world.addBody({
      position: [0, 0.1, 0],
      rotation: [0, 0, 0.1, 1],
      colliders: [{ shape: BAR, restitution: 0.5 }],
    });
    return { world, sound: world.addObject({ type: "sound", body, ...COARSE }) };
  }
  const difference = (a, b) => peakOf(Array.from(a, (x: number, i) => x - b[i])) / peakOf(a);

  test("step by step gives the samples of one call, and the same hash", () => {
    const [once, often] = times(2, dropped);
    run(once.world, 40);
    const pieces = times(40, () => {
      often.world.step();
      return [...often.sound.render(RATE)];
    }).flat();
    expect(often.world.hash()).toBe(once.world.hash());
    const whole = once.sound.render(RATE);
    expect(pieces.length).toBe(whole.length);
    expect(difference(whole, pieces)).toBeLessThan(1e-5);
    expect(once.sound.render(RATE).length).toBe(0);
  });

  test("goes on alike from a snapshot in a new world", () => {
    const { world, sound } = dropped();
    run(world, 8);
    sound.render(RATE);
    run(world, 6);
    const copy = createWorld();
    copy.restore(world.snapshot());
    for (const each of [world, copy]) run(each, 10);
    const samples = sound.render(RATE);
    expect(peakOf(samples)).toBeGreaterThan(0);
    expect(copy.objects[0].render(RATE)).toEqual(samples);
  });

  test("goes on alike from a scene", () => {
    const { world, sound } = floating();
    sound.strike([0, 0.01, 0], [0.2, 0.005, 0]);
    run(world, 6);
    sound.render(RATE);
    const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
    for (const each of [world, copy]) run(each, 6);
    expect(difference(sound.render(RATE), copy.objects[0].render(RATE))).toBeLessThan(1e-5);
  });
});

test("the modes follow the collider and the material, and the sound goes with its body", () => {
  const { world, body, sound } = floating({ material: STEEL });
  const [first] = sound.frequencies;
  body.colliders[0].scale = [2, 2, 2];
  expect(error(sound.frequencies[0], first / 2)).toBeLessThan(1e-4);
  sound.material = { ...STEEL, youngsModulus: 800e9 };
  expect(error(sound.frequencies[0], first)).toBeLessThan(1e-4);
  world.removeBody(body);
  expect(sound.removed).toBe(true);
});

test.each([
  [{ material: "stele" }, BAR, /material.*steel/],
  [{ material: { ...STEEL, density: -1 } }, BAR, /material\.density/],
  [{ material: { ...STEEL, dampng: 1 } }, BAR, /dampng.*damping/],
  [{ body: "nobody" }, BAR, /body/],
  [{ resolution: 100 }, box(1, 1, 1), /resolution.*at most/],
  [{}, box(1, 1e-4, 1), /body.*thick/],
  [{}, { type: "plane" }, /body.*no finite volume/],
  [{}, undefined, /body.*no solid shape/],
])("%j on %j is refused by name", (fields, shape, message) => {
  const world = createWorld();
  const body = world.addBody({ type: "static", colliders: shape ? [{ shape }] : [] });
  expect(() => world.addObject({ type: "sound", body, ...fields })).toThrow(message);
  expect(world.objects).toEqual([]);
});

test("a bad sample rate is refused", () => {
  for (const rate of [0, Number.NaN, 1e12, undefined])
    expect(() => floating().sound.render(rate)).toThrow(/sampleRate/);
});
