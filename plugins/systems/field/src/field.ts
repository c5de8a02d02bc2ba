import type { Body, State, System, SystemHost, SystemPlugin, Tables } from "@trunnion/core";
import {
  BodyFlag,
  defineSystem,
  inject,
  injectable,
  RowPool,
  readVector,
  STATE,
  SYSTEM_HOST,
  TABLES,
  TrunnionError,
  vec3,
} from "@trunnion/core";
import { type FieldSample, POINT_FIELDS, type PointFields, pointFieldKit } from "@trunnion/points";
import { type Field, type FieldDescription, type FieldFields, type FieldFunction, schema } from "./description.js";
import { Laws } from "./laws.js";
import { actOnPoint } from "./on-points.js";
import { FIELDS, type FieldTable, readField, writeField } from "./storage.js";

function contains({ region }: Field, points: Float64Array, at: number): boolean {
  if (!region) return true;
  for (let axis = 0; axis < 3; axis++) {
    if (!(points[at + axis] >= region.min[axis] && points[at + axis] <= region.max[axis])) return false;
  }
  return true;
}

@injectable()
class Fields implements System<Field, FieldFields> {
  private readonly table: FieldTable;
  private readonly pool: RowPool;
  private readonly laws: Laws;
  /** By the field's id. A removed field's stays, since `restore` may bring that field back. */
  private readonly functions = new Map<number, FieldFunction>();
  /** The table's rows as objects, until it changes. */
  private decoded: Field[] | undefined;
  /** Those whose function has thrown in this step, and is not called again in it. */
  private readonly failed = new Set<Field>();

  constructor(
    @inject(TABLES) tables: Tables,
    @inject(STATE) private readonly state: State,
    @inject(SYSTEM_HOST) private readonly host: SystemHost,
    @inject(POINT_FIELDS) pointFields: PointFields,
  ) {
    this.table = tables.create(FIELDS);
    this.pool = new RowPool(tables, this.table);
    this.laws = new Laws(state);
    pointFields.add({ name: "field", isActive: () => this.pool.size > 0, sample: (points) => this.sample(points) });
  }

  addForces(force: Float64Array, h: number): void {
    const { laws } = this;
    const movers = this.state.movers.columns;
    const { body, position } = movers;
    const { flags } = this.state.bodies.columns;
    laws.h = h;
    this.decoded ??= this.decode();
    for (const field of this.decoded) {
      for (let mover = 0, end = this.state.movers.count; mover < end; mover++) {
        if (!(flags[body[mover]] & BodyFlag.dynamic) || !contains(field, position, 6 * mover)) continue;
        if (field.kind === "wind") laws.wind(field, mover, force);
        else if (field.kind === "attractor") laws.attractor(field, mover, force);
        else if (field.kind === "vortex") laws.vortex(field, mover, force);
        else if (field.kind === "drag") laws.drag(field, mover, force);
        else this.call(field, movers, 6 * mover, this.host.body(body[mover]), laws.mass(mover), force);
      }
    }
  }

  beforeStep(): void {
    this.failed.clear();
  }

  add(description: Field, id: number): number {
    const row = this.pool.take();
    this.store(row, id, description);
    return row;
  }

  change(row: number, description: Field, field: string): void {
    if (field === "region") this.wake(this.describe(row));
    this.store(row, this.table.columns.id[row], description);
  }

  remove(row: number): void {
    this.wake(this.describe(row));
    this.pool.release(row);
    this.decoded = undefined;
  }

  describe(row: number): Field {
    return readField(this.table, row, this.functions.get(this.table.columns.id[row]));
  }

  restored(): void {
    this.decoded = undefined;
  }

  private decode(): Field[] {
    const rows = Array.from({ length: this.table.count }, (_, row) => row);
    return rows.filter((row) => this.table.columns.id[row] !== 0).map((row) => this.describe(row));
  }

  private store(row: number, id: number, description: Field): void {
    writeField(this.table, row, id, description);
    if (description.kind === "function") this.functions.set(id, description.acceleration);
    this.decoded = undefined;
    this.wake(description);
  }

  private wake(field: Field): void {
    const { bodies } = this.state;
    for (let body = 0; body < bodies.count; body++) {
      const { flags, center } = bodies.columns;
      if (flags[body] & BodyFlag.dynamic && contains(field, center, 3 * body)) this.host.wake(body);
    }
  }

  private sample(points: FieldSample): void {
    this.decoded ??= this.decode();
    for (const field of this.decoded) {
      for (let point = 0; point < points.count; point++) {
        if (!contains(field, points.position, 3 * point)) continue;
        if (field.kind !== "function") actOnPoint(field, points, point);
        else this.call(field, points, 3 * point, undefined, 1, points.acceleration);
      }
    }
  }

  /** Adds `mass` times the acceleration that a function gives for the state at `at`, to the same place in `out`. */
  private call(
    field: Extract<Field, { kind: "function" }>,
    { position, velocity }: { readonly position: Float64Array; readonly velocity: Float64Array },
    at: number,
    body: Body | undefined,
    mass: number,
    out: Float64Array,
  ): void {
    const { acceleration } = field;
    if (this.failed.has(field)) return;
    try {
      if (!acceleration) {
        const reason = "a snapshot cannot hold a field's function; assign it to the restored field";
        throw new TrunnionError("snapshot-incomplete", "acceleration", reason);
      }
      const given = readVector(acceleration(vec3.read(position, at), vec3.read(velocity, at), body), "acceleration()");
      for (let axis = 0; axis < 3; axis++) out[at + axis] += mass * given[axis];
    } catch (error) {
      this.failed.add(field);
      this.host.defer(error);
    }
  }
}

/** The system for objects of the type `field`. */
export const field: SystemPlugin<FieldDescription, unknown, FieldFields> = defineSystem<
  FieldDescription,
  Field,
  FieldFields
>({
  name: "field",
  description: "Wind, an attractor, a vortex, drag or a function, in a region or everywhere.",
  schema,
  samples: () => [
    {
      bodies: [{ position: [1, 0, 0], mass: 1, colliders: [{ shape: { type: "sphere", radius: 0.5 } }] }],
      objects: [
        { type: "field", kind: "wind", velocity: [5, 0, 0], region: { min: [0, -0.5, -1], max: [2, 1, 1] } },
        { type: "field", kind: "attractor", position: [0, 1, 0], strength: 4 },
        { type: "field", kind: "vortex", position: [0, 0, 0], axis: [0, 1, 0], strength: 2 },
        { type: "field", kind: "drag", linear: 0.5, quadratic: 0.1 },
      ],
    },
  ],
  kits: [pointFieldKit],
  useClass: Fields,
});
