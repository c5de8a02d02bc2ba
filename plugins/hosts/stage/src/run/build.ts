import {
  type Body,
  type BodyDescription,
  type ColliderDescription,
  type JointDescription,
  type ObjectDescription,
  quote,
  TrunnionError,
  type World,
} from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import { type Fields, plainCopy, within } from "../input/plain.js";
import { valueAt } from "../keys.js";
import { animatedPose, lineOf, type Node, poseInParent } from "../plan/nodes.js";
import type { Entry, Member, SimulationPlan } from "../plan/simulations.js";
import { compose, type Pose } from "../pose.js";
import { fieldAt } from "./effectors.js";

/** A simulation's world at frame 0. */
export interface Built {
  readonly world: World;
  /** The ids of its joints and systems, in the order of the plan. */
  readonly jointIds: readonly number[];
  readonly systemIds: readonly number[];
}

function collidersOf({ definition, suffix }: Node): ColliderDescription[] {
  const renamed = (collider: Fields): Fields =>
    typeof collider.name === "string" ? { ...collider, name: collider.name + suffix } : collider;
  return definition.colliders.map(renamed) as unknown as ColliderDescription[];
}

function addBody(world: World, { node, kind }: Member, fps: number): Body {
  const { body, channels } = node.definition;
  return world.addBody({
    ...body,
    ...animatedPose(node, 0, fps),
    name: node.name,
    type: kind,
    enabled: valueAt(channels.enabled, 0),
    colliders: collidersOf(node),
  } as BodyDescription);
}

function addPart(world: World, node: Node, host: Node, fps: number): void {
  const line = lineOf(node).slice(0, node.depth - host.depth);
  const place = line.map((link) => poseInParent(link, 0, fps)).reduce((inner, outer) => compose(outer, inner));
  for (const [at, collider] of collidersOf(node).entries()) {
    within(`colliders[${at}]`, () =>
      world.body(host.name).addCollider({ ...collider, ...compose(place, collider as unknown as Pose) }),
    );
  }
}

/** Adds the bodies of some members, and refuses a bad one by its place in the stage. */
export function addBodies(world: World, members: readonly Member[], fps: number): void {
  for (const member of members) {
    if (member.kind === "part" || member.kind === "effector") continue;
    within(member.node.definition.path, () => addBody(world, member, fps));
  }
  for (const { node, kind } of members) {
    if (kind === "part") within(node.definition.path, () => addPart(world, node, node.host as Node, fps));
  }
  // Last, since a part moves the centre of mass whose velocity this is.
  for (const { node, kind } of members) {
    const { given, startsAtOnce } = node.definition;
    const { velocity, angularVelocity } = given;
    if (kind === "dynamic" && startsAtOnce) Object.assign(world.body(node.name), { velocity, angularVelocity });
  }
}

/** Adds the fields of some members. One that is not enabled is only checked. */
export function addFields(world: World, members: readonly Member[], fps: number): void {
  for (const { node, kind } of members) {
    if (kind !== "effector") continue;
    const { definition, name } = node;
    const description = { ...fieldAt(definition, 0, animatedPose(node, 0, fps)), name };
    const field = within(`${definition.path}.field`, () => world.addObject(description));
    if (!valueAt(definition.channels.enabled, 0)) world.removeObject(field);
  }
}

function checkSides({ initial, path }: Entry, parts: ReadonlyMap<unknown, Node | undefined>): void {
  for (const side of ["a", "b", "body"]) {
    const host = parts.get(initial[side]);
    if (!host) continue;
    const reason = `${quote(initial[side])} is a part of the body of ${quote(host.name)}; name that instead`;
    throw new TrunnionError("invalid-value", `${path}.${side}`, reason);
  }
}

function fill(world: World, plan: SimulationPlan): Built {
  const { path, fps, steps, configs, gravity, members, joints, systems } = plan;
  within(`${path}.config`, () => world.configure(configs[0]));
  within(path, () =>
    world.configure({ ...plainCopy(configs[1]), dt: 1 / (fps * steps), gravity: valueAt<number[]>(gravity, 0) }),
  );
  world.configure(configs[2]);
  addBodies(world, members, fps);
  const parts = new Map(members.filter(({ kind }) => kind === "part").map(({ node }) => [node.name, node.host]));
  const add = (entries: readonly Entry[], adding: (description: unknown) => { id: number }): number[] =>
    entries.map((entry) => {
      checkSides(entry, parts);
      return within(entry.path, () => adding(entry.initial)).id;
    });
  const jointIds = add(joints, (joint) => world.addJoint(joint as JointDescription));
  const systemIds = add(systems, (system) => world.addObject(system as ObjectDescription));
  addFields(world, members, fps);
  return { world, jointIds, systemIds };
}

export function buildWorld(plan: SimulationPlan): Built {
  const [own, , { plugins }] = plan.configs;
  if (own.plugins) {
    throw new TrunnionError("invalid-value", `${plan.path}.config.plugins`, "are not data; give them to loadStage");
  }
  const world = createWorld({ plugins });
  try {
    return fill(world, plan);
  } catch (error) {
    world.dispose();
    throw error;
  }
}
