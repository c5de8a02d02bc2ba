import * as v from "valibot";
import { configFields } from "../wiring/config.js";
import { bodyFields, colliderFields, jointFields, labelFields, settingFields } from "./entries.js";

/** A `strictObject`, or a `variant` or `union` of them. */
interface Described {
  readonly entries?: v.ObjectEntries;
  readonly options?: readonly unknown[];
}

/** The fields of each form that a schema of descriptions accepts. */
export function formsOf(schema: unknown): v.ObjectEntries[] {
  const { entries, options = [] } = schema as Described;
  return entries ? [entries] : options.flatMap(formsOf);
}

function sceneOf<Entry extends v.GenericSchema>(body: Entry, joint: Entry, object: Entry) {
  const { plugins: _, ...dataOnly } = configFields;
  return v.strictObject({
    $schema: v.optional(v.string()),
    version: v.literal(1),
    ...settingFields,
    config: v.optional(v.strictObject(dataOnly)),
    bodies: v.optional(v.array(body), []),
    joints: v.optional(v.array(joint), []),
    objects: v.optional(v.array(object), []),
  });
}

/** The top of a scene. Each entry is checked as it is added, by the schema that checks it in the API. */
export const sceneOutline = sceneOf(v.unknown(), v.unknown(), v.unknown());

/** The schemas that kits and systems bring to a scene. */
export interface SceneParts {
  readonly shape: v.GenericSchema;
  readonly joint: v.GenericSchema;
  readonly objects: readonly { readonly name: string; readonly schema: v.GenericSchema }[];
}

/** The whole schema of a scene file, from which a JSON Schema for editors can be made. */
export function sceneSchema({ shape, joint, objects }: SceneParts): v.GenericSchema {
  const colliders = v.optional(v.array(v.strictObject({ ...colliderFields, shape })));
  const joints = formsOf(joint).map((form) => v.strictObject({ ...jointFields, ...form }));
  const kinds = objects.flatMap(({ name, schema }) =>
    formsOf(schema).map((form) => v.strictObject({ type: v.literal(name), ...labelFields, ...form })),
  );
  return sceneOf<v.GenericSchema>(v.strictObject({ ...bodyFields, colliders }), v.union(joints), v.union(kinds));
}
