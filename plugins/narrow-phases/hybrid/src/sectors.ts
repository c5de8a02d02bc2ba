// Directions fall into 24 sectors, by their greatest coordinate and their signs. A vertex is the furthest along those
// directions that are sums of its faces' normals, so in any one sector only about a tenth of the vertices can be.
import type { Polyhedron } from "@trunnion/shapes";

/** A sector's number is eight times the axis of the greatest coordinate, plus a bit for each one that is negative. */
const SECTORS = 24;

/** Sectors overlap by about this angle, which is far more than a direction is wrong by in f32 (rad). */
const OVERLAP = 0.01;

/** The vectors with coordinates of -1, 0 or 1. They are numbered in base 3, from (-1, -1, -1). */
const WALLS = 27;
const PLACE_VALUES = [1, 3, 9];
const NO_WALL = 13;

/** A bit for the inward normal of each of the five planes that bound a sector. */
function wallsOf(sector: number): number {
  const steps = PLACE_VALUES.map((value, axis) => ((sector >> axis) & 1 ? -value : value));
  const major = steps[sector >> 3];
  return steps.reduce((walls, step) => walls | (1 << (NO_WALL + step)) | (1 << (NO_WALL + major - step)), 0);
}

/** For each vertex, a bit for each wall that the normal of one of its faces is inside. */
function sidesOf({ vertices, planes, faceStarts, faceVertices }: Polyhedron): Int32Array {
  const sides = new Int32Array(vertices.length / 3);
  for (let face = 0, at = 0; at < planes.length; face++, at += 4) {
    let inside = 0;
    for (let wall = 0; wall < WALLS; wall++) {
      const x = (wall % 3) - 1;
      const y = (Math.floor(wall / 3) % 3) - 1;
      const z = Math.floor(wall / 9) - 1;
      inside |= +(x * planes[at] + y * planes[at + 1] + z * planes[at + 2] >= -OVERLAP) << wall;
    }
    for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) sides[faceVertices[corner]] |= inside;
  }
  return sides;
}

/** For each sector, the vertices that may be furthest along one of its directions, and the faces that meet in them. */
export function sortIntoSectors(shape: Polyhedron): { vertices: number[]; faces: number[] }[] {
  const { faceStarts, faceVertices } = shape;
  const sides = sidesOf(shape);
  return Array.from({ length: SECTORS }, (_, sector) => {
    const walls = wallsOf(sector);
    const vertices: number[] = [];
    const faces: number[] = [];
    for (let vertex = 0; vertex < sides.length; vertex++) if ((sides[vertex] & walls) === walls) vertices.push(vertex);
    for (let face = 0; face + 1 < faceStarts.length; face++) {
      let corner = faceStarts[face];
      while (corner < faceStarts[face + 1] && (sides[faceVertices[corner]] & walls) !== walls) corner++;
      if (corner < faceStarts[face + 1]) faces.push(face);
    }
    return { vertices, faces };
  });
}
