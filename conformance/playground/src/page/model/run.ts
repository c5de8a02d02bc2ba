import type { Plugin, Scene, World } from "@trunnion/core";
import { loadScene } from "@trunnion/standard";
import { type Choices, configOf, isFieldKey, withChoice } from "../../choices.js";
import type { Source } from "./catalog.js";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** One view's world: a scene under some choices. */
export class Run {
  readonly world: World;
  /** What its last step threw. It then stands still until it is changed or taken back. */
  fault: string | undefined;
  private dt: number;
  private steps = 0;
  private milliseconds = 0;

  constructor(
    private readonly source: Source,
    public choices: Choices,
    plugins: readonly Plugin[],
  ) {
    this.world = loadScene(source.scene() as Scene, { ...configOf(choices), plugins, threads: 1 });
    this.dt = this.world.config.dt;
    this.assignFields(choices);
  }

  /** When its next step ends. */
  get due(): number {
    return this.fault === undefined ? this.world.time + this.dt : Infinity;
  }

  /** How far `time` is into its next step. */
  fractionAt(time: number): number {
    return Math.min(Math.max((time - this.world.time) / this.dt, 0), 1);
  }

  /** Whether it has an object of a type. */
  has(type: string): boolean {
    return this.world.objects.some((object) => object.type === type);
  }

  /** The worlds that are stepped. A stage has others than the one that is drawn. */
  simulated(): World[] {
    return [this.world];
  }

  /** Changes the running world. A choice that it refuses changes nothing. */
  choose(key: string, value: unknown): void {
    if (isFieldKey(key)) this.assignFields({ [key]: value });
    else this.world.configure(configOf({ [key]: value }));
    this.choices = withChoice(this.choices, key, value);
    this.dt = this.world.config.dt;
    this.fault = undefined;
  }

  step(keys: ReadonlySet<string>): void {
    try {
      this.source.controls?.apply(this.world, keys);
      const start = performance.now();
      this.world.step();
      this.milliseconds += performance.now() - start;
      this.steps++;
    } catch (error) {
      this.fault = messageOf(error);
    }
  }

  /** The mean cost of the steps since the last call (ms), if there were any. */
  takeStepTime(): number | undefined {
    const mean = this.steps > 0 ? this.milliseconds / this.steps : undefined;
    this.steps = this.milliseconds = 0;
    return mean;
  }

  /** Goes back to a snapshot, under the present choices. */
  restore(snapshot: Uint8Array): void {
    const { dt, sleep, gravity } = this.world.config;
    this.world.restore(snapshot);
    const then = this.world.config;
    if (then.dt !== dt || then.sleep !== sleep || String(then.gravity) !== String(gravity)) {
      this.world.configure({ dt, sleep, gravity });
    }
    this.assignFields(this.choices);
    this.fault = undefined;
  }

  private assignFields(choices: Choices): void {
    for (const [key, value] of Object.entries(choices)) {
      const [type, field] = key.split(".");
      const objects = isFieldKey(key) ? this.world.objects.filter((object) => object.type === type) : [];
      for (const object of objects) if (field in object && object[field] !== value) object[field] = value;
    }
  }
}
