import { createWorld } from "trunnion";
import { quat } from "trunnion/core";
import { describe, expect, test } from "vitest";
import { error, mean, run, times } from "../../../kits/points/test/support.js";

const box = (...halfExtents) => ({ type: "box", halfExtents });
const ball = (radius) => ({ type: "sphere", radius });
const RAFT = box(1, 0.25, 1);

/** 10 m square and 2 m deep. */
function pond(fields = {}, config = {}) {
  const world = createWorld(config);
  const region = { min: [-5, -2, -5], max: [5, 0, 5] };
  const water = world.addObject({ type: "water", region, resolution: 16, ...fields });
  const add = (shape, density, body = {}) => world.addBody({ colliders: [{ shape, density }], ...body });
  /** How deep a body's origin lies. */
  const depthOf = ({ position: [x, y, z] }) => water.heightAt(x, z) - y;
  return { world, water, add, depthOf };
}

describe("Archimedes' draft", () => {
  const corners = times(8, (i) => [i & 1 ? 1 : -1, i & 2 ? 0.25 : -0.25, i & 4 ? 1 : -1]).flat();
  const faces = [
    0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
  ];

  test.each([
    ["box", RAFT, 600, 0.25, 0.3],
    ["ball", ball(0.5), 250, 0.5, 0.3264],
    ["cylinder", { type: "cylinder", radius: 1, halfHeight: 0.25 }, 400, 0.25, 0.2],
    ["cone", { type: "cone", radius: 1, halfHeight: 0.5 }, 488, 0.5, 0.2],
    ["hull", { type: "hull", points: corners }, 600, 0.25, 0.3],
    ["mesh", { type: "mesh", vertices: corners, indices: faces }, 600, 0.25, 0.3],
  ])("of a %s", (_, shape, density, keel, draft) => {
    const { world, water, add, depthOf } = pond();
    const body = add(shape, density, { position: [0, keel, 0] });
    run(world, 600);
    expect(error(depthOf(body) + keel, draft)).toBeLessThan(0.02);
    expect(error(water.volume, 200)).toBeLessThan(1e-6);
  });

  test.each(["precise", "reference"])("under %s, in brine", (preset) => {
    const { world, add, depthOf } = pond({ density: 1200, open: true }, { preset });
    const raft = add(RAFT, 600);
    run(world, 300);
    expect(error(depthOf(raft) + 0.25, 0.25)).toBeLessThan(0.02);
  });

  test("of a light raft with a load on it", () => {
    const { world, add, depthOf } = pond({ open: true });
    const raft = add(RAFT, 100, { position: [0, 0.2, 0] });
    add(box(0.25, 0.25, 0.25), 3200, { position: [0, 0.7, 0] });
    run(world, 420);
    expect(error(depthOf(raft) + 0.25, 0.15)).toBeLessThan(0.02);
  });

  test("of a barge that nearly fills its dock, which comes to rest and raises the water", () => {
    const { world, water, add } = pond();
    const barge = add(box(4.5, 0.25, 4.5), 300, { position: [0, 0.3, 0] });
    run(world, 900);
    expect(Math.abs(barge.velocity[1])).toBeLessThan(0.01);
    // Over one period of the water that still sloshes under it.
    const levels = times(124, () => {
      world.step();
      return water.heightAt(0, 0);
    });
    expect(error(mean(levels) - barge.position[1] + 0.25, 0.15)).toBeLessThan(0.02);
    expect(error(mean(levels), barge.mass / 1000 / 100)).toBeLessThan(0.03);
  });

  test("of a beach ball that is let go at the bottom", () => {
    const { world, add, depthOf } = pond({ open: true });
    const body = add(ball(0.3), 7.25, { position: [0, -1.5, 0] });
    run(world, 420);
    expect(Math.abs(depthOf(body) + 0.3 - 0.03)).toBeLessThan(0.003);
  });

  test("with Z up", () => {
    const region = { min: [-5, -5, -2], max: [5, 5, 0] };
    const { world, water, add } = pond({ region, up: [0, 0, 1], open: true }, { gravity: [0, 0, -9.81] });
    const raft = add(box(1, 1, 0.25), 600);
    run(world, 300);
    expect(error(water.heightAt(0, 0) - raft.position[2] + 0.25, 0.3)).toBeLessThan(0.02);
  });
});

test("a stone sinks at the terminal speed of a drag coefficient of 0.5", () => {
  const { world, add } = pond({ region: { min: [-5, -100, -5], max: [5, 0, 5] }, resolution: 4, linearDrag: 0 });
  const stone = add(ball(0.1), 2000, { position: [0, -3, 0] });
  run(world, 180);
  expect(error(-stone.velocity[1], Math.sqrt((8 * 0.1 * 9.81) / (3 * 0.5)))).toBeLessThan(0.02);
});

test.each([1, 2.6])("a boat with a keel rights itself from %f rad", (angle) => {
  const { world } = pond();
  const keel = { shape: box(0.4, 0.05, 0.05), position: [0, -0.6, 0], density: 11_000 };
  const colliders = [{ shape: box(1, 0.25, 0.35), density: 200 }, keel];
  const boat = world.addBody({ rotation: quat.fromAxisAngle([1, 0, 0], angle), colliders });
  run(world, 300);
  expect(quat.rotate(boat.rotation, [0, 1, 0])[1]).toBeGreaterThan(0.999);
});

test.each([
  [100, 1],
  [500, Math.SQRT1_2],
])(
  "a square beam of density %i lies as its metacentre says: flat if light, on an edge at a half",
  (density, cosine) => {
    const { world, add } = pond({ open: true });
    const beam = add(box(0.25, 0.25, 1.5), density, { rotation: quat.fromAxisAngle([0, 0, 1], 0.2) });
    run(world, 600);
    expect(quat.rotate(beam.rotation, [0, 1, 0])[1]).toBeCloseTo(cosine, 2);
  },
);

test("a splash sends out ripples, which arrive when they should", () => {
  const { world, water, add } = pond({ resolution: 64 });
  add(ball(0.3), 500, { position: [0, 0.3, 0], velocity: [0, -3, 0] });
  const heights = times(60, () => {
    world.step();
    return water.heightAt(4, 0);
  });
  const crest = Math.max(...heights);
  expect(crest).toBeGreaterThan(0.002);
  expect(error((heights.indexOf(crest) + 1) / 60, 4 / Math.sqrt(9.81 * 2))).toBeLessThan(0.15);
});

test("a current takes a raft along", () => {
  const region = { min: [-50, -2, -50], max: [50, 0, 50] };
  const { world, water, add } = pond({ region, resolution: 64, linearDrag: 1, velocities: () => [1, 0, 0] });
  const raft = add(RAFT, 600, { position: [0, -0.05, 0] });
  run(world, 300);
  expect(error(raft.velocity[0], water.velocityAt(raft.position[0], 0)[0])).toBeLessThan(0.01);
  expect(raft.position[0]).toBeGreaterThan(3.5);
});

test("a raft falls asleep in calm water, is woken by a wave, and falls when the water goes", () => {
  const { world, water, add } = pond({ open: true });
  const raft = add(RAFT, 600, { position: [0, -0.05, 0] });
  const calm = () => {
    run(world, 900);
    expect(raft.sleeping).toBe(true);
  };
  calm();
  add(box(0.5, 0.5, 0.5), 3000, { position: [4, 1, 0] });
  run(world, 75);
  expect(raft.sleeping).toBe(false);
  calm();
  world.removeObject(water);
  run(world, 30);
  expect(raft.position[1]).toBeLessThan(-1);
});
