/** Set by `--cpu`, and inherited by each process that measures. */
export const CPU_CLOCK = "TRUNNION_BENCH_CPU";

/** The CPU time of this process, over all its threads (ms). */
export function cpuNow(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Milliseconds by the wall clock, or with `--cpu` of CPU time. */
export const now = (): number => (process.env[CPU_CLOCK] ? cpuNow() : performance.now());

/** The milliseconds that `work` takes. */
export function timeOnce(work: () => void): number {
  const start = now();
  work();
  return now() - start;
}

/** The mean milliseconds of a call of `step`, after some calls that are not timed. */
export function timeSteps(step: () => void, { warmup = 60, steps = 120 } = {}): number {
  for (let done = 0; done < warmup; done++) step();
  const start = now();
  for (let done = 0; done < steps; done++) step();
  return (now() - start) / steps;
}

export const median = (values: readonly number[]): number => [...values].sort((a, b) => a - b)[values.length >> 1];

/** The resident size of this process without its garbage (MB). */
export async function residentMegabytes(): Promise<number> {
  // The second collection frees what the first one's finalizers let go of.
  for (let pass = 0; pass < 2; pass++) {
    globalThis.gc?.();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return process.memoryUsage.rss() / 1e6;
}
