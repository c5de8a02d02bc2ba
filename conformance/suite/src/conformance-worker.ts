import type { Check } from "./check.js";
import { CHECKS } from "./checks/index.js";
import type { CheckResult } from "./report.js";
import { type Conditions, execute, type Identity } from "./run/execute.js";
import { loadSource, type Source } from "./run/sources.js";

/** One check of the plugin at `index` in a source. */
export interface Job extends Conditions {
  readonly source: Source;
  readonly index: number;
  readonly check: string;
}

// What a plugin prints must not spoil a report on standard output.
process.stdout.write = process.stderr.write.bind(process.stderr);

export async function identify(source: Source): Promise<Identity[]> {
  const plugins = await loadSource(source);
  return plugins.map(({ slot, name, claims, options }) => JSON.parse(JSON.stringify({ slot, name, claims, options })));
}

export default async function runJob(job: Job): Promise<CheckResult> {
  const plugins = await loadSource(job.source);
  return execute(plugins[job.index], CHECKS.find(({ id }) => id === job.check) as Check, job);
}
