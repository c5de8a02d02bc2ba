import { setImmediate } from "node:timers/promises";
import { TrunnionError } from "@trunnion/core";
import type { Options } from "../plan/options.js";
import { openQueue } from "../queue/client.js";
import { execute } from "./execute.js";
import type { Job, Outcome, Runner } from "./job.js";
import type { Outside } from "./outside.js";
import { defaultJobs, Pool } from "./pool.js";

const areUrls = (sources: readonly unknown[]): sources is URL[] => sources.every((source) => source instanceof URL);

/** A value cannot be sent to another thread. */
const inThisThread = (outside: Outside): Runner => ({
  run: (job) => setImmediate().then(() => execute(job, outside)),
  close: async () => {},
});

async function chooseRunner(jobs: readonly Job[], options: Options, outside: Outside): Promise<Runner> {
  const { plugins, metrics, queue } = options;
  if (!areUrls(plugins) || !areUrls(metrics)) {
    if (queue === undefined) return inThisThread(outside);
    throw new TrunnionError(
      "invalid-value",
      "queue",
      "needs plugins and metrics as the URLs of modules, not as values",
    );
  }
  if (queue !== undefined) return openQueue(queue, jobs, options);
  const threads = Math.max(...jobs.map(({ config }) => config.threads));
  return new Pool(options.jobs ?? defaultJobs(threads), plugins, metrics);
}

/** Runs jobs wherever the options say. */
export async function runAll(jobs: readonly Job[], options: Options, outside: Outside): Promise<Map<Job, Outcome>> {
  const runner = await chooseRunner(jobs, options, outside);
  const outcomes = new Map<Job, Outcome>();
  const runOne = async (job: Job): Promise<void> => {
    outcomes.set(job, await runner.run(job));
    options.onProgress?.(outcomes.size, jobs.length);
  };
  try {
    options.onProgress?.(0, jobs.length);
    await Promise.all(jobs.map(runOne));
    return outcomes;
  } finally {
    await runner.close();
  }
}
