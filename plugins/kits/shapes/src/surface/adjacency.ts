import { NONE } from "@trunnion/core";

// A side is one edge of one triangle: side `3t + k` runs from corner `k` of triangle `t` to the next.

export const nextSide = (side: number): number => (side % 3 === 2 ? side - 2 : side + 1);

/** Whether two corners of a triangle are one vertex. Such a triangle takes no part in the surface. */
function isCollapsed(indices: Uint32Array, first: number): boolean {
  const a = indices[first];
  const b = indices[first + 1];
  const c = indices[first + 2];
  return a === b || b === c || c === a;
}

/** For each side, the next one round the ring of those on the same edge. A rim's is itself. Takes linear time. */
export function linkSides(indices: Uint32Array, vertexCount: number): Int32Array {
  // The sides are first chained by their lower vertex, through the array that later holds the rings.
  const links = new Int32Array(indices.length);
  const heads = new Int32Array(vertexCount).fill(NONE);
  for (let side = 0; side < indices.length; side++) {
    const low = Math.min(indices[side], indices[nextSide(side)]);
    if (isCollapsed(indices, side - (side % 3))) links[side] = side;
    else {
      links[side] = heads[low];
      heads[low] = side;
    }
  }
  const lastLow = new Int32Array(vertexCount).fill(NONE);
  const lastSide = new Int32Array(vertexCount);
  for (let low = 0; low < vertexCount; low++) {
    for (let side = heads[low]; side !== NONE; ) {
      const following = links[side];
      const high = Math.max(indices[side], indices[nextSide(side)]);
      if (lastLow[high] === low) {
        links[side] = links[lastSide[high]];
        links[lastSide[high]] = side;
      } else {
        links[side] = side;
        lastLow[high] = low;
        lastSide[high] = side;
      }
      side = following;
    }
  }
  return links;
}

/**
 * `closed` if as many triangles run each way along every edge, so that they enclose a volume. `miswound` if every edge
 * has an even number of triangles, so that they may once some are reversed.
 */
export function closure(indices: Uint32Array, links: Int32Array): "closed" | "miswound" | "open" {
  const seen = new Uint8Array(links.length);
  let balanced = true;
  for (let start = 0; start < links.length; start++) {
    if (seen[start] || isCollapsed(indices, start - (start % 3))) continue;
    let balance = 0;
    for (let side = start; !seen[side]; side = links[side]) {
      seen[side] = 1;
      balance += indices[side] === indices[start] ? 1 : -1;
    }
    if (balance % 2 !== 0) return "open";
    balanced &&= balance === 0;
  }
  return balanced ? "closed" : "miswound";
}

/** Swaps the front and the back of a triangle. */
export function reverse(indices: Uint32Array, triangle: number): void {
  const second = indices[3 * triangle + 1];
  indices[3 * triangle + 1] = indices[3 * triangle + 2];
  indices[3 * triangle + 2] = second;
}

/** Reverses the triangles that are wound against most of their connected part. `links` are stale afterwards. */
export function rewind(indices: Uint32Array, links: Int32Array): void {
  const senses = new Int8Array(indices.length / 3);
  for (let seed = 0; seed < senses.length; seed++) {
    if (senses[seed] !== 0) continue;
    const part = [seed];
    let majority = 0;
    senses[seed] = 1;
    for (const triangle of part) {
      majority += senses[triangle];
      for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const twin = links[side];
        const other = Math.floor(twin / 3);
        if (links[twin] !== side || senses[other] !== 0) continue;
        senses[other] = indices[twin] === indices[side] ? -senses[triangle] : senses[triangle];
        part.push(other);
      }
    }
    for (const triangle of part) if (senses[triangle] !== (majority < 0 ? -1 : 1)) reverse(indices, triangle);
  }
}
