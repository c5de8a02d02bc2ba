import { fields, type Labels, parse, TrunnionError } from "@trunnion/core";
import * as v from "valibot";
import { type Gltf, index, listOf, nodePath } from "../file/format.js";
import type { SceneNode } from "../file/hierarchy.js";

// `extras.trunnion` of a node or a scene holds what the physics extensions cannot say. docs/gltf.md has the format.

export const SUPPLEMENT_VERSION = 1;

const record = v.record(v.string(), v.unknown());

/** Fields in place of those that the extensions give, for as long as those have the checksum `of`. */
const exactSchema = v.strictObject({ of: index, set: v.optional(record, {}), unset: listOf(v.string()) });

/** Any other key is a field of the entry, which `loadScene` checks. */
const entrySchema = v.looseObject({ exact: v.optional(exactSchema), place: v.optional(index) });

const nodeSchema = v.strictObject({
  body: v.optional(entrySchema),
  collider: v.optional(entrySchema),
  joint: v.optional(entrySchema),
});

const sceneSchema = v.strictObject({
  version: v.optional(fields.integer(1, SUPPLEMENT_VERSION)),
  gravity: v.optional(v.unknown()),
  dt: v.optional(v.unknown()),
  sleep: v.optional(v.unknown()),
  config: v.optional(v.unknown()),
  objects: v.optional(v.unknown()),
  /** Those that have no node, such as gears. */
  joints: listOf(v.looseObject({ place: v.optional(index) })),
});

export type Supplement = v.InferOutput<typeof entrySchema>;
export type Exact = v.InferInput<typeof exactSchema>;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const ours = (extras: unknown): unknown => (isRecord(extras) ? extras.trunnion : undefined);

export function supplementOf(node: SceneNode, role: keyof typeof nodeSchema.entries): Supplement | undefined {
  const stated = ours(node.extras);
  return stated === undefined ? undefined : parse(nodeSchema, stated, nodePath(node.index, "extras.trunnion"))[role];
}

export function sceneSupplementOf({ scene = 0, scenes }: Gltf): v.InferOutput<typeof sceneSchema> {
  const stated = ours(scenes[scene]?.extras) ?? {};
  const path = `scenes[${scene}].extras.trunnion`;
  if (isRecord(stated) && typeof stated.version === "number" && stated.version > SUPPLEMENT_VERSION) {
    const reason = `is ${stated.version}, and this release reads up to version ${SUPPLEMENT_VERSION}`;
    throw new TrunnionError("unsupported", `${path}.version`, reason);
  }
  return parse(sceneSchema, stated, path);
}

/** The fields of an entry that bear on the simulation, but for a body's colliders. */
export function termsOf(entry: object): Record<string, unknown> {
  const { name: _name, extras: _extras, colliders: _colliders, ...terms } = entry as Record<string, unknown>;
  return terms;
}

/** The same for two values that differ only in the order of their keys. */
export const canonical = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, inner: unknown) =>
    isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );

/** FNV-1a of the entries that one node gives. */
export function checksumOf(entries: readonly object[]): number {
  const text = canonical(entries.map(termsOf)) as string;
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}

/**
 * Applies a supplement to the entries that one node gives. `stale` is called if they have changed since it was written,
 * or the `frames` of a joint have moved, as its exact terms may be in world space.
 */
export function supplemented<Entry extends Labels>(
  entries: Entry[],
  supplement: Supplement | undefined,
  frames: readonly object[] = [],
  stale?: () => void,
): Entry[] {
  if (!supplement || entries.length === 0) return entries;
  const { exact, place: _, extras = {}, name: _name, colliders: _colliders, ...more } = supplement;
  const extended = entries.map((entry) => ({
    ...entry,
    ...more,
    extras: isRecord(extras) ? { ...extras, ...(entry.extras as object) } : extras,
  }));
  if (!exact) return extended;
  if (exact.of !== checksumOf([...extended, ...frames])) {
    stale?.();
    return extended;
  }
  const kept = Object.entries(extended[0]).filter(([key]) => !exact.unset.includes(key));
  return [{ ...Object.fromEntries(kept), ...termsOf(exact.set) } as Entry];
}
