import { quote, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { STAGE_LIMITS } from "../input/limits.js";
import { enter, lookUp } from "../input/plain.js";
import type { ParsedObject } from "../input/schema.js";
import { compose, type Pose } from "../pose.js";
import { checkCopies, offsetsOf } from "./copies.js";
import { type Definition, define, localPose } from "./definition.js";

/** The simulation that moves an active object, and the object's place in its cache. */
export interface Home {
  readonly name: string;
  /** The simulation's place in the stage's order. */
  readonly order: number;
  readonly place: number;
}

/** An object, or one copy of it. */
export interface Node {
  readonly name: string;
  /** What copying has added to its definition's name. */
  readonly suffix: string;
  readonly definition: Definition;
  readonly parent: Node | undefined;
  readonly depth: number;
  readonly offset: Vec3 | undefined;
  home?: Home;
  /** The active ancestor of whose body its colliders are a part. */
  host?: Node;
}

export interface Nodes {
  /** In the order of the description. */
  readonly all: readonly Node[];
  /** By the name of a node, or of the definition that they are copies of. */
  readonly groups: ReadonlyMap<string, readonly Node[]>;
}

function parentOf({ given, path }: Definition, named: ReadonlyMap<string, Definition>): Definition | undefined {
  const { parent, duplicate } = given;
  if (duplicate && "mesh" in duplicate) {
    if ((parent ?? duplicate.mesh) === duplicate.mesh) {
      return lookUp(named, duplicate.mesh, "object", `${path}.duplicate.mesh`);
    }
    throw new TrunnionError("invalid-value", `${path}.parent`, `copies on ${quote(duplicate.mesh)} are its children`);
  }
  return parent === undefined ? undefined : lookUp(named, parent, "object", `${path}.parent`);
}

/** Resolves parents and makes the copies. */
export function nodesOf(objects: readonly ParsedObject[]): Nodes {
  const definitions = objects.map(define);
  const named = new Map<string, Definition>();
  for (const definition of definitions) enter(named, definition.given.name, definition, `${definition.path}.name`);
  const made = new Map<Definition, Node[]>();
  let count = 0;
  const copiesOf = (definition: Definition, below: readonly Definition[]): Node[] => {
    const known = made.get(definition);
    if (known) return known;
    const { given, path } = definition;
    if (below.includes(definition)) {
      throw new TrunnionError("invalid-value", `${path}.parent`, `makes ${quote(given.name)} its own ancestor`);
    }
    const above = parentOf(definition, named);
    const parents =
      above && below.length < STAGE_LIMITS.parents ? copiesOf(above, [...below, definition]) : [undefined];
    if (above && parents.some((parent) => !parent || parent.depth >= STAGE_LIMITS.parents)) {
      throw new TrunnionError("limit", `${path}.parent`, `is in a line of more than ${STAGE_LIMITS.parents} parents`);
    }
    const offsets = offsetsOf(definition, above) ?? [undefined];
    count += parents.length * offsets.length;
    checkCopies(count, path);
    const copies = parents.flatMap((parent) =>
      offsets.map((offset, copy): Node => {
        const suffix = (parent?.suffix ?? "") + (offset ? `.${copy}` : "");
        return { name: given.name + suffix, suffix, definition, parent, depth: parent ? parent.depth + 1 : 0, offset };
      }),
    );
    made.set(definition, copies);
    return copies;
  };
  const all = definitions.flatMap((definition) => copiesOf(definition, []));
  const groups = new Map([...made].map(([{ given }, copies]) => [given.name, copies]));
  for (const node of all) if (node.suffix) enter(groups, node.name, [node], `${node.definition.path}.name`);
  return { all, groups };
}

/** A node and its ancestors, the nearest first. */
export function lineOf(node: Node | undefined): Node[] {
  const line: Node[] = [];
  for (let at = node; at; at = at.parent) line.push(at);
  return line;
}

/** Where physics has put a node, if physics has a say. */
export type Physics = (node: Node) => Pose | undefined;

/** Where animation puts a node within its parent. */
export function poseInParent({ definition, offset }: Node, frame: number, fps: number): Pose {
  const pose = localPose(definition, frame, fps);
  return offset ? { position: vec3.add(pose.position, offset), rotation: pose.rotation } : pose;
}

/** Where animation puts a node in the world, under parents that physics may have moved. */
export function animatedPose(node: Node, frame: number, fps: number, physics?: Physics): Pose {
  const { parent } = node;
  const local = poseInParent(node, frame, fps);
  return parent ? compose(physics?.(parent) ?? animatedPose(parent, frame, fps, physics), local) : local;
}
