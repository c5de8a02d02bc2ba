import { SLOTS } from "@trunnion/core";
import { stringify } from "csv-stringify/sync";
import type { Comparison, Run } from "../comparison.js";

/** A comparison as CSV, with a row for each run. Text that a spreadsheet would take for a formula begins with `'`. */
export function toCsv({ name, runs, metrics, varied }: Comparison): string {
  const stages = Object.keys(runs.find((run) => run.stages)?.stages ?? {}).filter((stage) => stage !== "total");
  const plain = [
    "substeps",
    "iterations",
    "status",
    "reason",
    "steps",
    "msPerStep",
    "msPerSecond",
    "contended",
  ] as const;
  const others = varied.filter((key) => ![...SLOTS, "dt", "substeps"].includes(key));
  const head = ["scene", ...SLOTS, "dt", ...others, ...plain, "best", "hash"];
  const rowOf = (run: Run): unknown[] => [
    name,
    ...SLOTS.map((slot) => run.config[slot].use),
    run.config.dt,
    ...others.map((key) => run.values[key]),
    ...plain.map((key) => run[key]),
    run.best,
    run.hash,
    ...metrics.map((metric) => run.metrics[metric.name]),
    ...stages.map((stage) => Object(run.stages)[stage]),
  ];
  const rows = [
    [...head, ...metrics.map((metric) => metric.name), ...stages.map((stage) => `${stage}Ms`)],
    ...runs.map(rowOf),
  ];
  return stringify(rows, {
    escape_formulas: true,
    // A negative number is no formula.
    cast: { boolean: String, number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}
