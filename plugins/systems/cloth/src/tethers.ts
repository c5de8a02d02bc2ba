import { NONE } from "@trunnion/core";
import type { Sheet } from "./sheet.js";

/** A point may be no further than `length` from `anchor`. */
export interface Tether {
  readonly point: number;
  readonly anchor: number;
  readonly length: number;
}

/** A distance must shrink by this share to be worth passing on. */
const GAIN = 1e-4;

/**
 * The distance to corner c from a source that is `toA` and `toB` from the ends of the side across from it, with the
 * triangle unfolded into the source's plane. Infinite if the straight way does not cross that side.
 */
function across(toA: number, toB: number, ab: number, ac: number, bc: number): number {
  const along = (first: number, second: number): number => (first * first - second * second + ab * ab) / (2 * ab);
  const [sourceX, cornerX] = [along(toA, toB), along(ac, bc)];
  const [sourceY, cornerY] = [Math.sqrt(toA * toA - sourceX * sourceX), Math.sqrt(ac * ac - cornerX * cornerX)];
  const crossing = sourceX + ((cornerX - sourceX) * sourceY) / (sourceY + cornerY);
  if (!(crossing >= 0 && crossing <= ab)) return Infinity;
  return Math.sqrt((cornerX - sourceX) * (cornerX - sourceX) + (sourceY + cornerY) * (sourceY + cornerY));
}

/** Long range attachments (Kim et al. 2012): each point's distance, along the sheet, to the nearest held point. */
export function tethersOf(sheet: Sheet, held: Iterable<number>, maxStretch: number): Tether[] {
  const { triangles, leaders } = sheet;
  const distance = new Float64Array(leaders.length).fill(Infinity);
  const anchors = new Int32Array(leaders.length).fill(NONE);
  // A set visits what is added while it is being read, which makes it a queue without repeats.
  const queue = new Set(Array.from(held, (point) => leaders[point]));
  if (queue.size === 0 || maxStretch === Infinity) return [];
  const corners: number[][] = Array.from(leaders, () => []);
  for (const [corner, point] of triangles.entries()) corners[point].push(corner);
  for (const point of queue) [distance[point], anchors[point]] = [0, point];

  const reach = (a: number, b: number, c: number): void => {
    const ac = sheet.distance(a, c);
    let way = distance[a] + ac;
    if (anchors[b] === anchors[a]) {
      way = Math.min(way, across(distance[a], distance[b], sheet.distance(a, b), ac, sheet.distance(b, c)));
    }
    if (way >= (1 - GAIN) * distance[c]) return;
    [distance[c], anchors[c]] = [way, anchors[a]];
    queue.add(c);
  };
  for (const point of queue) {
    queue.delete(point);
    for (const corner of corners[point]) {
      const first = corner - (corner % 3);
      const [b, c] = [triangles[first + ((corner + 1) % 3)], triangles[first + ((corner + 2) % 3)]];
      reach(point, b, c);
      reach(point, c, b);
    }
  }
  return [...anchors.entries()]
    .filter(([point, anchor]) => anchor !== NONE && anchor !== point)
    .map(([point, anchor]) => {
      const length = (1 + maxStretch) * Math.max(distance[point], sheet.distance(point, anchor));
      return { point, anchor, length };
    });
}
