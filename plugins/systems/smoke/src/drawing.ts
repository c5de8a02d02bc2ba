import type { Drawing, Vec3 } from "@trunnion/core";
import { eachValue, type Grid } from "./grid.js";

/** Thinner smoke than this is not drawn. */
const FAINTEST = 0.01;
/** How much light one cell of smoke stops at a density of 1, on a grid of 32 cells. */
const EXTINCTION = 1.1;
/** Of a puff, in cells. */
const RADIUS = 1;
const [SHADE, LIGHT] = [0x58, 0xf4];
const OUTLINE = 0x66748c;
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];

/** From -0.5 to 0.5, and fixed for each cell and axis. It hides the rows of the grid. */
function jitter(seed: number): number {
  const mixed = Math.imul(seed ^ (seed >>> 7), 0x9e37_79b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85eb_ca6b) / 0x1_0000_0000;
}

/** The edges of the region, and a puff for each cell with smoke, darkened by the smoke above it. */
export function drawSmoke(grid: Grid, density: Float32Array, gravity: Vec3): Drawing[] {
  const { min, max, stride, unit } = grid;
  const axis = [1, 2, 0].reduce((best, other) => (Math.abs(gravity[other]) > Math.abs(gravity[best]) ? other : best));
  const upwards = gravity[axis] > 0 ? -stride[axis] : stride[axis];
  const extinction = (EXTINCTION * 32) / Math.max(...grid.cells);
  const rows: number[] = [];
  const vertices: number[] = [];
  eachValue(grid, 3, (row, point) => {
    if (!(density[row] > FAINTEST)) return;
    rows.push(row);
    for (let k = 0; k < 3; k++) vertices.push(point[k] + 0.5 * grid.spacing[k] * jitter(3 * row + k));
  });
  const cover = new Float32Array(grid.size);
  for (const row of upwards > 0 ? [...rows].reverse() : rows) {
    cover[row - upwards] = 0.85 * cover[row] + extinction * density[row];
  }
  const grey = (row: number): number => Math.round(SHADE + (LIGHT - SHADE) / (1 + 0.5 * cover[row]));
  const corners = Array.from({ length: 24 }, (_, at) => ((at / 3) & (1 << (at % 3)) ? max : min)[at % 3]);
  return [
    { kind: "lines", vertices: Float64Array.from(corners), indices: Uint32Array.from(EDGES), color: OUTLINE },
    {
      kind: "points",
      vertices: Float64Array.from(vertices),
      radius: RADIUS * unit,
      color: rows.map((row) => 0x01_0101 * grey(row)),
      opacity: rows.map((row) => 1 - 1 / (1 + extinction * density[row])),
    },
  ];
}
