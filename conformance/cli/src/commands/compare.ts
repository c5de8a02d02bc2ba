import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { CompareOptions, Comparison } from "@trunnion/lab";
import { examples } from "@trunnion/scenes";
import type { Command } from "commander";
import { ExitStatus } from "../exit-status.js";
import { collect, readFlagNumber } from "../input/arguments.js";
import { addConfigFlags, type ConfigFlags } from "../input/config-flags.js";
import { resolveModules } from "../input/module-urls.js";
import { addModelFlags, type ModelFlags, readScene, SCENE_HELP } from "../input/scene-argument.js";
import { checkWritable } from "../output/file.js";
import { printJson, printLine, printNotice } from "../output/print.js";
import { showProgress } from "../output/progress.js";
import { printTable } from "../output/table.js";

type Numbers = "seconds" | "jobs" | "timeLimit" | "retime";

type Flags = ConfigFlags &
  ModelFlags & { readonly [Key in Numbers | "report" | "csv" | "reference" | "queue"]?: string } & {
    readonly metric?: readonly string[];
    readonly fresh?: boolean;
    readonly json?: boolean;
  };

/** The built-in metrics that a terminal has no room for. */
const LEFT_OUT = ["angularMomentumDrift", "jointAngleError", "speed"];

/** As a POSIX shell would need it typed. The queue changes no result, and its URL may hold a password. */
function commandLine(): string {
  const words = process.argv.slice(2).filter((word, i, all) => !word.startsWith("--queue") && all[i - 1] !== "--queue");
  const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  return ["npx trunnion", ...quoted].join(" ");
}

async function optionsOf(argument: string, flags: Flags): Promise<CompareOptions> {
  const { readValueLists } = await import("../input/value-lists.js");
  const number = (text: string | undefined, flag: string): number | undefined =>
    text === undefined ? undefined : readFlagNumber(text, flag);
  const { reference, queue, fresh } = flags;
  return {
    scene: examples.some(({ name }) => name === argument) ? argument : await readScene(argument, flags),
    name: argument,
    vary: readValueLists(flags),
    seconds: number(flags.seconds, "--seconds"),
    plugins: await resolveModules(flags.plugin, "--plugin"),
    metrics: await resolveModules(flags.metric, "--metric"),
    reference: reference === undefined ? undefined : reference !== "none" && { preset: reference },
    jobs: number(flags.jobs, "--jobs"),
    timeLimit: number(flags.timeLimit, "--time-limit"),
    retime: number(flags.retime, "--retime"),
    queue,
    fresh,
  };
}

async function printComparison(comparison: Comparison, [head, ...rows]: string[][]): Promise<void> {
  const { name, recipe, errorAgainst, runs, convergence, notes } = comparison;
  printLine(`${name}, ${recipe.seconds} s${errorAgainst ? `; errors are against ${errorAgainst}` : ""}`);
  // A heading wraps, as it is longer than its figures.
  const columns = head.map((title, column) => {
    const pieces = [...title.split(/ (?![^(]*\))/), ...rows.map((row) => row[column])];
    return { title, width: 2 + Math.max(...pieces.map(({ length }) => length)) };
  });
  await printTable(columns, rows);
  if (runs.some(({ best }) => best)) printLine("★ No other run has both a smaller error and a smaller cost.");
  for (const { label, status, reason } of runs) if (reason !== null) printLine(`${label}: ${status}: ${reason}`);
  for (const { label, order } of convergence) if (order !== null) printLine(`${label}: order ${order.toFixed(2)}`);
  for (const note of notes) printLine(note);
}

async function runComparison(argument: string, flags: Flags): Promise<void> {
  if (flags.report !== undefined) checkWritable(flags.report, "--report");
  if (flags.csv !== undefined) checkWritable(flags.csv, "--csv");
  const options = await optionsOf(argument, flags);
  // Other commands start the sooner for not loading the lab.
  const { compare, toCsv, toHtml, toTable } = await import("@trunnion/lab");
  const progress = await showProgress("runs");
  const comparison = await compare({ ...options, onProgress: progress.update, onNotice: printNotice }).finally(
    progress.stop,
  );
  if (comparison.runs.every(({ status }) => status !== "ok")) process.exitCode = ExitStatus.failed;

  const shown = comparison.metrics.map(({ name }) => name).filter((name) => !LEFT_OUT.includes(name));
  if (flags.json) printJson(comparison);
  else await printComparison(comparison, toTable(comparison, shown));
  if (flags.csv !== undefined) writeFileSync(flags.csv, toCsv(comparison));
  if (flags.report === undefined) return;
  writeFileSync(flags.report, await toHtml(comparison, commandLine()));
  (flags.json ? printNotice : printLine)(`The report is in ${resolve(flags.report)}`);
}

/** Adds `trunnion compare`. */
export function addCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("run a scene under every combination of some plugins and settings, with sleep off")
    .argument("<scene>", SCENE_HELP)
    .option("--seconds <seconds>", "how long to simulate (default: 5)")
    .option("--report <file.html>", "write a page of charts that opens offline")
    .option("--csv <file>", "write a row for each run")
    .option("--json", "print one JSON document")
    .option("--metric <module>", "a file, folder or package that exports more metrics; may be repeated", collect)
    .option("--reference <preset>", "the preset of the finer run that errors are measured against, or none")
    .option("--jobs <count>", "runs at once (default: half the cores)")
    .option("--time-limit <seconds>", "stop a run that takes longer (default: 60)")
    .option("--retime <seconds>", "how long a run may take its steps again, to time them warm (default: 0.25)")
    .option("--queue <url>", "send the runs through Redis to `trunnion worker` processes")
    .option("--fresh", "run again what the queue has kept")
    .addHelpText("after", "\nEach config flag takes a list: --solver impulses,xpbd --set solver.iterations=2,8");
  addConfigFlags(addModelFlags(command)).action(runComparison);
}
