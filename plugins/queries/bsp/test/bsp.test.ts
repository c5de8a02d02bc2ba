import { bsp } from "@trunnion/bsp";
import { Layer } from "@trunnion/core";
import { expect, test } from "vitest";
import { churn, probeOf, Rig, searchAtRandom, seeded } from "../../../kits/trees/test/rig.js";

test.each([1, 6])("misses and repeats nothing, before and after it rebuilds, with leaves of %i", (leafSize) => {
  const rig = new Rig(bsp, { leafSize });
  const random = seeded(leafSize);
  for (let step = 0; step < 30; step++) {
    churn(rig, random, 120);
    rig.update();
    for (let search = 0; search < 12; search++) expect(searchAtRandom(rig, random)).toEqual([]);
  }
});

test.each([1, -1])("once it is built, a ray towards %i x meets a row of boxes from front to back", (sign) => {
  const rig = new Rig(bsp, { leafSize: 1 });
  for (let row = 0; row < 200; row++) rig.put(row, [sign * (200 - row), 0, 0], 0.25, Layer.fixed);
  rig.update();
  const ray = probeOf([0, 0, 0], [sign, 0, 0]);
  for (let search = 0; search < 50; search++) rig.visits(ray);
  expect(rig.visits(ray)).toEqual(Array.from({ length: 200 }, (_, i) => 199 - i));
});
