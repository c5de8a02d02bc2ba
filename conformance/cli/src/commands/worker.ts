import { once } from "node:events";
import type { Command } from "commander";
import { collect, readFlagNumber } from "../input/arguments.js";
import { resolveModules } from "../input/module-urls.js";
import { printJson, printNotice } from "../output/print.js";

interface Flags {
  readonly queue: string;
  readonly plugin?: readonly string[];
  readonly metric?: readonly string[];
  readonly jobs?: string;
  readonly json?: boolean;
}

async function work(flags: Flags): Promise<void> {
  const { startWorker } = await import("@trunnion/lab");
  const worker = await startWorker({
    queue: flags.queue,
    plugins: await resolveModules(flags.plugin, "--plugin"),
    metrics: await resolveModules(flags.metric, "--metric"),
    jobs: flags.jobs === undefined ? undefined : readFlagNumber(flags.jobs, "--jobs"),
    onNotice: printNotice,
  });
  printNotice(`worker ${worker.name} is waiting for runs; stop it with Ctrl+C`);
  const listening = new AbortController();
  await Promise.race(["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: listening.signal })));
  // A second signal ends the process as usual.
  listening.abort();
  await worker.close();
  if (flags.json) printJson({ name: worker.name, runs: worker.runs });
}

/** Adds `trunnion worker`. */
export function addWorker(program: Command): void {
  program
    .command("worker")
    .description("take runs from `compare --queue` until it is stopped")
    .requiredOption("--queue <url>", "a Redis server, as redis://HOST:PORT")
    .option("--plugin <module>", "a file, folder or package of plugins that runs may name; may be repeated", collect)
    .option("--metric <module>", "likewise for metrics", collect)
    .option("--jobs <count>", "runs at once (default: half the cores)")
    .option("--json", "print one JSON document when it stops")
    .action(work);
}
