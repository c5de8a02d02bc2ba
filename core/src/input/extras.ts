import { LIMITS } from "../constants.js";
import { pathTo, TrunnionError } from "../errors.js";
import { quote } from "./suggest.js";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isPlain = (value: object): boolean => Object.prototype.toString.call(value) === "[object Object]";

/** Checks that a value is JSON, and copies it. */
export function readExtras(extras: unknown, root: string): unknown {
  function copy(value: unknown, path: string, depth: number): unknown {
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) {
      return value;
    }
    if (depth >= LIMITS.extrasDepth) {
      throw new TrunnionError("limit", root, `is nested more than ${LIMITS.extrasDepth} deep, or contains itself`);
    }
    if (Array.isArray(value)) return Array.from(value, (item, index) => copy(item, pathTo(path, index), depth + 1));
    if (!isRecord(value) || !isPlain(value)) {
      throw new TrunnionError("invalid-value", path, `expected JSON, got ${quote(value)}; userData takes any value`);
    }
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, copy(item, pathTo(path, key), depth + 1)]));
  }
  return extras === undefined ? undefined : copy(extras, root, 0);
}
