import type { Plugin, World } from "@trunnion/core";
import { loadStage, type Stage, type StageDescription } from "@trunnion/stage";
import { type Choices, configOf, withChoice } from "../../choices.js";
import { Puppets } from "./puppets.js";
import { messageOf } from "./run.js";

/** One view of a stage: the stage under some choices, and the puppets that show its frames. */
export class StageRun {
  stage: Stage;
  /** What simulating a frame threw. It then stays within its caches until it is changed. */
  fault: string | undefined;
  private puppets: Puppets;

  constructor(
    description: StageDescription,
    public choices: Choices,
    private readonly plugins: readonly Plugin[],
  ) {
    this.stage = this.load(description, choices);
    this.puppets = new Puppets(this.stage, plugins);
  }

  /** The puppets' world, which has the config of the first simulation. */
  get world(): World {
    return this.puppets.world;
  }

  /** The last frame that every simulation has in its cache. */
  get cached(): number {
    return Math.min(this.stage.frames, ...this.stage.simulations.map(({ cache }) => cache.frames));
  }

  /** Whether it has a system of a type. */
  has(type: string): boolean {
    return this.puppets.types.some((types) => types.has(type));
  }

  /** The simulations' worlds at the frame shown, or only those with a system of one type. It may take some steps. */
  simulated(type?: string): World[] {
    const wanted = this.stage.simulations.filter((_, at) => type === undefined || this.puppets.types[at].has(type));
    return this.fault === undefined ? wanted.map((simulation) => simulation.world()) : [];
  }

  /** Simulates one frame more. */
  extend(): void {
    try {
      this.stage.seek(this.cached + 1);
    } catch (error) {
      this.fault = messageOf(error);
    }
  }

  show(frame: number): void {
    this.stage.seek(Math.min(frame, this.cached));
    this.puppets.follow();
  }

  /** Simulates anew under another choice. One that is refused changes nothing. */
  choose(key: string, value: unknown): void {
    const choices = withChoice(this.choices, key, value);
    const stage = this.load(this.stage.toJSON(), choices);
    this.stage.dispose();
    Object.assign(this, { stage, choices });
    this.recast();
  }

  /** Takes an edited description. The caches keep all that it does not bear on. */
  revise(description: StageDescription): void {
    this.stage.edit(description);
    this.recast();
  }

  dispose(): void {
    this.stage.dispose();
    this.world.dispose();
  }

  private load(description: StageDescription, choices: Choices): Stage {
    return loadStage(description, { config: { ...configOf(choices), plugins: this.plugins, threads: 1 } });
  }

  private recast(): void {
    this.world.dispose();
    this.puppets = new Puppets(this.stage, this.plugins);
    this.fault = undefined;
  }
}
