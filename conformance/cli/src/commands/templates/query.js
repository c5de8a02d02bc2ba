import { defineQuery, STATE } from "trunnion/core";
import { boxIsNear, boxMeetsRegion, layerOf, probeReachesBox } from "trunnion/kits";

// A query only culls by boxes. The kernel tests the shapes, so every query gives the same answers.
export default defineQuery({
  name: "PLUGIN_NAME",
  description: "Keeps a set of the colliders that are in the world, and tests the box of each.",
  apiVersion: 1,

  useFactory(services) {
    const { colliders } = services.resolve(STATE);
    // It never changes an answer, so it need not be in a table. After a restore, `update` is told what differs.
    /** @type {Set<number>} */
    const present = new Set();

    /**
     * `visit` answers with the distance up to which more are wanted. A negative one ends the search.
     * @param {number} layers
     * @param {number} maxDistance
     * @param {import("trunnion/core").Visit} visit
     * @param {(boxes: Float32Array, row: number, reach: number) => boolean} isWithin
     */
    function search(layers, maxDistance, visit, isWithin) {
      const { flags, box } = colliders.columns;
      let reach = maxDistance;
      for (const row of present) {
        if (reach < 0) return;
        if (layerOf(flags[row]) & layers && isWithin(box, row, reach)) reach = visit(row);
      }
    }

    return {
      update(changed) {
        for (let i = 0; i < changed.count; i++) {
          const row = changed.columns.row[i];
          if (layerOf(colliders.columns.flags[row])) present.add(row);
          else present.delete(row);
        }
      },
      cast(probe, maxDistance, layers, visit) {
        search(layers, maxDistance, visit, (boxes, row, reach) => probeReachesBox(boxes, row, probe, reach));
      },
      overlap(region, layers, visit) {
        search(layers, 0, visit, (boxes, row) => boxMeetsRegion(boxes, row, region));
      },
      near(point, maxDistance, layers, visit) {
        search(layers, maxDistance, visit, (boxes, row, reach) => boxIsNear(boxes, row, point, reach));
      },
    };
  },
});
