import { bvh } from "@trunnion/bvh";
import { expect, test } from "vitest";
import { churn, Rig, seeded } from "../../../kits/trees/test/rig.js";

test.each([3, 30, 300])("reports each new pair of %i boxes once, and no other", (rows) => {
  const rig = new Rig(bvh);
  const random = seeded(rows);
  rig.store.restless = rows < 10;
  for (let step = 0; step < 40; step++) {
    churn(rig, random, rows);
    expect(rig.checkPairs()).toEqual({ missed: [], extra: 0 });
  }
});

test("goes on where it stopped when coincident boxes fill the table of pairs", () => {
  const rig = new Rig(bvh);
  for (let row = 0; row < 500; row++) rig.put(row, [0, 0, 0], 1);
  rig.update();
  expect(rig.pairs.count).toBe((500 * 499) / 2);
});
