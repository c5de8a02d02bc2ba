import { TrunnionError } from "@trunnion/core";
import { type Gltf, lookUp, nodePath } from "./format.js";
import { compose, ORIGIN, type Placement, placementOfMatrix, placementOfParts } from "./placement.js";

/** A node in its place among the others. */
export interface SceneNode {
  readonly index: number;
  readonly name?: string;
  readonly parent?: SceneNode;
  /** In its parent. */
  readonly local: Placement;
  /** In the world. */
  readonly placement: Placement;
  /** The nearest node that an animation moves, of itself and its ancestors. */
  readonly mover?: number;
  readonly mesh?: number;
  readonly extensions: Readonly<Record<string, unknown>>;
  readonly extras?: unknown;
}

/** The nodes of a file. */
export interface Hierarchy {
  /** Those of the default scene (of the whole file, if it has no scene), depth first. */
  readonly shown: readonly SceneNode[];
  /** Any node, in the scene or not. `path` is the field that refers to it. */
  at(index: number, path?: string): SceneNode;
}

interface Visit {
  readonly index: number;
  readonly parent?: SceneNode;
  /** The field that refers to it. */
  readonly path: string;
}

function parentless(json: Gltf): Visit[] {
  const children = new Set(json.nodes.flatMap((node) => node.children));
  return [...json.nodes.keys()].filter((index) => !children.has(index)).map((index) => ({ index, path: "nodes" }));
}

function rootsOf(json: Gltf): Visit[] {
  if (json.scenes.length === 0) return parentless(json);
  const scene = json.scene ?? 0;
  return lookUp(json.scenes, scene, "scene").nodes.map((index) => ({ index, path: `scenes[${scene}].nodes` }));
}

function refuseLoop(index: number, path: string): never {
  throw new TrunnionError("invalid-file", path, `node ${index} has two parents or is its own ancestor`);
}

/** Places every node. Any depth will do. */
export function readHierarchy(json: Gltf): Hierarchy {
  const channels = json.animations.flatMap((animation) => animation.channels);
  const targets = new Set(channels.flatMap(({ target }) => (target.path === "weights" ? [] : target.node)));
  const nodes = new Map<number, SceneNode>();
  const descend = (pending: Visit[]): void => {
    for (let visit = pending.pop(); visit; visit = pending.pop()) {
      const { index, parent, path } = visit;
      const { children, matrix, translation, rotation, scale, ...node } = lookUp(json.nodes, index, path);
      if (nodes.has(index)) refuseLoop(index, path);
      const local = matrix ? placementOfMatrix(matrix) : placementOfParts(translation, rotation, scale);
      const placement = compose(parent?.placement ?? ORIGIN, local);
      const placed = { ...node, index, parent, local, placement, mover: targets.has(index) ? index : parent?.mover };
      nodes.set(index, placed);
      for (const child of [...children].reverse())
        pending.push({ index: child, parent: placed, path: nodePath(index, "children") });
    }
  };
  descend(rootsOf(json).reverse());
  const shown = [...nodes.values()];
  descend(parentless(json).filter(({ index }) => !nodes.has(index)));
  return {
    shown,
    at: (index, path = "nodes") => (lookUp(json.nodes, index, path) && nodes.get(index)) ?? refuseLoop(index, path),
  };
}
