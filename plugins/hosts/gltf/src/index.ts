/**
 * Reads `.gltf` and `.glb` files with the OMI physics extensions as scenes.
 * @module gltf
 */
import { type Scene, TrunnionError } from "@trunnion/core";
import { openContainer } from "./file/container.js";
import { readHierarchy } from "./file/hierarchy.js";
import { readPhysics } from "./physics/dialects.js";
import { buildScene } from "./scene/build.js";
import { type GltfWarning, Warnings } from "./warnings.js";

export type { GltfWarning };

/** What a glTF file comes to. Each body, collider and joint has the index of its node in `extras.node`. */
export interface GltfScene {
  readonly scene: Scene;
  /** All that the scene leaves out or only approximates. */
  readonly warnings: readonly GltfWarning[];
}

/** How {@link parseGltf} reaches beyond the bytes that it is given. */
export interface GltfOptions {
  /**
   * Gives the bytes of a buffer file. `path` is decoded, has forward slashes, and lies in or below the folder of the
   * glTF file. [refuse files that have such buffers]
   */
  readBuffer?(path: string): Uint8Array | Promise<Uint8Array>;
}

/** Reads the bytes of a `.gltf` or `.glb` file, in Node or a browser. Refuses a bad file with a `TrunnionError`. */
export async function parseGltf(bytes: Uint8Array, options: GltfOptions = {}): Promise<GltfScene> {
  const container = await openContainer(bytes, options.readBuffer);
  const warnings = new Warnings(container.json);
  const nodes = readHierarchy(container.json);
  const physics = readPhysics(container.json, nodes, warnings);
  return { scene: await buildScene(container, physics, warnings), warnings: warnings.list };
}

/** Reads a `.gltf` or `.glb` file in Node. Its buffers must be in or below its folder; its images are not opened. */
export async function readGltf(path: string): Promise<GltfScene> {
  const { readBeside, readWhole } = await import("./file/disk.js");
  try {
    return await parseGltf(await readWhole(path), { readBuffer: (buffer) => readBeside(path, buffer) });
  } catch (error) {
    if (!(error instanceof TrunnionError)) throw error;
    throw new TrunnionError(error.code, path, error.message);
  }
}
