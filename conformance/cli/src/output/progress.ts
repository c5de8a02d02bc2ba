import type { SingleBar } from "cli-progress";

/** Work that ends sooner than this shows no bar (ms). */
const PATIENCE = 1000;
/** A log gets a new line for each frame, so it gets few. */
const FRAMES_PER_SECOND = { terminal: 10, log: 0.2 };

async function makeBar(unit: string): Promise<SingleBar> {
  const { default: progress } = await import("cli-progress");
  return new progress.SingleBar(
    {
      format: `{bar} {percentage}%  {value}/{total} ${unit}, {eta_formatted} left`,
      fps: process.stderr.isTTY ? FRAMES_PER_SECOND.terminal : FRAMES_PER_SECOND.log,
      noTTYOutput: true,
      clearOnComplete: true,
      // Otherwise it switches the terminal's wrapping off, and an interrupt leaves it so.
      linewrap: true,
    },
    progress.Presets.shades_classic,
  );
}

/** Calls `work` `total` times, with a bar on standard error if that takes long. */
export async function repeatWithProgress(total: number, unit: string, work: () => void): Promise<void> {
  const start = performance.now();
  let bar: SingleBar | undefined;
  try {
    for (let done = 0; done < total; done++) {
      if (bar) bar.update(done);
      else if (performance.now() - start > PATIENCE) {
        bar = await makeBar(unit);
        bar.start(total, done);
      }
      work();
    }
    bar?.update(total);
  } finally {
    bar?.stop();
  }
}

/** A bar for work that reports its own progress. It too shows only if the work takes long. */
export async function showProgress(unit: string): Promise<{ update(done: number, total: number): void; stop(): void }> {
  const start = performance.now();
  const bar = await makeBar(unit);
  return {
    update(done, total) {
      if (bar.isActive) bar.update(done);
      else if (performance.now() - start > PATIENCE) bar.start(total, done);
    },
    stop: () => bar.stop(),
  };
}
