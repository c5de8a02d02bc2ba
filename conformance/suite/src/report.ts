import type { Kind } from "./check.js";

/** Rises whenever a check is added, removed or changed, so that two reports of one version can be compared. */
export const SUITE_VERSION = 1;

/** What one check found of one plugin. */
export interface CheckResult {
  readonly slot: Kind;
  readonly plugin: string;
  /** The check's id. */
  readonly check: string;
  /** A check is skipped only when the plugin does not make its claim. */
  readonly status: "passed" | "failed" | "skipped";
  /** `null` if the check was skipped, or ended without a finite figure. */
  readonly measured: number | null;
  /** The greatest figure that passes. */
  readonly limit: number;
  /** What the figure is, with its unit. */
  readonly measures: string;
  /** Why it failed or was skipped. */
  readonly message?: string;
  /** Of a failure: the case that reproduces it, as JSON. Most are scenes that `trunnion run` takes. */
  readonly case?: unknown;
}

/** All that a run of the suite found, as plain JSON. */
export interface ConformanceReport {
  /** The {@link SUITE_VERSION}. */
  readonly version: number;
  readonly seed: number;
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  /** By plugin, in the order given, and then by check. */
  readonly results: readonly CheckResult[];
}
