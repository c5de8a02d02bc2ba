import { type BodyDescription, type ColliderDescription, type Quat, quat, type Scene, type Vec3 } from "@trunnion/core";

/** A built-in scene. */
export interface Example {
  readonly name: string;
  /** One line on what it shows. */
  readonly description: string;
  /** Makes it anew, as plain JSON with the same bits on every JavaScript engine. */
  scene(): Scene;
}

type Properties = Omit<ColliderDescription, "shape">;

export function box(halfExtents: Vec3, properties?: Properties): ColliderDescription {
  return { shape: { type: "box", halfExtents }, ...properties };
}

export function sphere(radius: number, properties?: Properties): ColliderDescription {
  return { shape: { type: "sphere", radius }, ...properties };
}

export function round(
  type: "capsule" | "cylinder" | "cone",
  radius: number,
  halfHeight: number,
  properties?: Properties,
): ColliderDescription {
  return { shape: { type, radius, halfHeight }, ...properties };
}

/** A slab whose top is at y = 0. */
export function ground(): BodyDescription {
  return { name: "ground", type: "static", position: [0, -0.5, 0], colliders: [box([50, 0.5, 50])] };
}

/** Adding 0 turns -0, which JSON cannot hold and a hash tells apart, into 0. */
const turn = (axis: Vec3, angle: number): Quat => quat.read(quat.fromAxisAngle(axis, angle).map((part) => part + 0));

export const turnX = (angle: number): Quat => turn([1, 0, 0], angle);
export const turnY = (angle: number): Quat => turn([0, 1, 0], angle);
export const turnZ = (angle: number): Quat => turn([0, 0, 1], angle);

/** What `make` gives for each of 0, 1, ... up to `count`. */
export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
