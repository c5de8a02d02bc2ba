import * as v from "valibot";
import { LIMITS } from "../constants.js";
import { pathTo, TrunnionError } from "../errors.js";
import type { Quat, Vec3 } from "../math/vector.js";
import type { BodyReference, QuatLike, Vec3Like } from "./descriptions.js";
import { LARGEST_NUMBER, readDirection, readNumbers, readRotation, readVector } from "./numbers.js";
import { quote, suggest } from "./suggest.js";

/** A valibot schema that takes `Input` and gives `Output`. */
export type Schema<Input, Output = Input> = v.GenericSchema<Input, Output>;

/** A fragment of JSON Schema. */
export type JsonSchema = Readonly<Record<string, unknown>>;

/** Carries a reader's refusal through valibot, which adds the path to it. */
interface ReaderIssue {
  readonly refusal?: TrunnionError;
}

/**
 * A schema that hands its input to `read`, which throws a `TrunnionError` with a path relative to that input. `json`
 * describes the same input to editors.
 */
export function readerSchema<Input, Output>(
  read: (value: unknown, path: string) => Output,
  json: JsonSchema,
): Schema<Input, Output> {
  const schema = v._standardSchema({
    kind: "schema" as const,
    type: "reader",
    reference: v.unknown,
    expects: "a value",
    async: false as const,
    json,
    "~run"(dataset: { value: unknown }) {
      try {
        return { typed: true, value: read(dataset.value, "") };
      } catch (refusal) {
        if (!(refusal instanceof TrunnionError)) throw refusal;
        return { typed: false, value: dataset.value, issues: [{ kind: "schema", type: "reader", refusal }] };
      }
    },
  } as never);
  return schema as Schema<Input, Output>;
}

const numbersJson = (count: number): JsonSchema => ({
  type: "array",
  items: { type: "number" },
  minItems: count,
  maxItems: count,
});

function number(wanted: string, accepts: (value: number) => boolean, json: JsonSchema): Schema<number> {
  return readerSchema((value, path) => {
    if (typeof value === "number" && accepts(value)) return value;
    throw new TrunnionError("invalid-value", path, `expected ${wanted}, got ${quote(value)}`);
  }, json);
}

function between(minimum: number, maximum: number): Schema<number> {
  const json = { type: "number", minimum, maximum };
  return number(`a number from ${minimum} to ${maximum}`, (value) => value >= minimum && value <= maximum, json);
}

function integer(minimum: number, maximum: number): Schema<number> {
  const accepts = (value: number): boolean => Number.isInteger(value) && value >= minimum && value <= maximum;
  return number(`a whole number from ${minimum} to ${maximum}`, accepts, { type: "integer", minimum, maximum });
}

function boundedVector(limit: number): Schema<Vec3Like, Vec3> {
  return readerSchema((value, path) => {
    const vector = readVector(value, path);
    if (vector.every((component) => Math.abs(component) <= limit)) return vector;
    throw new TrunnionError("limit", path, `each component must be within ±${limit}`);
  }, numbersJson(3));
}

function list<Item extends v.GenericSchema>(
  item: Item,
  most: number,
  least = 0,
): Schema<readonly v.InferInput<Item>[], v.InferOutput<Item>[]> {
  const array = v.array(item);
  const counted = readerSchema((value, path) => {
    const { length } = value as unknown[];
    if (length > most) throw new TrunnionError("limit", path, `has ${length} entries; the limit is ${most}`);
    throw new TrunnionError("invalid-value", path, `has ${length} entries, and needs at least ${least}`);
  }, {});
  const run: (typeof array)["~run"] = (dataset, config) => {
    const { value } = dataset;
    const fits = !Array.isArray(value) || (value.length >= least && value.length <= most);
    return fits ? array["~run"](dataset, config) : (counted["~run"](dataset, config) as never);
  };
  return { ...array, "~run": run } as never;
}

/** Schemas for the fields of descriptions, to use within valibot's `strictObject`, `optional`, `array` and so on. */
export const fields = {
  finite: number("a finite number", (value) => Math.abs(value) <= LARGEST_NUMBER, { type: "number" }),
  positive: number("a finite number above 0", (value) => value > 0 && value <= LARGEST_NUMBER, {
    type: "number",
    exclusiveMinimum: 0,
  }),
  nonNegative: number("a finite number of at least 0", (value) => value >= 0 && value <= LARGEST_NUMBER, {
    type: "number",
    minimum: 0,
  }),
  /** A size of a shape, within the world's limits. */
  size: between(LIMITS.smallestSize, LIMITS.largestSize),
  /** A number within bounds, both included. */
  between,
  /** A whole number within bounds, both included. */
  integer,
  vector: readerSchema<Vec3Like, Vec3>(readVector, numbersJson(3)),
  /** A vector whose components are within `±limit`. */
  boundedVector,
  /** Any vector but zero. Gives a unit vector. */
  direction: readerSchema<Vec3Like, Vec3>(readDirection, numbersJson(3)),
  /** Any quaternion but zero. Gives a unit quaternion. */
  rotation: readerSchema<QuatLike, Quat>(readRotation, numbersJson(4)),
  /** A flat array or typed array of at most `limit` finite numbers, in groups of `group`. Gives a copy. */
  numbers: (group: number, limit: number): Schema<ArrayLike<number>, Float64Array> =>
    readerSchema((value, path) => readNumbers(value, path, group, limit), { type: "array", items: { type: "number" } }),
  /** An array of `least` [0] to `most` items. Its length is checked before any item is. */
  list,
  /** The name or the handle of a body. `SystemHost.bodyRow` finds it. */
  body: readerSchema<BodyReference, BodyReference>(
    (value, path) => {
      if (typeof value === "string" || (typeof value === "object" && value !== null)) return value as BodyReference;
      throw new TrunnionError("invalid-value", path, `expected a body or its name, got ${quote(value)}`);
    },
    { type: "string" },
  ),
};

const quotedNames = (text: string | null): string[] =>
  [...(text ?? "").matchAll(/"([^"]*)"/g)].map((match) => match[1]);

/** The keys that the object at the end of `steps` may have. */
function knownKeys(schema: unknown, steps: readonly v.IssuePathItem[]): string[] {
  const node = schema as Partial<{ wrapped: unknown; item: unknown; options: unknown[]; key: string }> & {
    entries?: Record<string, v.GenericSchema>;
    getter?: (input: unknown) => unknown;
  };
  if (node.wrapped) return knownKeys(node.wrapped, steps);
  if (node.getter) return knownKeys(node.getter(steps[0].input), steps);
  if (node.options) {
    const { key } = node;
    const fits = (option: unknown): boolean =>
      !key || v.is((option as Required<typeof node>).entries[key], (steps[0].input as Record<string, unknown>)[key]);
    return node.options.filter(fits).flatMap((option) => knownKeys(option, steps));
  }
  if (steps.length === 1) return Object.keys(node.entries ?? {});
  const inner = node.item ?? node.entries?.[steps[0].key as string];
  return inner ? knownKeys(inner, steps.slice(1)) : [];
}

const isUnknownKey = (issue: v.BaseIssue<unknown>): boolean =>
  issue.type === "strict_object" && issue.expected === "never";

function refusalOf(schema: v.GenericSchema, issues: readonly v.BaseIssue<unknown>[], root: string): TrunnionError {
  // A mistyped key also leaves the right one missing, and the former is the better news.
  const issue = issues.find(isUnknownKey) ?? issues[0];
  const steps = issue.path ?? [];
  const path = steps.reduce((sofar, step) => pathTo(sofar, step.key as string | number), root);
  const { refusal } = issue as ReaderIssue;
  if (refusal) {
    const inner = refusal.path.startsWith("[") ? path + refusal.path : pathTo(path, refusal.path);
    return new TrunnionError(refusal.code, inner, refusal.reason);
  }
  if (isUnknownKey(issue)) {
    return new TrunnionError("unknown-key", path, `unknown key${suggest(issue.input, knownKeys(schema, steps))}`);
  }
  if (issue.kind !== "schema") return new TrunnionError("invalid-value", path, issue.message);
  if (issue.input === undefined && steps.length > 0) return new TrunnionError("invalid-value", path, "is required");
  const wanted = `expected ${issue.expected}, got ${quote(issue.input)}`;
  return new TrunnionError("invalid-value", path, wanted + suggest(issue.input, quotedNames(issue.expected)));
}

/** Checks `input` against a schema. A refusal names the field under `path`, and the nearest name to a mistyped one. */
export function parse<S extends v.GenericSchema>(schema: S, input: unknown, path: string): v.InferOutput<S> {
  const result = v.safeParse(schema, input);
  if (!result.success) throw refusalOf(schema, result.issues, path);
  return result.output;
}
