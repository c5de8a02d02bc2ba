import { fields, type Plugin, parse, TrunnionError } from "@trunnion/core";
import { formatSceneFile } from "@trunnion/scenes";
import { loadScene } from "@trunnion/standard";
import type { Command } from "commander";
import { collect, readFlagNumber, readSeconds } from "../input/arguments.js";
import { importPlugins } from "../input/plugin-modules.js";
import { addModelFlags, type Input, type ModelFlags, readInput, SCENE_HELP } from "../input/scene-argument.js";
import { checkWritable, formatOf, writeWhole } from "../output/file.js";
import { printJson, printLine, printNotice } from "../output/print.js";

interface ConvertFlags extends ModelFlags {
  readonly plugin?: readonly string[];
  readonly stage?: boolean;
  readonly fps?: string;
  readonly seconds?: string;
  readonly json?: boolean;
}

/** A stage that moves as the input does, with the keyframes of a glTF file's animations. */
async function stageOf({ scene, gltf }: Input, flags: ConvertFlags, plugins: readonly Plugin[]): Promise<object> {
  const { loadStage, stageFromScene, STAGE_LIMITS } = await import("@trunnion/stage");
  const fps = parse(fields.between(1, 10_000), readFlagNumber(flags.fps ?? "30", "--fps"), "--fps");
  const frames = Math.round(fps * readSeconds(flags.seconds ?? "10", STAGE_LIMITS.frames / fps));
  const keyframes = gltf?.keyframes(fps);
  const plain = stageFromScene(scene, { fps, frames });
  const stage = { ...plain, objects: plain.objects?.map((object) => ({ ...object, ...keyframes?.get(object.name) })) };
  loadStage(stage, { config: { plugins, threads: 1 } }).dispose();
  return stage;
}

async function convert(argument: string, output: string, flags: ConvertFlags): Promise<void> {
  const format = formatOf(output, "OUT", flags.stage ? ["json"] : ["json", "gltf", "glb"]);
  for (const flag of ["fps", "seconds"] as const) {
    if (flags[flag] && !flags.stage) throw new TrunnionError("invalid-value", `--${flag}`, "needs --stage");
  }
  checkWritable(output, "OUT", argument);
  const { scene, gltf } = await readInput(argument, flags, flags.stage);
  const plugins = await importPlugins(flags.plugin ?? []);
  const notes: string[] = [];
  if (format === "json") {
    loadScene(scene, { plugins, threads: 1 }).dispose();
    await writeWhole(
      output,
      "OUT",
      formatSceneFile(flags.stage ? await stageOf({ scene, gltf }, flags, plugins) : scene),
    );
  } else {
    const { encodeGltf } = await import("@trunnion/gltf");
    const { bytes, warnings } = await encodeGltf(scene, { format, plugins });
    await writeWhole(output, "OUT", bytes);
    if (gltf) notes.push("it shows the colliders, and not the input's own meshes, which `trunnion bake` keeps");
    notes.push(...warnings.map(({ message }) => message));
  }
  for (const note of notes) printNotice(`warning: ${output}: ${note}`);
  const [bodies, joints, objects] = [scene.bodies, scene.joints, scene.objects].map((list) => list?.length ?? 0);
  const warnings = [...(gltf?.warnings ?? []).map(({ message }) => message), ...notes];
  if (flags.json) printJson({ output, format, bodies, joints, objects, warnings });
  else printLine(`Wrote ${output} (bodies: ${bodies}, joints: ${joints}, objects: ${objects})`);
}

/** Adds `trunnion convert`. */
export function addConvert(program: Command): void {
  const command = program
    .command("convert")
    .description("turn a scene file into glTF with physics, or the reverse, or either into a stage")
    .argument("<in>", SCENE_HELP)
    .argument("<out>", "a .json, .gltf or .glb file")
    .option("--stage", "write a stage, with the keyframes of a glTF file's animations")
    .option("--fps <count>", "the stage's frames in a second (default: 30)")
    .option("--seconds <seconds>", "the stage's length (default: 10)")
    .option("--plugin <module>", "a file, folder or package of plugins that the scene names; may be repeated", collect)
    .option("--json", "print one JSON document");
  addModelFlags(command).action(convert);
}
