import { type Config, fields, type Plugin, parse, type Scene } from "@trunnion/core";
import * as v from "valibot";
import type { Metric } from "../run/metrics.js";

/** The most that a comparison takes. */
export const LAB_LIMITS = {
  runs: 2000,
  /** Of one run. */
  steps: 1e8,
  /** Runs at once. */
  jobs: 256,
  /** The characters of all the jobs that are put on a queue. Each job holds the scene. */
  queued: 5e8,
} as const;

/** What to compare. */
export interface CompareOptions {
  /** A scene, or the name of an example. */
  readonly scene: string | Scene;
  /** What the report calls it. [the example's name, or "scene"] */
  readonly name?: string;
  /**
   * The values to combine, by setting: a key of a config (`solver`, `dt`), an option of a slot (`solver.iterations`) or
   * a field of every object of a type (`cloth.method`).
   */
  readonly vary?: Readonly<Record<string, readonly unknown[]>>;
  /** What all runs share, with plugins by name. Sleep is off unless it says otherwise. */
  readonly config?: Config;
  /** How long to simulate. [5] */
  readonly seconds?: number;
  /**
   * Outside plugins: the URLs of modules that export them by default, or their values. With a value, runs stay in the
   * calling thread, where one that hangs cannot be stopped.
   */
  readonly plugins?: readonly (URL | Plugin)[];
  /** More metrics, given likewise. */
  readonly metrics?: readonly (URL | Metric)[];
  /** Overrides for the finer run, which is then made even if there is a closed form. `false` makes none. */
  readonly reference?: Config | false;
  /** Runs at once. [half the cores, divided by the threads of a run] */
  readonly jobs?: number;
  /** The seconds after which a run is stopped. [60] */
  readonly timeLimit?: number;
  /** The most seconds that a run spends on taking its steps again, to time each at its best. [0.25] */
  readonly retime?: number;
  /** A `redis://` or `rediss://` URL. Runs then go to the workers of that queue. */
  readonly queue?: string;
  /** Runs again what the queue has kept. [false] */
  readonly fresh?: boolean;
  /** Called at the start, and whenever a run ends. */
  readonly onProgress?: (done: number, total: number) => void;
  /** Told of what the queue is waiting for. */
  readonly onNotice?: (text: string) => void;
}

/** The longest that a timer can wait, rounded down (s). */
export const LONGEST_WAIT = 2e5;

export const jobsField = v.optional(fields.integer(1, LAB_LIMITS.jobs));
export const modulesField = v.optional(v.array(v.union([v.instance(URL), v.looseObject({})])), []);

const object = v.record(v.string(), v.unknown());

const schema = v.strictObject({
  scene: v.union([v.string(), object]),
  name: v.optional(v.string()),
  vary: v.optional(v.record(v.string(), v.pipe(v.array(v.unknown()), v.nonEmpty("expected at least one value")))),
  config: v.optional(object),
  seconds: v.optional(fields.between(1e-9, 1e9)),
  plugins: modulesField,
  metrics: modulesField,
  reference: v.optional(v.union([v.literal(false), object])),
  jobs: jobsField,
  timeLimit: v.optional(fields.between(0.001, LONGEST_WAIT)),
  retime: v.optional(fields.between(0, LONGEST_WAIT)),
  queue: v.optional(v.string()),
  fresh: v.optional(v.boolean()),
  onProgress: v.optional(v.function()),
  onNotice: v.optional(v.function()),
});

type Defaulted = "vary" | "config" | "seconds" | "plugins" | "metrics" | "timeLimit" | "retime";
export type Options = CompareOptions & Required<Pick<CompareOptions, Defaulted>>;

export function readOptions(options: CompareOptions): Options {
  parse(schema, options, "");
  const { vary = {}, config = {}, seconds = 5, plugins = [], metrics = [], timeLimit = 60, retime = 0.25 } = options;
  return { ...options, vary, config, seconds, plugins, metrics, timeLimit, retime };
}
