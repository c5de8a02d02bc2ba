import { type Config, fields, parse, pathTo, TrunnionError } from "@trunnion/core";
import type { StageOptions, Trigger } from "../input/description.js";
import { STAGE_LIMITS } from "../input/limits.js";
import { enter, type Fields, lookUp } from "../input/plain.js";
import type { ParsedSimulation, ParsedStage } from "../input/schema.js";
import { constant, type Track, type Tracks, varies } from "../keys.js";
import { POSE_SIZE } from "../pose.js";
import { settle } from "./definition.js";
import { lineOf, type Node, type Nodes } from "./nodes.js";

/** What an object is in one simulation. A `part` lends its colliders to its host's body. */
export interface Member {
  readonly node: Node;
  readonly kind: "dynamic" | "kinematic" | "static" | "part" | "effector";
  /** Whether its pose may change. */
  readonly moves: boolean;
  readonly trigger?: Trigger;
}

/** A joint or a system. */
export interface Entry {
  readonly path: string;
  /** Its description at frame 0, with nothing that is only for show. */
  readonly initial: Fields;
  readonly extras: unknown;
  readonly keys: Tracks;
}

/** All that is needed to run one simulation. */
export interface SimulationPlan {
  readonly name: string;
  readonly path: string;
  readonly order: number;
  readonly fps: number;
  /** In a frame. */
  readonly steps: number;
  /** Its own config, its own settings, and then what overrides them. */
  readonly configs: readonly [Config, Config, Config];
  readonly gravity: Track;
  readonly members: readonly Member[];
  /** The nodes whose home it is, by place. */
  readonly actives: readonly Node[];
  readonly joints: readonly Entry[];
  readonly systems: readonly Entry[];
  /** The earlier simulations on which it depends, at first hand or not, in their order. */
  readonly upstream: readonly SimulationPlan[];
}

const USUAL_STEP = 1 / 60;
/** A step that was written to a few digits still divides its frame. */
const STEP_TOLERANCE = 1e-3;

function entriesOf(list: ParsedSimulation["joints"], path: string): Entry[] {
  return list.map(({ keys, extras, ...rest }, at) => ({
    path: pathTo(path, at),
    initial: settle(rest, keys, 0),
    extras,
    keys,
  }));
}

function groupOf({ objects }: ParsedSimulation, { all, groups }: Nodes, path: string): ReadonlySet<Node> {
  if (!objects) return new Set(all);
  const lists = new Set(objects.map((name, at) => lookUp(groups, name, "object", `${path}.objects[${at}]`)));
  const named = new Set([...lists].flat());
  return new Set(all.filter((node) => named.has(node)));
}

/** A passive object with no keys, under nothing that is animated, is fixed in the nearest active ancestor. */
function hostOf(node: Node, order: number): Node | undefined {
  const { given, isAnimated, settings, channels } = node.definition;
  const isPlain = given.role === "passive" && Object.keys(settings).length === 0;
  if (!isPlain || varies(channels.enabled) || !channels.enabled[0].value || isAnimated) return undefined;
  const turning = lineOf(node.parent).find(({ home, definition }) => home || definition.isAnimated);
  return turning?.home?.order === order ? turning : undefined;
}

function memberOf(node: Node, order: number, { triggers = {} }: StageOptions): Member {
  const { given, path } = node.definition;
  // Those whose home is a later simulation have none yet.
  const moves = lineOf(node).some(({ home, definition }) => home || definition.isAnimated);
  if (given.role === "effector") return { node, kind: "effector", moves };
  if (node.home?.order === order) {
    if (typeof given.start !== "object" || !("when" in given.start)) return { node, kind: "dynamic", moves };
    const known = new Map(Object.entries(triggers));
    return { node, kind: "dynamic", moves, trigger: lookUp(known, given.start.when, "trigger", `${path}.start.when`) };
  }
  const host = hostOf(node, order);
  if (!host) return { node, kind: moves ? "kinematic" : "static", moves };
  node.host = host;
  return { node, kind: "part", moves };
}

function stepsOf(dt: number, fps: number, path: string): number {
  const steps = Math.max(1, Math.ceil(1 / (fps * dt) - STEP_TOLERANCE));
  if (steps <= STAGE_LIMITS.stepsInFrame) return steps;
  throw new TrunnionError("limit", path, `makes ${steps} steps of a frame; the limit is ${STAGE_LIMITS.stepsInFrame}`);
}

function gravityOf(given: ParsedSimulation, stage: ParsedStage, override: Config["gravity"]): Track {
  if (override) return constant(parse(fields.vector, override, "gravity"));
  const own = given.gravity ?? given.config.gravity;
  return given.keys.gravity ?? (own && constant(own)) ?? stage.keys.gravity ?? constant(stage.gravity);
}

/** Gives each active object its home, and each simulation its plan. */
export function planSimulations(stage: ParsedStage, nodes: Nodes, options: StageOptions): SimulationPlan[] {
  const { fps, frames } = stage;
  const { dt: forcedStep, gravity: forcedGravity, ...overrides } = options.config ?? {};
  if (forcedStep !== undefined) parse(fields.positive, forcedStep, "dt");
  const plans = new Map<string, SimulationPlan>();
  for (const [order, given] of stage.simulations.entries()) {
    const { name, substeps, sleep } = given;
    const { dt: configStep, gravity: _, ...config } = given.config;
    const path = pathTo("simulations", order);
    const group = [...groupOf(given, nodes, path)];
    const actives = group.filter(({ home, definition }) => !home && definition.given.role === "active");
    if (8 * POSE_SIZE * actives.length * frames > STAGE_LIMITS.cacheBytes) {
      const reason = `${frames} frames of ${actives.length} objects pass the limit of ${STAGE_LIMITS.cacheBytes} bytes`;
      throw new TrunnionError("limit", "frames", reason);
    }
    for (const [place, node] of actives.entries()) node.home = { name, order, place };
    const sources = new Set(group.flatMap(lineOf).map(({ home }) => home?.name));
    const direct = [...plans.values()].filter((plan) => sources.has(plan.name));
    const upstream = new Set(direct.flatMap((plan) => [plan, ...plan.upstream]));
    const plan: SimulationPlan = {
      name,
      path,
      order,
      fps,
      steps: stepsOf(forcedStep ?? given.dt ?? configStep ?? USUAL_STEP, fps, `${path}.dt`),
      configs: [config as Config, { substeps, sleep } as Config, overrides],
      gravity: gravityOf(given, stage, forcedGravity),
      members: group.map((node) => memberOf(node, order, options)),
      actives,
      joints: entriesOf(given.joints, `${path}.joints`),
      systems: entriesOf(given.systems, `${path}.systems`),
      upstream: [...upstream].sort((a, b) => a.order - b.order),
    };
    enter(plans, name, plan, `${path}.name`);
  }
  return [...plans.values()];
}
