import {
  defineSystem,
  defineTable,
  f64,
  fields,
  i32,
  NONE,
  pathTo,
  quat,
  RowPool,
  rotateInto,
  STATE,
  SYSTEM_HOST,
  TABLES,
  u32,
  vec3,
  WORLD_BODY,
} from "trunnion/core";
import { trialRotation } from "trunnion/kits";
import * as v from "valibot";

// A thruster pushes a body's centre of mass, along a direction that turns with the body, until its fuel is burnt.
const schema = v.strictObject({
  body: fields.body,
  /** In the body's frame (N). */
  thrust: fields.vector,
  /** Seconds of burning that are left. */
  fuel: v.optional(fields.nonNegative, 10),
});

// All that lasts between steps is in a table, so snapshots and hashes need no code here. A free row is zero.
const THRUSTERS = defineTable({
  name: "thrusters",
  role: "state",
  columns: { id: u32(), body: i32(), thrust: f64(3), fuel: f64() },
});

export default defineSystem({
  name: "PLUGIN_NAME",
  description: "A thruster that pushes a body until its fuel is burnt.",
  apiVersion: 1,
  schema,
  // The suite runs these scenes.
  samples: () => [
    {
      bodies: [{ name: "rocket", mass: 2, angularVelocity: [0, 0, 1] }],
      objects: [{ type: "PLUGIN_NAME", body: "rocket", thrust: [0, 30, 0], fuel: 0.25 }],
    },
  ],

  useFactory(services) {
    const state = services.resolve(STATE);
    const host = services.resolve(SYSTEM_HOST);
    const tables = services.resolve(TABLES);
    const table = tables.create(THRUSTERS);
    const pool = new RowPool(tables, table);
    const rotation = new Float64Array(4);
    const push = new Float64Array(3);

    /**
     * @param {number} row
     * @param {number} body
     * @param {v.InferOutput<typeof schema>} description
     */
    function store(row, body, { thrust, fuel }) {
      table.columns.body[row] = body;
      table.columns.thrust.set(thrust, 3 * row);
      table.columns.fuel[row] = fuel;
      // The link removes the thruster when its body is removed.
      host.unlink(table.columns.id[row]);
      host.link(WORLD_BODY, body, table.columns.id[row]);
    }

    return {
      add(description, id, path) {
        // What can refuse comes first, so that a refusal changes nothing.
        const body = host.bodyRow(description.body, pathTo(path, "body"));
        const row = pool.take();
        table.columns.id[row] = id;
        store(row, body, description);
        return row;
      },
      change: (row, description) => store(row, host.bodyRow(description.body, "body"), description),
      remove: (row) => pool.release(row),
      describe: (row) => ({
        body: /** @type {import("trunnion/core").Body} */ (host.body(table.columns.body[row])),
        thrust: vec3.read(table.columns.thrust, 3 * row),
        fuel: table.columns.fuel[row],
      }),

      beforeStep() {
        for (let row = 0; row < table.count; row++) if (table.columns.fuel[row] > 0) host.wake(table.columns.body[row]);
      },
      // The integrator may ask several times in a substep, at trial states, so this changes nothing but `force`.
      addForces(force) {
        const { body, thrust, fuel } = table.columns;
        for (let row = 0; row < table.count; row++) {
          const mover = state.bodyMovers.columns.mover[body[row]];
          if (fuel[row] === 0 || mover === NONE) continue;
          const share = Math.min(fuel[row] / state.settings.dt, 1);
          trialRotation(state, mover, rotation, 0);
          rotateInto(rotation, 0, thrust[3 * row], thrust[3 * row + 1], thrust[3 * row + 2], push, 0);
          for (let k = 0; k < 3; k++) force[6 * mover + k] += share * push[k];
        }
      },
      afterStep(dt) {
        const { fuel } = table.columns;
        for (let row = 0; row < table.count; row++) fuel[row] = Math.max(fuel[row] - dt, 0);
      },

      /** A flame 1 m long, while it burns. */
      draw(row) {
        const { body, thrust, fuel } = table.columns;
        const { center, rotation } = state.bodies.columns;
        const from = vec3.read(center, 3 * body[row]);
        const along = quat.rotate(quat.read(rotation, 4 * body[row]), vec3.read(thrust, 3 * row));
        const size = vec3.length(along);
        const to = vec3.addScaled(from, along, fuel[row] > 0 && size > 0 ? -1 / size : 0);
        return { kind: "lines", vertices: Float64Array.of(...from, ...to) };
      },
    };
  },
});
