import * as v from "valibot";
import { settingFields } from "../input/entries.js";
import { fields } from "../input/schema.js";
import { corrupt } from "./container.js";

const count = fields.integer(0, 0xffff_ffff);
const numberType = v.picklist(["f64", "f32", "i32", "u32", "u8"]);

const savedTable = v.object({
  key: v.string(),
  role: v.picklist(["state", "cache"]),
  version: count,
  packed: v.boolean(),
  count,
  columns: v.record(v.string(), v.object({ type: numberType, width: count })),
  /** The first of its blocks, which follow one another. */
  blob: count,
  /** For each block, the rows that its blob leaves out. */
  repeats: v.optional(v.array(v.pipe(v.array(count), v.readonly()))),
});

const savedShape = v.object({
  key: v.string(),
  scale: fields.vector,
  /** The source's fields other than typed arrays. Left out, with `arrays`, where the world is to have the shape. */
  source: v.optional(v.record(v.string(), v.unknown())),
  arrays: v.optional(v.record(v.string(), v.object({ type: numberType, blob: count }))),
});

/** What a snapshot says of itself, and all of the state that is not numbers in tables. */
const manifestSchema = v.object({
  settings: v.required(v.object(settingFields)),
  remainder: fields.nonNegative,
  tables: v.array(savedTable),
  /** By row. */
  shapes: v.array(v.nullable(savedShape)),
  /** The systems that have tables here. */
  systems: v.array(v.string()),
  /** Each of these has ids in one list, and what goes with them in another. */
  names: v.tuple([v.array(v.number()), v.array(v.string())]),
  extras: v.tuple([v.array(v.number()), v.array(v.unknown())]),
  objectTypes: v.tuple([v.array(v.number()), v.array(v.string())]),
});

export type Manifest = v.InferOutput<typeof manifestSchema>;
export type SavedTable = v.InferOutput<typeof savedTable>;
export type SavedShape = v.InferOutput<typeof savedShape>;

export function readManifest(text: Uint8Array): Manifest {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(text));
  } catch {
    throw corrupt("its manifest is not JSON");
  }
  const parsed = v.safeParse(manifestSchema, json, { abortEarly: true });
  if (!parsed.success) throw corrupt(`its manifest is wrong at ${v.getDotPath(parsed.issues[0])}`);
  return parsed.output;
}
