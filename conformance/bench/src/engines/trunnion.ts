import { loadScene, type StageTimes, type World } from "@trunnion/standard";
import type { Engine, Simulation } from "./simulation.js";

function watchStages(world: World): () => StageTimes {
  const steps: StageTimes[] = [];
  world.on("afterStep", () => steps.push(world.stats.milliseconds));
  return () => {
    const means = world.stats.milliseconds;
    for (const stage of Object.keys(means) as (keyof StageTimes)[]) {
      means[stage] = steps.reduce((sum, times) => sum + times[stage], 0) / steps.length;
    }
    return means;
  };
}

const simulate = (world: World): Simulation => ({
  step: () => world.step(),
  state(index) {
    const { position, rotation, velocity } = world.bodies[index];
    return { position, rotation, velocity };
  },
  raycast: (origin, direction, maxDistance) => world.raycast({ origin, direction, maxDistance })?.distance ?? null,
  watchStages: () => watchStages(world),
  hash: () => world.hash(),
});

export const engine: Engine = {
  prepare(scene, config) {
    // As from a file, where no two bodies share an object.
    const copy = JSON.parse(JSON.stringify(scene));
    return () => simulate(loadScene(copy, config));
  },
};
