import type { Plugin } from "@trunnion/core";
import { energyOf } from "@trunnion/scenes";
import type { Choices } from "../../choices.js";
import type { Source } from "./catalog.js";
import { dropHolds } from "./hold.js";
import { Run } from "./run.js";
import { type Sample, Timeline } from "./timeline.js";

/** Steps that end this near each other are taken together (s). */
const SAME_TIME = 1e-9;
/** The most that a frame spends on steps (ms). A scene that needs more runs slow, and the page stays alive. */
export const FRAME_BUDGET = 30;
/** Paths are traced in worlds with no more dynamic bodies than this. */
const MOST_TRACED = 3;

function sampleOf(run: Run): Sample {
  const { world } = run;
  if (run.fault !== undefined) return { places: new Map() };
  const moving = world.bodies.filter(({ type }) => type === "dynamic");
  return {
    snapshot: world.snapshot({ shapes: false }),
    energy: energyOf(world),
    stepTime: run.takeStepTime(),
    places: new Map(moving.length > MOST_TRACED ? [] : moving.map(({ id, position }) => [id, position])),
  };
}

/** One scene in several worlds that keep to one clock, and their past. */
export class Session {
  readonly runs: Run[];
  readonly timeline = new Timeline();
  /** Simulated seconds. No world is further behind it than one of its steps. */
  time = 0;

  /** @param keys The keys that are held, for the scene's controls. */
  constructor(
    readonly source: Source,
    views: readonly Choices[],
    plugins: readonly Plugin[],
    private readonly keys: ReadonlySet<string> = new Set(),
  ) {
    this.runs = views.map((choices) => new Run(source, choices, plugins));
    this.record();
  }

  /** The time of the last moment that can be gone to. */
  get end(): number {
    return this.timeline.end;
  }

  /** Takes the next step that is due in any world, `count` times. */
  step(count = 1): void {
    for (let taken = 0; taken < count && this.due < Infinity; taken++) this.tick();
    this.record();
  }

  /** Lets time pass, or as much of it as one frame can afford. */
  play(seconds: number): void {
    const [target, deadline, first] = [this.time + seconds, performance.now() + FRAME_BUDGET, this.due];
    const isBehind = (): boolean => this.due <= target + SAME_TIME;
    while (isBehind() && performance.now() < deadline) this.tick();
    if (this.due !== first) this.record();
    if (!isBehind() && this.due < Infinity) this.time = target;
  }

  /** Goes to a moment of the timeline. What came after it is forgotten at the next step. */
  seek(index: number): void {
    const moment = this.timeline.moments[index];
    if (!moment) return;
    this.time = moment.time;
    for (const [view, run] of this.runs.entries()) {
      const { snapshot } = moment.samples[view];
      if (!snapshot) continue;
      run.restore(snapshot);
      dropHolds(run.world);
    }
  }

  /** Goes to the moment nearest to a time, or to one `offset` moments from that. */
  goTo(time: number, offset = 0): void {
    this.seek(this.timeline.nearest(time) + offset);
  }

  removeView(index: number): void {
    this.runs.splice(index, 1)[0].world.dispose();
    for (const { samples } of this.timeline.moments) samples.splice(index, 1);
  }

  dispose(): void {
    for (const { world } of this.runs) world.dispose();
  }

  private get due(): number {
    return Math.min(...this.runs.map(({ due }) => due));
  }

  private tick(): void {
    const { due } = this;
    this.timeline.cut(this.time);
    for (const run of this.runs) if (run.due <= due + SAME_TIME) run.step(this.keys);
    this.time = Math.max(this.time, due);
  }

  private record(): void {
    this.timeline.record({ time: this.time, samples: this.runs.map(sampleOf) });
  }
}
