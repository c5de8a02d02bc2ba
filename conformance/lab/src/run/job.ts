import type { ResolvedConfig, Scene } from "@trunnion/core";
import type { Run } from "../comparison.js";

/** One run, as plain data. It names the outside code that it needs, and never says where to load it from. */
export interface Job {
  /** Of Trunnion. */
  readonly version: string;
  readonly scene: Scene;
  /** The example whose controls play. */
  readonly example?: string;
  /** Whether that example's closed form holds. */
  readonly exact: boolean;
  readonly config: ResolvedConfig;
  readonly steps: number;
  /** The digest of each outside plugin and metric, by a key such as `solver:mine` or `metric:height`. */
  readonly needs: Readonly<Record<string, string>>;
  /** The moments at which it records where things are: its own samples, given ones, or none. */
  readonly track: boolean | readonly number[];
  /** A finer run is neither measured nor timed. */
  readonly isReference: boolean;
  readonly timeLimit: number;
  readonly retime: number;
}

/** x, y and z of each marker at one moment. `null` for one that is gone. */
export type Frame = readonly (number | null)[];

type Measured = "status" | "reason" | "steps" | "hash" | "stages" | "contended" | "machine" | "metrics" | "series";

/** What a job gives, as plain data. */
export type Outcome = Pick<Run, Measured> & { readonly frames: readonly Frame[] };

/** Something that runs jobs. It does not reject for a run that fails. */
export interface Runner {
  run(job: Job): Promise<Outcome>;
  close(): Promise<void>;
}

export function failure(status: Run["status"], reason: string): Outcome {
  const figures = { hash: null, stages: null, machine: null, metrics: {}, series: { times: [], values: {} } };
  return { status, reason, steps: 0, contended: false, frames: [], ...figures };
}

export const reasonOf = (error: unknown): string => String(Object(error).message || error).split("\n")[0];

export const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

const MOST_SAMPLES = 240;

/** After which steps a run takes a sample, from 0 to its last. */
export function sampleSteps(steps: number): number[] {
  const stride = Math.ceil(steps / MOST_SAMPLES);
  return Array.from({ length: Math.ceil(steps / stride) + 1 }, (_, sample) => Math.min(sample * stride, steps));
}
