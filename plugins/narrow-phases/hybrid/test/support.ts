import { MANIFOLD_STRIDE, NONE, STATE } from "@trunnion/core";
import { createWorld } from "trunnion";
import { expect } from "vitest";

export type V = number[];

export const add = (a: V, b: V): V => a.map((x, k) => x + b[k]);
export const sub = (a: V, b: V): V => a.map((x, k) => x - b[k]);
export const times = (a: V, factor: number): V => a.map((x) => x * factor);
export const dot = (a: V, b: V): number => a.reduce((sum, x, k) => sum + x * b[k], 0);
export const length = (a: V): number => Math.sqrt(dot(a, a));
export const distance = (a: V, b: V): number => length(sub(a, b));
export const unit = (a: V): V => times(a, 1 / length(a));
export const cross = (a: V, b: V): V => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const turn = (axis: V, angle: number): V => [...times(unit(axis), Math.sin(angle / 2)), Math.cos(angle / 2)];
export const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export const ORIGIN = [0, 0, 0];
export const UP = [0, 1, 0];
export const ALONG_X = turn([0, 0, 1], Math.PI / 2);

export function rotate(q: V, v: V): V {
  const t = times(cross(q, v), 2);
  return add(add(v, times(t, q[3])), cross(q, t));
}

export function compose(p: V, q: V): V {
  const [u, v] = [p.slice(0, 3), q.slice(0, 3)];
  return [...add(add(times(v, p[3]), times(u, q[3])), cross(u, v)), p[3] * q[3] - dot(u, v)];
}

export function createRandom(seed: number) {
  let state = seed;
  const between = (low: number, high: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + ((high - low) * (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0)) / 2 ** 32;
  };
  const onSphere = (count: number): V => unit(range(count).map(() => between(-1, 1) + between(-1, 1)));
  return { between, direction: () => onSphere(3), rotation: () => onSphere(4) };
}

export type Random = ReturnType<typeof createRandom>;

export const sphere = (radius: number) => ({ type: "sphere", radius });
export const capsule = (radius: number, halfHeight: number) => ({ type: "capsule", radius, halfHeight });
export const cylinder = (radius: number, halfHeight: number) => ({ type: "cylinder", radius, halfHeight });
export const cone = (radius: number, halfHeight: number) => ({ type: "cone", radius, halfHeight });
export const box = (x: number, y = x, z = x) => ({ type: "box", halfExtents: [x, y, z] });
export const hullBox = (x: number, y = x, z = x) => ({
  type: "hull",
  points: range(8).map((i) => [i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z]),
});

export function randomHull(random: Random, least: number, most: number) {
  const radii = range(3).map(() => random.between(0.25, 0.5));
  const center = times(random.direction(), 0.1);
  const count = Math.floor(random.between(least, most));
  return { type: "hull", points: range(count).map(() => random.direction().map((x, k) => center[k] + x * radii[k])) };
}

/** Shapes about half a metre across. */
export const randomShapes = {
  sphere: (random: Random) => sphere(random.between(0.2, 0.5)),
  capsule: (random: Random) => capsule(random.between(0.1, 0.3), random.between(0.1, 0.5)),
  box: (random: Random) => box(random.between(0.15, 0.5), random.between(0.15, 0.5), random.between(0.15, 0.5)),
  cylinder: (random: Random) => cylinder(random.between(0.15, 0.5), random.between(0.1, 0.5)),
  cone: (random: Random) => cone(random.between(0.25, 0.5), random.between(0.25, 0.5)),
  hull: (random: Random) => randomHull(random, 8, 30),
};

/** A square grid of `cells` by `cells`, two triangles each. */
export function gridMesh(cells: number, size: number, height: (x: number, z: number) => number) {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const [x, z] = [(column - cells / 2) * size, (row - cells / 2) * size];
      const i = row * (cells + 1) + column;
      vertices.push(x, height(x, z), z);
      if (row < cells && column < cells) indices.push(i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2);
    }
  }
  return { type: "mesh", vertices, indices };
}

export const body = (shape, position: V, rest = {}, material = {}) => ({
  position,
  ...rest,
  colliders: [{ shape, ...material }],
});
export const fixed = (shape, position: V, rest = {}, material = {}) =>
  body(shape, position, { type: "static", ...rest }, material);

export function worldOf(bodies, config = {}) {
  const world = createWorld({ sleep: false, ...config });
  for (const description of bodies) world.addBody(description);
  return world;
}

export function run(world, steps: number, afterStep?: () => void): void {
  for (let i = 0; i < steps; i++) {
    world.step();
    afterStep?.();
  }
}

export interface Manifold {
  normal: V;
  points: V[];
  separations: number[];
  features: number[];
  loads: number[];
  friction: number;
}

/** Takes a step, and gives the manifolds that it began with, by the place in `world.bodies` of the later body. */
export function stepManifolds(world): Manifold[][] {
  const state = world.service(STATE);
  const centers = state.bodies.columns.center.slice();
  world.step();
  const found: Manifold[][] = world.bodies.map(() => []);
  const contacts = state.contacts.columns;
  const manifolds = state.manifolds.columns;
  for (const contact of state.activeContacts.columns.row.subarray(0, state.activeContacts.count)) {
    const b = contacts.bodyB[contact];
    for (let row = contacts.manifold[contact]; row !== NONE; row = manifolds.next[row * MANIFOLD_STRIDE]) {
      const at = row * MANIFOLD_STRIDE;
      const count = manifolds.pointCount[at];
      const read = (column, from: number, size: number): V => Array.from(column.subarray(from, from + size));
      if (count === 0) continue;
      // The world's own body has the first row.
      found[b - 1].push({
        normal: read(manifolds.normal, at, 3),
        points: range(count).map((k) => add(read(manifolds.armB, at + 3 * k, 3), read(centers, 3 * b, 3))),
        separations: read(manifolds.separation, at, count),
        features: read(manifolds.feature, at, count),
        loads: read(manifolds.normalLoad, at, count),
        friction: manifolds.friction[at],
      });
    }
  }
  return found;
}

export const leastSeparation = (manifolds: Manifold[]): number => Math.min(...manifolds.flatMap((m) => m.separations));

export function expectPatch(found: Manifold[], normal: V, points: V[], separation: number, tolerance = 2e-4): void {
  expect(found).toHaveLength(1);
  expect(distance(found[0].normal, normal)).toBeLessThan(1e-4);
  expect(found[0].points).toHaveLength(points.length);
  for (const point of points) {
    expect(Math.min(...found[0].points.map((own) => distance(own, point)))).toBeLessThan(tolerance);
  }
  for (const own of found[0].separations) expect(Math.abs(own - separation)).toBeLessThan(tolerance);
}

export interface Placed {
  shape;
  position: V;
  rotation?: V;
}

/** The manifolds of one pair, with the normal from `a` to `b`. */
export function touch(a: Placed, b: Placed, narrowPhase = "hybrid"): Manifold[] {
  const bodies = [
    fixed(a.shape, a.position, { rotation: a.rotation }),
    body(b.shape, b.position, { rotation: b.rotation }),
  ];
  return stepManifolds(worldOf(bodies, { narrowPhase }))[1];
}

/** The manifolds of many pairs, which must lie apart. */
export function touchAll(pairs: Placed[][], narrowPhase: string): Manifold[][] {
  const bodies = pairs.flatMap(([a, b]) => [
    fixed(a.shape, a.position, { rotation: a.rotation }),
    body(b.shape, b.position, { rotation: b.rotation }),
  ]);
  return stepManifolds(worldOf(bodies, { narrowPhase })).filter((_, i) => i % 2 === 1);
}
