import { NONE } from "@trunnion/core";

/** The side of a cell of the spatial hash, in tolerances. Few vertices are then near enough a wall to look past it. */
const CELL = 32;
/** Keeps round coordinates, such as 0, away from the walls. */
const OFFSET = 0.382;

const hash = (x: number, y: number, z: number): number => {
  const mixed = Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca6b) + Math.imul(z, 0xc2b2ae35);
  return Math.imul(mixed ^ (mixed >>> 15), 0x27d4eb2f);
};

/** For each vertex, the number of an earlier one within `tolerance` of it along every axis, or else its own. */
export function weld(vertices: Float64Array, tolerance: number): Int32Array {
  const count = vertices.length / 3;
  const shift = Math.clz32(count);
  const heads = new Int32Array(1 << (32 - shift)).fill(NONE);
  const next = new Int32Array(count);
  const welded = new Int32Array(count);
  const scale = 1 / (CELL * tolerance);
  const cell = (coordinate: number): number => Math.floor(coordinate * scale + OFFSET);
  const find = (vertex: number): number => {
    const x = vertices[3 * vertex];
    const y = vertices[3 * vertex + 1];
    const z = vertices[3 * vertex + 2];
    for (let i = cell(x - tolerance), lastI = cell(x + tolerance); i <= lastI; i++) {
      for (let j = cell(y - tolerance), lastJ = cell(y + tolerance); j <= lastJ; j++) {
        for (let k = cell(z - tolerance), lastK = cell(z + tolerance); k <= lastK; k++) {
          for (let other = heads[hash(i, j, k) >>> shift]; other !== NONE; other = next[other]) {
            const near =
              Math.abs(vertices[3 * other] - x) <= tolerance &&
              Math.abs(vertices[3 * other + 1] - y) <= tolerance &&
              Math.abs(vertices[3 * other + 2] - z) <= tolerance;
            if (near) return other;
          }
        }
      }
    }
    const bucket = hash(cell(x), cell(y), cell(z)) >>> shift;
    next[vertex] = heads[bucket];
    heads[bucket] = vertex;
    return vertex;
  };
  for (let vertex = 0; vertex < count; vertex++) welded[vertex] = find(vertex);
  return welded;
}
