import type { Convergence, Run } from "./comparison.js";

/** Smaller errors are those of rounding, and say nothing of a method's order (m). */
export const ROUNDING = 1e-11;
/** An order holds as the step goes to 0, so only the finest runs are fitted. */
const FITTED = 3;

/** A time step as its user would write it. */
export function describeStep(dt: number): string {
  const rate = Math.round(1 / dt);
  return Math.abs(rate * dt - 1) < 1e-12 && String(dt).length > 6 ? `1/${rate}` : String(dt);
}

export function describeValue(key: string, value: unknown): string {
  if (key === "dt" && typeof value === "number") return describeStep(value);
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A plugin's name speaks for itself, and any other value comes with its setting. */
export function labelOf(values: Run["values"]): string {
  const words = Object.entries(values).map(([key, value]) =>
    typeof value === "string" ? value : `${key.replace(/^solver\./, "")} ${describeValue(key, value)}`,
  );
  return words.join(", ");
}

/** The label that a run shares with those that differ from it only in the length of a substep. */
export function familyOf({ values: { dt: _dt, substeps: _substeps, ...rest }, config }: Run): string {
  return labelOf(rest) || config.solver.use;
}

/** Marks each run that no other beats in both error and cost. */
export function markBest(runs: readonly Run[]): Run[] {
  const scores = runs.map(({ metrics, msPerSecond }) => ({
    error: Math.max(metrics.error ?? NaN, ROUNDING),
    cost: msPerSecond ?? NaN,
  }));
  return runs.map((run, index) => {
    const { error, cost } = scores[index];
    const beaten = scores.some((other) => other.error <= error && other.cost < cost);
    return { ...run, best: !Number.isNaN(error + cost) && !beaten };
  });
}

/** Least squares on the logarithms. */
function fitPower(points: Convergence["points"]): Pick<Convergence, "order" | "scale"> {
  const usable = points.filter(({ error }) => error > ROUNDING);
  const finest = [...new Set(usable.map(({ h }) => h))].slice(0, FITTED);
  if (finest.length < 2) return { order: null, scale: null };
  const logs = usable.filter(({ h }) => finest.includes(h)).map(({ h, error }) => [Math.log(h), Math.log(error)]);
  const mean = (term: (point: number[]) => number): number => logs.reduce((sum, p) => sum + term(p), 0) / logs.length;
  const [meanX, meanY] = [mean(([x]) => x), mean(([, y]) => y)];
  const order = mean(([x, y]) => (x - meanX) * (y - meanY)) / mean(([x]) => (x - meanX) ** 2);
  return { order, scale: Math.exp(meanY - order * meanX) };
}

export function findConvergence(runs: readonly Run[]): Convergence[] {
  return [...new Set(runs.map(familyOf))].flatMap((label) => {
    const points = runs
      .filter((run) => familyOf(run) === label && typeof run.metrics.error === "number")
      .map(({ config, metrics }) => ({
        h: Number((config.dt / config.substeps).toPrecision(12)),
        error: Number(metrics.error),
      }))
      .sort((a, b) => a.h - b.h);
    return new Set(points.map(({ h }) => h)).size > 1 ? { label, points, ...fitPower(points) } : [];
  });
}

/** What makes these runs less alike than they look. */
export function fairnessNotes(runs: readonly Run[], varied: readonly string[]): string[] {
  const finished = runs.filter(({ status }) => status === "ok");
  const differ = (of: (run: Run) => unknown): boolean =>
    new Set(finished.map((run) => JSON.stringify(of(run)))).size > 1;
  const contended = finished.filter((run) => run.contended).length;
  return [
    !varied.includes("substeps") &&
      differ((run) => run.substeps) &&
      "Each solver chose its own substeps, which its row gives. Set the substeps to give all the same.",
    contended > 0 &&
      `${contended} of ${finished.length} runs fought for a core, so their times, marked with *, may be too high.`,
    differ((run) => run.machine) && "The runs were timed on different machines, so their times cannot be compared.",
    differ(({ steps, config }) => (steps * config.dt).toPrecision(6)) &&
      "The time is not a whole number of every step, so the runs end at slightly different moments.",
  ].filter((note) => note !== false);
}
