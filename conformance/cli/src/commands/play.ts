import { basename, resolve } from "node:path";
import { fields, parse, type Scene, TrunnionError } from "@trunnion/core";
import type { Choices, Server, Site, SiteSetup } from "@trunnion/playground";
import { examples } from "@trunnion/scenes";
import { loadScene } from "@trunnion/standard";
import { type Command, Option } from "commander";
import { readFlagNumber } from "../input/arguments.js";
import { addConfigFlags, type ConfigFlags } from "../input/config-flags.js";
import { resolveModule } from "../input/plugin-modules.js";
import { addModelFlags, applyFlags, type ModelFlags, readSceneOrStage, STAGE_HELP } from "../input/scene-argument.js";
import { applyStageFlags } from "../input/stage-flags.js";
import { printJson, printLine, printNotice } from "../output/print.js";

const USUAL_PORT = 7420;

interface PlayFlags extends ConfigFlags, ModelFlags {
  readonly port?: string;
  readonly out?: string;
  readonly json?: boolean;
}

/** What `--set TYPE.FIELD=VALUE` has made of a scene's objects. */
function fieldChoices({ objects = [] }: Scene, assignments: readonly string[] = []): Choices {
  const keys = assignments.map((text) => text.split("=")[0]);
  const entries = keys.flatMap((key) => {
    const [type, field] = key.split(".");
    const object = objects.find((candidate) => candidate.type === type);
    return object ? [[key, object[field]]] : [];
  });
  return Object.fromEntries(entries);
}

/** Loads the scene once here, so that bad input is refused in the terminal and not in the page. */
async function setupOf(argument: string | undefined, flags: PlayFlags): Promise<SiteSetup> {
  const { choicesOf } = await import("@trunnion/playground");
  const input = argument === undefined ? { scene: { version: 1 } as const } : await readSceneOrStage(argument, flags);
  const setup = "stage" in input ? await applyStageFlags(input.stage, flags) : await applyFlags(input.scene, flags);
  const { threads = 1, ...rest } = setup.config;
  if ("stage" in setup) (await import("@trunnion/stage")).loadStage(setup.stage, { config: rest }).dispose();
  else loadScene(setup.scene, rest).dispose();
  if (threads !== 1) printNotice("note: the playground steps each world on one thread, with the same results");
  const plugins = await Promise.all((flags.plugin ?? []).map(resolveModule));
  if ("scene" in setup && (argument === undefined || examples.some(({ name }) => name === argument))) {
    return { scene: argument, choices: { ...choicesOf(rest), ...fieldChoices(setup.scene, flags.set) }, plugins };
  }
  return {
    scene: basename(argument ?? ""),
    file: "stage" in setup ? setup.stage : setup.scene,
    choices: choicesOf(rest),
    plugins,
  };
}

const refusing =
  (flag: string) =>
  (error: Error): never => {
    throw new TrunnionError("invalid-value", flag, error.message);
  };

async function serve(site: Site, port: string | undefined): Promise<Server> {
  const { serveSite } = await import("@trunnion/playground");
  if (port === undefined) return serveSite(site, USUAL_PORT).catch(() => serveSite(site, 0));
  const number = parse(fields.integer(0, 65535), readFlagNumber(port, "--port"), "--port");
  return serveSite(site, number).catch(refusing("--port"));
}

async function play(argument: string | undefined, flags: PlayFlags): Promise<void> {
  const { createSite, writeSite } = await import("@trunnion/playground");
  const site = await createSite(await setupOf(argument, flags));
  if (flags.out === undefined) {
    const { url } = await serve(site, flags.port);
    if (flags.json) printJson({ url });
    else printLine(`The playground is at ${url} (Ctrl+C stops it)`);
  } else {
    const folder = resolve(flags.out);
    await writeSite(site, folder).catch(refusing("--out"));
    if (flags.json) printJson({ folder });
    else printLine(`The playground is in ${folder}; any static server can serve it.`);
  }
}

/** Adds `trunnion play`. */
export function addPlay(program: Command): void {
  const command = program
    .command("play")
    .description("serve the playground, which runs a scene or a stage under up to four configs side by side")
    .argument("[scene]", STAGE_HELP)
    .option("--port <number>", `the port on 127.0.0.1; 0 is any free one (default: ${USUAL_PORT} if it is free)`)
    .addOption(new Option("--out <folder>", "write it as static files instead").conflicts("port"))
    .option("--json", "print one JSON document");
  addConfigFlags(addModelFlags(command)).action(play);
}
