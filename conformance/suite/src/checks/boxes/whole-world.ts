import { addPair, type Config, defineBroadPhase, defineQuery, STATE, type Visit, type World } from "@trunnion/core";
import type { Check } from "../../check.js";
import { differences, fingerprint, play, STEPS, STRIDE, workloadsOf } from "../plugin/workload.js";

/** Plugins that cull nothing, and so leave every decision to the kernel's exact tests. */
const EXHAUSTIVE: Config = {
  broadPhase: defineBroadPhase({
    name: "every-pair",
    useFactory(services) {
      const { colliders } = services.resolve(STATE);
      return {
        update(_, pairs) {
          for (let a = 0; a < colliders.count; a++) for (let b = 0; b < a; b++) addPair(pairs, a, b);
        },
      };
    },
  }),
  query: defineQuery({
    name: "every-collider",
    useFactory(services) {
      const { colliders } = services.resolve(STATE);
      const visitAll = (visit: Visit): void => {
        for (let row = 0; row < colliders.count && visit(row) >= 0; ) row++;
      };
      return {
        update() {},
        cast: (_probe, _reach, _layers, visit) => visitAll(visit),
        overlap: (_box, _layers, visit) => visitAll(visit),
        near: (_point, _reach, _layers, visit) => visitAll(visit),
      };
    },
  }),
};

function answers(world: World): string {
  const shape = { type: "sphere", radius: 0.6 } as const;
  const ray = { origin: [-3, 1.2, 0.1], direction: [1, -0.25, 0] };
  const hits = [world.raycast(ray), world.sweep({ shape, position: [-7, 0.7, 2.5], direction: [1, 0, 0] })];
  // The heightfield, whose triangles a query may cull too.
  for (const x of [3.2, 3.8, 4.2, 4.8]) {
    for (const z of [-0.8, 0.8]) hits.push(world.raycast({ origin: [x, 2, z], direction: [0.01, -1, 0] }));
  }
  const overlaps = world.overlap({ shape, position: [0, 0.6, 0] }).map(({ collider }) => collider.id);
  return [fingerprint(world), world.raycastAny(ray), overlaps, hits.map((hit) => hit?.distance)].join();
}

export const sameAsExhaustive: Pick<Check, "measures" | "limit" | "measure"> = {
  measures: "looks at which the hash or a query's answer differs",
  limit: 0,
  measure(trial) {
    const [workload] = workloadsOf(trial);
    const [expected, found] = [trial.loadPartner(workload.scene, EXHAUSTIVE), trial.load(workload.scene)].map((world) =>
      Array.from({ length: STEPS / STRIDE }, (_, look) => {
        play(world, workload, look * STRIDE, (look + 1) * STRIDE);
        return answers(world);
      }),
    );
    return differences(trial, found, expected, "its world");
  },
};
