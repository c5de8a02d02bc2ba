import { workerData } from "piscina";
import { execute } from "./run/execute.js";
import type { Outcome } from "./run/job.js";
import { loadOutside, type Outside } from "./run/outside.js";
import type { Task } from "./run/pool.js";

// What a plugin prints must not spoil a document on standard output.
process.stdout.write = process.stderr.write.bind(process.stderr);

let outside: Promise<Outside> | undefined;

export default async function runTask({ job, started }: Task): Promise<Outcome> {
  const [plugins, metrics] = (workerData as string[][]).map((urls) => urls.map((url) => new URL(url)));
  outside ??= loadOutside({ plugins, metrics });
  const loaded = await outside;
  started.postMessage(null);
  return execute(job, loaded);
}
