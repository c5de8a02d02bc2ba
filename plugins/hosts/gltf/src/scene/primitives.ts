import { cos, LIMITS, type ShapeDescription, sin, type Vec3, vec3 } from "@trunnion/core";
import { applyBasis, type Basis, diagonalOf, isDiagonal, ROUNDING } from "../file/placement.js";
import type { Primitive, Tapered } from "../physics/model.js";
import type { Warn } from "../warnings.js";

/** Of a hull that stands for a round shape. It then lies within 2% of the radius. */
const SEGMENTS = 24;

/** A shape, and what a collider needs besides to show it. */
export interface ShapeUse {
  readonly shape: ShapeDescription;
  readonly scale?: Vec3;
  /** Of its origin, in the node's axes. */
  readonly offset?: Vec3;
  /** Whether to turn it upside down. */
  readonly inverted?: boolean;
}

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= ROUNDING * Math.max(a, b);

function ring(y: number, radius: number): Vec3[] {
  return Array.from({ length: SEGMENTS }, (_, segment): Vec3 => {
    const angle = (2 * Math.PI * segment) / SEGMENTS;
    return [radius * cos(angle), y, radius * sin(angle)];
  });
}

function ball(y: number, radius: number): Vec3[] {
  const parallels = Array.from({ length: SEGMENTS / 2 - 1 }, (_, parallel) => {
    const angle = (2 * Math.PI * (parallel + 1)) / SEGMENTS;
    return ring(y + radius * cos(angle), radius * sin(angle));
  });
  return [[0, y + radius, 0], ...parallels.flat(), [0, y - radius, 0]];
}

function pointsOf(shape: Primitive): Vec3[] {
  if (shape.type === "sphere") return ball(0, shape.radius);
  if (shape.type === "box") {
    return Array.from(
      { length: 8 },
      (_, corner) => shape.size.map((size, axis) => size * (((corner >> axis) & 1) - 0.5)) as Vec3,
    );
  }
  const end = shape.type === "capsule" ? ball : ring;
  return [...end(shape.height / 2, shape.radiusTop), ...end(-shape.height / 2, shape.radiusBottom)];
}

function exactTapered({ type, height, radiusTop, radiusBottom }: Tapered, [x, y, z]: Vec3): ShapeUse | undefined {
  if (!isClose(x, z) || (type === "capsule" && !isClose(x, y))) return undefined;
  const radius = x * Math.max(radiusTop, radiusBottom);
  const halfHeight = (y * height) / 2;
  if (isClose(radiusTop, radiusBottom)) {
    const isBall = type === "capsule" && halfHeight < LIMITS.smallestSize;
    return { shape: isBall ? { type: "sphere", radius } : { type, radius, halfHeight } };
  }
  if (type === "capsule" || Math.min(radiusTop, radiusBottom) > 0) return undefined;
  return { shape: { type: "cone", radius, halfHeight }, inverted: radiusBottom === 0 };
}

function exactShape(shape: Primitive, scale: Vec3): ShapeUse | undefined {
  if (shape.type === "box") {
    return { shape: { type: "box", halfExtents: shape.size.map((size, axis) => (size * scale[axis]) / 2) } };
  }
  if (shape.type !== "sphere") return exactTapered(shape, scale);
  const [x, y, z] = scale;
  return isClose(x, y) && isClose(x, z) ? { shape: { type: "sphere", radius: x * shape.radius } } : undefined;
}

/** The engine's shape for a primitive under a node's stretch, or a hull where it has none. */
export function stretchPrimitive(shape: Primitive, stretch: Basis, warn: Warn): ShapeUse {
  // The extensions take the absolute value of each scale, so that a taper does not flip.
  const signs = diagonalOf(stretch).map((scale) => (scale < 0 ? -1 : 1));
  const exact = isDiagonal(stretch) && exactShape(shape, vec3.read(diagonalOf(stretch).map(Math.abs)));
  if (exact) return exact;
  if (shape.type !== "box")
    warn(`its ${shape.type} is tapered or unevenly scaled, so a hull of ${SEGMENTS} sides stands for it`);
  const points = pointsOf(shape).map((point) =>
    applyBasis(
      stretch,
      point.map((part, axis) => part * signs[axis]),
    ),
  );
  return { shape: { type: "hull", points } };
}
