import { Hit, Probe, quat, vec3 } from "@trunnion/core";
import { closestPoint, raycast, shapeTypes } from "@trunnion/shapes";
import { expect } from "vitest";

export const IDENTITY = Float64Array.of(0, 0, 0, 0, 0, 0, 1);

export const make = (description, scale = [1, 1, 1]) =>
  shapeTypes.prepare(shapeTypes.parse(description, "shape"), scale, "shape");

export const range = (count: number) => Array.from({ length: count }, (_, i) => i);

export function createRandom(seed: number) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const signed = () => 2 * next() - 1;
  const vector = (size = 1) => [size * signed(), size * signed(), size * signed()];
  const rotation = () => quat.unit([...vector(), signed()]);
  return {
    next,
    signed,
    vector,
    rotation,
    below: (count: number) => Math.floor(next() * count),
    direction: () => vec3.unit(vector()),
    pose: () => Float64Array.of(...vector(3), ...rotation()),
  };
}

export function expectNear(actual, wanted, tolerance: number) {
  const [a, b] = [actual, wanted].map((value) => (typeof value === "number" ? [value] : [...value]));
  const near = a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= tolerance);
  if (!near) expect.fail(`${a} is not within ${tolerance} of ${b}`);
}

export const toWorld = (pose, point) => vec3.add(pose, quat.rotate(pose.subarray(3), point));
export const toLocal = (pose, point) => quat.unrotate(pose.subarray(3), vec3.sub(point, pose));

export function cast(shape, origin, direction, maxDistance = Infinity, pose = IDENTITY) {
  const [probe, hit] = [new Probe(), new Hit()];
  probe.origin.set(origin);
  probe.direction.set(vec3.unit(direction));
  return raycast(shape, pose, 0, probe, maxDistance, hit) ? hit : null;
}

export function nearest(shape, point, maxDistance = Infinity, pose = IDENTITY) {
  const hit = new Hit();
  return closestPoint(shape, pose, 0, Float64Array.from(point), maxDistance, hit) ? hit : null;
}

export const corners = (x: number, y: number, z: number) =>
  range(8).map((i) => [i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z]);

export const CUBE_INDICES = [
  [1, 3, 7, 5],
  [0, 4, 6, 2],
  [2, 6, 7, 3],
  [0, 1, 5, 4],
  [4, 5, 7, 6],
  [0, 2, 3, 1],
].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);

export const boxMesh = (x: number, y: number, z: number) => ({
  type: "mesh",
  vertices: corners(x, y, z).flat(),
  indices: [...CUBE_INDICES],
});

/** As a modeller exports it: the seams repeat their vertices, up to rounding. */
export function torusMesh(major: number, minor: number, count: number) {
  const vertices = range((count + 1) ** 2).flatMap((i) => {
    const [u, v] = [Math.floor(i / (count + 1)), i % (count + 1)].map((step) => (2 * Math.PI * step) / count);
    const out = major + minor * Math.cos(v);
    return [out * Math.cos(u), minor * Math.sin(v), out * Math.sin(u)];
  });
  const indices = range(count * count).flatMap((cell) => {
    const a = cell + Math.floor(cell / count);
    return [a, a + 1, a + count + 1, a + 1, a + count + 2, a + count + 1];
  });
  return { type: "mesh", vertices, indices };
}
