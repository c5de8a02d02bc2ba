import { quote } from "@trunnion/core";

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
  private readonly given = new Set<string>();

  constructor(private readonly json: { readonly nodes: readonly { readonly name?: string }[] }) {}

  aboutFile(message: string): void {
    this.list.push({ message });
  }

  about(node: number): Warn {
    const { name } = this.json.nodes[node];
    const label = name ? `node ${node} ${quote(name)}` : `node ${node}`;
    return (reason) => {
      const message = `${label}: ${reason}`;
      if (!this.given.has(message)) this.list.push({ node, message });
      this.given.add(message);
    };
  }
}
