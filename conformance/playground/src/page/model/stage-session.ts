import type { Plugin } from "@trunnion/core";
import type { Stage, StageDescription } from "@trunnion/stage";
import type { Choices } from "../../choices.js";
import type { Source } from "./catalog.js";
import { FRAME_BUDGET } from "./session.js";
import { StageRun } from "./stage-run.js";

/** One stage in several views, at one frame. It simulates a little at a time, so that the page stays alive. */
export class StageSession {
  readonly runs: StageRun[];
  /** The frame that is shown. */
  frame = 0;
  /** Whether it fills the caches to the last frame. */
  baking = false;
  /** Where the playhead has been sent, which may be between frames, or beyond the caches. */
  private wanted = 0;

  constructor(
    public source: Source,
    description: StageDescription,
    views: readonly Choices[],
    plugins: readonly Plugin[],
  ) {
    this.runs = views.map((choices) => new StageRun(description, choices, plugins));
  }

  get time(): number {
    return this.frame / this.stage.fps;
  }

  get end(): number {
    return this.stage.frames / this.stage.fps;
  }

  /** Whether {@link work} has more to do. */
  get isBusy(): boolean {
    return this.behind().length > 0;
  }

  step(count = 1): void {
    this.wanted = Math.min(this.frame + count, this.stage.frames);
    this.work(Infinity);
  }

  /** Lets time pass, or as much of it as one frame can afford. After the last frame comes the first. */
  play(seconds: number): void {
    const { fps, frames } = this.stage;
    this.wanted = Math.min(this.wanted + seconds * fps, this.frame === frames ? Infinity : frames);
    if (this.wanted >= frames + 1) this.wanted = 0;
    this.work();
    if (this.frame < Math.floor(this.wanted)) this.wanted = this.frame;
  }

  /** Sends the playhead to the frame nearest to a time, or to one `offset` frames from that. */
  goTo(time: number, offset = 0): void {
    this.wanted = Math.min(Math.max(Math.round(time * this.stage.fps) + offset, 0), this.stage.frames);
    this.work();
  }

  /** Simulates what is wanted for up to so many milliseconds, and shows the frame that it has come to. */
  work(budget = FRAME_BUDGET): void {
    const deadline = performance.now() + budget;
    while (this.isBusy && performance.now() < deadline) for (const run of this.behind()) run.extend();
    this.baking &&= this.isBusy;
    const reached = this.runs.map(({ cached, fault }) => (fault === undefined ? cached : Infinity));
    this.frame = Math.min(Math.floor(this.wanted), ...reached);
    for (const run of this.runs) run.show(this.frame);
  }

  /** Empties the caches, and goes to the start. */
  free(): void {
    for (const { cache } of this.runs.flatMap(({ stage }) => stage.simulations)) cache.free();
    this.baking = false;
    this.goTo(0);
  }

  revise(source: Source, description: StageDescription): void {
    for (const run of this.runs) run.revise(description);
    this.source = source;
    this.goTo(0);
  }

  removeView(index: number): void {
    this.runs.splice(index, 1)[0].dispose();
  }

  dispose(): void {
    for (const run of this.runs) run.dispose();
  }

  private get stage(): Stage {
    return this.runs[0].stage;
  }

  private behind(): StageRun[] {
    const goal = this.baking ? this.stage.frames : Math.floor(this.wanted);
    return this.runs.filter(({ cached, fault }) => fault === undefined && cached < goal);
  }
}
