import { bvh } from "@trunnion/bvh";
import { Layer } from "@trunnion/core";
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

test("reports each new pair once while bodies fall asleep, wake and are moved in their sleep", () => {
  const rig = new Rig(bvh);
  const random = seeded(5);
  for (let step = 0; step < 60; step++) {
    churn(rig, random, 400);
    const shareAwake = [1, 0.9, 0.1, 0, 0.3][Math.floor(random(0, 5))];
    for (let row = 0; row < rig.count; row++) {
      if (rig.layer(row) === Layer.moving) rig.setAwake(row, random() < shareAwake);
    }
    expect(rig.checkPairs()).toEqual({ missed: [], extra: 0 });
  }
});

test("takes sleepers out of the moving tree, and puts back one that wakes and moves", () => {
  const rig = new Rig(bvh);
  const movingRows = () => {
    const { columns, layout } = rig.plugin.forest.leaves;
    const isMoving = (row) => columns.layer[row * layout.stride.layer] === Layer.moving;
    return Array.from({ length: rig.count }, (_, row) => row).filter(isMoving);
  };
  for (let row = 0; row < 200; row++) rig.put(row, [3 * row, 0, 0], 1);
  rig.update();
  expect(movingRows()).toHaveLength(200);

  for (let row = 1; row < 200; row++) rig.setAwake(row, false);
  rig.put(0, [0.1, 0, 0], 1);
  rig.update();
  expect(movingRows()).toEqual([0]);

  rig.put(7, [22, 0, 0], 1);
  rig.update();
  expect(movingRows()).toEqual([0, 7]);
  expect(rig.pairs.count).toBe(1);
});
