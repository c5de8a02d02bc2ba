import { Layer } from "@trunnion/core";
import { treeQuery } from "@trunnion/tree-query";
import { describe, expect, test } from "vitest";
import { churn, probeOf, Rig, searchAtRandom, seeded } from "../../../kits/trees/test/rig.js";

const FOR_EVER = Number.POSITIVE_INFINITY;

test.each([3, 30, 300])("misses and repeats none of %i boxes", (rows) => {
  const rig = new Rig(treeQuery);
  const random = seeded(rows);
  rig.store.restless = rows < 10;
  for (let step = 0; step < 30; step++) {
    churn(rig, random, rows);
    rig.update();
    for (let search = 0; search < 5; search++) expect(searchAtRandom(rig, random)).toEqual([]);
  }
});

test.each([0, 1e3, 1e7, 1e12])("rounding loses no corner that is grazed from %d m away", (far) => {
  const rig = new Rig(treeQuery);
  const random = seeded(5);
  for (let row = 0; row < 8; row++) rig.put(row, [3 * row, 0, 0], 1);
  rig.update();
  for (let trial = 0; trial < 200; trial++) {
    const corner = [3 * (trial % 8) + 1, 1, trial % 3 ? 1 : -1];
    const origin = Float64Array.from(corner, (c) => c + (far + 1) * random(-1, 1));
    const way = corner.map((c, k) => c - origin[k]);
    expect(rig.checkSearch("cast", probeOf(origin, way), Math.hypot(...way))).toEqual([]);
    expect(rig.checkSearch("near", origin, Math.hypot(...way))).toEqual([]);
  }
});

test("a ray along a face, or of no length, meets the box", () => {
  const rig = new Rig(treeQuery);
  rig.put(0, [1, 1, 1], 1);
  rig.update();
  for (const zero of [0, -0, 1e-300]) expect(rig.visits(probeOf([-5, 0, 2], [1, zero, -zero]))).toEqual([0]);
  expect(rig.visits(probeOf([0, 0, 0], [-1, -1, -1]), 0)).toEqual([0]);
  expect(rig.visits(probeOf([-5, -0.001, 1], [1, 0, 0]))).toEqual([]);
});

test("a ray meets a row of boxes nearest first", () => {
  const rig = new Rig(treeQuery);
  for (let row = 0; row < 200; row++) rig.put(row, [200 - row, 0, 0], 0.25);
  rig.update();
  expect(rig.visits(probeOf([0, 0, 0], [1, 0, 0]))).toEqual(Array.from({ length: 200 }, (_, i) => 199 - i));
});

test("a probe that is not finite ends", () => {
  const rig = new Rig(treeQuery);
  for (let row = 0; row < 9; row++) rig.put(row, [row, 0, 0], 0.25);
  rig.update();
  expect(rig.visits(probeOf([Number.NaN, 0, 0], [0, 0, 0])).length).toBeLessThanOrEqual(9);
  expect(rig.visits(probeOf([0, 0, 0], [1, 1, 0], [FOR_EVER, FOR_EVER, FOR_EVER]))).toHaveLength(9);
});

describe("the shape of the tree", () => {
  /** The depth of a tree, and the area of its nodes, to which the cost of a ray is proportional. */
  function measure(rig, layer = Layer.moving) {
    const { record } = rig.plugin.forest.nodes.columns;
    const words = new Int32Array(record.buffer, record.byteOffset, record.length);
    const shape = { depth: 0, area: 0 };
    const open = (node, depth) => {
      shape.depth = Math.max(shape.depth, depth);
      // A node is four lanes each of low x, high x, low y, high y, low z, high z and children, and four more words.
      for (let at = 32 * node; at < 32 * node + 4; at++) {
        if (words[at + 24] <= 0) continue;
        const [x, y, z] = [0, 8, 16].map((low) => record[at + low + 4] - record[at + low]);
        shape.area += x * y + y * z + z * x;
        open(words[at + 24], depth + 1);
      }
    };
    open(layer, 1);
    return shape;
  }

  test.each([
    ["in a line", (row) => [[row, 0, 0], 0.4]],
    ["in one place", () => [[0, 0, 0], 0.4]],
    ["each round the last", (row) => [[0, 0, 0], 0.01 * 1.002 ** row]],
  ])("stays shallow when 5,000 boxes come one by one %s", (_, boxOf) => {
    for (const layer of [Layer.moving, Layer.fixed]) {
      const rig = new Rig(treeQuery);
      for (let row = 0; row < 5000; row++) {
        rig.put(row, ...boxOf(row), layer);
        rig.update();
      }
      expect(measure(rig, layer).depth).toBeLessThan(2 * Math.log2(5000));
    }
  });

  test("is cut between rows of static boxes, where halving would cut through the middle one", () => {
    const [halved, weighed] = [Layer.moving, Layer.fixed].map((layer) => {
      const rig = new Rig(treeQuery);
      const random = seeded(2);
      for (let row = 0; row < 9 ** 3; row++) {
        const centre = [1, 9, 81].map((stride) => 4 * (Math.floor(row / stride) % 9) + random(-0.5, 0.5));
        rig.put(row, centre, 1, layer);
      }
      rig.update();
      return measure(rig, layer).area;
    });
    expect(weighed / halved).toBeLessThan(0.9);
  });

  test("stays near that of a new tree while a cube of boxes spreads into a sheet", () => {
    const [worn, fresh] = [new Rig(treeQuery), new Rig(treeQuery)];
    const random = seeded(3);
    for (let row = 0; row < 4000; row++) worn.put(row, [random(0, 60), random(0, 60), random(0, 60)], 1);
    for (let edit = 0; edit < 20_000; edit++) {
      if (edit % 20 === 0) worn.update();
      worn.put(Math.floor(random(0, 4000)), [random(0, 250), random(0, 4), random(0, 250)], 1);
    }
    for (let row = 0; row < 4000; row++) fresh.put(row, worn.centre(row), 1);
    worn.update();
    fresh.update();
    expect(measure(worn).area / measure(fresh).area).toBeLessThan(1.5);
  });
});
