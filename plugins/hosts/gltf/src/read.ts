import { parse, type Scene, TrunnionError, type World } from "@trunnion/core";
import * as v from "valibot";
import { openContainer } from "./file/container.js";
import { animate, buildModel, type Model, type ReadOptions } from "./scene/build.js";
import { type BodyKeyframes, keyframesOf } from "./scene/keyframes.js";
import type { GltfWarning } from "./warnings.js";

/** What a glTF file comes to. Each body, collider and joint has the index of its node in `extras.node`. */
export interface GltfScene {
  readonly scene: Scene;
  /** All that the scene leaves out or only approximates. */
  readonly warnings: readonly GltfWarning[];
  /**
   * Makes a world of the scene follow the file's animations, if it was read with `animated`.
   * @returns A function that ends that.
   */
  animate(world: World): () => void;
  /** The same animations as keyframes for a stage, by the names of the bodies that they move. */
  keyframes(fps: number): Map<string, BodyKeyframes>;
}

/** Also says how {@link parseGltf} reaches beyond the bytes that it is given. */
export interface GltfOptions extends ReadOptions {
  /**
   * Gives the bytes of a buffer file or, for baking, of an image. `path` is decoded, has forward slashes, and lies in
   * or below the folder of the glTF file. [refuse files that need any]
   */
  readBuffer?(path: string): Uint8Array | Promise<Uint8Array>;
}

const optionsSchema = v.strictObject({
  colliders: v.optional(v.picklist(["mesh", "hull", "box"])),
  dynamic: v.optional(v.array(v.string())),
  animated: v.optional(v.boolean()),
  readBuffer: v.optional(v.function()),
});

const models = new WeakMap<GltfScene, Model>();

export function modelOf(input: GltfScene): Model {
  const model = models.get(input);
  if (model) return model;
  throw new TrunnionError("invalid-value", "input", "expected what readGltf or parseGltf gave");
}

/** Reads the bytes of a `.gltf` or `.glb` file, in Node or a browser. Refuses a bad file with a `TrunnionError`. */
export async function parseGltf(bytes: Uint8Array, options: GltfOptions = {}): Promise<GltfScene> {
  const { colliders, dynamic } = parse(optionsSchema, options, "");
  if (dynamic?.length && !colliders) throw new TrunnionError("invalid-value", "dynamic", 'needs "colliders"');
  const model = await buildModel(await openContainer(bytes, options.readBuffer), options);
  const read: GltfScene = {
    scene: model.scene,
    warnings: model.warnings,
    animate: (world) => animate(model, world),
    keyframes: (fps) => keyframesOf(model, fps),
  };
  models.set(read, model);
  return read;
}

/** Reads a `.gltf` or `.glb` file in Node. Its buffers and images must be in or below its folder. */
export async function readGltf(path: string, options: ReadOptions = {}): Promise<GltfScene> {
  const { readBeside, readWhole } = await import("./file/disk.js");
  try {
    return await parseGltf(await readWhole(path), { ...options, readBuffer: (buffer) => readBeside(path, buffer) });
  } catch (error) {
    if (!(error instanceof TrunnionError)) throw error;
    throw new TrunnionError(error.code, path, error.message);
  }
}
