import { type Config, parse, type Scene } from "@trunnion/core";
import { loadScene } from "@trunnion/standard";
import * as v from "valibot";
import type { GltfWarning } from "./warnings.js";
import type { GltfFormat } from "./write/draft-file.js";
import { draftScene } from "./write/scene-writer.js";

/** A file that has been made. */
export interface WrittenGltf {
  readonly bytes: Uint8Array;
  /** All that the file leaves out, or that only Trunnion will find in it. */
  readonly warnings: readonly GltfWarning[];
}

/** What {@link encodeGltf} takes. */
export interface EncodeOptions {
  /** [`glb`] */
  readonly format?: GltfFormat;
  /** The outside plugins that the scene names. */
  readonly plugins?: Config["plugins"];
}

export const formatSchema = v.optional(v.picklist(["glb", "gltf"]), "glb");

const optionsSchema = v.strictObject({ format: formatSchema, plugins: v.optional(v.unknown()) });

/** Makes a file with the KHR physics extensions that reads back as the same scene. Refuses a scene that does not load. */
export async function encodeGltf(scene: Scene, options: EncodeOptions = {}): Promise<WrittenGltf> {
  const { format } = parse(optionsSchema, options, "");
  loadScene(scene, { plugins: options.plugins, threads: 1 }).dispose();
  const { file, warnings } = await draftScene(scene);
  return { bytes: await file.encode(format), warnings };
}
