import { fields, pathTo, TrunnionError } from "@trunnion/core";
import * as v from "valibot";

// The parts of glTF 2.0 that physics needs. glTF-Transform trusts its input, so they are checked here.

/** A place in one of the file's lists, or a count. */
export const index = fields.integer(0, 0xffff_ffff);

/** A list that may be left out. */
export const listOf = <S extends v.GenericSchema>(item: S) => v.optional(v.array(item), []);

const extensions = v.optional(v.record(v.string(), v.unknown()), {});
const inView = { bufferView: index, byteOffset: v.optional(index, 0) };
const componentType = v.picklist([5120, 5121, 5122, 5123, 5125, 5126]);

const node = v.object({
  name: v.optional(v.string()),
  children: listOf(index),
  translation: v.optional(fields.vector, [0, 0, 0]),
  rotation: v.optional(fields.rotation, [0, 0, 0, 1]),
  scale: v.optional(fields.vector, [1, 1, 1]),
  matrix: v.optional(v.pipe(v.array(fields.finite), v.length(16, "expected 16 numbers"))),
  mesh: v.optional(index),
  skin: v.optional(index),
  weights: v.optional(v.array(fields.finite)),
  extensions,
  extras: v.optional(v.unknown()),
});

const attributes = v.record(v.string(), index);

const animation = v.object({
  channels: v.array(
    v.object({
      sampler: v.optional(index),
      target: v.object({ node: v.optional(index), path: v.optional(v.string()) }),
    }),
  ),
  samplers: listOf(
    v.object({
      input: index,
      output: index,
      interpolation: v.optional(v.picklist(["LINEAR", "STEP", "CUBICSPLINE"]), "LINEAR"),
    }),
  ),
});

const primitive = v.object({
  attributes,
  targets: listOf(attributes),
  material: v.optional(index),
  indices: v.optional(index),
  mode: v.optional(fields.integer(0, 6), 4),
  extensions,
});

export const accessorSchema = v.object({
  ...inView,
  bufferView: v.optional(index),
  type: v.string(),
  componentType,
  normalized: v.optional(v.boolean(), false),
  count: index,
  sparse: v.optional(
    v.object({ count: index, indices: v.object({ ...inView, componentType }), values: v.object(inView) }),
  ),
});

export const gltfSchema = v.object({
  asset: v.object({ version: v.pipe(v.string(), v.startsWith("2.", "only glTF 2 can be read")) }),
  scene: v.optional(index),
  scenes: listOf(v.object({ nodes: listOf(index), extras: v.optional(v.unknown()) })),
  nodes: listOf(node),
  meshes: listOf(v.object({ primitives: v.array(primitive), weights: listOf(fields.finite) })),
  /** Each is checked when a collider needs it. */
  accessors: listOf(v.unknown()),
  bufferViews: listOf(
    v.object({
      buffer: index,
      byteOffset: v.optional(index, 0),
      byteLength: index,
      byteStride: v.optional(fields.integer(4, 252)),
      extensions,
    }),
  ),
  buffers: listOf(v.object({ uri: v.optional(v.string()) })),
  materials: listOf(v.unknown()),
  images: listOf(v.object({ uri: v.optional(v.string()) })),
  skins: listOf(v.object({ joints: v.array(index), inverseBindMatrices: v.optional(index) })),
  animations: listOf(animation),
  /** Where the draft of glTF 2.1 keeps implicit shapes. */
  shapes: v.optional(v.unknown()),
  extensions,
});

export type Gltf = v.InferOutput<typeof gltfSchema>;

/** The entry of a list that a field at `path` refers to. */
export function lookUp<T>(list: readonly T[], place: number, path: string): T {
  if (place < list.length) return list[place];
  throw new TrunnionError("invalid-file", path, `refers to entry ${place} of a list of ${list.length}`);
}

/** The path of a field of a node. */
export const nodePath = (node: number, field: string): string => pathTo(pathTo("nodes", node), field);
