import { octree } from "@trunnion/octree";
import { expect, test } from "vitest";
import { churn, Rig, seeded } from "../../../kits/trees/test/rig.js";

const OPTIONS = [{}, { looseness: 1.1, leafSize: 1 }, { looseness: 4, leafSize: 2 }];

test.each(OPTIONS)("finds the new pairs with %j", (options) => {
  const rig = new Rig(octree, options);
  const random = seeded(2);
  for (let step = 0; step < 40; step++) {
    churn(rig, random, 150);
    expect(rig.checkPairs()).toEqual({ missed: [], extra: 0 });
  }
});

test("stops dividing coincident points, and keeps boxes outside its root", () => {
  const rig = new Rig(octree);
  for (let row = 0; row < 40; row++) rig.put(row, row % 2 ? [1, 2, 3] : [-1e9, 0, 0], 0);
  expect(rig.checkPairs()).toEqual({ missed: [], extra: 0 });
  expect(rig.pairs.count).toBe(20 * 19);
});

test("small boxes that lie across the borders of cells are not all tested against each other", () => {
  const rig = new Rig(octree);
  const tests = rig.countOffers();
  for (let row = 0; row < 2500; row++) rig.put(row, [row % 50, 0, Math.floor(row / 50)], 0.1);
  rig.update();
  expect(tests.count).toBeLessThan(30 * 2500);
});
