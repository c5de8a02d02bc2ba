import type { Gltf } from "../file/format.js";
import type { SceneNode } from "../file/hierarchy.js";
import type { Warnings } from "../warnings.js";
import { khr } from "./khr.js";
import type { Dialect, PhysicsNode } from "./model.js";
import { omi } from "./omi.js";

/** Where a node says one thing in two dialects, the later counts. */
const DIALECTS: readonly Dialect[] = [omi, khr];

/** The names of the extensions that are read. */
export const PHYSICS_EXTENSIONS = DIALECTS.flatMap((dialect) => dialect.extensions);

/** Extensions that bear on a simulation, as far as a name can tell. */
const PHYSICAL = /physics|rigid|colli|vehicle/i;

export const INSTANCES = "its instances (EXT_mesh_gpu_instancing) get no physics of their own";

export const hasPhysics = ({ motion, collider, trigger, joint }: PhysicsNode): boolean =>
  Boolean(motion || collider || trigger || joint);

/** What the file's physics extensions say of each node. */
export function readPhysics(json: Gltf, nodes: readonly SceneNode[], warnings: Warnings): PhysicsNode[] {
  const unread = (extensions: object): string[] =>
    Object.keys(extensions)
      .filter((name) => PHYSICAL.test(name) && !PHYSICS_EXTENSIONS.includes(name))
      .map((name) => `the extension ${name} is not supported, and is ignored`);
  for (const reason of unread(json.extensions)) warnings.aboutFile(reason);
  const shown = new Set(nodes.map(({ index }) => index));
  for (const [index, { extensions }] of json.nodes.entries()) {
    if (!shown.has(index) && PHYSICS_EXTENSIONS.some((name) => name in extensions)) {
      warnings.about(index)("it is not in the file's default scene, so its physics is left out");
    }
  }
  const readers = DIALECTS.map((dialect) => dialect.open(json));
  return nodes.map((node) => {
    const warn = warnings.about(node.index);
    unread(node.extensions).forEach(warn);
    const physics: PhysicsNode = Object.assign({}, node, ...readers.map((read) => read(node, warn)));
    if (hasPhysics(physics) && "EXT_mesh_gpu_instancing" in node.extensions) warn(INSTANCES);
    return physics;
  });
}
