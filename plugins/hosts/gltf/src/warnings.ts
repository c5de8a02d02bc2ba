import { quote } from "@trunnion/core";
import type { Gltf } from "./file/format.js";

/** Something in a file that the scene leaves out or only approximates. */
export interface GltfWarning {
  /** The index of the node that it is about, unless it is about the whole file. */
  readonly node?: number;
  /** Names the node. */
  readonly message: string;
}

/** Takes a warning about one node. */
export type Warn = (reason: string) => void;

export class Warnings {
  readonly list: GltfWarning[] = [];

  constructor(private readonly json: Gltf) {}

  aboutFile(message: string): void {
    this.list.push({ message });
  }

  about(node: number): Warn {
    const { name } = this.json.nodes[node];
    const label = name ? `node ${node} ${quote(name)}` : `node ${node}`;
    return (reason) => this.list.push({ node, message: `${label}: ${reason}` });
  }
}
