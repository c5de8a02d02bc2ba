import { existsSync } from "node:fs";
import { quote, type Scene, suggest, TrunnionError } from "@trunnion/core";
import type { GltfScene, ReadOptions } from "@trunnion/gltf";
import { examples } from "@trunnion/scenes";
import type { StageDescription } from "@trunnion/stage";
import { type Command, Option } from "commander";
import { printNotice } from "../output/print.js";
import { collect } from "./arguments.js";
import type { Setup } from "./assignments.js";
import { type ConfigFlags, configOf } from "./config-flags.js";

/** The help of a command's scene argument. */
export const SCENE_HELP = "a .json, .gltf or .glb file, or the name of an example";

/** That of a command that also takes a stage. */
export const STAGE_HELP = "a scene or a stage in a .json file, a .gltf or .glb file, or the name of an example";

/** The flags that give physics to a glTF model that has none. */
export type ModelFlags = Pick<ReadOptions, "colliders" | "dynamic">;

/** A scene, and the glTF file that it has come from, if it has. */
export interface Input {
  readonly scene: Scene;
  readonly gltf?: GltfScene;
}

/** Adds the {@link ModelFlags}. */
export function addModelFlags(command: Command): Command {
  const colliders = new Option("--colliders <shape>", "give each mesh a static collider");
  return command
    .optionsGroup("A glTF model without physics:")
    .addOption(colliders.choices(["mesh", "hull", "box"]))
    .option("--dynamic <node>", "make the node of this name dynamic, or all that fit NAME*; may be repeated", collect);
}

async function readGltfFile(path: string, options: ReadOptions): Promise<Input> {
  const { readGltf } = await import("@trunnion/gltf");
  const gltf = await readGltf(path, options);
  for (const warning of gltf.warnings) printNotice(`warning: ${path}: ${warning.message}`);
  return { scene: gltf.scene, gltf };
}

/** What an argument names. Warnings go to standard error. `animated` is for a command that follows a file's animation. */
export async function readSceneOrStage(
  argument: string,
  { colliders, dynamic }: ModelFlags,
  animated = false,
): Promise<Input | { readonly stage: StageDescription }> {
  if (dynamic && !colliders) throw new TrunnionError("invalid-value", "--dynamic", "needs --colliders");
  if (/\.(gltf|glb)$/i.test(argument)) return readGltfFile(argument, { colliders, dynamic, animated });
  if (colliders) throw new TrunnionError("invalid-value", "--colliders", "is for a .gltf or .glb file");
  const example = examples.find(({ name }) => name === argument);
  if (example) return { scene: example.scene() };
  if (/[./\\]/.test(argument) || existsSync(argument)) {
    const { readSceneFile } = await import("./scene-file.js");
    const scene = await readSceneFile(argument);
    return "stage" in scene ? { stage: scene as unknown as StageDescription } : { scene };
  }
  const names = examples.map(({ name }) => name);
  throw new TrunnionError(
    "unknown-name",
    "",
    `no file or example is called ${quote(argument)}${suggest(argument, names)}`,
  );
}

/** As {@link readSceneOrStage}, for a command that takes no stage. */
export async function readInput(argument: string, flags: ModelFlags, animated = false): Promise<Input> {
  const input = await readSceneOrStage(argument, flags, animated);
  if ("scene" in input) return input;
  throw new TrunnionError("invalid-file", argument, "is a stage, which only `bake` and `play` take");
}

/** The scene that an argument names. */
export async function readScene(argument: string, flags: ModelFlags = {}): Promise<Scene> {
  return (await readInput(argument, flags)).scene;
}

/** What to give `loadScene` for a scene and the config flags. */
export async function applyFlags(scene: Scene, flags: ConfigFlags): Promise<Setup> {
  const setup = { scene, config: await configOf(flags) };
  if (!flags.set) return setup;
  const { applyAssignments } = await import("./assignments.js");
  return applyAssignments(setup, flags.set);
}
