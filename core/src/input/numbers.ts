import { pathTo, TrunnionError } from "../errors.js";
import type { Quat, Vec3 } from "../math/vector.js";
import { quote } from "./suggest.js";

// Plain loops, for bulk arrays and the arguments of hot calls, where a schema is some fifty times slower.

const AXES = ["x", "y", "z", "w"] as const;

/** Squares and products of accepted numbers stay finite. */
export const LARGEST_NUMBER = 1e100;

/** A rotation or a direction this close to unit length is kept bit for bit, so that reading and assigning it changes nothing. */
const UNIT_TOLERANCE = 1e-14;

const isNumber = (value: unknown): value is number => typeof value === "number" && Math.abs(value) <= LARGEST_NUMBER;

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

function refuse(path: string, wanted: string, value: unknown): never {
  throw new TrunnionError("invalid-value", path, `expected ${wanted}, got ${quote(value)}`);
}

/** Checks a finite number. */
export function readNumber(value: unknown, path: string): number {
  return isNumber(value) ? value : refuse(path, "a finite number", value);
}

function readComponents(value: unknown, path: string, size: number, out: { [index: number]: number }): void {
  const list = isList(value);
  if (list ? value.length !== size : typeof value !== "object" || value === null)
    refuse(path, `${size} numbers`, value);
  for (let axis = 0; axis < size; axis++) {
    const component = list ? value[axis] : (value as Record<string, unknown>)[AXES[axis]];
    if (!isNumber(component)) refuse(pathTo(path, list ? axis : AXES[axis]), "a finite number", component);
    out[axis] = component;
  }
}

/** Checks a vector and writes it to `out`. */
export function readVectorInto(value: unknown, path: string, out: Float64Array): void {
  // The general routine meets every kind of array, which makes it several times slower.
  if (Array.isArray(value) && value.length === 3 && isNumber(value[0]) && isNumber(value[1]) && isNumber(value[2])) {
    out[0] = value[0];
    out[1] = value[1];
    out[2] = value[2];
  } else readComponents(value, path, 3, out);
}

/** Checks a vector and copies it. */
export function readVector(value: unknown, path: string): Vec3 {
  const out: Vec3 = [0, 0, 0];
  readComponents(value, path, 3, out);
  return out;
}

/** Scales the first three numbers of `vector` to unit length, however small they are. Refuses zero. */
export function normalizeDirection(vector: Float64Array, path: string): void {
  let x = vector[0];
  let y = vector[1];
  let z = vector[2];
  if (Math.abs(x * x + y * y + z * z - 1) < UNIT_TOLERANCE) return;
  if (x * x + y * y + z * z < 1 / LARGEST_NUMBER) {
    const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    if (largest === 0) throw new TrunnionError("invalid-value", path, "expected a direction, got a zero vector");
    x /= largest;
    y /= largest;
    z /= largest;
  }
  const length = Math.sqrt(x * x + y * y + z * z);
  vector[0] = x / length;
  vector[1] = y / length;
  vector[2] = z / length;
}

/** Checks a direction and gives it as a unit vector. */
export function readDirection(value: unknown, path: string): Vec3 {
  const out = new Float64Array(3);
  readComponents(value, path, 3, out);
  normalizeDirection(out, path);
  return [out[0], out[1], out[2]];
}

/** Checks a rotation and gives it as a unit quaternion. */
export function readRotation(value: unknown, path: string): Quat {
  const q: Quat = [0, 0, 0, 0];
  readComponents(value, path, 4, q);
  const length = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  if (length < 1 / LARGEST_NUMBER) throw new TrunnionError("invalid-value", path, "a zero quaternion is no rotation");
  return Math.abs(length - 1) < UNIT_TOLERANCE ? q : [q[0] / length, q[1] / length, q[2] / length, q[3] / length];
}

/** Checks a flat list of at most `limit` finite numbers, in groups of `group`, and copies it. */
export function readNumbers(value: unknown, path: string, group: number, limit: number): Float64Array {
  if (!isList(value)) refuse(path, "a list of numbers", value);
  if (value.length > limit)
    throw new TrunnionError("limit", path, `has ${value.length} numbers; the limit is ${limit}`);
  if (value.length % group !== 0) refuse(path, `a multiple of ${group} numbers`, value);
  const out = new Float64Array(value.length);
  for (let i = 0; i < out.length; i++) {
    const number = value[i];
    if (!isNumber(number)) refuse(pathTo(path, i), "a finite number", number);
    out[i] = number;
  }
  return out;
}
