import { type Drawing, fields, parse, type Vec3, vec3 } from "@trunnion/core";
import * as v from "valibot";
import type { PickedPoint, PickRay } from "../schema.js";

const raySchema = v.strictObject({
  origin: fields.vector,
  direction: fields.direction,
  maxDistance: v.optional(v.union([v.literal(Infinity), fields.nonNegative]), Infinity),
  tolerance: v.optional(fields.nonNegative, 0.02),
});

// Corners are given from the ray's origin. A miss is at an infinite distance.

/** Möller and Trumbore 1997. */
function meetTriangle([a, b, c]: readonly Vec3[], direction: Vec3): number {
  const [first, second] = [vec3.sub(b, a), vec3.sub(c, a)];
  const [p, q] = [vec3.cross(direction, second), vec3.cross(first, a)];
  const scale = 1 / vec3.dot(first, p);
  const [s, t] = [-vec3.dot(a, p) * scale, vec3.dot(direction, q) * scale];
  return s >= -1e-9 && t >= -1e-9 && s + t <= 1 + 1e-9 ? vec3.dot(second, q) * scale : Infinity;
}

/** A point is a segment with one corner. */
function passSegment([a, b = a]: readonly Vec3[], direction: Vec3, radius: number): number {
  const across = (x: Vec3): Vec3 => vec3.addScaled(x, direction, -vec3.dot(x, direction));
  const along = vec3.sub(b, a);
  const seen = across(along);
  const share = Math.max(0, Math.min(1, -vec3.dot(across(a), seen) / vec3.dot(seen, seen) || 0));
  const nearest = vec3.addScaled(a, along, share);
  return vec3.length(across(nearest)) <= radius ? vec3.dot(nearest, direction) : Infinity;
}

/** Finds the first cell of a drawing that a ray meets, and gives its vertex nearest to that place. */
export function pickVertex({ kind, vertices, indices }: Drawing, radius: number, ray: PickRay): PickedPoint | null {
  const { origin, direction, maxDistance, tolerance } = parse(raySchema, ray, "");
  const size = { points: 1, lines: 2, triangles: 3 }[kind];
  const vertexAt = (i: number): number => indices?.[i] ?? i;
  const corners: Vec3[] = [];
  let picked = null as PickedPoint | null;
  for (let i = 0, end = indices?.length ?? vertices.length / 3; i < end; i += size) {
    for (let k = 0; k < size; k++) corners[k] = vec3.sub(vec3.read(vertices, 3 * vertexAt(i + k)), origin);
    const distance =
      size === 3 ? meetTriangle(corners, direction) : passSegment(corners, direction, radius + tolerance);
    if (!(distance >= 0 && distance <= maxDistance && distance < (picked?.distance ?? Infinity))) continue;
    const gaps = corners.map((corner) => vec3.length(vec3.addScaled(corner, direction, -distance)));
    const index = vertexAt(i + gaps.indexOf(Math.min(...gaps)));
    picked = { index, distance, position: vec3.read(vertices, 3 * index) };
  }
  return picked;
}
