// One built-in plugin at work beside the bare kernel. The other four slots are filled with plugins that do nothing.
import { bvh } from "@trunnion/bvh";
import { createWorld, defineIntegrator, defineNarrowPhase, defineQuery, defineSolver } from "@trunnion/core";
import { shapeKit } from "@trunnion/shapes";

const idle = (): void => {};

const world = createWorld({
  broadPhase: bvh,
  integrator: defineIntegrator({ name: "idle", useFactory: () => ({ advance: idle }) }),
  solver: defineSolver({ name: "idle", useFactory: () => ({ solve: idle }) }),
  query: defineQuery({ name: "idle", useFactory: () => ({ update: idle, cast: idle, overlap: idle, near: idle }) }),
  narrowPhase: defineNarrowPhase({
    name: "idle",
    kits: [shapeKit],
    useFactory: () => ({ collide: idle, timeOfImpact: () => 1 }),
  }),
});
for (const x of [0, 0.5, 10]) {
  world.addBody({ position: [x, 0, 0], colliders: [{ shape: { type: "sphere", radius: 0.5 } }] });
}
world.step();
const pairs: number = world.stats.pairs;
if (pairs !== 1) throw new Error(`the broad phase found ${pairs} pairs where there is one`);
