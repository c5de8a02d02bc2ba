import { defineTable, f64, type TableOf, u8, u32, vec3 } from "@trunnion/core";
import type { Field, FieldFunction } from "./description.js";

/** Snapshots hold places in this list, so add only to its end. */
const KINDS = ["wind", "attractor", "vortex", "drag", "function"] as const;

/** The fields of each kind that are numbers and vectors. Each has a column of its own name. */
const COLUMNS_OF = {
  wind: ["velocity", "density", "dragCoefficient"],
  attractor: ["position", "strength", "radius"],
  vortex: ["position", "axis", "strength", "radius"],
  drag: ["linear", "quadratic"],
  function: [],
} as const;

export const FIELDS = defineTable({
  name: "fields",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    kind: u8(),
    /** The least x, y, z, then the greatest. Infinite without a region. */
    region: f64(6),
    position: f64(3),
    axis: f64(3),
    velocity: f64(3),
    strength: f64(),
    radius: f64(),
    density: f64(),
    dragCoefficient: f64(),
    linear: f64(),
    quadratic: f64(),
  },
});

export type FieldTable = TableOf<typeof FIELDS>;

const EVERYWHERE = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] };

export function writeField(table: FieldTable, row: number, id: number, field: Field): void {
  const { columns } = table;
  const { min, max } = field.region ?? EVERYWHERE;
  table.clear(row);
  columns.id[row] = id;
  columns.kind[row] = KINDS.indexOf(field.kind);
  columns.region.set([...min, ...max], 6 * row);
  for (const name of COLUMNS_OF[field.kind]) {
    const value = (field as unknown as Record<string, number | number[]>)[name];
    columns[name].set([value].flat(), FIELDS.stride[name] * row);
  }
}

/** `acceleration` is the function that goes with the row, should it be of that kind. */
export function readField({ columns }: FieldTable, row: number, acceleration: FieldFunction | undefined): Field {
  const kind = KINDS[columns.kind[row]];
  const field: Record<string, unknown> = kind === "function" ? { kind, acceleration } : { kind };
  for (const name of COLUMNS_OF[kind]) {
    field[name] = FIELDS.stride[name] === 1 ? columns[name][row] : vec3.read(columns[name], 3 * row);
  }
  const [min, max] = [vec3.read(columns.region, 6 * row), vec3.read(columns.region, 6 * row + 3)];
  field.region = Number.isFinite(min[0]) ? { min, max } : undefined;
  return field as Field;
}
