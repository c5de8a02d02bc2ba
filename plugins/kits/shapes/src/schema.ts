import type { Schema, ShapeDescription, ShapeSource, SurfaceMaterial, Vec3 } from "@trunnion/core";
import {
  fields,
  LIMITS,
  parse,
  pathTo,
  quote,
  readerSchema,
  readNumbers,
  readVector,
  TrunnionError,
} from "@trunnion/core";
import * as v from "valibot";

/** Well above what any renderer takes for one mesh. */
const MOST_MATERIALS = 65_536;
const MOST_CORNERS = 3 * LIMITS.triangles;

/** The materials of a mesh or a heightfield, once checked. */
export type MaterialSource = { readonly materials?: SurfaceMaterial[]; readonly triangleMaterials?: Uint32Array };

export type MeshSource = MaterialSource & {
  readonly type: "mesh";
  readonly vertices: Float64Array;
  readonly indices?: Uint32Array;
};

export type HeightfieldSource = MaterialSource & {
  readonly type: "heightfield";
  readonly rows: number;
  readonly columns: number;
  readonly heights: Float64Array;
  readonly cellSize: readonly [x: number, z: number];
};

/** A checked description of a round shape. */
export type RoundSource =
  | { readonly type: "sphere"; readonly radius: number }
  | { readonly type: "capsule" | "cylinder" | "cone"; readonly radius: number; readonly halfHeight: number };

/** What every `ShapeSource` from this kit is. */
export type Source =
  | RoundSource
  | MeshSource
  | HeightfieldSource
  | { readonly type: "box"; readonly halfExtents: Vec3 }
  | { readonly type: "hull"; readonly points: Float64Array }
  | { readonly type: "plane" };

function refuse(path: string, reason: string): never {
  throw new TrunnionError("invalid-value", path, reason);
}

function readCoordinates(value: unknown, path: string, group: number, limit: number): Float64Array {
  const numbers = readNumbers(value, path, group, limit);
  for (let i = 0; i < numbers.length; i++) {
    if (Math.abs(numbers[i]) <= LIMITS.largestSize) continue;
    throw new TrunnionError("limit", pathTo(path, i), `must be within ±${LIMITS.largestSize}, got ${numbers[i]}`);
  }
  return numbers;
}

/** Checks at most `limit` points, given as vectors or as a flat list, and gives x, y, z of each. */
export function readPoints(value: unknown, path: string, limit: number): Float64Array {
  if (!Array.isArray(value) || typeof value[0] === "number") return readCoordinates(value, path, 3, 3 * limit);
  if (value.length > limit) throw new TrunnionError("limit", path, `has ${value.length} points; the limit is ${limit}`);
  const points = new Float64Array(3 * value.length);
  for (let i = 0; i < value.length; i++) {
    const point = readVector(value[i], pathTo(path, i));
    points.set(readCoordinates(point, pathTo(path, i), 3, 3), 3 * i);
  }
  return points;
}

function readIndices(value: unknown, path: string, group: number, limit: number): Uint32Array {
  const numbers = readNumbers(value, path, group, limit);
  const indices = new Uint32Array(numbers.length);
  for (let i = 0; i < numbers.length; i++) {
    indices[i] = numbers[i];
    if (indices[i] !== numbers[i]) refuse(pathTo(path, i), `expected a whole number from 0, got ${quote(numbers[i])}`);
  }
  return indices;
}

function sizes(count: number, read: (value: unknown, path: string) => number[]): Schema<unknown, number[]> {
  const items = { type: "number", minimum: LIMITS.smallestSize, maximum: LIMITS.largestSize };
  return readerSchema((value, path) => read(value, path).map((size, i) => parse(fields.size, size, pathTo(path, i))), {
    type: "array",
    items,
    minItems: count,
    maxItems: count,
  });
}

function readPair(value: unknown, path: string): number[] {
  if ((value as { length?: unknown } | null)?.length !== 2) refuse(path, `expected 2 numbers, got ${quote(value)}`);
  return [...readNumbers(value, path, 2, 2)];
}

const coordinates = (group: number, limit: number): Schema<unknown, Float64Array> =>
  readerSchema((value, path) => readCoordinates(value, path, group, limit), {
    type: "array",
    items: { type: "number" },
  });

const indices = (group: number, limit: number): Schema<unknown, Uint32Array> =>
  readerSchema((value, path) => readIndices(value, path, group, limit), {
    type: "array",
    items: { type: "integer", minimum: 0 },
  });

const material = v.strictObject({
  friction: v.optional(fields.nonNegative),
  staticFriction: v.optional(fields.nonNegative),
  rollingFriction: v.optional(fields.nonNegative),
  restitution: v.optional(fields.between(0, 1)),
});

const materialEntries = {
  materials: v.optional(v.pipe(v.array(material), v.maxLength(MOST_MATERIALS))),
  triangleMaterials: v.optional(indices(1, LIMITS.triangles)),
};

const roundEntries = { radius: fields.size, halfHeight: fields.size };

/** The fields of every shape description. `ShapeTypes.parse` also checks that they agree with each other. */
export const shapeSchema = v.variant("type", [
  v.strictObject({ type: v.literal("sphere"), radius: fields.size }),
  v.strictObject({ type: v.literal("box"), halfExtents: sizes(3, readVector) }),
  v.strictObject({ type: v.literal("capsule"), ...roundEntries }),
  v.strictObject({ type: v.literal("cylinder"), ...roundEntries }),
  v.strictObject({ type: v.literal("cone"), ...roundEntries }),
  v.strictObject({
    type: v.literal("hull"),
    points: readerSchema((value, path) => readPoints(value, path, LIMITS.hullPoints), {
      type: "array",
      items: { type: "array", items: { type: "number" }, minItems: 3, maxItems: 3 },
      minItems: 4,
      maxItems: LIMITS.hullPoints,
    }),
  }),
  v.strictObject({
    type: v.literal("mesh"),
    vertices: coordinates(3, 3 * MOST_CORNERS),
    indices: v.optional(indices(3, MOST_CORNERS)),
    ...materialEntries,
  }),
  v.strictObject({
    type: v.literal("heightfield"),
    rows: fields.integer(2, LIMITS.triangles),
    columns: fields.integer(2, LIMITS.triangles),
    heights: coordinates(1, LIMITS.triangles + 2),
    cellSize: sizes(2, readPair),
    ...materialEntries,
  }),
  v.strictObject({ type: v.literal("plane") }),
]) as unknown as Schema<ShapeDescription, ShapeSource>;

function checkBelow(list: Uint32Array, count: number, path: string, what: string): void {
  for (let i = 0; i < list.length; i++) {
    if (list[i] >= count) refuse(pathTo(path, i), `is ${list[i]}, but there are only ${count} ${what}`);
  }
}

function checkMaterials({ materials, triangleMaterials }: MaterialSource, triangles: number, path: string): void {
  const listPath = pathTo(path, "triangleMaterials");
  if (!triangleMaterials) {
    if (materials?.length) refuse(listPath, "is required with materials");
    return;
  }
  if (!materials) refuse(pathTo(path, "materials"), "is required with triangleMaterials");
  if (triangleMaterials.length !== triangles) {
    refuse(listPath, `expected one number for each of ${triangles} triangles, got ${triangleMaterials.length}`);
  }
  checkBelow(triangleMaterials, materials.length, listPath, "materials");
}

function checkMesh(mesh: MeshSource, path: string): void {
  const vertexCount = mesh.vertices.length / 3;
  const corners = mesh.indices?.length ?? vertexCount;
  const listPath = pathTo(path, mesh.indices ? "indices" : "vertices");
  if (corners === 0) refuse(listPath, "a mesh needs at least one triangle");
  if (corners % 3 !== 0) refuse(listPath, `without indices each triangle takes 3 vertices, but there are ${corners}`);
  if (mesh.indices) checkBelow(mesh.indices, vertexCount, listPath, "vertices");
  checkMaterials(mesh, corners / 3, path);
}

function checkHeightfield(field: HeightfieldSource, path: string): void {
  const { rows, columns, heights } = field;
  const triangles = 2 * (rows - 1) * (columns - 1);
  if (triangles > LIMITS.triangles) {
    const reason = `${rows} by ${columns} heights make ${triangles} triangles; the limit is ${LIMITS.triangles}`;
    throw new TrunnionError("limit", pathTo(path, "rows"), reason);
  }
  if (heights.length !== rows * columns) {
    refuse(pathTo(path, "heights"), `expected ${rows} × ${columns} = ${rows * columns} numbers, got ${heights.length}`);
  }
  checkMaterials(field, triangles, path);
}

/** A key that is `undefined` would not survive JSON, and a source must equal itself when read back. */
const withoutUndefined = <T extends object>(object: T): T =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;

export function parseShape(description: unknown, path: string): Source {
  const source = parse(shapeSchema, description, path) as Source;
  if (source.type === "mesh") checkMesh(source, path);
  else if (source.type === "heightfield") checkHeightfield(source, path);
  else return source;
  return withoutUndefined({ ...source, materials: source.materials?.map(withoutUndefined) });
}

export function describeShape(source: Source): ShapeDescription {
  if (source.type === "hull") {
    const { points } = source;
    const point = (_: unknown, i: number): Vec3 => [points[3 * i], points[3 * i + 1], points[3 * i + 2]];
    return { type: "hull", points: Array.from({ length: points.length / 3 }, point) };
  }
  const copy = (value: unknown): unknown => {
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
    return Array.isArray(value) ? value.map((item) => (typeof item === "object" ? { ...item } : item)) : value;
  };
  return Object.fromEntries(Object.entries(source).map(([key, value]) => [key, copy(value)])) as ShapeDescription;
}
