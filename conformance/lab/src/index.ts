/**
 * Runs a scene under many configs, and says what each swap changed and what it cost.
 * @module lab
 */
export { compare } from "./compare.js";
export type * from "./comparison.js";
export { type CompareOptions, LAB_LIMITS } from "./plan/options.js";
export { type QueueWorker, startWorker, type WorkerOptions } from "./queue/worker.js";
export { toCsv } from "./report/csv.js";
export { toHtml } from "./report/html.js";
export { toTable } from "./report/table.js";
export type { Metric } from "./run/metrics.js";
