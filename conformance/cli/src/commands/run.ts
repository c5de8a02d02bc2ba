import { type Body, fields, parse, SLOTS, type World } from "@trunnion/core";
import { loadScene } from "@trunnion/standard";
import { type Command, Option } from "commander";
import { readFlagNumber, readSeconds } from "../input/arguments.js";
import { addConfigFlags, type ConfigFlags } from "../input/config-flags.js";
import { addModelFlags, applyFlags, type ModelFlags, readInput, SCENE_HELP } from "../input/scene-argument.js";
import {
  type Divergence,
  describeDivergence,
  labelOf,
  noteUnusedPlugins,
  reportDivergence,
} from "../output/notices.js";
import { printJson, printLine } from "../output/print.js";
import { repeatWithProgress } from "../output/progress.js";
import { printTable } from "../output/table.js";

const MOST_STEPS = 1e9;
/** How many bodies a person is shown. */
const MOST_ROWS = 20;

interface RunFlags extends ConfigFlags, ModelFlags {
  readonly steps?: string;
  readonly seconds: string;
  readonly json?: boolean;
}

function countSteps({ steps, seconds }: RunFlags, dt: number): number {
  if (steps !== undefined) return parse(fields.integer(0, MOST_STEPS), readFlagNumber(steps, "--steps"), "--steps");
  return Math.round(readSeconds(seconds, MOST_STEPS * dt) / dt);
}

const formatVector = (vector: readonly number[]): string =>
  vector
    .map((component) =>
      component
        .toFixed(3)
        .replace(/^-(?=0\.000$)/, "")
        .padStart(7),
    )
    .join(" ");

function stateOf({ name, id, type, position, rotation, velocity, angularVelocity, sleeping }: Body): object {
  return { name: name ?? null, id, type, position, rotation, velocity, angularVelocity, sleeping };
}

async function printSummary(world: World, diverged: readonly Divergence[]): Promise<void> {
  const moving = world.bodies.filter((body) => body.type !== "static");
  const frozen = new Set(diverged.map(({ body }) => body));
  const statusOf = (body: Body): string => (frozen.has(body) ? "diverged" : body.sleeping ? "asleep" : "awake");
  const rows = moving
    .slice(0, MOST_ROWS)
    .map((body) => [labelOf(body), formatVector(body.position), formatVector(body.velocity), statusOf(body)]);
  printLine(`plugins  ${SLOTS.map((slot) => world.config[slot].use).join(", ")}; substeps: ${world.config.substeps}`);
  const asleep = moving.filter((body) => body.sleeping).length;
  printLine(
    `bodies   ${moving.length - asleep} awake, ${asleep} asleep, ${world.bodies.length - moving.length} static`,
  );
  printLine(`hash     ${world.hash()}`);
  const columns = ["body", "position (m)", "velocity (m/s)", "state"].map((title) => ({ title }));
  if (rows.length > 0) await printTable(columns, rows);
  if (moving.length > rows.length) printLine(`${moving.length - rows.length} more are not shown; --json gives all.`);
}

async function run(argument: string, flags: RunFlags): Promise<void> {
  const input = await readInput(argument, flags, true);
  const { scene, config } = await applyFlags(input.scene, flags);
  const world = loadScene(scene, config);
  input.gltf?.animate(world);
  const steps = countSteps(flags, world.config.dt);
  noteUnusedPlugins(world, config);
  const diverged: Divergence[] = [];
  world.on("diverged", ({ body }) => diverged.push({ body, time: world.time }));
  await repeatWithProgress(steps, "steps", () => world.step());

  if (flags.json) {
    printJson({
      steps,
      time: world.time,
      hash: world.hash(),
      config: world.config,
      bodies: world.bodies.map(stateOf),
      diverged: diverged.map(describeDivergence),
    });
  } else {
    printLine(`${argument} after ${Number(world.time.toPrecision(6))} s (${steps} steps)`);
    await printSummary(world, diverged);
  }
  reportDivergence(diverged);
  world.dispose();
}

/** Adds `trunnion run`. */
export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("simulate a scene and print where its bodies end up")
    .argument("<scene>", SCENE_HELP)
    .addOption(new Option("--seconds <seconds>", "how long to simulate").default("5", "5"))
    .addOption(new Option("--steps <count>", "how many steps to take instead").conflicts("seconds"))
    .option("--json", "print one JSON document");
  addConfigFlags(addModelFlags(command)).action(run);
}
