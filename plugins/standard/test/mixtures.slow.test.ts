import { createWorld } from "trunnion";
import { expect, test } from "vitest";
import { column, floor, near, run, worldOf } from "./support.js";

test("a stack of ten stands under every mixture of the game and reference plugins, changed in mid-run", () => {
  const slots = ["broadPhase", "narrowPhase", "solver", "query"];
  const [fast, plain] = ["game", "reference"].map((preset) => createWorld({ preset }).config);
  const mixture = (bits) => Object.fromEntries(slots.map((slot, i) => [slot, (bits & (1 << i) ? fast : plain)[slot]]));
  const stack = column(10);
  for (let bits = 0; bits < 16; bits++) {
    const world = worldOf([floor(), ...stack], { sleep: false }, mixture(bits));
    run(world, 3);
    for (const next of [15 - bits, (bits * 7 + 3) % 16, bits]) {
      const hash = world.hash();
      world.configure(mixture(next));
      expect(world.hash()).toBe(hash);
      run(world, 1, () => near(world.body("9").position, stack[9].position, 0.06));
    }
  }
});
