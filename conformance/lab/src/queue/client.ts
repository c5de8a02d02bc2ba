import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { TrunnionError } from "@trunnion/core";
import type { Queue } from "bullmq";
import { LAB_LIMITS, type Options } from "../plan/options.js";
import { failure, type Job, type Outcome, type Runner, reasonOf } from "../run/job.js";
import { addressOf, connect, importQueue, QUEUE_NAME, type Refusals } from "./redis.js";

/** How long Redis keeps a finished run (s). */
const KEPT = { age: 7 * 24 * 3600 };
/** A connection that is cut fails in about 3 s. One that only goes silent may be a busy machine's, so it gets 30. */
const GIVING_UP = { maxRetriesPerRequest: 5, commandTimeout: 30_000 };
/** Between two looks at the queue (ms). */
const POLL = 250;

/** Typed arrays would otherwise become objects, and a function would vanish. */
function toJson(job: Job): string {
  return JSON.stringify(job, (_, value) => {
    if (typeof value === "function")
      throw new TrunnionError("invalid-value", "scene", "a queue cannot carry a function");
    return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  });
}

/** Puts jobs on a queue, and watches it until they have ended. A job's id is a digest of its data. */
class QueueClient {
  private readonly said = new Set<string>();
  private readonly pending = new Map<string, Expected>();

  constructor(
    private readonly queue: Queue<Job, Outcome>,
    private readonly options: Options,
  ) {}

  /** Gives a promise of each job's outcome. */
  async submit(texts: readonly string[]): Promise<Promise<Outcome>[]> {
    const outcomes: Promise<Outcome>[] = [];
    let kept = 0;
    for (const text of texts) {
      const jobId = `run-${createHash("sha256").update(text).digest("hex")}`;
      if (!this.pending.has(jobId)) {
        this.pending.set(jobId, deferred());
        if (await this.isKept(jobId)) kept++;
        else await this.queue.add("run", JSON.parse(text), { jobId, removeOnComplete: KEPT, removeOnFail: KEPT });
      }
      outcomes.push((this.pending.get(jobId) as Expected).promise);
    }
    if (kept > 0) this.say(`${kept} of ${texts.length} runs had already finished, and are kept`);
    return outcomes;
  }

  async watch(): Promise<void> {
    while (this.pending.size > 0) {
      const workers = (await this.queue.getWorkers()).map(({ rawname = "" }) => rawname.split(":w:")[1]);
      for (const [id, { resolve }] of this.pending) {
        const outcome = await this.look(id, workers);
        if (!outcome) continue;
        this.pending.delete(id);
        resolve(outcome);
      }
      if (this.pending.size === 0) return;
      if (workers.length === 0) this.say("no worker is on the queue; waiting for `trunnion worker --queue URL`");
      await setTimeout(POLL);
    }
  }

  /** Whether an earlier comparison left its result. A failure may have been the machine's, so that is tried again. */
  private async isKept(id: string): Promise<boolean> {
    const state = await this.queue.getJobState(id);
    if (state !== "completed" && state !== "failed") return false;
    const status = (await this.queue.getJob(id))?.returnvalue?.status;
    if (!this.options.fresh && (status === "ok" || status === "diverged")) return true;
    await this.queue.remove(id);
    return false;
  }

  private async look(id: string, workers: readonly string[]): Promise<Outcome | undefined> {
    const state = await this.queue.getJobState(id);
    if (state === "unknown") return failure("error", "it was removed from the queue");
    if (!["completed", "failed", "delayed"].includes(state)) return undefined;
    const job = await this.queue.getJob(id);
    if (!job || state === "completed") return job?.returnvalue;
    if (state === "failed") return failure("error", job.failedReason);

    const refusals = Object(job.progress) as Refusals;
    for (const [worker, reason] of Object.entries(refusals)) this.say(`worker ${worker} ${reason}`);
    if (workers.length === 0 || !workers.every((worker) => worker in refusals)) return undefined;
    if (!(await this.queue.remove(id))) return undefined;
    return failure("error", `no worker can run it: ${workers[0]} ${refusals[workers[0]]}`);
  }

  private say(text: string): void {
    if (!this.said.has(text)) this.options.onNotice?.(text);
    this.said.add(text);
  }
}

interface Expected {
  readonly promise: Promise<Outcome>;
  readonly resolve: (outcome: Outcome) => void;
}

function deferred(): Expected {
  let resolve = (_: Outcome): void => {};
  const promise = new Promise<Outcome>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** A runner of these jobs through BullMQ. Its runs reject if Redis is lost. */
export async function openQueue(url: string, jobs: readonly Job[], options: Options): Promise<Runner> {
  let size = 0;
  const texts = jobs.map((job) => {
    const text = toJson(job);
    size += text.length;
    if (size <= LAB_LIMITS.queued) return text;
    throw new TrunnionError("limit", "queue", `the jobs hold more than the limit of ${LAB_LIMITS.queued} characters`);
  });
  const connection = await connect(url, GIVING_UP);
  const [bullmq] = await importQueue();
  // A lost connection shows as a command that fails.
  const queue = new bullmq.Queue<Job, Outcome>(QUEUE_NAME, { connection }).on("error", () => {});
  const client = new QueueClient(queue, options);
  const lose = (error: unknown): never => {
    const reason = `lost Redis at ${addressOf(url)}: ${reasonOf(error)}. Run it again to go on from the finished runs`;
    throw new TrunnionError("invalid-value", "queue", reason);
  };
  const submitted = client.submit(texts).catch(lose);
  const watched = submitted.then(() => client.watch().catch(lose));
  return {
    async run(job) {
      const outcome = submitted.then((outcomes) => outcomes[jobs.indexOf(job)]);
      return Promise.race([outcome, watched.then(() => outcome)]);
    },
    async close() {
      await queue.close();
      connection.disconnect();
    },
  };
}
