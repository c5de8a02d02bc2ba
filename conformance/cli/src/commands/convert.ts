import { loadScene } from "@trunnion/standard";
import type { Command } from "commander";
import { collect } from "../input/arguments.js";
import { importPlugins } from "../input/plugin-modules.js";
import { addModelFlags, type ModelFlags, readInput, SCENE_HELP } from "../input/scene-argument.js";
import { checkWritable, formatOf, writeWhole } from "../output/file.js";
import { printJson, printLine, printNotice } from "../output/print.js";

interface ConvertFlags extends ModelFlags {
  readonly plugin?: readonly string[];
  readonly json?: boolean;
}

/** Indented, but with each list of numbers on one line. A string cannot hold a raw line break, so none is touched. */
const sceneText = (scene: object): string =>
  `${JSON.stringify(scene, null, 2).replace(/\[\n[-+\d.e,\s]+\]/g, (list) => list.replace(/\s+/g, "").replaceAll(",", ", "))}\n`;

async function convert(argument: string, output: string, flags: ConvertFlags): Promise<void> {
  const format = formatOf(output, "OUT", ["json", "gltf", "glb"]);
  checkWritable(output, "OUT", argument);
  const { scene, gltf } = await readInput(argument, flags);
  const plugins = await importPlugins(flags.plugin ?? []);
  const notes: string[] = [];
  if (format === "json") {
    loadScene(scene, { plugins, threads: 1 }).dispose();
    await writeWhole(output, "OUT", sceneText(scene));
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
    .description("turn a scene file into glTF with physics, or the reverse")
    .argument("<in>", SCENE_HELP)
    .argument("<out>", "a .json, .gltf or .glb file")
    .option("--plugin <module>", "a file, folder or package of plugins that the scene names; may be repeated", collect)
    .option("--json", "print one JSON document");
  addModelFlags(command).action(convert);
}
