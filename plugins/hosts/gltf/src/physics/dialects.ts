import type { Gltf } from "../file/format.js";
import type { SceneNode } from "../file/hierarchy.js";
import type { Warnings } from "../warnings.js";
import type { Dialect, PhysicsNode } from "./model.js";
import { omi } from "./omi.js";

const DIALECTS: readonly Dialect[] = [omi];

/** Extensions that bear on a simulation, as far as a name can tell. */
const PHYSICAL = /physics|rigid|colli|vehicle/i;

/** What the file's physics extensions say of each node. */
export function readPhysics(json: Gltf, nodes: readonly SceneNode[], warnings: Warnings): PhysicsNode[] {
  const known = DIALECTS.flatMap((dialect) => dialect.extensions);
  const unread = (extensions: object): string[] =>
    Object.keys(extensions)
      .filter((name) => PHYSICAL.test(name) && !known.includes(name))
      .map((name) => `the extension ${name} is not supported, and is ignored`);
  for (const reason of unread(json.extensions)) warnings.aboutFile(reason);
  const readers = DIALECTS.map((dialect) => dialect.open(json));
  return nodes.map((node) => {
    const warn = warnings.about(node.index);
    unread(node.extensions).forEach(warn);
    return Object.assign({}, node, ...readers.map((read) => read(node, warn)));
  });
}
