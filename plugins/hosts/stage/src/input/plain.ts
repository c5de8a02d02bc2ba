import { pathTo, quote, suggest, TrunnionError } from "@trunnion/core";
import { STAGE_LIMITS } from "./limits.js";

export type Fields = Readonly<Record<string, unknown>>;

export const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A copy that holds nothing but JSON's kinds of value. Typed arrays become arrays. */
export function plainCopy<T>(value: T, path = "", depth = 0): T {
  if (["function", "symbol", "bigint"].includes(typeof value)) {
    throw new TrunnionError("invalid-value", path, `a stage is JSON, and cannot hold a ${typeof value}`);
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth > STAGE_LIMITS.nesting) {
    throw new TrunnionError("limit", "stage", `is nested more than ${STAGE_LIMITS.nesting} deep, or contains itself`);
  }
  const copy = (item: unknown, key: string | number): unknown =>
    typeof item === "number" ? item : plainCopy(item, pathTo(path, key), depth + 1);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], copy) as T;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, copy(item, key)])) as T;
}

/** JSON that does not depend on the order of keys. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, item) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );

/** A copy of `fields` with a value at a path such as `motor.velocity`. */
export function withSetting(fields: unknown, setting: string, value: unknown): Fields {
  const [head, ...rest] = setting.split(".");
  const own = isRecord(fields) ? fields : {};
  return { ...own, [head]: rest.length > 0 ? withSetting(own[head], rest.join("."), value) : value };
}

/** Does something, and puts what it refuses under `path`. */
export function within<T>(path: string, action: () => T, rename = (inner: string): string => inner): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof TrunnionError)) throw error;
    throw new TrunnionError(error.code, pathTo(path, rename(error.path)), error.reason);
  }
}

export function lookUp<T>(known: ReadonlyMap<string, T>, name: string, kind: string, path: string): T {
  const found = known.get(name);
  if (found !== undefined) return found;
  const reason = `no ${kind} is named ${quote(name)}${suggest(name, [...known.keys()])}`;
  throw new TrunnionError("unknown-name", path, reason);
}

export function enter<T>(known: Map<string, T>, name: string, value: T, path: string): void {
  if (known.has(name)) throw new TrunnionError("duplicate-name", path, `${quote(name)} is already in use`);
  known.set(name, value);
}
