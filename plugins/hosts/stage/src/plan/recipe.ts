import { canonical } from "../input/plain.js";
import { constant, firstDifference, type Track, type Tracks, valueAt } from "../keys.js";
import type { Definition } from "./definition.js";
import { lineOf } from "./nodes.js";
import type { SimulationPlan } from "./simulations.js";

/** All that decides a simulation's frames, but for the simulations before it. Cache files hold it. */
export interface Recipe {
  /** What decides every frame. */
  readonly fixed: string;
  /** What acts from some frame on. One that is missing is constant. */
  readonly timed: Tracks;
}

/** The velocities with which an object starts at a frame, as a track that leaves zero in the step after that frame. */
function launchOf({ given, startsAtOnce }: Definition): Track | undefined {
  const { start, velocity, angularVelocity } = given;
  if (startsAtOnce || typeof start !== "object" || !("frame" in start)) return undefined;
  return [
    { frame: 0, value: [0, 0, 0, 0, 0, 0, 0], ease: "step" },
    { frame: start.frame + 1, value: [1, ...velocity, ...angularVelocity], ease: "step" },
  ];
}

/** Of an object that is only the parent of a member, nothing counts but its motion. */
function describe(definition: Definition, isMember: boolean): { fixed: unknown; timed: Tracks } {
  const { given, channels, settings, body, colliders, field, drifts, startsAtOnce } = definition;
  const { position, rotation, enabled } = channels;
  const motion = [given.velocity, given.angularVelocity];
  if (!isMember) return { fixed: drifts && motion, timed: { position, rotation } };
  if (given.role !== "active") {
    return { fixed: { body, colliders, field, motion }, timed: { position, rotation, enabled, ...settings } };
  }
  const launch = launchOf(definition);
  const start = launch ? "later" : [startsAtOnce || given.start, motion];
  return { fixed: { body, colliders, start }, timed: { ...channels, ...settings, ...(launch && { launch }) } };
}

export function recipeOf({ fps, steps, configs, gravity, members, joints, systems }: SimulationPlan): Recipe {
  const timed: Record<string, Track> = { gravity };
  const note = (owner: string, tracks: Tracks): void => {
    for (const [setting, track] of Object.entries(tracks)) timed[`${owner} ${setting}`] = track;
  };
  const nodes = [...new Set(members.flatMap(({ node }) => lineOf(node)))];
  const present = new Set(members.map(({ node }) => node.definition));
  const definitions = [...new Set(nodes.map(({ definition }) => definition))].map((definition) => {
    const described = describe(definition, present.has(definition));
    note(`object ${definition.given.name}`, described.timed);
    const { position, rotation, enabled, positionStrength, rotationStrength } = described.timed;
    const initial = [position, rotation, enabled, positionStrength, rotationStrength].map(
      (track) => track && valueAt(track, 0),
    );
    return [described.fixed, initial];
  });
  const entries = [...joints, ...systems];
  for (const [at, { keys }] of entries.entries()) note(`entry ${at}`, keys);
  const fixed = canonical({
    fps,
    steps,
    // Any number of threads gives the same bits.
    configs: configs.map(({ threads: _, plugins: __, ...config }) => config),
    gravity: valueAt(gravity, 0),
    definitions,
    nodes: nodes.map(({ name, parent, offset }) => [name, parent?.name, offset]),
    members: members.map(({ node, kind, moves }) => [node.name, kind, moves]),
    triggers: [...new Set(members.map(({ trigger }) => trigger))].flatMap((trigger) => trigger?.toString() ?? []),
    entries: entries.map(({ initial }) => initial),
  });
  return { fixed, timed };
}

function firstChangeOf(a: Recipe, b: Recipe): number {
  if (a.fixed !== b.fixed) return 0;
  return Object.keys({ ...a.timed, ...b.timed }).reduce((first, setting) => {
    const still = constant(valueAt(a.timed[setting] ?? b.timed[setting], 0));
    return Math.min(first, firstDifference(a.timed[setting] ?? still, b.timed[setting] ?? still));
  }, Infinity);
}

/** The first frame that may differ between two simulations. Each is given by the recipes upstream of it, and its own. */
export function firstChange(a: readonly Recipe[], b: readonly Recipe[]): number {
  return a.length === b.length ? Math.min(...a.map((recipe, at) => firstChangeOf(recipe, b[at]))) : 0;
}
