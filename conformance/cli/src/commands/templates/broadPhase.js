import { addPair, Box, ColliderFlag, defineBroadPhase, SCRATCH, STATE } from "trunnion/core";
import { boxesOverlap } from "trunnion/kits";

// Sort and sweep: with the boxes in order along an axis, each can meet only those that start before it ends.
export default defineBroadPhase({
  name: "PLUGIN_NAME",
  description: "Sorts all boxes along one axis in every step, and sweeps them.",
  apiVersion: 1,
  options: {
    axis: {
      default: "x",
      choices: ["x", "y", "z"],
      description: "The axis to sort along: the scene's longest is best.",
    },
  },

  useFactory(services, options) {
    const { colliders } = services.resolve(STATE);
    const scratch = services.resolve(SCRATCH);
    const axis = "xyz".indexOf(options.axis);
    // `addPair` may move every table, so the column is fetched at each use.
    const start = (/** @type {number} */ row) => colliders.columns.box[Box.stride * row + Box.min + axis];
    const end = (/** @type {number} */ row) => colliders.columns.box[Box.stride * row + Box.max + axis];

    return {
      // A missed pair is a fault. One too many only costs time, as the kernel drops those that it knows.
      update(changed, pairs) {
        if (changed.count === 0) return;
        const isChanged = scratch.int32("isChanged", colliders.count).fill(0);
        for (let i = 0; i < changed.count; i++) isChanged[changed.columns.row[i]] = 1;

        const rows = scratch.int32("rows", colliders.count);
        let count = 0;
        for (let row = 0; row < colliders.count; row++) {
          if (colliders.columns.flags[row] & ColliderFlag.present) rows[count++] = row;
        }
        rows.subarray(0, count).sort((a, b) => start(a) - start(b));

        for (let i = 0; i < count; i++) {
          const a = rows[i];
          for (let j = i + 1; j < count && start(rows[j]) <= end(a); j++) {
            const b = rows[j];
            if ((isChanged[a] || isChanged[b]) && boxesOverlap(colliders.columns.box, a, b)) addPair(pairs, a, b);
          }
        }
      },
    };
  },
});
