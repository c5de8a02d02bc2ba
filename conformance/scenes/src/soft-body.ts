import { cos, type ObjectDescription, sin, type Vec3 } from "@trunnion/core";
import { type TetrahedralMesh, tetrahedralize } from "@trunnion/elasticity";
import { type Example, ground, sphere, times } from "./parts.js";

function softBody(name: string, color: string, mesh: TetrahedralMesh, place: Vec3): ObjectDescription {
  const vertices = mesh.vertices.map((x, i) => x + place[i % 3]);
  return { type: "soft-body", name, vertices, tetrahedra: mesh.tetrahedra, extras: { color } };
}

const [AROUND, ACROSS] = [24, 12];

/** A closed mesh of a ring that lies flat. */
function torus(radius: number, thickness: number): { vertices: number[]; indices: number[] } {
  const vertexAt = (i: number, j: number): number => (i % AROUND) * ACROSS + (j % ACROSS);
  const grid = times(AROUND * ACROSS, (k) => [Math.floor(k / ACROSS), k % ACROSS]);
  return {
    vertices: grid.flatMap(([i, j]) => {
      const [around, across] = [(2 * Math.PI * i) / AROUND, (2 * Math.PI * j) / ACROSS];
      const out = radius + thickness * cos(across);
      return [out * cos(around), thickness * sin(across), out * sin(around)];
    }),
    indices: grid.flatMap(([i, j]) => {
      const [a, b, c, d] = [vertexAt(i, j), vertexAt(i, j + 1), vertexAt(i + 1, j), vertexAt(i + 1, j + 1)];
      return [a, b, c, c, b, d];
    }),
  };
}

export const jelly: Example = {
  name: "jelly",
  description: "A soft ring falls on a block of jelly, and a steel ball dents a block of clay.",
  camera: { position: [0.6, 1.5, 2.8], target: [0, 0.4, 0] },
  scene: () => {
    const block = tetrahedralize({ type: "box", halfExtents: [0.36, 0.18, 0.36] }, 6);
    const ring = torus(0.28, 0.12);
    const place: Vec3 = [-0.5, 1.1, 0.05];
    return {
      version: 1,
      bodies: [ground(), { name: "ball", position: [0.6, 1.6, 0], colliders: [sphere(0.14, { density: 7850 })] }],
      objects: [
        { ...softBody("jelly", "#d8434e", block, [-0.55, 0.18, 0]), youngsModulus: 3e4, poissonRatio: 0.45 },
        {
          ...softBody("ring", "#e8b33c", tetrahedralize(ring, 7), place),
          mesh: { vertices: ring.vertices.map((x, i) => x + place[i % 3]), indices: ring.indices },
          youngsModulus: 3e4,
          density: 500,
        },
        { ...softBody("clay", "#a9805e", block, [0.6, 0.18, 0]), youngsModulus: 3e5, yieldStress: 2e4 },
      ],
    };
  },
};
