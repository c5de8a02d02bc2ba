import { pathTo, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { cellsAlong, type GridPlan } from "@trunnion/grids";
import type { Smoke } from "./description.js";

/** Beyond this, the pressure equation spans more than 32-bit floats hold. */
const THINNEST = 1e-4;
const LANES = 4;

/** How a box of cells lies in a table. Each axis has one ghost below, and two above: the last face needs its own. */
export interface Lattice {
  readonly cells: Vec3;
  readonly stride: Vec3;
  /** The row of the first cell. */
  readonly origin: number;
  readonly size: number;
}

export interface Grid extends Lattice, GridPlan {
  readonly min: Vec3;
  readonly max: Vec3;
  readonly spacing: Vec3;
  /** The spacing along the longest side. */
  readonly unit: number;
  /** The lower and the upper side of each axis in turn. */
  readonly walls: readonly Smoke["walls"]["minX"][];
}

export function latticeOf(cells: Vec3): Lattice {
  const line = LANES * Math.ceil((cells[0] + 3) / LANES);
  const plane = line * (cells[1] + 3);
  const origin = plane + line + LANES;
  return { cells, stride: [1, line, plane], origin, size: 2 * origin + plane * (cells[2] + 1) };
}

export function gridOf({ region: { min, max }, resolution, walls: sides }: Smoke, path: string): Grid {
  const extent = vec3.sub(max, min);
  const cells = cellsAlong(extent, resolution) as Vec3;
  const spacing = extent.map((side, axis) => side / cells[axis]) as Vec3;
  const unit = Math.max(...extent) / resolution;
  if (Math.min(...spacing) < THINNEST * unit) {
    throw new TrunnionError("limit", pathTo(path, "region"), `is thinner than ${THINNEST} of a cell`);
  }
  const walls = [sides.minX, sides.maxX, sides.minY, sides.maxY, sides.minZ, sides.maxZ];
  const inflows = walls.map((wall, side) =>
    typeof wall === "string" ? 0 : ((side & 1 ? -1 : 1) * wall.velocity[side >> 1]) / extent[side >> 1],
  );
  const net = inflows.reduce((sum, inflow) => sum + inflow);
  if (!walls.includes("open") && Math.abs(net) > 1e-6 * Math.max(...inflows)) {
    const reason = 'they blow more air in than out, or out than in; balance them, or make one "open"';
    throw new TrunnionError("invalid-value", pathTo(path, "walls"), reason);
  }
  return { ...latticeOf(cells), key: cells.join(), min, max, spacing, unit, walls };
}

/** The number of values of a field along each axis. Fields 0 to 2 lie on faces, and others in cells. */
export const countsOf = ({ cells }: Lattice, field: number): Vec3 =>
  cells.map((count, axis) => count + Number(axis === field)) as Vec3;

/**
 * Visits the values of a field, with x running fastest: all, or those within `reach` of `center` along each axis.
 * `point` is the same array at every visit.
 */
export function eachValue(
  grid: Grid,
  field: number,
  visit: (row: number, point: Vec3) => void,
  center: Vec3 = grid.min,
  reach = Infinity,
): void {
  const { spacing, stride, origin } = grid;
  const start = grid.min.map((low, axis) => low + (axis === field ? 0 : spacing[axis] / 2));
  const place = (axis: number, offset: number): number => (center[axis] + offset - start[axis]) / spacing[axis];
  const first = start.map((_, axis) => Math.max(0, Math.ceil(place(axis, -reach))));
  const end = countsOf(grid, field).map((count, axis) => Math.min(count, Math.floor(place(axis, reach)) + 1));
  const point: Vec3 = [0, 0, 0];
  for (let k = first[2]; k < end[2]; k++) {
    point[2] = start[2] + k * spacing[2];
    for (let j = first[1]; j < end[1]; j++) {
      point[1] = start[1] + j * spacing[1];
      for (let i = first[0]; i < end[0]; i++) {
        point[0] = start[0] + i * spacing[0];
        visit(origin + i + j * stride[1] + k * stride[2], point);
      }
    }
  }
}

export function contains({ min, max }: Grid, points: ArrayLike<number>, at: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (!(points[at + axis] >= min[axis] && points[at + axis] <= max[axis])) return false;
  }
  return true;
}

/** A field at the point that starts at `points[at]`, which the grid contains. */
export function interpolate(
  { min, spacing, stride, origin }: Grid,
  values: Float32Array,
  field: number,
  points: ArrayLike<number>,
  at: number,
): number {
  const x = (points[at] - min[0]) / spacing[0] - (field === 0 ? 0 : 0.5);
  const y = (points[at + 1] - min[1]) / spacing[1] - (field === 1 ? 0 : 0.5);
  const z = (points[at + 2] - min[2]) / spacing[2] - (field === 2 ? 0 : 0.5);
  const i = Math.floor(x);
  const j = Math.floor(y);
  const k = Math.floor(z);
  let sum = 0;
  for (let corner = 0; corner < 4; corner++) {
    const row = origin + i + (j + (corner & 1)) * stride[1] + (k + (corner >> 1)) * stride[2];
    const weight = (corner & 1 ? y - j : j + 1 - y) * (corner >> 1 ? z - k : k + 1 - z);
    sum += weight * (values[row] + (x - i) * (values[row + 1] - values[row]));
  }
  return sum;
}
