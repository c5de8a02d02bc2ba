import { existsSync } from "node:fs";
import { quote, type Scene, suggest, TrunnionError } from "@trunnion/core";
import { examples } from "@trunnion/scenes";
import { printNotice } from "../output/print.js";
import type { Setup } from "./assignments.js";
import { type ConfigFlags, configOf } from "./config-flags.js";

/** The help of a command's scene argument. */
export const SCENE_HELP = "a .json, .gltf or .glb file, or the name of an example";

async function readGltfFile(path: string): Promise<Scene> {
  const { readGltf } = await import("@trunnion/gltf");
  const { scene, warnings } = await readGltf(path);
  for (const warning of warnings) printNotice(`warning: ${path}: ${warning.message}`);
  return scene;
}

/** The scene that an argument names. Warnings go to standard error. */
export async function readScene(argument: string): Promise<Scene> {
  const example = examples.find(({ name }) => name === argument);
  if (example) return example.scene();
  if (/\.(gltf|glb)$/i.test(argument)) return readGltfFile(argument);
  if (/[./\\]/.test(argument) || existsSync(argument)) {
    const { readSceneFile } = await import("./scene-file.js");
    return readSceneFile(argument);
  }
  const names = examples.map(({ name }) => name);
  throw new TrunnionError(
    "unknown-name",
    "",
    `no file or example is called ${quote(argument)}${suggest(argument, names)}`,
  );
}

/** What to give `loadScene` for a scene and the config flags. */
export async function applyFlags(scene: Scene, flags: ConfigFlags): Promise<Setup> {
  const setup = { scene, config: await configOf(flags) };
  if (!flags.set) return setup;
  const { applyAssignments } = await import("./assignments.js");
  return applyAssignments(setup, flags.set);
}
