import type { Labels } from "@trunnion/core";
import type { SceneNode } from "../file/hierarchy.js";

/** Gives entries the names of their nodes. Those need not be unique or present in glTF, and must be unique in a world. */
export class Names {
  private readonly taken = new Set<string>();

  /** `role` tells apart the entries that come of one node. */
  labels({ name, index }: SceneNode, role: string): Labels & { name: string } {
    let unique = name || `node ${index}`;
    if (this.taken.has(unique)) unique += name ? ` (${role} ${index})` : ` (${role})`;
    while (this.taken.has(unique)) unique += "'";
    this.taken.add(unique);
    return { name: unique, extras: { node: index } };
  }
}
