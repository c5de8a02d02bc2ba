import { grid } from "@trunnion/grid";
import { expect, test } from "vitest";
import { churn, Rig, seeded } from "../../../kits/trees/test/rig.js";

test.each([{}, { cellSize: 1, ratio: 16 }, { cellSize: 0.3, ratio: 1.25 }])(
  "finds the new pairs with %j",
  (options) => {
    const rig = new Rig(grid, options);
    const random = seeded(1);
    for (let step = 0; step < 40; step++) {
      churn(rig, random, 150);
      expect(rig.checkPairs()).toEqual({ missed: [], extra: 0 });
    }
  },
);

test("a box that covers 10^12 small cells finds the resting boxes in them", () => {
  const rig = new Rig(grid);
  for (let row = 0; row < 100; row++) rig.put(row, [row, 0, 0], 0.005);
  rig.put(100, [-200, 0, 0], 100);
  rig.update();
  rig.put(100, [-50.5, 0, 0], 100);
  expect(rig.checkPairs()).toEqual({ missed: [], extra: 0 });
  expect(rig.pairs.count).toBe(50);
});
