import { createWorld, listPlugins } from "trunnion";
import { quat } from "trunnion/core";
import { humanoidBones } from "trunnion/plugins";
import { describe, expect, test } from "vitest";
import { angleBetween, run, throwDownStairs } from "./support.js";

const solvers = listPlugins().flatMap(({ slot, name }) => (slot === "solver" ? { solver: name } : []));

describe.each([...solvers, { preset: "reference" }])("under %j", (config) => {
  test("thrown down stairs, it keeps its limits, holds together and sleeps", () => {
    const { doll, worst, last } = throwDownStairs(config, humanoidBones, 0);
    expect(doll.sleeping).toBe(true);
    expect(doll.position[1]).toBeLessThan(1);
    expect(worst.parted).toBeLessThan(0.03);
    expect(last.parted).toBeLessThan(0.01);
    expect(last.bent).toBeLessThan(0.06);
  });

  test("a pinned one holds a pose against gravity", () => {
    const world = createWorld(config);
    const doll = world.addObject({ type: "ragdoll", mode: "powered", pin: 1 });
    doll.target = [{ name: "leftLowerLeg", rotation: quat.fromAxisAngle([1, 0, 0], 1.5) }];
    run(world, 60);
    const { target } = doll;
    for (const [bone, { rotation }] of doll.pose.entries()) {
      expect(angleBetween(rotation, target[bone].rotation)).toBeLessThan(0.08);
    }
  });
});
