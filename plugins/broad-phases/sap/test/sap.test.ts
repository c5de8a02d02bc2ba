import { sap } from "@trunnion/sap";
import { expect, test } from "vitest";
import { churn, Rig, seeded } from "../../../kits/trees/test/rig.js";

test.each([0, 3, 1e6])("misses no pair when it gives up last step's order after %i swaps", (maxSwaps) => {
  const rig = new Rig(sap, { maxSwaps });
  const random = seeded(maxSwaps);
  for (let step = 0; step < 40; step++) {
    churn(rig, random, 100);
    expect(rig.checkPairs().missed).toEqual([]);
  }
});

test("finds boxes that move until they just touch", () => {
  const rig = new Rig(sap);
  rig.put(0, [0, 0, 0], 0.5);
  rig.put(1, [2, 0, 0], 0.5);
  rig.update();
  rig.put(1, [1, 0, 0], 0.5);
  expect(rig.checkPairs()).toEqual({ missed: [], extra: 0 });
  expect(rig.pairs.count).toBe(1);
});

test("loads a line of boxes, last to first, without testing each against each", () => {
  const rig = new Rig(sap);
  const tests = rig.countOffers();
  for (let row = 0; row < 2000; row++) rig.put(row, [0, -row, 0], 0.6);
  rig.update();
  expect([rig.pairs.count, tests.count]).toEqual([1999, 1999]);
});
