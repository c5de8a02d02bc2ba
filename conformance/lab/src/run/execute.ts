import { quote, type World } from "@trunnion/core";
import { examples } from "@trunnion/scenes";
import { loadScene } from "@trunnion/standard";
import { failure, type Job, type Outcome, reasonOf, sampleSteps } from "./job.js";
import { exactError } from "./markers.js";
import { BUILT_IN, ERROR, type Metric } from "./metrics.js";
import { keyOf, type Outside } from "./outside.js";
import { Recorder, Tracker } from "./recorder.js";
import { MOST_RETIMED, StepTimes, thisMachine, watchContention } from "./timing.js";

const MOST_PASSES = 50;
const NO_KEYS: ReadonlySet<string> = new Set();

/** One job in this thread. */
class Execution {
  private readonly example;
  private readonly times = new StepTimes();
  private readonly deadline: number;
  private recorder: Recorder | undefined;
  private done = 0;

  constructor(
    private readonly job: Job,
    private readonly outside: Outside,
  ) {
    this.example = examples.find(({ name }) => name === job.example);
    this.deadline = performance.now() + 1000 * job.timeLimit;
  }

  run(): Outcome {
    try {
      const wasContended = watchContention(this.job.config.threads);
      const outcome = this.inNewWorld((world) => this.measure(world));
      if (outcome.status !== "ok") return outcome;
      this.retime();
      return { ...outcome, stages: this.times.mean(this.job.steps), contended: wasContended() };
    } catch (error) {
      return this.stopped("error", reasonOf(error));
    }
  }

  private inNewWorld<T>(work: (world: World) => T): T {
    const { scene, config, needs } = this.job;
    const plugins = this.outside.plugins.filter((plugin) => keyOf(plugin) in needs);
    const world = loadScene({ ...scene, config: undefined }, { ...config, plugins });
    try {
      return work(world);
    } finally {
      world.dispose();
    }
  }

  private step(world: World, index: number): void {
    this.example?.controls?.apply(world, NO_KEYS);
    world.step();
    this.times.note(index, world.stats.milliseconds);
  }

  private metrics(): Metric[] {
    if (this.job.isReference) return [];
    const exact = this.job.exact ? this.example?.exact : undefined;
    const error: Metric[] = exact ? [{ ...ERROR, start: (world) => () => exactError(world, exact) }] : [];
    return [...error, ...BUILT_IN, ...this.outside.metrics.filter((metric) => keyOf(metric) in this.job.needs)];
  }

  private measure(world: World): Outcome {
    const { steps, track, config, timeLimit } = this.job;
    const samples = new Set(sampleSteps(steps));
    const moments = track === true ? [...samples].map((step) => step * config.dt) : track || [];
    const tracker = new Tracker(world, moments, config.dt);
    const recorder = new Recorder(world, this.metrics());
    this.recorder = recorder;
    let lost: string | undefined;
    world.on("diverged", ({ body }) => {
      lost ??= `body ${body.name === undefined ? `#${body.id}` : quote(body.name)}`;
    });
    for (; ; this.done++) {
      const time = this.done * config.dt;
      if (!lost) recorder.take(time, samples.has(this.done));
      if (!Number.isFinite(recorder.speed)) lost ??= "an object";
      if (lost) return this.stopped("diverged", `${lost} diverged at ${Number(time.toPrecision(4))} s`);
      tracker.take(this.done);
      if (this.done === steps) break;
      if (performance.now() > this.deadline) {
        return this.stopped("timeout", `${this.done} of ${steps} steps in ${timeLimit} s`);
      }
      this.step(world, this.done);
    }
    const figures = { hash: world.hash(), metrics: recorder.summaries, frames: tracker.frames };
    return { ...this.stopped("ok", ""), reason: null, ...figures };
  }

  private retime(): void {
    const end = performance.now() + 1000 * this.job.retime;
    const steps = Math.min(this.job.steps, MOST_RETIMED);
    for (let pass = 0; pass < MOST_PASSES && performance.now() < end; pass++) {
      this.inNewWorld((world) => {
        for (let step = 0; step < steps && performance.now() < end; step++) this.step(world, step);
      });
    }
  }

  private stopped(status: Outcome["status"], reason: string): Outcome {
    const empty = failure(status, reason);
    return { ...empty, steps: this.done, machine: thisMachine(), series: this.recorder?.series ?? empty.series };
  }
}

/** Runs a job in this thread. Whatever goes wrong becomes its status. */
export const execute = (job: Job, outside: Outside): Outcome => new Execution(job, outside).run();
