import { defineSystem, defineTable, f64, fields, RowPool, TABLES } from "trunnion/core";
import * as v from "valibot";
import { broken } from "./wrap.js";

const BALLOONS = defineTable({ name: "balloons", role: "state", columns: { position: f64(3), rise: f64() } });

/** A small system with no fault: points that rise. `change(own, table)` gives methods in place of its own. */
export const balloon = (change = (_own, _table) => ({}), rise = fields.finite) =>
  defineSystem({
    name: "balloon",
    schema: v.strictObject({ position: fields.vector, rise: v.optional(rise, 1) }),
    samples: () => [{ objects: [{ type: "balloon", position: [1, 2, 3], rise: 0.5 }] }],
    useFactory(services) {
      const tables = services.resolve(TABLES);
      const table = tables.create(BALLOONS);
      const pool = new RowPool(tables, table);
      const positionOf = (row) => table.columns.position.slice(3 * row, 3 * row + 3);
      const own = {
        add(description) {
          const row = pool.take();
          own.change(row, description);
          return row;
        },
        change(row, { position, rise }) {
          table.columns.position.set(position, 3 * row);
          table.columns.rise[row] = rise;
        },
        remove: (row) => pool.release(row),
        describe: (row) => ({ position: [...positionOf(row)], rise: table.columns.rise[row] }),
        draw: (row) => ({ kind: "points", vertices: positionOf(row) }),
        afterStep(dt) {
          for (let row = 0; row < table.count; row++)
            table.columns.position[3 * row + 1] += dt * table.columns.rise[row];
        },
      };
      return { ...own, ...change(own, table) };
    },
  });

export const systems = [
  broken("plugin/definition", "has no samples", { ...balloon(), samples: undefined }),
  broken("system/bad-input", "takes an infinite number", balloon(undefined, v.number())),
  broken(
    "system/fields",
    "swaps two axes on assignment",
    balloon((own) => ({
      change: (row, { position: [x, y, z], rise }) => own.change(row, { position: [z, y, x], rise }),
    })),
  ),
  broken(
    "system/reading",
    "draws with a view of its table",
    balloon((_, table) => ({
      draw: (row) => ({ kind: "points", vertices: table.columns.position.subarray(3 * row, 3 * row + 3) }),
    })),
  ),
  broken(
    "system/scene",
    "leaves a field out of its description",
    balloon((own) => ({ describe: (row) => ({ position: own.describe(row).position }) })),
  ),
  broken(
    "system/removal",
    "frees the last row, whichever object goes",
    balloon((own, table) => ({ remove: () => own.remove(table.count - 1) })),
  ),
  broken(
    "plugin/leak",
    "never frees a row",
    balloon(() => ({ remove() {} })),
  ),
  broken(
    "plugin/snapshot",
    "keeps its age outside a table",
    balloon((own) => {
      let age = 0;
      return { afterStep: (dt) => own.afterStep(dt * (1 + 1e-6 * age++)) };
    }),
  ),
];
