import type { EngineName } from "../engines/index.js";
import type { SceneName } from "../scenes/index.js";
import type { Lap, LapJob } from "./lap.js";
import { benchmarkUrl } from "./paths.js";
import { callAlone } from "./process.js";

/** The flags of the command. */
export interface Options {
  readonly engines: readonly EngineName[];
  /** `undefined` leaves the choice to each benchmark. */
  readonly scenes?: readonly SceneName[];
  /** Multiplies the number of bodies. */
  readonly scale: number;
  readonly rounds: number;
  readonly threads: number;
  /** The seconds after which a run of a scene stops stepping. */
  readonly cap: number;
  /** Overrides for Trunnion's config, as plain JSON. */
  readonly config: object;
  readonly cpu: boolean;
  /** Where `speed` writes its chart. */
  readonly chart?: string;
}

/** One measurement, and its target if it has one. */
export interface Figure {
  readonly what: string;
  readonly value: number;
  readonly unit?: string;
  readonly atMost?: number;
  readonly atLeast?: number;
}

/** A table whose first row is its heading. */
export interface Sheet {
  readonly title: string;
  readonly rows: readonly (readonly (string | number)[])[];
}

/** What a file of `src/benchmarks` exports, besides the tasks that it gives to {@link Bench.alone}. */
export interface Benchmark {
  /** One line on what it measures, and how. */
  readonly description: string;
  /** For Node, in the processes of its tasks. [{@link OPTIMISED}] */
  readonly nodeFlags?: readonly string[];
  run(bench: Bench): Promise<Figure[]>;
}

/** WebAssembly goes straight to the optimising compiler, so that no slow code or background compiling is timed. */
const OPTIMISED = ["--no-liftoff"];
/** What a process may take beyond `--cap` (s). */
const ALLOWANCE = 120;

/** What a benchmark measures with. */
export class Bench {
  /** Printed before the figures. */
  readonly sheets: Sheet[] = [];
  /** Every lap that it has run, for `--json`. */
  readonly laps: Lap[] = [];

  constructor(
    readonly options: Options,
    private readonly name: string,
    private readonly benchmark: Benchmark,
  ) {}

  /** Runs a function that the benchmark's file exports, in a process of its own. Arguments and result are data. */
  alone<Args extends unknown[], Result>(task: (...args: Args) => Result, ...args: Args): Promise<Awaited<Result>> {
    const name = Object.entries(this.benchmark).find(([, value]) => value === task)?.[0];
    if (!name) throw new Error(`${this.name}.ts must export the task ${task.name}`);
    const call = { module: benchmarkUrl(this.name), name, args, flags: this.benchmark.nodeFlags ?? OPTIMISED };
    return callAlone(call, this.options.cap + ALLOWANCE) as Promise<Awaited<Result>>;
  }

  /** Lets some measurements take turns for `--rounds` rounds, and gives the least of each. */
  async best(...measurements: (() => Promise<number>)[]): Promise<number[]> {
    const least = measurements.map(() => Infinity);
    for (let round = 0; round < this.options.rounds; round++) {
      for (const [index, measure] of measurements.entries()) least[index] = Math.min(least[index], await measure());
    }
    return least;
  }

  /** The milliseconds of one step of `pyramid` under Rapier SIMD: a unit of time that carries to other machines. */
  readonly yardstick = async (): Promise<number> => {
    const { status, reason, ms } = await this.lap({ engine: "rapier-simd", scene: "pyramid", scale: 1 });
    if (status !== "ok") throw new Error(`the yardstick is ${status}: ${reason}`);
    return ms;
  };

  /** Times an engine on a scene in a process of its own, and checks the result. It never rejects. */
  async lap(wish: Pick<LapJob, "engine" | "scene"> & Partial<LapJob>): Promise<Lap> {
    const { scale, threads, cap, config } = this.options;
    const job: LapJob = { scale, threads, cap, config, ...wish };
    const call = { module: benchmarkUrl("speed"), name: "runLap", args: [job], flags: OPTIMISED };
    const lap = await (callAlone(call, job.cap + ALLOWANCE) as Promise<Lap>).catch(
      (error: Error): Lap => ({ ...job, status: "error", reason: error.message, ms: NaN, megabytes: NaN, bodies: NaN }),
    );
    console.error(`${job.scene}, ${job.engine}: ${lap.status}, ${lap.reason ?? `${lap.ms.toPrecision(3)} ms`}`);
    this.laps.push(lap);
    return lap;
  }

  /** The best lap of each wish. They take turns. One that is not `ok` is not run again, and that lap stands. */
  async race(wishes: readonly Parameters<Bench["lap"]>[0][], rounds = this.options.rounds): Promise<Lap[]> {
    const best: Lap[] = [];
    for (let round = 0; round < rounds; round++) {
      for (const [index, wish] of wishes.entries()) {
        if (round > 0 && best[index].status !== "ok") continue;
        const lap = await this.lap(wish);
        if (round === 0 || lap.status !== "ok" || lap.ms < best[index].ms) best[index] = lap;
      }
    }
    return best;
  }
}
