import { type Quat, quat, type Vec3, vec3 } from "@trunnion/core";
import type { BenchScene, Shape } from "./build.js";

// The checks must not lean on the engine that they judge, so this is all brute force.

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

export const ZERO: Vec3 = [0, 0, 0];
export const X: Vec3 = [1, 0, 0];
export const Y: Vec3 = [0, 1, 0];
export const Z: Vec3 = [0, 0, 1];
export const IDENTITY: Quat = [0, 0, 0, 1];

export const distance = (a: Vec3, b: Vec3): number => vec3.length(vec3.sub(a, b));
export const toWorld = (pose: Pose, point: Vec3): Vec3 => vec3.add(pose.position, quat.rotate(pose.rotation, point));
export const toLocal = (pose: Pose, point: Vec3): Vec3 => quat.unrotate(pose.rotation, vec3.sub(point, pose.position));

/** The shortest rotation that takes one unit vector to another. */
export function turnBetween(from: Vec3, to: Vec3): Quat {
  const w = 1 + vec3.dot(from, to);
  if (w < 1e-12) return [...vec3.unit(vec3.cross(from, Math.abs(from[0]) < 0.9 ? X : Y)), 0];
  return quat.unit([...vec3.cross(from, to), w]);
}

/** The outward triangles of the hull of a few points, no four of them in a plane. */
export function hullTriangles(points: readonly Vec3[]): number[][] {
  const triangles: number[][] = [];
  for (let i = 0; i < points.length; i++) {
    for (let j = i + 1; j < points.length; j++) {
      for (let k = j + 1; k < points.length; k++) {
        const normal = vec3.unit(vec3.cross(vec3.sub(points[j], points[i]), vec3.sub(points[k], points[i])));
        const heights = points.map((point) => vec3.dot(normal, vec3.sub(point, points[i])));
        if (heights.every((height) => height < 1e-9)) triangles.push([i, j, k]);
        else if (heights.every((height) => height > -1e-9)) triangles.push([i, k, j]);
      }
    }
  }
  return triangles;
}

export function volume(shape: Shape): number {
  switch (shape.type) {
    case "cylinder":
      return 2 * Math.PI * shape.radius ** 2 * shape.halfHeight;
    case "sphere":
      return (4 / 3) * Math.PI * shape.radius ** 3;
    case "box":
      return shape.halfExtents.reduce((product, half) => 2 * half * product, 1);
    case "capsule":
      return Math.PI * shape.radius ** 2 * ((4 / 3) * shape.radius + 2 * shape.halfHeight);
    case "hull": {
      const { points } = shape;
      const cone = ([i, j, k]: number[]): number => vec3.dot(points[i], vec3.cross(points[j], points[k])) / 6;
      return hullTriangles(points).reduce((sum, triangle) => sum + cone(triangle), 0);
    }
    case "mesh":
      return 0;
  }
}

/** The first t ≥ 0 at which |origin + t direction| = radius. */
function entry(origin: Vec3, direction: Vec3, radius: number): number {
  const a = vec3.dot(direction, direction);
  const b = vec3.dot(origin, direction);
  const t = (-b - Math.sqrt(b * b - a * (vec3.dot(origin, origin) - radius * radius))) / a;
  return t >= 0 ? t : Infinity;
}

function cast(shape: Shape, origin: Vec3, direction: Vec3): number {
  if (shape.type === "sphere") return entry(origin, direction, shape.radius);
  if (shape.type === "box") {
    const slabs = shape.halfExtents.map((half, k) => [-half, half].map((side) => (side - origin[k]) / direction[k]));
    const near = Math.max(...slabs.map((pair) => Math.min(...pair)));
    const far = Math.min(...slabs.map((pair) => Math.max(...pair)));
    return near >= 0 && near <= far ? near : Infinity;
  }
  if (shape.type !== "capsule") throw new Error(`no exact ray cast for a ${shape.type}`);
  const { radius, halfHeight } = shape;
  const side = entry([origin[0], 0, origin[2]], [direction[0], 0, direction[2]], radius);
  const caps = [-halfHeight, halfHeight].map((y) => entry(vec3.sub(origin, [0, y, 0]), direction, radius));
  return Math.min(Math.abs(origin[1] + side * direction[1]) <= halfHeight ? side : Infinity, ...caps);
}

/** The distance of the closest hit of a ray that starts outside every shape, or `null`. */
export function exactRaycast(scene: BenchScene, origin: Vec3, direction: Vec3, reach: number): number | null {
  let closest = Infinity;
  for (const { position, rotation = IDENTITY, colliders } of scene.bodies) {
    const from = toLocal({ position, rotation }, origin);
    closest = Math.min(closest, cast(colliders[0].shape, from, quat.unrotate(rotation, direction)));
  }
  return closest <= reach ? closest : null;
}
