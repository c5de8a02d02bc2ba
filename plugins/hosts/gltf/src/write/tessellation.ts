import { cos, type ShapeDescription, sin, type Vec3 } from "@trunnion/core";
import { type Geometry, shapeTypes, trianglesOf } from "@trunnion/shapes";

const SEGMENTS = 32;
/** Half the side of the square that shows an endless plane (m). */
const PLANE_REACH = 100;

/** Triangles to show. Without normals, glTF shades each flat. */
export interface Tessellation {
  readonly vertices: Float32Array;
  readonly indices: Uint32Array;
  readonly normals?: Float32Array;
}

/** A point of an outline that is turned about Y: its distance from the axis and its height, then its normal likewise. */
type Knot = readonly [number, number, number, number];

/** The outline runs from the bottom to the top. Two knots at one place make a sharp edge. */
function lathe(outline: readonly Knot[]): Tessellation {
  const [vertices, normals, indices]: number[][] = [[], [], []];
  for (const [ring, [radius, y, outward, upward]] of outline.entries()) {
    const [lastRadius, lastY] = outline[ring - 1] ?? [radius, y];
    for (let segment = 0; segment < SEGMENTS; segment++) {
      const angle = (2 * Math.PI * segment) / SEGMENTS;
      vertices.push(radius * cos(angle), y, radius * sin(angle));
      normals.push(outward * cos(angle), upward, outward * sin(angle));
      if (lastRadius === radius && lastY === y) continue;
      const [here, next] = [segment, (segment + 1) % SEGMENTS].map((k) => ring * SEGMENTS + k);
      if (lastRadius > 0) indices.push(here - SEGMENTS, here, next - SEGMENTS);
      if (radius > 0) indices.push(here, next, next - SEGMENTS);
    }
  }
  return {
    vertices: Float32Array.from(vertices),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
  };
}

function capsuleOutline(radius: number, halfHeight: number): Knot[] {
  const upper = Array.from({ length: SEGMENTS / 4 + 1 }, (_, ring): Knot => {
    const angle = (2 * Math.PI * ring) / SEGMENTS;
    const [outward, upward] = ring === SEGMENTS / 4 ? [0, 1] : [cos(angle), sin(angle)];
    return [radius * outward, halfHeight + radius * upward, outward, upward];
  });
  return [...upper.map(([r, y, outward, upward]): Knot => [r, -y, outward, -upward]).reverse(), ...upper];
}

function taperedOutline(bottom: number, top: number, halfHeight: number): Knot[] {
  const slant = Math.sqrt(4 * halfHeight * halfHeight + (bottom - top) * (bottom - top));
  const side = [(2 * halfHeight) / slant, (bottom - top) / slant] as const;
  return [
    [0, -halfHeight, 0, -1],
    [bottom, -halfHeight, 0, -1],
    [bottom, -halfHeight, ...side],
    [top, halfHeight, ...side],
    [top, halfHeight, 0, 1],
    [0, halfHeight, 0, 1],
  ];
}

/** A shape as the engine has it, with a collider's scale applied. */
export const prepare = (shape: ShapeDescription, scale: Vec3): Geometry =>
  shapeTypes.prepare(shapeTypes.parse(shape, "shape"), scale, "shape");

export function tessellate(shape: Geometry): Tessellation {
  switch (shape.type) {
    case "sphere":
      return lathe(capsuleOutline(shape.radius, 0));
    case "capsule":
      return lathe(capsuleOutline(shape.radius, shape.halfHeight));
    case "cylinder":
    case "cone":
      return lathe(taperedOutline(shape.radius, shape.type === "cone" ? 0 : shape.radius, shape.halfHeight));
    case "plane":
      return {
        vertices: Float32Array.from([-1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1], (sign) => sign * PLANE_REACH),
        indices: Uint32Array.of(0, 2, 1, 1, 2, 3),
      };
    default: {
      const { vertices, indices } = trianglesOf(shape);
      return { vertices: Float32Array.from(vertices), indices };
    }
  }
}
