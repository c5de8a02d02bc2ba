import { fields, parse, TrunnionError } from "@trunnion/core";
import type { Baker, GltfScene } from "@trunnion/gltf";
import { type Command, Option } from "commander";
import { createSoundBaker } from "../bake/sound.js";
import { type Source, sceneSource } from "../bake/source.js";
import { readFlagNumber } from "../input/arguments.js";
import { addConfigFlags, type ConfigFlags } from "../input/config-flags.js";
import { addModelFlags, type ModelFlags, readSceneOrStage, STAGE_HELP } from "../input/scene-argument.js";
import { checkWritable, formatOf, writeWhole } from "../output/file.js";
import { describeDivergence, reportDivergence } from "../output/notices.js";
import { printJson, printLine, printNotice } from "../output/print.js";
import { repeatWithProgress } from "../output/progress.js";

const FORMATS = ["glb", "gltf", "wav"] as const;

interface BakeFlags extends ConfigFlags, ModelFlags {
  readonly out: string;
  readonly model?: string;
  readonly seconds?: string;
  readonly fps?: string;
  readonly sampleRate: string;
  readonly gain: string;
  readonly json?: boolean;
}

const readBetween = (text: string, flag: string, least: number, greatest: number): number =>
  parse(fields.between(least, greatest), readFlagNumber(text, flag), flag);

async function bakerOf(
  format: (typeof FORMATS)[number],
  input: GltfScene | undefined,
  source: Source,
  flags: BakeFlags,
): Promise<Baker> {
  if (format === "wav") {
    const rate = parse(
      fields.integer(8000, 384_000),
      readFlagNumber(flags.sampleRate, "--sample-rate"),
      "--sample-rate",
    );
    return createSoundBaker(source, rate, readBetween(flags.gain, "--gain", 0, 1e9));
  }
  const { createBaker } = await import("@trunnion/gltf");
  return createBaker({ input, format });
}

/** The frames to record, the glTF file whose nodes show them, and the warnings that reading it has printed. */
async function open(
  argument: string,
  flags: BakeFlags,
): Promise<{ source: Source; model?: GltfScene; notes?: GltfScene["warnings"] }> {
  const fps = flags.fps === undefined ? undefined : readBetween(flags.fps, "--fps", 0.001, 100_000);
  const timing = { seconds: flags.seconds, fps };
  const input = await readSceneOrStage(argument, flags.model === undefined ? flags : {}, true);
  if ("scene" in input) {
    if (flags.model !== undefined) throw new TrunnionError("invalid-value", "--model", "is for a stage");
    return { source: await sceneSource(input, flags, timing), model: input.gltf, notes: input.gltf?.warnings };
  }
  const [{ readGltf }, { stageSource }] = await Promise.all([
    import("@trunnion/gltf"),
    import("../bake/stage-source.js"),
  ]);
  // The physics and the keyframes are the stage's, so what the model's would warn of does not matter.
  const { colliders, dynamic } = flags;
  const model = flags.model === undefined ? undefined : await readGltf(flags.model, { colliders, dynamic });
  return { source: await stageSource(input.stage, model, flags, timing), model };
}

async function bake(argument: string, flags: BakeFlags): Promise<void> {
  const { out: output } = flags;
  const format = formatOf(output, "--out", FORMATS);
  for (const input of [argument, flags.model]) checkWritable(output, "--out", input);
  const { source, model, notes = [] } = await open(argument, flags);
  try {
    const { frames, seconds, diverged } = source;
    const baker = await bakerOf(format, model, source, flags);
    await repeatWithProgress(frames, "frames", () => baker.record(source.next()));
    const { bytes, warnings } = await baker.finish();
    await writeWhole(output, "--out", bytes);
    for (const { message } of warnings) printNotice(`warning: ${output}: ${message}`);
    if (flags.json) {
      printJson({
        ...{ output, format, seconds, frames, bytes: bytes.length },
        warnings: [...notes, ...warnings].map(({ message }) => message),
        diverged: diverged.map(describeDivergence),
      });
    } else printLine(`Wrote ${output}: ${Number(seconds.toPrecision(6))} s, ${bytes.length} bytes`);
    reportDivergence(diverged);
  } finally {
    source.dispose();
  }
}

/** Adds `trunnion bake`. */
export function addBake(program: Command): void {
  const command = program
    .command("bake")
    .description("record a scene or a stage as a glTF animation, or its sound")
    .argument("<scene>", STAGE_HELP)
    .requiredOption("-o, --out <file>", "a .glb or .gltf file for the animation, or a .wav file for the sound")
    .option("--model <file>", "for a stage: the glTF file whose nodes show the objects of the same names")
    .option("--seconds <seconds>", "how long to record (default: 5, or all the frames of a stage)")
    .option("--fps <count>", "keys in a second of animation, at most one for each step (default: about 60)")
    .addOption(new Option("--sample-rate <hertz>", "of a .wav file").default("48000", "48000"))
    .addOption(new Option("--gain <factor>", "makes a .wav file louder or softer").default("1", "1"))
    .option("--json", "print one JSON document");
  addConfigFlags(addModelFlags(command)).action(bake);
}
