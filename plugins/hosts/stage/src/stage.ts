import { fields, type NumberSink, parse, quote, readerSchema, TrunnionError } from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import * as v from "valibot";
import type { BakeOptions } from "./cache/point-cache.js";
import type { StageBody, StageObject, StageSystem } from "./handles.js";
import type { StageDescription, StageObjectDescription, StageOptions } from "./input/description.js";
import { isRecord, lookUp, plainCopy } from "./input/plain.js";
import { type ParsedStage, parseStage } from "./input/schema.js";
import { type Node, nodesOf } from "./plan/nodes.js";
import { firstChange, recipeOf } from "./plan/recipe.js";
import { type Member, planSimulations, type SimulationPlan } from "./plan/simulations.js";
import { Playhead } from "./playhead.js";
import { POSE_SIZE } from "./pose.js";
import { addBodies, addFields } from "./run/build.js";
import { Driver } from "./run/driver.js";
import { Runner } from "./run/runner.js";
import { Simulation } from "./simulation.js";

const record = readerSchema((value, path) => {
  if (isRecord(value)) return value;
  throw new TrunnionError("invalid-value", path, `expected an object, got ${quote(value)}`);
}, {});
const optionsSchema = v.strictObject({
  config: v.optional(record),
  triggers: v.optional(v.record(v.string(), v.function())),
});

/** Has a world check the objects that no simulation takes. */
function checkIdle(nodes: readonly Node[], plans: readonly SimulationPlan[], fps: number): void {
  const taken = new Set(plans.flatMap(({ members }) => members.map(({ node }) => node.definition)));
  const idle = new Map(nodes.filter(({ definition }) => !taken.has(definition)).map((node) => [node.definition, node]));
  if (idle.size === 0) return;
  const members = [...idle.values()].map(
    (node): Member => ({ node, kind: node.definition.field ? "effector" : "static", moves: false }),
  );
  const world = createWorld();
  try {
    addBodies(world, members, fps);
    addFields(world, members, fps);
  } finally {
    world.dispose();
  }
}

/** Objects, their animation, and the simulations that move them. An edit that is refused leaves it as it was. */
export class Stage {
  readonly #options: StageOptions;
  readonly #runners = new Map<string, Runner>();
  readonly #playhead = new Playhead(this.#runners);
  #simulations: ReadonlyMap<string, Simulation> = new Map();
  #description!: StageDescription;
  #parsed!: ParsedStage;

  /** @internal */
  constructor(description: StageDescription, options: StageOptions) {
    parse(optionsSchema, options, "");
    this.#options = { config: { ...options.config }, triggers: { ...options.triggers } };
    this.#take(description);
  }

  /** Frames in a second. */
  get fps(): number {
    return this.#parsed.fps;
  }

  /** The last frame. */
  get frames(): number {
    return this.#parsed.frames;
  }

  /** The present frame. */
  get frame(): number {
    return this.#playhead.frame;
  }

  /** Goes to a frame, and simulates what the caches lack. The result is the same bits whichever way it is reached. */
  seek(frame: number): void {
    parse(fields.integer(0, this.frames), frame, "frame");
    for (const runner of this.#runners.values()) runner.checkIdle();
    for (const runner of this.#runners.values()) runner.frame(frame);
    this.#playhead.frame = frame;
  }

  /** In the order of the description, with copies in place of each duplicator. */
  get objects(): readonly StageObject[] {
    return this.#playhead.objects;
  }

  object(name: string): StageObject {
    return lookUp(this.#playhead.named, name, "object", "name");
  }

  /** Fills `out` with position and rotation in the world, 7 numbers for each of {@link objects}. */
  readPoses<Out extends NumberSink>(out: Out): Out {
    const length = POSE_SIZE * this.objects.length;
    if (!(out?.length >= length)) {
      throw new TrunnionError("invalid-value", "out", `expected room for ${length} numbers, got ${quote(out)}`);
    }
    this.#playhead.readPoses(out);
    return out;
  }

  /** What there is to draw at this frame: the visible objects but for effectors, and the pieces that systems have made. */
  get bodies(): StageBody[] {
    const solids = this.objects.filter(({ visible, role }) => visible && role !== "effector");
    return [...solids, ...this.#playhead.readPieces()];
  }

  /** The systems of all simulations. */
  get systems(): readonly StageSystem[] {
    return this.#playhead.systems;
  }

  /** In the order in which they run. */
  get simulations(): Simulation[] {
    return [...this.#simulations.values()];
  }

  simulation(name: string): Simulation {
    return lookUp(this.#simulations, name, "simulation", "name");
  }

  /** Bakes the cache of each simulation in turn. */
  async bake({ signal, onProgress }: BakeOptions = {}): Promise<void> {
    for (const { cache } of this.simulations) await cache.bake({ signal, onProgress });
  }

  /**
   * Replaces some top-level fields of the description, or all. Each cache keeps the frames before the first that the
   * change can affect.
   */
  edit(changes: Partial<StageDescription>): void {
    this.#take({ ...this.#description, ...(parse(record, changes, "changes") as object) });
  }

  /** Replaces some fields of one object's description. `undefined` removes a field. */
  editObject(name: string, changes: Partial<StageObjectDescription>): void {
    const { objects = [] } = this.#description;
    const edited = lookUp(new Map(objects.map((object) => [object.name, object])), name, "object", "name");
    parse(record, changes, "changes");
    this.edit({ objects: objects.map((object) => (object === edited ? { ...object, ...changes } : object)) });
  }

  /** A copy of the description, with all edits. */
  toJSON(): StageDescription {
    return plainCopy(this.#description);
  }

  /** Lets go of the worlds and the caches. Calling it is optional. */
  dispose(): void {
    for (const runner of this.#runners.values()) runner.dispose();
  }

  #take(given: StageDescription): void {
    const runners = this.#runners;
    for (const runner of runners.values()) runner.checkIdle();
    const description = plainCopy(given);
    const parsed = parseStage(plainCopy(description));
    const nodes = nodesOf(parsed.objects);
    const plans = planSimulations(parsed, nodes, this.#options);
    checkIdle(nodes.all, plans, parsed.fps);
    const own = plans.map(recipeOf);
    const castings = plans.map((plan) => {
      const recipes = [...plan.upstream, plan].map(({ order }) => own[order]);
      const first = firstChange(runners.get(plan.name)?.casting.recipes ?? [], recipes);
      return { plan, recipes, lastFrame: parsed.frames, first };
    });
    const drivers = this.#driversOf(castings.filter(({ first }) => first < Infinity).map(({ plan }) => plan));

    const [before, simulations] = [new Map(runners), new Map<string, Simulation>()];
    runners.clear();
    for (const casting of castings) {
      const { name } = casting.plan;
      const runner = Object.assign(before.get(name) ?? new Runner(casting, runners), { casting });
      const driver = drivers.get(casting.plan);
      if (driver) runner.recast(driver, casting.first);
      runner.forget(parsed.frames + 1);
      runners.set(name, runner);
      simulations.set(name, this.#simulations.get(name) ?? new Simulation(runner, () => this.frame));
    }
    for (const [name, runner] of before) if (!runners.has(name)) runner.dispose();
    [this.#description, this.#parsed, this.#simulations] = [description, parsed, simulations];
    this.#playhead.frame = Math.min(this.frame, parsed.frames);
    this.#playhead.recast(nodes.all, parsed.fps);
  }

  /** All of them or, if one is refused, none. */
  #driversOf(plans: readonly SimulationPlan[]): Map<SimulationPlan, Driver> {
    const drivers = new Map<SimulationPlan, Driver>();
    try {
      for (const plan of plans) {
        drivers.set(plan, new Driver(plan, (name, frame) => (this.#runners.get(name) as Runner).frame(frame)));
      }
      return drivers;
    } catch (error) {
      for (const { world } of drivers.values()) world.dispose();
      throw error;
    }
  }
}

/** Makes a stage of its description, at frame 0. */
export function loadStage(description: StageDescription, options: StageOptions = {}): Stage {
  return new Stage(description, options);
}
