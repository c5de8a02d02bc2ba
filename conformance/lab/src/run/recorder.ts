import type { World } from "@trunnion/core";
import type { Series } from "../comparison.js";
import { type Frame, finiteOrNull, reasonOf } from "./job.js";
import { Markers } from "./markers.js";
import { type Metric, REST_SPEED, TIME_TO_REST } from "./metrics.js";

/** Of two values, the one farther from 0. NaN wins. */
const farther = (a: number, b: number): number => (Math.abs(a) >= Math.abs(b) || Number.isNaN(a) ? a : b);

/** One metric through one run. */
class Gauge {
  readonly samples: (number | null)[] = [];
  last = 0;
  private readonly read: () => number;
  private peak = 0;
  private sum = 0;
  private count = 0;

  constructor(
    readonly metric: Metric,
    world: World,
  ) {
    this.read = this.naming(() => metric.start(world));
  }

  take(): void {
    this.last = Number(this.naming(this.read));
    this.peak = farther(this.peak, this.last);
    this.sum += this.last;
    this.count++;
  }

  get summary(): number | null {
    return finiteOrNull(
      { peak: this.peak, mean: this.sum / this.count, last: this.last }[this.metric.summary ?? "peak"],
    );
  }

  private naming<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw new Error(`the metric ${this.metric.name} threw: ${reasonOf(error)}`);
    }
  }
}

/** Reads the metrics after every step, so that no peak is missed, and keeps them at some steps. */
export class Recorder {
  private readonly gauges: Gauge[];
  private readonly times: number[] = [];
  private restingSince: number | null = 0;

  constructor(world: World, metrics: readonly Metric[]) {
    this.gauges = metrics.map((metric) => new Gauge(metric, world));
  }

  /** Of the fastest point. */
  get speed(): number {
    return this.gauges.find(({ metric }) => metric.name === "speed")?.last ?? 0;
  }

  take(time: number, keep: boolean): void {
    for (const gauge of this.gauges) gauge.take();
    this.restingSince = this.speed > REST_SPEED ? null : (this.restingSince ?? time);
    if (!keep) return;
    this.times.push(time);
    for (const gauge of this.gauges) gauge.samples.push(finiteOrNull(gauge.last));
  }

  get series(): Series {
    const values = Object.fromEntries(this.gauges.map(({ metric, samples }) => [metric.name, samples]));
    return { times: this.times, values };
  }

  get summaries(): Record<string, number | null> {
    const summaries = Object.fromEntries(this.gauges.map(({ metric, summary }) => [metric.name, summary]));
    return { ...summaries, [TIME_TO_REST.name]: this.restingSince };
  }
}

/** Moments that differ by less than this share of a step are the same. */
const SAME_MOMENT = 1e-6;

/** Records where the markers are at given moments. Between two steps it follows the cubic that fits both. */
export class Tracker {
  readonly frames: Frame[] = [];
  private readonly markers: Markers;
  private before: [positions: number[], velocities: number[]] = [[], []];

  constructor(
    world: World,
    private readonly times: readonly number[],
    private readonly dt: number,
  ) {
    this.markers = new Markers(world);
  }

  /** Called at the start and after every step. */
  take(step: number): void {
    const { markers, frames, dt } = this;
    const stepsAhead = (): number => this.times[frames.length] / dt - step;
    while (stepsAhead() < SAME_MOMENT) {
      const frame = stepsAhead() > -SAME_MOMENT ? markers.read("positions") : this.between(1 + stepsAhead());
      frames.push(frame.map(finiteOrNull));
    }
    if (stepsAhead() < 1) this.before = [markers.read("positions"), markers.read("velocities")];
  }

  /** Hermite's cubic, at the share `s` of the last step. */
  private between(s: number): number[] {
    const [x0, v0] = this.before;
    const [x1, v1] = [this.markers.read("positions"), this.markers.read("velocities")];
    const bend = (i: number): number => this.dt * s * (1 - s) * ((1 - s) * v0[i] - s * v1[i]);
    return x0.map((x, i) => x + s * s * (3 - 2 * s) * (x1[i] - x) + bend(i));
  }
}
