import type { Vec3 } from "@trunnion/core";
import type { Faces } from "./faces.js";

/** A corner of a ring, in the plane of its face. */
class Corner {
  next: Corner = this;
  previous: Corner = this;

  constructor(
    readonly point: number,
    readonly x: number,
    readonly y: number,
  ) {}
}

/** A turn whose sine is under this is no turn. Cuts through a flat side leave many such corners. */
const STRAIGHT = 1e-9;

function join(a: Corner, b: Corner): void {
  a.next = b;
  b.previous = a;
}

/** 1 if `c` is left of the line from `a` to `b`, -1 if right, and 0 if on it. */
function side(a: Corner, b: Corner, c: Corner): number {
  const ux = b.x - a.x;
  const uy = b.y - a.y;
  const vx = c.x - a.x;
  const vy = c.y - a.y;
  const cross = ux * vy - uy * vx;
  return cross * cross <= STRAIGHT * STRAIGHT * (ux * ux + uy * uy) * (vx * vx + vy * vy) ? 0 : Math.sign(cross);
}

function ringOf(start: Corner): Corner[] {
  const ring = [start];
  for (let corner = start.next; corner !== start; corner = corner.next) ring.push(corner);
  return ring;
}

const areaOf = (ring: readonly Corner[]): number =>
  ring.reduce((sum, { x, y, next }) => sum + ((x - next.x) * (y + next.y - 2 * ring[0].y)) / 2, 0);

function surrounds(ring: readonly Corner[], { x, y }: Corner): boolean {
  const crosses = (a: Corner, b = a.next): boolean =>
    a.y > y !== b.y > y && a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y) > x;
  return ring.filter((corner) => crosses(corner)).length % 2 === 1;
}

/** The two axes in which a face has its greatest area, in the order that makes that area positive. */
function axesOf({ points, tails, heads, starts }: Faces, face: number): [number, number] {
  const normal: Vec3 = [0, 0, 0];
  const origin = 3 * tails[starts[face]];
  for (let edge = starts[face]; edge < starts[face + 1]; edge++) {
    const [a, b] = [3 * tails[edge], 3 * heads[edge]];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      normal[axis] += (points[a + u] - points[b + u]) * (points[a + v] + points[b + v] - 2 * points[origin + v]);
    }
  }
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return normal[axis] >= 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
}

/** Chains a face's edges into rings. One that comes back to a point on its way is closed there. */
function ringsOf(faces: Faces, face: number): Corner[][] {
  const { points, tails, heads, starts } = faces;
  const [u, v] = axesOf(faces, face);
  const onward = new Map<number, number[]>();
  for (let edge = starts[face]; edge < starts[face + 1]; edge++) {
    onward.set(tails[edge], [...(onward.get(tails[edge]) ?? []), heads[edge]]);
  }
  const rings: Corner[][] = [];
  for (const start of onward.keys()) {
    const path: Corner[] = [];
    const places = new Map<number, number>();
    for (let point: number | undefined = start; point !== undefined; point = onward.get(point)?.pop()) {
      const ring = path.splice(places.get(point) ?? path.length);
      for (const [i, corner] of ring.entries()) {
        places.delete(corner.point);
        join(corner, ring[(i + 1) % ring.length]);
      }
      if (ring.length > 2) rings.push(ring);
      places.set(point, path.length);
      path.push(new Corner(point, points[3 * point + u], points[3 * point + v]));
    }
  }
  return rings;
}

/** Whether the way from a corner to another starts inside the face. */
function opensTo(from: Corner, to: Corner): boolean {
  const [afterNext, afterPrevious] = [side(from, from.next, to) > 0, side(from.previous, from, to) > 0];
  return side(from.previous, from, from.next) > 0 ? afterNext && afterPrevious : afterNext || afterPrevious;
}

function blocks(edge: Corner, a: Corner, b: Corner): boolean {
  if ([edge.point, edge.next.point].some((point) => point === a.point || point === b.point)) return false;
  return side(a, b, edge) !== side(a, b, edge.next) && side(edge, edge.next, a) !== side(edge, edge.next, b);
}

/** Joins each hole to the outline by an edge that is walked both ways. From the right, the outline is always in sight. */
function bridge(outline: Corner, holes: readonly Corner[][]): void {
  const rightmost = holes.map((hole) => hole.reduce((a, b) => (b.x > a.x ? b : a))).sort((a, b) => b.x - a.x);
  for (const from of rightmost) {
    const ring = ringOf(outline);
    const distance = ({ x, y }: Corner): number => (x - from.x) * (x - from.x) + (y - from.y) * (y - from.y);
    const sees = (to: Corner): boolean =>
      to.x > from.x && opensTo(to, from) && !ring.some((edge) => blocks(edge, from, to));
    const near = [...ring].sort((a, b) => distance(a) - distance(b));
    const to = near.find((corner) => corner.point === from.point || sees(corner)) ?? near[0];
    const [fromAgain, toAgain] = [from, to].map(({ point, x, y }) => new Corner(point, x, y));
    join(from.previous, fromAgain);
    join(fromAgain, toAgain);
    join(toAgain, to.next);
    join(to, from);
  }
}

function isEar(b: Corner): boolean {
  const { previous: a, next: c } = b;
  if (side(a, b, c) <= 0) return false;
  const [left, right] = [Math.min(a.x, b.x, c.x), Math.max(a.x, b.x, c.x)];
  const margin = STRAIGHT * (right - left);
  for (let p = c.next; p !== a; p = p.next) {
    if (p.x < left - margin || p.x > right + margin) continue;
    if (p.point === a.point || p.point === b.point || p.point === c.point) continue;
    if (side(a, b, p) >= 0 && side(b, c, p) >= 0 && side(c, a, p) >= 0) return false;
  }
  return true;
}

/** Where rounding leaves no ear, the flattest corner goes, so that every edge still ends up in a triangle. */
function clipEars(start: Corner, out: number[]): void {
  const size = (corner: Corner): number => Math.abs(areaOfCorner(corner));
  let corner = start;
  for (let left = ringOf(start).length, misses = 0; left > 2; ) {
    if (misses === left) corner = ringOf(corner).reduce((a, b) => (size(b) < size(a) ? b : a));
    else if (left > 3 && !isEar(corner)) {
      corner = corner.next;
      misses++;
      continue;
    }
    const { previous, point, next } = corner;
    if (previous.point !== point && point !== next.point && next.point !== previous.point) {
      out.push(previous.point, point, next.point);
    }
    join(previous, next);
    // Stepping over the next corner avoids a fan of slivers.
    corner = next.next;
    left--;
    misses = 0;
  }
}

const areaOfCorner = ({ previous: a, x, y, next: c }: Corner): number =>
  (x - a.x) * (c.y - a.y) - (y - a.y) * (c.x - a.x);

/** Appends the triangles of any face, by ear clipping. No corner is dropped, since a neighbouring face has it too. */
export function triangulate(faces: Faces, face: number, out: number[]): void {
  const rings = ringsOf(faces, face).map((ring) => ({ ring, area: areaOf(ring), holes: [] as Corner[][] }));
  const outlines = rings.filter(({ area }) => area >= 0).sort((a, b) => a.area - b.area);
  for (const hole of rings.filter(({ area }) => area < 0)) {
    const around = outlines.find(({ ring, area }) => area >= -hole.area && hole.ring.some((p) => surrounds(ring, p)));
    if (around) around.holes.push(hole.ring);
    else clipEars(hole.ring[0], out);
  }
  for (const { ring, holes } of outlines) {
    bridge(ring[0], holes);
    clipEars(ring[0], out);
  }
}

/** Appends the triangles of a strictly convex face. */
export function fan({ tails, heads, starts }: Faces, face: number, out: number[]): void {
  const apex = tails[starts[face]];
  for (let edge = starts[face] + 1; edge < starts[face + 1]; edge++) {
    if (heads[edge] !== apex) out.push(apex, tails[edge], heads[edge]);
  }
}
