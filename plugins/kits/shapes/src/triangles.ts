import { type Polyhedron, type Surface, Triangle } from "./geometry.js";

/** Triangles that share their vertices, anticlockwise as seen from outside. */
export interface Triangles {
  readonly vertices: Float64Array;
  readonly indices: Uint32Array;
}

function ofPolyhedron({ vertices, faceStarts, faceVertices }: Polyhedron): Triangles {
  const indices: number[] = [];
  for (let face = 0; face + 1 < faceStarts.length; face++) {
    const first = faceStarts[face];
    for (let at = first + 2; at < faceStarts[face + 1]; at++) {
      indices.push(faceVertices[first], faceVertices[at - 1], faceVertices[at]);
    }
  }
  return { vertices: vertices.slice(), indices: Uint32Array.from(indices) };
}

function ofSurface(surface: Surface): Triangles {
  const triangle = new Triangle();
  const vertices: number[] = [];
  const numbers = new Map<number, number>();
  const indices = new Uint32Array(3 * surface.triangleCount);
  for (let index = 0; index < surface.triangleCount; index++) {
    surface.triangle(index, triangle);
    for (const [corner, vertex] of triangle.vertices.entries()) {
      if (!numbers.has(vertex)) {
        numbers.set(vertex, numbers.size);
        vertices.push(...triangle.corners.subarray(3 * corner, 3 * corner + 3));
      }
      indices[3 * index + corner] = numbers.get(vertex) as number;
    }
  }
  return { vertices: Float64Array.from(vertices), indices };
}

/** The faces of a box, hull, mesh or heightfield, in its frame, as new arrays. */
export function trianglesOf(shape: Polyhedron | Surface): Triangles {
  return "faceStarts" in shape ? ofPolyhedron(shape) : ofSurface(shape);
}
