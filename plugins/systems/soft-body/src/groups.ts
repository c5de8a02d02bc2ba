/** A body as it stands at the start of a step. */
export interface Candidate {
  readonly row: number;
  /** The box that it may reach in this step: the least x, y, z, then the greatest. */
  readonly box: readonly number[];
  /** Of its fastest point (m/s). */
  readonly speed: number;
  readonly group: number;
  readonly mask: number;
}

/** Bodies that are stepped together, in order of creation, and the pairs of them that may meet, by their places. */
export interface Group {
  readonly members: Candidate[];
  readonly meetings: [number, number][];
}

/** The box that some points may reach within `dt`, widened by `margin`, and the speed of the fastest. */
export function reachOf(
  position: Float64Array,
  velocity: Float64Array,
  dt: number,
  margin: number,
): Pick<Candidate, "box" | "speed"> {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  let fastest = 0;
  for (let at = 0; at < position.length; at += 3) {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const [now, speed] = [position[at + axis], velocity[at + axis]];
      box[axis] = Math.min(box[axis], now + Math.min(0, speed * dt) - margin);
      box[3 + axis] = Math.max(box[3 + axis], now + Math.max(0, speed * dt) + margin);
      squared += speed * speed;
    }
    fastest = Math.max(fastest, squared);
  }
  return { box, speed: Math.sqrt(fastest) };
}

const meet = (a: Candidate, b: Candidate): boolean =>
  (a.group & b.mask) !== 0 &&
  (b.group & a.mask) !== 0 &&
  a.box[1] <= b.box[4] &&
  b.box[1] <= a.box[4] &&
  a.box[2] <= b.box[5] &&
  b.box[2] <= a.box[5];

/** Sweeps along X for the bodies that may meet, and joins them. */
export function groupsOf(bodies: readonly Candidate[]): Group[] {
  const parents = bodies.map((_, index) => index);
  const rootOf = (index: number): number => {
    let root = index;
    for (; parents[root] !== root; root = parents[root]) parents[root] = parents[parents[root]];
    return root;
  };
  const order = [...parents].sort((a, b) => bodies[a].box[0] - bodies[b].box[0]);
  const pairs: [number, number][] = [];
  for (const [place, a] of order.entries()) {
    for (let next = place + 1; next < order.length && bodies[order[next]].box[0] <= bodies[a].box[3]; next++) {
      if (!meet(bodies[a], bodies[order[next]])) continue;
      pairs.push([Math.min(a, order[next]), Math.max(a, order[next])]);
      const root = rootOf(a);
      parents[root] = rootOf(order[next]);
    }
  }
  const groups = new Map<number, Group>();
  const places = bodies.map((body, index) => {
    const group = groups.get(rootOf(index)) ?? { members: [], meetings: [] };
    groups.set(rootOf(index), group);
    return group.members.push(body) - 1;
  });
  for (const [a, b] of pairs.sort((p, q) => p[0] - q[0] || p[1] - q[1])) {
    groups.get(rootOf(a))?.meetings.push([places[a], places[b]]);
  }
  return [...groups.values()];
}
