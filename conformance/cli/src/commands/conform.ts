import { existsSync } from "node:fs";
import { quote, suggest, TrunnionError } from "@trunnion/core";
import { listPlugins } from "@trunnion/standard";
import type { CheckResult, ConformanceReport, Subject } from "@trunnion/suite";
import type { Command } from "commander";
import { ExitStatus } from "../exit-status.js";
import { collect, readFlagNumber } from "../input/arguments.js";
import { resolveModule } from "../input/plugin-modules.js";
import { printJson, printLine } from "../output/print.js";
import { showProgress } from "../output/progress.js";
import { printTable } from "../output/table.js";

interface Flags {
  check?: string[];
  option?: string[];
  seed?: string;
  timeLimit?: string;
  workers?: string;
  verbose?: boolean;
  json?: boolean;
}

/** A built-in name wins over a file or a package of the same name, which `./` in front still reaches. */
async function readSubject(text: string): Promise<Subject> {
  const plugins = listPlugins();
  if (plugins.some(({ slot, name }) => text === name || text === `${slot}:${name}`)) return text;
  const url = await resolveModule(text).catch((error: Error) => {
    if (existsSync(text))
      throw new TrunnionError("invalid-plugin", text, `cannot be loaded: ${error.message.split("\n")[0]}`);
    const names = plugins.map(({ name }) => name);
    const reason = `${quote(text)} is no built-in plugin, file, folder or package${suggest(text, names)}`;
    throw new TrunnionError("unknown-name", "", reason);
  });
  return new URL(url);
}

function readOption(text: string): [string, number | boolean | string] {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new TrunnionError("invalid-value", "--option", `expected NAME=VALUE, got ${quote(text)}`);
  if (value === "true" || value === "false") return [name, value === "true"];
  return [name, Number.isNaN(Number(value)) ? value : Number(value)];
}

async function printChecks(results: readonly CheckResult[]): Promise<void> {
  const figure = (value: number | null): string => (value === null ? "" : String(Number(value.toPrecision(3))));
  await printTable(
    ["plugin", "check", "status", "measured", "limit", "of"].map((title) => ({ title })),
    results.map((r) => [r.plugin, r.check, r.status, figure(r.measured), figure(r.limit), r.measures]),
  );
}

async function printPlugins({ results }: ConformanceReport): Promise<void> {
  const statuses = ["passed", "failed", "skipped"];
  const rows = new Map<string, CheckResult[]>();
  for (const result of results) {
    const key = `${result.slot}:${result.plugin}`;
    rows.set(key, [...(rows.get(key) ?? []), result]);
  }
  await printTable(
    ["slot", "plugin", ...statuses].map((title) => ({ title })),
    [...rows.values()].map((own) => [
      own[0].slot,
      own[0].plugin,
      ...statuses.map((status) => String(own.filter((result) => result.status === status).length)),
    ]),
  );
}

async function runSuite(texts: readonly string[], flags: Flags): Promise<void> {
  const subjects = await Promise.all(texts.map(readSubject));
  // Other commands start the sooner for not loading the suite.
  const { conform, describeFailure } = await import("@trunnion/suite");
  const progress = await showProgress("checks");
  const report = await conform(subjects.length > 0 ? subjects : undefined, {
    checks: flags.check,
    options: Object.fromEntries((flags.option ?? []).map(readOption)),
    seed: flags.seed === undefined ? undefined : readFlagNumber(flags.seed, "--seed"),
    timeLimit: flags.timeLimit === undefined ? undefined : readFlagNumber(flags.timeLimit, "--time-limit"),
    threads: flags.workers === undefined ? undefined : readFlagNumber(flags.workers, "--workers"),
    onResult: (_, done, total) => progress.update(done, total),
  }).finally(progress.stop);
  if (report.failed > 0) process.exitCode = ExitStatus.failed;
  if (flags.json) return printJson(report);

  await (flags.verbose ? printChecks(report.results) : printPlugins(report));
  for (const failure of report.results.filter(({ status }) => status === "failed")) {
    for (const line of ["", ...describeFailure(failure)]) printLine(line);
  }
  const { passed, failed, skipped, version, seed } = report;
  printLine();
  printLine(`${passed} passed, ${failed} failed, ${skipped} skipped as not claimed (suite ${version}, seed ${seed})`);
}

/** Adds `trunnion conform`. */
export function addConform(program: Command): void {
  program
    .command("conform")
    .description("check plugins against the rules of their slots and their own claims")
    .argument("[plugins...]", "built-in names, or files, folders or packages; all built-in plugins if none is given")
    .option("--check <id>", "run only the checks whose ids begin so; may be repeated", collect)
    .option("--option <name=value>", "set an option of the plugins; may be repeated", collect)
    .option("--seed <n>", "choose other random cases")
    .option("--time-limit <seconds>", "stop and fail a check that takes longer")
    .option("--workers <n>", "run this many checks at once")
    .option("--verbose", "print every check's figure")
    .option("--json", "print one JSON document")
    .action(runSuite);
}
