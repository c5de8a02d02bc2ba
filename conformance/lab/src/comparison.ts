import type { ResolvedConfig, Scene, StageTimes } from "@trunnion/core";

/** How a run ended. */
export type RunStatus = "ok" | "diverged" | "error" | "timeout";

/** Where a run was timed. */
export interface Machine {
  readonly cpu: string;
  readonly cores: number;
  readonly node: string;
}

/** The values of some metrics at up to 241 moments. A value that is not finite is `null`. */
export interface Series {
  readonly times: readonly number[];
  readonly values: Readonly<Record<string, readonly (number | null)[]>>;
}

/** The scene under one config. A run that is not `ok` has no figures but its series, as far as it got. */
export interface Run {
  /** Its values of the settings that vary, as text. */
  readonly label: string;
  /** The same by setting. An option that its plugin does not have is left out. */
  readonly values: Readonly<Record<string, unknown>>;
  readonly config: ResolvedConfig;
  readonly substeps: number;
  /** The solver's option `iterations`, or `null` if it has none. */
  readonly iterations: number | null;
  readonly status: RunStatus;
  /** Why it is not `ok`. */
  readonly reason: string | null;
  /** How many it completed. */
  readonly steps: number;
  readonly hash: string | null;
  readonly msPerStep: number | null;
  /** For each simulated second, which is fair to every `dt`. */
  readonly msPerSecond: number | null;
  /** The mean milliseconds of each stage. */
  readonly stages: StageTimes | null;
  /** Whether it fought for a core, so that its times may be too high. */
  readonly contended: boolean;
  readonly machine: Machine | null;
  readonly metrics: Readonly<Record<string, number | null>>;
  readonly series: Series;
  /** Whether no other run has both a smaller error and a smaller cost. */
  readonly best: boolean;
}

/** What a metric is. */
export interface MetricInfo {
  readonly name: string;
  readonly unit: string;
  readonly description: string;
}

/** How the error falls over runs that differ only in `dt` and `substeps`. */
export interface Convergence {
  /** The values that they share. */
  readonly label: string;
  /** The length `h` of a substep (s) and the error (m), from the finest run to the coarsest. */
  readonly points: readonly { readonly h: number; readonly error: number }[];
  /** The `p` of `error = scale hᵖ`, fitted to the three finest runs above rounding. `null` with fewer than two. */
  readonly order: number | null;
  readonly scale: number | null;
}

/** The options of `compare` that give the same runs again, as plain JSON. Modules are named apart. */
export interface Recipe {
  readonly scene: string | Scene;
  readonly seconds: number;
  readonly config: object;
  readonly vary: Readonly<Record<string, readonly unknown[]>>;
  readonly reference?: object | false;
}

/** The result of `compare`, as plain JSON. */
export interface Comparison {
  /** Of Trunnion. */
  readonly version: string;
  readonly name: string;
  readonly description: string;
  readonly recipe: Recipe;
  /** The outside plugins and metrics that were loaded, each with the start of the SHA-256 of its module's file. */
  readonly modules: Readonly<Record<string, string>>;
  /** The settings with more than one value. */
  readonly varied: readonly string[];
  readonly metrics: readonly MetricInfo[];
  /** What `error` is measured against, in words. `null` if nothing is. */
  readonly errorAgainst: string | null;
  readonly runs: readonly Run[];
  readonly convergence: readonly Convergence[];
  /** What a reader must know to judge it fairly. */
  readonly notes: readonly string[];
}
