import { createWorld } from "trunnion";
import { quat } from "trunnion/core";
import { expect, test } from "vitest";
import { channel, dam, hump, ritter, SPEED } from "../../../../docs/plots/cases/water.js";
import { error, run, times } from "../../../kits/points/test/support.js";

const greatest = (numbers) => numbers.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function pond(world, fields = {}) {
  return world.addObject({ type: "water", region: { min: [-5, -2, -5], max: [5, 0, 5] }, ...fields });
}

test("a hump splits, travels at √(gH), and comes back from the wall", () => {
  const { world, water } = channel({ heights: hump });
  const crest = () => times(1000, (i) => 10 + i / 100).sort((a, b) => water.heightAt(b, 0) - water.heightAt(a, 0))[0];
  run(world, 180);
  expect(error((crest() - 10) / 3, SPEED)).toBeLessThan(0.03);
  run(world, 240);
  expect(error((30 - crest()) / 7, SPEED)).toBeLessThan(0.03);
  expect(water.heightAt(crest(), 0)).toBeGreaterThan(0.004);
});

test("a tilted surface sloshes with Merian's period, and keeps its volume", () => {
  const { world, water } = channel({ heights: (x) => 0.001 * (x - 10) });
  const rises = [];
  for (let last = -1; rises.length < 3 && world.time < 60; world.step()) {
    const height = water.heightAt(2, 0);
    if (last < 0 && height >= 0) rises.push(world.time);
    last = height;
  }
  expect(error((rises[2] - rises[0]) / 2, 40 / SPEED)).toBeLessThan(0.005);
  expect(error(water.volume, 5)).toBeLessThan(1e-6);
});

test("a dam break on a dry bed follows Ritter's parabola", () => {
  const { world, water } = channel(dam);
  run(world, 120);
  for (let x = 2; x < 20; x++) expect(Math.abs(water.depthAt(x, 0) - ritter(x, 2))).toBeLessThan(0.01);
  expect(error(water.volume, 2.5)).toBeLessThan(1e-6);
});

test("a ring is round, and leaves through open sides", () => {
  const [closed, open] = [false, true].map((isOpen) => {
    const world = createWorld();
    const water = pond(world, { resolution: 64, open: isOpen, heights: (x, z) => 0.01 * Math.exp(-x * x - z * z) });
    run(world, 36);
    expect(error(water.heightAt(3, 0), water.heightAt(3 * Math.SQRT1_2, 3 * Math.SQRT1_2))).toBeLessThan(0.03);
    run(world, 240);
    return greatest(water.heights);
  });
  expect(open).toBeLessThan(0.1 * closed);
});

test("water lies still on a beach, and a wave runs up it with no loss", () => {
  const world = createWorld();
  const rotation = quat.fromAxisAngle([0, 0, 1], 0.2);
  world.addBody({ type: "static", position: [2, 0, 0], rotation, colliders: [{ shape: { type: "plane" } }] });
  const water = pond(world);
  run(world, 30);
  expect(greatest(water.velocities)).toBeLessThan(1e-6);
  expect(error(water.volume, (10 * 49 * Math.tan(0.2)) / 2)).toBeLessThan(0.002);
  expect([water.depthAt(3, 0), water.heightAt(3, 0)]).toEqual([0, expect.closeTo(Math.tan(0.2), 4)]);
  water.heights = (x) => (x < -3 ? 0.4 : 0);
  const { volume } = water;
  const depths = times(240, () => {
    world.step();
    return water.depthAt(3, 0);
  });
  expect(greatest(depths)).toBeGreaterThan(0.05);
  expect(error(water.volume, volume)).toBeLessThan(1e-6);
});

test.each([
  ["thick wall", { type: "box", halfExtents: [0.25, 3, 6] }],
  ["wall thinner than a cell", { type: "box", halfExtents: [0.01, 3, 6] }],
  ["sheet", { type: "mesh", vertices: [0, -3, -6, 0, -3, 6, 0, 3, 6, 0, 3, -6], indices: [0, 1, 2, 0, 2, 3] }],
])("a slanting %s holds a wave back, unless it hangs above the water", (_, shape) => {
  const [behindWall, behindBridge] = [0, 4].map((y) => {
    const world = createWorld();
    world.addBody({ type: "static", position: [0, y, 0], rotation: [0, 0.1, 0, 1], colliders: [{ shape }] });
    const water = pond(world, { heights: (x) => (x < -2 ? 0.2 : 0) });
    run(world, 90);
    return water.heightAt(3, 0);
  });
  expect(behindWall).toBe(0);
  expect(behindBridge).toBeGreaterThan(0.05);
});

test("under a slanted gravity the surface comes to rest across it", () => {
  const world = createWorld({ gravity: [1, -10, 0] });
  const water = pond(world, { resolution: 8, smoothing: 1 });
  run(world, 900);
  expect((water.heightAt(3, 0) - water.heightAt(-3, 0)) / 6).toBeCloseTo(0.1, 3);
});
