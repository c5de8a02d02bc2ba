import { describeValue } from "../analysis.js";
import type { Comparison, MetricInfo, Run } from "../comparison.js";

/** Three digits. */
export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined) return "–";
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3 || size >= 1e5) return value.toExponential(1).replace("e+", "e");
  return size >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

/** `energyDrift` as "energy drift". */
export const wordsOf = (name: string): string =>
  name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

export const titleOf = ({ name, unit }: MetricInfo): string => `${wordsOf(name)}${unit && ` (${unit})`}`;

/** A metric that is 0 or missing in every run, as joint error is with no joints, says nothing. */
export const tellingMetrics = ({ metrics, runs }: Comparison): MetricInfo[] =>
  metrics.filter(({ name }) => runs.some((run) => run.metrics[name] || (name === "error" && run.metrics[name] === 0)));

/**
 * A comparison as rows of text for people, the first of them the headings. A time that ends in `*` is of a run that
 * fought for a core, and `★` marks the best trade-offs of error and cost.
 * @param metrics The names of the metrics to show. [those that are not 0 in every run]
 */
export function toTable(comparison: Comparison, metrics?: readonly string[]): string[][] {
  const varied = comparison.varied.filter((key) => key !== "substeps" && key !== "solver.iterations");
  const shown = tellingMetrics(comparison).filter(({ name }) => metrics?.includes(name) ?? true);
  const time = (run: Run, ms: number | null): string => `${figure(ms)}${run.contended ? "*" : ""}`;
  const columns: [string, (run: Run) => string][] = [
    ...varied.map((key): [string, (run: Run) => string] => [
      wordsOf(key),
      ({ values }) => (key in values ? describeValue(key, values[key]) : "–"),
    ]),
    ["substeps", (run) => String(run.substeps)],
    ["iterations", (run) => String(run.iterations ?? "–")],
    ["status", (run) => `${run.status}${run.best ? " ★" : ""}`],
    ["ms per step", (run) => time(run, run.msPerStep)],
  ];
  if (varied.length === 0) columns.unshift(["solver", (run) => run.config.solver.use]);
  if (varied.includes("dt")) columns.push(["ms per second", (run) => time(run, run.msPerSecond)]);
  for (const metric of shown) columns.push([titleOf(metric), (run) => figure(run.metrics[metric.name])]);
  return [columns.map(([title]) => title), ...comparison.runs.map((run) => columns.map(([, cell]) => cell(run)))];
}
