import { TrunnionError } from "@trunnion/core";
import type { Redis, RedisOptions } from "ioredis";
import { reasonOf } from "../run/job.js";

export const QUEUE_NAME = "trunnion";

/** Why each worker, by name, could not take a job. It is kept as the job's progress. */
export type Refusals = Record<string, string>;

/** For Redis to answer a new connection (ms). */
const PATIENCE = 8000;

export async function importQueue(): Promise<[typeof import("bullmq"), { Redis: typeof Redis }]> {
  return Promise.all([import("bullmq"), import("ioredis")]).catch((error: unknown) => {
    const reason = `needs two more packages: run \`npm install bullmq ioredis\` (${reasonOf(error)})`;
    throw new TrunnionError("unsupported", "queue", reason);
  });
}

/** The host and port of a queue's URL, which leaves out its password. */
export function addressOf(url: string): string {
  const { protocol = "", hostname = "", port = "" } = URL.canParse(url) ? new URL(url) : {};
  if (["redis:", "rediss:"].includes(protocol) && hostname) return `${hostname}:${port || 6379}`;
  throw new TrunnionError("invalid-value", "queue", "expected a URL such as redis://HOST:PORT");
}

/** Connects, or says within seconds why not. Once connected, it connects again whenever it is cut off. */
export async function connect(url: string, options: RedisOptions): Promise<Redis> {
  const address = addressOf(url);
  const [, ioredis] = await importQueue();
  let connected = false;
  const retryStrategy = (): number | null => (connected ? 500 : null);
  const redis = new ioredis.Redis(url, { ...options, lazyConnect: true, retryStrategy } as RedisOptions);
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(`no answer in ${PATIENCE / 1000} s`), PATIENCE);
      redis.on("error", reject);
      redis.connect().then(resolve, reject);
    });
  } catch (error) {
    redis.disconnect();
    const cause = Object(error).code ?? reasonOf(error);
    throw new TrunnionError("invalid-value", "queue", `cannot reach Redis at ${address}: ${cause}`);
  } finally {
    clearTimeout(timer);
  }
  connected = true;
  return redis;
}
