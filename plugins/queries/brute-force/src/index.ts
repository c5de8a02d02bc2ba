/**
 * The query `brute-force`.
 * @module brute-force-query
 */
import type { Probe, Query, SlotPlugin, State, Visit } from "@trunnion/core";
import { defineQuery, inject, injectable, STATE } from "@trunnion/core";
import { boxIsNear, boxMeetsRegion, layerOf, probeReachesBox } from "@trunnion/trees";

@injectable()
class BruteForce implements Query {
  constructor(@inject(STATE) private readonly state: State) {}

  update(): void {
    // Searches read the kernel's boxes, so there is nothing to catch up with.
  }

  cast(probe: Probe, maxDistance: number, layers: number, visit: Visit): void {
    const { columns, count } = this.state.colliders;
    const { flags, box } = columns;
    for (let row = 0, reach = maxDistance; row < count && reach >= 0; row++) {
      if (layerOf(flags[row]) & layers && probeReachesBox(box, row, probe, reach)) reach = visit(row);
    }
  }

  overlap(region: Float64Array, layers: number, visit: Visit): void {
    const { columns, count } = this.state.colliders;
    const { flags, box } = columns;
    for (let row = 0; row < count; row++) {
      if (layerOf(flags[row]) & layers && boxMeetsRegion(box, row, region) && visit(row) < 0) return;
    }
  }

  near(point: Float64Array, maxDistance: number, layers: number, visit: Visit): void {
    const { columns, count } = this.state.colliders;
    const { flags, box } = columns;
    for (let row = 0, reach = maxDistance; row < count && reach >= 0; row++) {
      if (layerOf(flags[row]) & layers && boxIsNear(box, row, point, reach)) reach = visit(row);
    }
  }
}

/** Tests every box, in the order of the rows. It remembers nothing, which makes it the oracle of its slot. */
export const bruteForceQuery: SlotPlugin<"query"> = defineQuery({
  name: "brute-force",
  description: "Tests the box of every collider.",
  useClass: BruteForce,
});
