import { TrunnionError } from "@trunnion/core";
import { Piscina } from "piscina";
import type { Job } from "./conformance-worker.js";
import type { CheckResult } from "./report.js";
import type { Identity } from "./run/execute.js";
import type { Source } from "./run/sources.js";

/** What a worker may take to start and to import a module, on top of the time limit (s). */
const START_UP = 20;
/** A plugin that allocates without end takes down its worker and not the machine (MB). */
const HEAP = 1024;

const FROM_SOURCE = import.meta.url.endsWith(".ts");

const deadline = (timeLimit: number): AbortSignal => AbortSignal.timeout(Math.ceil(1000 * (timeLimit + START_UP)));

function reasonOf(error: unknown): string {
  const { name, message = String(error) } = Object(error) as Partial<Error>;
  return name === "AbortError" ? "it did not answer within the time limit" : message.split("\n")[0];
}

/** Threads that run checks. A deadline counts time in the queue, so callers give no more jobs than there are threads. */
export class Workers {
  private started: Piscina | undefined;

  constructor(private readonly threads: number) {}

  private get pool(): Piscina {
    this.started ??= new Piscina({
      filename: new URL(`./conformance-worker.${FROM_SOURCE ? "ts" : "js"}`, import.meta.url).href,
      execArgv: FROM_SOURCE ? ["--import", "tsx", "--conditions=trunnion-source"] : [],
      minThreads: 0,
      maxThreads: this.threads,
      idleTimeout: Infinity,
      resourceLimits: { maxOldGenerationSizeMb: HEAP },
      // An error that a plugin leaves for later, in a timer, has no job to fail.
    }).on("error", () => {});
    return this.started;
  }

  /** The plugins of a module. Importing it runs its code, so that too is left to a worker. */
  async identify(source: Source & { url: string }, timeLimit: number): Promise<Identity[]> {
    return this.pool.run(source, { name: "identify", signal: deadline(timeLimit) }).catch((error: unknown) => {
      throw new TrunnionError("invalid-plugin", source.url, `cannot be loaded: ${reasonOf(error)}`);
    });
  }

  /** Gives `failure`, with the reason, if the worker dies. */
  async run(job: Job, failure: CheckResult): Promise<CheckResult> {
    return this.pool
      .run(job, { signal: deadline(job.timeLimit) })
      .catch((error: unknown) => ({ ...failure, message: `took down its worker: ${reasonOf(error)}` }));
  }

  async close(): Promise<void> {
    await this.started?.destroy();
  }
}
