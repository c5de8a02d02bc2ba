import { defineSystem, defineTable, f64, fields, RowPool, STATE, SYSTEM_HOST, TABLES, vec3 } from "trunnion/core";
import * as v from "valibot";

const schema = v.strictObject({
  position: fields.vector,
  /** The pull at the centre (N). It falls evenly to nothing at `radius`. */
  strength: fields.finite,
  radius: fields.positive,
});

// A free row is zero, and a magnet of no radius reaches nothing.
const MAGNETS = defineTable({
  name: "magnets",
  role: "state",
  columns: { position: f64(3), strength: f64(), radius: f64() },
});

export const magnet = defineSystem({
  name: "magnet",
  description: "Pulls the bodies within its radius towards a point.",
  schema,
  samples: () => [
    {
      bodies: [{ mass: 1, position: [1, 0, 0] }],
      objects: [{ type: "magnet", position: [0, 0, 0], strength: 40, radius: 3 }],
    },
  ],
  useFactory(services) {
    const { bodies, movers } = services.resolve(STATE);
    const host = services.resolve(SYSTEM_HOST);
    const table = services.resolve(TABLES).create(MAGNETS);
    const pool = new RowPool(services.resolve(TABLES), table);

    function store(row: number, { position, strength, radius }: v.InferOutput<typeof schema>): number {
      table.columns.position.set(position, 3 * row);
      table.columns.strength[row] = strength;
      table.columns.radius[row] = radius;
      for (let body = 0; body < bodies.count; body++) {
        const distance = vec3.length(vec3.sub(vec3.read(bodies.columns.center, 3 * body), position));
        if (bodies.columns.id[body] !== 0 && distance < radius) host.wake(body);
      }
      return row;
    }

    return {
      add: (description) => store(pool.take(), description),
      change: store,
      remove: (row) => pool.release(row),
      describe: (row) => ({
        position: vec3.read(table.columns.position, 3 * row),
        strength: table.columns.strength[row],
        radius: table.columns.radius[row],
      }),
      addForces(force) {
        const { position, strength, radius } = table.columns;
        for (let row = 0; row < table.count; row++) {
          for (let mover = 0; mover < movers.count; mover++) {
            const apart = vec3.sub(vec3.read(position, 3 * row), vec3.read(movers.columns.position, 6 * mover));
            const distance = vec3.length(apart);
            if (distance === 0 || distance >= radius[row]) continue;
            const pull = (strength[row] * (1 - distance / radius[row])) / distance;
            for (let axis = 0; axis < 3; axis++) force[6 * mover + axis] += pull * apart[axis];
          }
        }
      },
    };
  },
});
