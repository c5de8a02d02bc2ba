import type { ColliderDescription, Quat, Vec3 } from "@trunnion/core";
import { quat } from "@trunnion/core";
import { type Geometry, shapeTypes } from "@trunnion/shapes";
import type { Parsed } from "./description.js";

/** A collider with its feet at the body's origin, along Y. */
export type Figure = Required<Pick<ColliderDescription, "shape">> & { position: Vec3; scale: Vec3 };

const UNSCALED: Vec3 = [1, 1, 1];

/** Refuses, naming the field under `path`, points that enclose nothing. */
export function prepare({ shape, scale }: Pick<Figure, "shape" | "scale">, path: string): Geometry {
  return shapeTypes.prepare(shapeTypes.parse(shape, path), scale, path);
}

export function figureOf({ shape, points = [], radius, height }: Parsed, path: string): Figure {
  const half = height / 2;
  const centered = { position: [0, half, 0] as Vec3, scale: UNSCALED };
  if (shape === "box") return { ...centered, shape: { type: "box", halfExtents: [radius, half, radius] } };
  if (shape === "cylinder") return { ...centered, shape: { type: "cylinder", radius, halfHeight: half } };
  if (shape === "capsule") {
    const halfHeight = half - radius;
    return { ...centered, shape: halfHeight < 1e-6 ? { type: "sphere", radius } : { type: shape, radius, halfHeight } };
  }
  const hull = { type: "hull", points } as const;
  const { center, halfExtents } = prepare({ shape: hull, scale: UNSCALED }, path) as Geometry & { type: "hull" };
  const across = radius / Math.max(halfExtents[0], halfExtents[2]);
  const along = half / halfExtents[1];
  const position: Vec3 = [0 - across * center[0], half - along * center[1], 0 - across * center[2]];
  const figure: Figure = { shape: hull, scale: [across, along, across], position };
  prepare(figure, path);
  return figure;
}

/** The rotation that takes Y to `up` the shortest way, after turning by `heading` about it. */
export function rotationOf([x, y, z]: Vec3, heading: number): Quat {
  // Near -Y, 1 + y has lost its digits, but x² + z² has not.
  const w = y < 0 ? (x * x + z * z) / (1 - y) : 1 + y;
  const tilt: Quat = w < 1e-200 ? [1, 0, 0, 0] : quat.unit([z, 0, -x, w]);
  return quat.multiply(tilt, quat.fromAxisAngle([0, 1, 0], heading));
}
