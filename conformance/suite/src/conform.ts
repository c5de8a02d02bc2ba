import { availableParallelism } from "node:os";
import { fields, type Plugin, parse, pathTo, quote, TrunnionError } from "@trunnion/core";
import { listPlugins } from "@trunnion/standard";
import * as v from "valibot";
import type { Check } from "./check.js";
import { type CheckResult, type ConformanceReport, SUITE_VERSION } from "./report.js";
import { type Conditions, execute, type Identity, overran, pendingResult } from "./run/execute.js";
import { type CheckSettings, checkOptionNames, selectChecks, settingFields, timeAfter } from "./run/settings.js";
import { builtInNamed, isPlugin, type Source } from "./run/sources.js";
import { Workers } from "./workers.js";

/**
 * A built-in name (`brute-force` names two plugins, and `query:brute-force` one), the URL of a module whose default
 * export is a plugin or a list of them, or a plugin.
 */
export type Subject = string | URL | Plugin;

/** How {@link conform} is run. */
export interface ConformSettings extends CheckSettings {
  /** The most workers. [one for each core, up to 8] */
  threads?: number;
  /** Hears of each result as it comes, in no fixed order. */
  onResult?: (result: CheckResult, done: number, total: number) => void;
}

interface Candidate {
  readonly identity: Identity;
  /** How many of its last checks overran. */
  overruns?: number;
  run(check: Check, conditions: Conditions): CheckResult | Promise<CheckResult>;
}

const SETTINGS = v.strictObject({
  ...settingFields,
  threads: v.optional(fields.integer(1, 1024), Math.min(availableParallelism(), 8)),
  onResult: v.optional(v.function()),
});

async function candidatesOf(subject: Subject, path: string, workers: Workers, timeLimit: number): Promise<Candidate[]> {
  const inWorkers = (source: Source, identities: readonly Identity[]): Candidate[] =>
    identities.map((identity, index) => ({
      identity,
      run: (check, conditions) =>
        workers.run({ source, index, check: check.id, ...conditions }, pendingResult(identity, check)),
    }));
  if (typeof subject === "string") return inWorkers({ name: subject }, builtInNamed(subject));
  if (subject instanceof URL) {
    const source = { url: subject.href };
    return inWorkers(source, await workers.identify(source, timeLimit));
  }
  if (isPlugin(subject))
    return [{ identity: subject, run: (check, conditions) => execute(subject, check, conditions) }];
  throw new TrunnionError("invalid-plugin", path, `expected a name, a URL or a plugin, got ${quote(subject)}`);
}

/**
 * Checks plugins, or with none given every built-in one.
 *
 * A plugin that throws or overruns the time limit fails that check, and the rest still run. One given by name or URL
 * runs in workers, so it may even end its thread or exhaust its heap. One given as a value runs on the calling thread,
 * and can take the process down with it.
 */
export async function conform(
  subjects: Subject | readonly Subject[] = listPlugins().map(({ slot, name }) => `${slot}:${name}`),
  settings: ConformSettings = {},
): Promise<ConformanceReport> {
  const { checks, options, seed, timeLimit, threads } = parse(SETTINGS, settings, "");
  const workers = new Workers(threads);
  try {
    const candidates: Candidate[] = [];
    for (const [index, subject] of [subjects].flat().entries()) {
      candidates.push(...(await candidatesOf(subject, pathTo("subjects", index), workers, timeLimit)));
    }
    for (const { identity } of candidates) checkOptionNames(identity, options);
    const tasks = candidates.flatMap((candidate) =>
      selectChecks(candidate.identity.slot, checks).map((check) => ({ candidate, check })),
    );
    if (tasks.length === 0) throw new TrunnionError("invalid-value", "checks", "none applies to these plugins");

    const results: CheckResult[] = [];
    const queue = tasks.entries();
    let done = 0;
    const work = async (): Promise<void> => {
      for (const [index, { candidate, check }] of queue) {
        const conditions = { options, seed, timeLimit: timeAfter(candidate.overruns ?? 0, timeLimit) };
        const pending = pendingResult(candidate.identity, check);
        results[index] = pending.status === "skipped" ? pending : await candidate.run(check, conditions);
        if (pending.status !== "skipped")
          candidate.overruns = overran(results[index]) ? (candidate.overruns ?? 0) + 1 : 0;
        settings.onResult?.(results[index], ++done, tasks.length);
      }
    };
    await Promise.all(Array.from({ length: threads }, work));

    const count = (status: CheckResult["status"]): number => results.filter((each) => each.status === status).length;
    const counts = { passed: count("passed"), failed: count("failed"), skipped: count("skipped") };
    return { version: SUITE_VERSION, seed, ...counts, results };
  } finally {
    await workers.close();
  }
}
