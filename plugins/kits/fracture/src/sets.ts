/** Disjoint sets of the numbers below a count. Each is named by its least member. */
export class Sets {
  private readonly parents: Int32Array;

  constructor(count: number) {
    this.parents = new Int32Array(count).map((_, member) => member);
  }

  find(member: number): number {
    const { parents } = this;
    let node = member;
    while (parents[node] !== node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  }

  join(a: number, b: number): void {
    const first = this.find(a);
    const second = this.find(b);
    this.parents[Math.max(first, second)] = Math.min(first, second);
  }

  /** Sorts the numbers below `count` into lists, by the set of a member that stands for each. */
  split(count = this.parents.length, memberOf = (item: number): number => item): number[][] {
    const lists = new Map<number, number[]>();
    for (let item = 0; item < count; item++) {
      const set = this.find(memberOf(item));
      if (!lists.get(set)?.push(item)) lists.set(set, [item]);
    }
    return [...lists.values()];
  }
}
