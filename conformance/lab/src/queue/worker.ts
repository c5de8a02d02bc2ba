import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { fields, parse, quote } from "@trunnion/core";
import type { Job as QueuedJob } from "bullmq";
import * as v from "valibot";
import { jobsField, LAB_LIMITS, LONGEST_WAIT } from "../plan/options.js";
import { FINER } from "../plan/reference.js";
import { type Job, type Outcome, reasonOf } from "../run/job.js";
import { loadOutside, type Outside } from "../run/outside.js";
import { defaultJobs, Pool } from "../run/pool.js";
import { VERSION } from "../version.js";
import { addressOf, connect, importQueue, QUEUE_NAME, type Refusals } from "./redis.js";

/** What a worker takes runs from, and with. */
export interface WorkerOptions {
  /** A `redis://` or `rediss://` URL. */
  readonly queue: string;
  /** Modules that export plugins by default. It loads no others, whatever a job says. */
  readonly plugins?: readonly URL[];
  /** Likewise for metrics. */
  readonly metrics?: readonly URL[];
  /** Runs at once. [half the cores] */
  readonly jobs?: number;
  /** Told of each run that it starts, ends or refuses, and of trouble with Redis. */
  readonly onNotice?: (text: string) => void;
}

/** A worker that is on a queue. */
export interface QueueWorker {
  /** What `compare` calls it. */
  readonly name: string;
  /** How many runs it has ended. */
  readonly runs: number;
  /** Leaves the queue at once. Other workers take up the runs that it had begun. */
  close(): Promise<void>;
}

/** A dead worker's run is free again within the sum of these two (ms). A run that outlives five workers fails. */
const RECOVERY = { lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 5 };
/** A refused job stays out of its way for this long (ms). */
const REFUSAL_DELAY = 1000;

const urls = v.optional(v.array(v.instance(URL)));
const optionsSchema = v.strictObject({
  queue: v.string(),
  plugins: urls,
  metrics: urls,
  jobs: jobsField,
  onNotice: v.optional(v.function()),
});

/** Loading the scene checks the rest. */
const jobSchema = v.looseObject({
  scene: v.looseObject({}),
  config: v.looseObject({ dt: v.number(), substeps: v.number(), solver: v.looseObject({ use: v.string() }) }),
  steps: fields.integer(1, FINER.steps * LAB_LIMITS.steps),
  needs: v.record(v.string(), v.string()),
  track: v.union([v.boolean(), v.array(fields.nonNegative)]),
  timeLimit: fields.between(0, FINER.steps * LONGEST_WAIT),
  retime: fields.between(0, LONGEST_WAIT),
});

/** Why this worker would not give the result that the job's sender would. */
function mismatchOf(job: Job, { digests }: Outside): string | undefined {
  if (job?.version !== VERSION) return `has Trunnion version ${VERSION}, and the run needs ${quote(job?.version)}`;
  parse(jobSchema, job, "job");
  for (const [key, digest] of Object.entries(job.needs)) {
    const [kind, name] = [key.split(":")[0], quote(key.slice(key.indexOf(":") + 1))];
    const flag = kind === "metric" ? "--metric" : "--plugin";
    if (!Object.hasOwn(digests, key)) return `is missing the ${kind} ${name}; start it with ${flag}`;
    if (digests[key] !== digest) return `has another version of the ${kind} ${name}`;
  }
  return undefined;
}

/** Starts taking runs from a queue. It rejects if Redis cannot be reached, and later waits for it to come back. */
export async function startWorker(options: WorkerOptions): Promise<QueueWorker> {
  parse(optionsSchema, options, "");
  const { queue, plugins = [], metrics = [], jobs = defaultJobs(), onNotice = () => {} } = options;
  const outside = await loadOutside({ plugins, metrics });
  const connection = await connect(queue, { maxRetriesPerRequest: null });
  const [bullmq] = await importQueue();
  const name = `${hostname().replace(/[^\w.-]/g, "")}-${randomBytes(3).toString("hex")}`;
  // A run in this thread would keep it from renewing its locks.
  const pool = new Pool(jobs, plugins, metrics);
  let [runs, closed, lastTrouble] = [0, false, ""];

  async function take(queued: QueuedJob<Job, Outcome>, token?: string): Promise<Outcome> {
    const mismatch = mismatchOf(queued.data, outside);
    const id = queued.id?.slice(0, 12);
    if (mismatch) {
      const refusals = Object(queued.progress) as Refusals;
      if (!(name in refusals)) onNotice(`refused ${id}: this worker ${mismatch}`);
      await queued.updateProgress({ ...refusals, [name]: mismatch });
      await queued.moveToDelayed(Date.now() + REFUSAL_DELAY, token);
      throw new bullmq.DelayedError();
    }
    onNotice(`started ${id}`);
    const outcome = await pool.run(queued.data);
    // Closing ends the pool's threads, which is no result of the run.
    if (closed) throw new bullmq.WaitingError();
    runs++;
    onNotice(`ended ${id}: ${outcome.reason ?? outcome.status}`);
    return outcome;
  }

  const worker = new bullmq.Worker<Job, Outcome>(QUEUE_NAME, take, {
    connection,
    name,
    concurrency: jobs,
    ...RECOVERY,
  });
  worker.on("error", (error) => {
    if (!closed && reasonOf(error) !== lastTrouble) onNotice(`Redis at ${addressOf(queue)}: ${reasonOf(error)}`);
    lastTrouble = reasonOf(error);
  });
  await worker.waitUntilReady();
  return {
    name,
    get runs() {
      return runs;
    },
    async close() {
      closed = true;
      await Promise.all([worker.close(true), pool.close()]);
      connection.disconnect();
    },
  };
}
