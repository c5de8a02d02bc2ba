import { readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import type { StageTimes } from "@trunnion/core";
import type { Machine } from "../comparison.js";

/** Only these first steps are kept one by one, to be timed again. */
export const MOST_RETIMED = 20_000;
/** A run that spends more of its time waiting for a core has fought for one. */
const WAITING_SHARE = 0.1;

export const thisMachine = (): Machine => ({
  cpu: cpus()[0]?.model ?? "unknown",
  cores: availableParallelism(),
  node: process.version,
});

/**
 * The times of a run's steps. Every pass takes the same steps, so each counts at its quickest: that leaves out the
 * compiler's warming up, which would otherwise be charged to whichever run came first.
 */
export class StepTimes {
  private readonly quickest: StageTimes[] = [];
  private readonly later: Record<string, number> = {};

  note(step: number, times: StageTimes): void {
    if (step >= MOST_RETIMED) addTo(this.later, times);
    else if (!(this.quickest[step]?.total <= times.total)) this.quickest[step] = times;
  }

  mean(steps: number): StageTimes {
    const sums = { ...this.later };
    for (const times of this.quickest) addTo(sums, times);
    const means = { ...this.quickest[0] };
    for (const stage of Object.keys(means) as (keyof StageTimes)[]) means[stage] = sums[stage] / steps;
    return means;
  }
}

function addTo(sums: Record<string, number>, times: StageTimes): void {
  for (const [stage, ms] of Object.entries(times)) sums[stage] = (sums[stage] ?? 0) + ms;
}

/** How long this thread has been ready to run but had no core (ms). Linux counts that. */
function waited(): number | undefined {
  try {
    return Number(readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[1]) / 1e6;
  } catch {
    return undefined;
  }
}

const idle = (): number => cpus().reduce((sum, { times }) => sum + times.idle, 0);

/** Gives a function that says whether this thread has fought for a core since: it waited, or no core was ever idle. */
export function watchContention(threads: number): () => boolean {
  const [start, waitedBefore, idleBefore] = [performance.now(), waited(), idle()];
  return () => {
    const allowed = WAITING_SHARE * (performance.now() - start);
    if (threads > availableParallelism()) return true;
    return waitedBefore === undefined ? idle() - idleBefore < allowed : Number(waited()) - waitedBefore > allowed;
  };
}
