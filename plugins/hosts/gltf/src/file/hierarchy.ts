import { TrunnionError } from "@trunnion/core";
import { type Gltf, lookUp, nodePath } from "./format.js";
import { compose, ORIGIN, type Placement, placementOfMatrix, placementOfParts } from "./placement.js";

/** A node of the scene that a file shows. */
export interface SceneNode {
  readonly index: number;
  readonly name?: string;
  readonly parent?: SceneNode;
  /** In the world. */
  readonly placement: Placement;
  /** Whether an animation moves it or one of its ancestors. */
  readonly animated: boolean;
  readonly extensions: Readonly<Record<string, unknown>>;
}

interface Visit {
  readonly index: number;
  readonly parent?: SceneNode;
  /** The field that refers to it. */
  readonly path: string;
}

function rootsOf(json: Gltf): Visit[] {
  if (json.scenes.length > 0) {
    const scene = json.scene ?? 0;
    return lookUp(json.scenes, scene, "scene").nodes.map((index) => ({ index, path: `scenes[${scene}].nodes` }));
  }
  const children = new Set(json.nodes.flatMap((node) => node.children));
  return [...json.nodes.keys()].filter((index) => !children.has(index)).map((index) => ({ index, path: "nodes" }));
}

/** The nodes of the default scene (of the whole file, if it has no scene), depth first. Any depth will do. */
export function readHierarchy(json: Gltf): SceneNode[] {
  const targets = new Set(json.animations.flatMap(({ channels }) => channels.map(({ target }) => target.node)));
  const nodes = new Map<number, SceneNode>();
  const pending = rootsOf(json).reverse();
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { index, parent, path } = visit;
    const { name, children, matrix, translation, rotation, scale, extensions } = lookUp(json.nodes, index, path);
    if (nodes.has(index)) {
      throw new TrunnionError("invalid-file", path, `node ${index} has two parents or is its own ancestor`);
    }
    const local = matrix ? placementOfMatrix(matrix) : placementOfParts(translation, rotation, scale);
    const placement = compose(parent?.placement ?? ORIGIN, local);
    const animated = targets.has(index) || parent?.animated === true;
    const node = { index, name, parent, placement, animated, extensions };
    nodes.set(index, node);
    for (const child of [...children].reverse())
      pending.push({ index: child, parent: node, path: nodePath(index, "children") });
  }
  return [...nodes.values()];
}
