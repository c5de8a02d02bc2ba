import type { Vec3 } from "@trunnion/core";
import { NONE, vec3 } from "@trunnion/core";
import type { Fractured } from "./types.js";

/** Each seed is the node farthest from those before it. */
function spreadSeeds(centers: readonly Vec3[], count: number): number[] {
  const seeds = [0];
  const gaps = new Float64Array(centers.length).fill(Infinity);
  while (seeds.length < Math.min(count, centers.length)) {
    const last = seeds[seeds.length - 1];
    const [x, y, z] = centers[last];
    gaps[last] = -1;
    let farthest = last;
    for (let node = 0; node < centers.length; node++) {
      const center = centers[node];
      const gap =
        (center[0] - x) * (center[0] - x) + (center[1] - y) * (center[1] - y) + (center[2] - z) * (center[2] - z);
      gaps[node] = Math.min(gaps[node], gap);
      if (gaps[node] > gaps[farthest]) farthest = node;
    }
    seeds.push(farthest);
  }
  return seeds;
}

/** The group of each node. Groups grow from their seeds along the edges, so each is connected. */
function grow(seeds: readonly number[], neighbors: readonly number[][]): Int32Array {
  const groups = new Int32Array(neighbors.length).fill(NONE);
  const queue = [...seeds];
  for (const [group, seed] of seeds.entries()) groups[seed] = group;
  for (const node of queue) {
    for (const other of neighbors[node]) {
      if (groups[other] !== NONE) continue;
      groups[other] = groups[node];
      queue.push(other);
    }
  }
  return groups;
}

/** Fills in the pieces' groups and the edges' levels. Each level gathers the groups of the next finer one. */
export function buildHierarchy({ pieces, edges }: Fractured, levels: readonly number[]): void {
  let nodes = pieces.map((_, piece) => piece);
  let count = pieces.length;
  for (const edge of edges) edge.level = levels.length;
  for (let level = levels.length - 1; level >= 0; level--) {
    const centers = Array.from({ length: count }, (): Vec3 => [0, 0, 0]);
    const volumes = new Float64Array(count);
    for (const [piece, { center, volume }] of pieces.entries()) {
      const node = nodes[piece];
      volumes[node] += volume;
      centers[node] = vec3.addScaled(centers[node], vec3.sub(center, centers[node]), volume / volumes[node]);
    }
    const neighbors = centers.map((): number[] => []);
    for (const { a, b } of edges) {
      neighbors[nodes[a]].push(nodes[b]);
      neighbors[nodes[b]].push(nodes[a]);
    }
    const seeds = spreadSeeds(centers, levels[level]);
    const groups = grow(seeds, neighbors);
    nodes = nodes.map((node) => groups[node]);
    count = seeds.length;
    for (const [piece, group] of nodes.entries()) pieces[piece].groups.unshift(group);
    for (const edge of edges) if (nodes[edge.a] !== nodes[edge.b]) edge.level = level;
  }
}
