/** The least x, y, z, then the greatest. */
export type Bounds = number[];

/** An item, or a node with `children`. */
interface Entry {
  bounds: Bounds;
  parent?: Node;
  item?: number;
  children?: Entry[];
}

interface Node extends Entry {
  children: Entry[];
}

const join = (a: Bounds, b: Bounds): Bounds => a.map((x, k) => (k < 3 ? Math.min(x, b[k]) : Math.max(x, b[k])));
const volume = (a: Bounds): number => (a[3] - a[0]) * (a[4] - a[1]) * (a[5] - a[2]);
const growth = (a: Bounds, b: Bounds): number => volume(join(a, b)) - volume(a);
const meet = (a: Bounds, b: Bounds): boolean =>
  a[0] <= b[3] && b[0] <= a[3] && a[1] <= b[4] && b[1] <= a[4] && a[2] <= b[5] && b[2] <= a[5];

function leastBy<T>(items: readonly T[], cost: (item: T) => number): T {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))];
}

function nodeOf(children: Entry[]): Node {
  const node: Node = { bounds: [], children };
  refit(node);
  return node;
}

function refit(node: Node): void {
  for (const child of node.children) child.parent = node;
  if (node.children.length > 0) node.bounds = node.children.map(({ bounds }) => bounds).reduce(join);
}

const itemsUnder = (entry: Entry): Entry[] => entry.children?.flatMap(itemsUnder) ?? [entry];

/** An R-tree with the quadratic split (Guttman 1984). All items are equally deep. */
export class Tree {
  private root = nodeOf([]);
  private readonly entries = new Map<number, Entry>();
  private readonly fewest: number;

  constructor(private readonly most: number) {
    this.fewest = Math.ceil(0.4 * most);
  }

  add(item: number, bounds: Bounds): void {
    const entry = { item, bounds };
    this.entries.set(item, entry);
    this.insert(entry);
  }

  /** A node that is left with too few children is dissolved, and its items are inserted again. */
  delete(item: number): void {
    const entry = this.entries.get(item);
    if (!entry) return;
    this.entries.delete(item);
    const orphans: Entry[] = [];
    for (let child = entry, node = entry.parent; node; child = node, node = node.parent) {
      if (child === entry || (child as Node).children.length < this.fewest) {
        node.children.splice(node.children.indexOf(child), 1);
        if (child !== entry) orphans.push(...itemsUnder(child));
      }
      refit(node);
    }
    while (this.root.children.length === 1 && this.root.children[0].children) this.root = this.root.children[0] as Node;
    this.root.parent = undefined;
    for (const orphan of orphans) this.insert(orphan);
  }

  search(bounds: Bounds, visit: (item: number) => void, node: Node = this.root): void {
    for (const child of node.children) {
      if (!meet(child.bounds, bounds)) continue;
      if (child.item === undefined) this.search(bounds, visit, child as Node);
      else visit(child.item);
    }
  }

  private insert(entry: Entry): void {
    let leaf = this.root;
    while (leaf.children[0]?.children)
      leaf = leastBy(leaf.children, ({ bounds }) => growth(bounds, entry.bounds)) as Node;
    leaf.children.push(entry);
    for (let node: Node | undefined = leaf; node; node = node.parent) {
      const sibling = node.children.length > this.most ? this.split(node) : undefined;
      refit(node);
      if (sibling && node.parent) node.parent.children.push(sibling);
      else if (sibling) this.root = nodeOf([node, sibling]);
    }
  }

  /** The two children that would waste most room together seed the halves. The rest follow, the least torn first. */
  private split(node: Node): Node {
    const pairs = node.children.flatMap((a, i) => node.children.slice(0, i).map((b) => [a, b]));
    const seeds = leastBy(pairs, ([a, b]) => volume(b.bounds) - growth(a.bounds, b.bounds));
    const rest = node.children.filter((child) => !seeds.includes(child));
    const halves = seeds.map((seed) => nodeOf([seed]));
    while (rest.length > 0) {
      const [first, second] = halves.map(({ bounds }) => bounds);
      const next = leastBy(rest, ({ bounds }) => -Math.abs(growth(first, bounds) - growth(second, bounds)));
      const starved = halves.find(({ children }) => children.length + rest.length <= this.fewest);
      const half = starved ?? leastBy(halves, ({ bounds }) => growth(bounds, next.bounds));
      half.children.push(...rest.splice(rest.indexOf(next), 1));
      refit(half);
    }
    node.children = halves[0].children;
    return halves[1];
  }
}
