import { Hit, type Quat, quat, type Vec3, vec3 } from "@trunnion/core";
import { closestPoint, type Geometry, shapeTypes } from "@trunnion/shapes";
import type { AxisFinder } from "../src/convex/axis.js";
import { Gjk } from "../src/convex/gjk.js";
import { ShapeCollider } from "../src/shape-collider.js";

export const UPRIGHT: Quat = [0, 0, 0, 1];

export interface Placed {
  shape: Geometry;
  position: Vec3;
  rotation: Quat;
}

export const prepare = (description) =>
  shapeTypes.prepare(shapeTypes.parse(description, "shape"), [1, 1, 1], "shape") as Geometry;

export const place = (shape, position: Vec3 = [0, 0, 0], rotation: Quat = UPRIGHT): Placed => ({
  shape: "volume" in shape ? shape : prepare(shape),
  position,
  rotation,
});

export const poseOf = ({ position, rotation }: Placed) => Float64Array.of(...position, ...rotation);
export const turn = (axis: Vec3, angle: number) => quat.fromAxisAngle(vec3.unit(axis), angle);

export const sphere = (radius) => ({ type: "sphere", radius });
export const box = (x, y = x, z = x) => ({ type: "box", halfExtents: [x, y, z] });
export const round = (type, radius, halfHeight) => ({ type, radius, halfHeight });

/** A square of `cells` by `cells` that faces up. */
export function gridMesh(cells: number, size: number, height = (_x: number, _z: number) => 0) {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const [x, z] = [(column - cells / 2) * size, (row - cells / 2) * size];
      vertices.push(x, height(x, z), z);
      const i = row * (cells + 1) + column;
      if (row < cells && column < cells) indices.push(i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2);
    }
  }
  return { type: "mesh", vertices, indices };
}

/** A watertight box of twelve triangles. */
export function boxMesh(x: number, y = x, z = x) {
  const vertices = [-x, x].flatMap((a) => [-y, y].flatMap((b) => [-z, z].flatMap((c) => [a, b, c])));
  const quads = [
    [0, 1, 3, 2],
    [4, 6, 7, 5],
    [0, 4, 5, 1],
    [2, 3, 7, 6],
    [0, 2, 6, 4],
    [1, 5, 7, 3],
  ];
  return { type: "mesh", vertices, indices: quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]) };
}

export const CONVEX_TYPES = ["sphere", "capsule", "cylinder", "cone", "box", "hull"];

export class Random {
  constructor(private state: number) {}

  between(least: number, greatest: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let t = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return least + ((greatest - least) * ((t ^ (t >>> 14)) >>> 0)) / 2 ** 32;
  }

  vector = (size = 1): Vec3 => [this.between(-size, size), this.between(-size, size), this.between(-size, size)];
  direction = () => vec3.unit(this.vector());
  rotation = () => quat.unit([...this.vector(), this.between(-1, 1)]);

  convex(type: string, scale = 1): Geometry {
    const size = () => scale * this.between(0.2, 0.7);
    if (type === "sphere") return prepare(sphere(size()));
    if (type === "box") return prepare(box(size(), size(), size()));
    if (type !== "hull") return prepare(round(type, size(), size()));
    return prepare({ type, points: Array.from({ length: 14 }, () => vec3.scale(this.direction(), 0.6 * scale)) });
  }
}

/** The support function in closed form, written apart from the kit's. */
export function reach({ shape, position, rotation }: Placed, direction: Vec3): number {
  const [x, y, z] = quat.unrotate(rotation, direction);
  const radial = Math.hypot(x, z);
  let own = -Infinity;
  if (shape.type === "sphere") own = shape.radius;
  else if (shape.type === "capsule") own = shape.radius + shape.halfHeight * Math.abs(y);
  else if (shape.type === "cylinder") own = shape.radius * radial + shape.halfHeight * Math.abs(y);
  else if (shape.type === "cone") own = Math.max(shape.halfHeight * y, shape.radius * radial - shape.halfHeight * y);
  else if (shape.type === "box" || shape.type === "hull") {
    const v = shape.vertices;
    for (let i = 0; i < v.length; i += 3) own = Math.max(own, v[i] * x + v[i + 1] * y + v[i + 2] * z);
  }
  return own + vec3.dot(position, direction);
}

export const gapAlong = (a: Placed, b: Placed, normal: Vec3) => -reach(b, vec3.scale(normal, -1)) - reach(a, normal);

/** A lower bound of the signed distance: the best of many directions, and of ever smaller steps from the best. */
export function searchedGap(a: Placed, b: Placed, random: Random, tries = 150): number {
  let best = random.direction();
  let greatest = -Infinity;
  for (let i = -tries; i < tries; i++) {
    const trial = i < 0 ? random.direction() : vec3.unit(vec3.add(best, random.vector(0.3 * 1e-4 ** (i / tries))));
    const gap = gapAlong(a, b, trial);
    if (gap > greatest) [best, greatest] = [trial, gap];
  }
  return greatest;
}

export interface Manifold {
  normal: Vec3;
  points: Vec3[];
  separations: number[];
  features: number[];
  materials: number[];
}

/** Returns a function that gives copies of the patches of a pair. */
export function colliderOf(finder: AxisFinder = new Gjk()) {
  const collider = new ShapeCollider(finder);
  return (a: Placed, b: Placed): Manifold[] => {
    const count = collider.collide(a.shape, b.shape, Float64Array.of(...poseOf(a), ...poseOf(b)), 0, 7);
    return collider.patches.slice(0, count).map((patch) => ({
      normal: vec3.read(patch.normal),
      points: Array.from({ length: patch.count }, (_, i) => vec3.read(patch.points, 3 * i)),
      separations: [...patch.separations.subarray(0, patch.count)],
      features: [...patch.features.subarray(0, patch.count)],
      materials: [patch.materialA, patch.materialB],
    }));
  };
}

export const distance = (a: ArrayLike<number>, b: ArrayLike<number>) => vec3.length(vec3.sub(a, b));

/** How far a point is outside a shape, by the shapes kit's own closed forms. */
export function outside(placed: Placed, point: ArrayLike<number>): number {
  const hit = new Hit();
  closestPoint(placed.shape, poseOf(placed), 0, Float64Array.from(point), Infinity, hit);
  return hit.distance;
}

export const leastOf = (manifolds: Manifold[]) => Math.min(...manifolds.flatMap((each) => each.separations));

/** Moves `b` from afar along a direction until its gap to the convex `a` along that direction is `gap`. */
export function setDown(a: Placed, b: Placed, direction: Vec3, gap: number): Placed {
  return { ...b, position: vec3.addScaled(b.position, direction, gap - gapAlong(a, b, direction)) };
}
