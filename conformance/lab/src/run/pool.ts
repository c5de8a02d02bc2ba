import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import { failure, type Job, type Outcome, type Runner, reasonOf } from "./job.js";

/** What a thread is given. It posts to `started` when the run begins, so that waiting counts against no time limit. */
export interface Task {
  readonly job: Job;
  readonly started: MessagePort;
}

/** A run stops itself between two steps at its time limit. One that is this late is stuck within a step (s). */
const GRACE = 2;
/** A plugin that allocates without end takes down its thread and not the machine (MB). */
const HEAP = 4096;

const FROM_SOURCE = import.meta.url.endsWith(".ts");

/** Half the cores, as two of them often share the hardware of one, and the compiler needs one too. */
export const defaultJobs = (threadsOfRun = 1): number =>
  Math.max(1, Math.floor(availableParallelism() / 2 / threadsOfRun));

/** Threads of this process that run jobs, with the plugins and metrics of some modules. */
export class Pool implements Runner {
  private readonly threads: Piscina;

  constructor(jobs: number, plugins: readonly URL[], metrics: readonly URL[]) {
    this.threads = new Piscina({
      filename: new URL(FROM_SOURCE ? "../lab-worker.ts" : "./lab-worker.js", import.meta.url).href,
      execArgv: FROM_SOURCE ? ["--import", "tsx", "--conditions=trunnion-source"] : [],
      workerData: [plugins, metrics].map((urls) => urls.map(({ href }) => href)),
      // The pool replaces a dead thread only up to its minimum, and the waiting jobs would otherwise wait for ever.
      minThreads: jobs,
      maxThreads: jobs,
      idleTimeout: Infinity,
      resourceLimits: { maxOldGenerationSizeMb: HEAP },
      // An error that a plugin leaves for later, in a timer, has no job to fail.
    }).on("error", () => {});
  }

  async run(job: Job): Promise<Outcome> {
    const { port1: listener, port2: started } = new MessageChannel();
    const stopper = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    listener.once("message", () => {
      timer = setTimeout(() => stopper.abort(), 1000 * (job.timeLimit + job.retime + GRACE));
    });
    try {
      return await this.threads.run({ job, started }, { transferList: [started] as never, signal: stopper.signal });
    } catch (error) {
      if (stopper.signal.aborted) return failure("timeout", `it hung, and was stopped after ${job.timeLimit} s`);
      return failure("error", `it took down its thread: ${reasonOf(error)}`);
    } finally {
      clearTimeout(timer);
      listener.close();
    }
  }

  close(): Promise<void> {
    return this.threads.destroy();
  }
}
