import { vec3 } from "@trunnion/core";
import { cellsAlong, type GridPlan } from "@trunnion/grids";
import type { Water } from "./description.js";
import { FILM } from "./layout.js";

const LANES = 4;

/** Where a water object's cells lie. Pairs are along its x and z. */
export interface Basin extends GridPlan {
  /** The world's axes that serve as x and z. */
  readonly axes: readonly number[];
  /** The world's axis that is up, and 1 or -1 for its sense. */
  readonly vertical: number;
  readonly sense: number;
  /** The coordinate of the still surface along that axis. */
  readonly top: number;
  readonly depth: number;
  readonly min: readonly number[];
  readonly cells: readonly number[];
  readonly spacing: readonly number[];
  readonly stride: number;
  /** The row of the first cell. */
  readonly origin: number;
}

/** One object, with its parts of the columns. Like any views, they die when a table moves. */
export interface Pond {
  readonly settings: Water;
  readonly basin: Basin;
  readonly height: Float32Array;
  readonly bed: Float32Array;
  readonly u: Float32Array;
  readonly v: Float32Array;
  readonly displaced: Float32Array;
}

export function basinOf({ region: { min, max }, resolution, up }: Water): Basin {
  const vertical = up.findIndex((part) => Math.abs(part) > 0.5);
  const sense = Math.sign(up[vertical]);
  const axes = [0, 1, 2].filter((axis) => axis !== vertical);
  const extent = vec3.sub(max, min);
  const sides = axes.map((axis) => extent[axis]);
  const cells = cellsAlong(sides, resolution);
  const stride = LANES * Math.ceil((cells[0] + 2) / LANES);
  const origin = 2 * stride + LANES;
  return {
    axes,
    vertical,
    sense,
    cells,
    stride,
    origin,
    top: (sense > 0 ? max : min)[vertical],
    depth: extent[vertical],
    min: axes.map((axis) => min[axis]),
    spacing: sides.map((side, k) => side / cells[k]),
    size: 2 * origin + stride * cells[1],
    key: [min, max, cells, vertical, sense].join(),
  };
}

/** Visits each cell, with x running fastest, or with `faces` of 0 or 1 each face across that axis. */
export function eachCell(basin: Basin, visit: (row: number, x: number, z: number) => void, faces?: number): void {
  const { min, cells, spacing, stride, origin } = basin;
  const [moreX, moreZ] = [Number(faces === 0), Number(faces === 1)];
  for (let j = 0; j < cells[1] + moreZ; j++) {
    const z = min[1] + (j + (1 - moreZ) / 2) * spacing[1];
    for (let i = 0; i < cells[0] + moreX; i++)
      visit(origin + i + j * stride, min[0] + (i + (1 - moreX) / 2) * spacing[0], z);
  }
}

/** The mean of `value` over the four places round a point, of those that `counts` accepts. NaN if there is none. */
export function interpolate(
  { min, cells, spacing, stride, origin }: Basin,
  point: readonly number[],
  value: (row: number) => number,
  counts: (row: number) => boolean = () => true,
  faces?: number,
): number {
  const [x, z] = point.map((coordinate, k) => {
    const place = (coordinate - min[k]) / spacing[k] - (k === faces ? 0 : 0.5);
    return Math.min(Math.max(place, 0), cells[k] - (k === faces ? 0 : 1));
  });
  const [i, j] = [Math.floor(x), Math.floor(z)];
  let [sum, weights] = [0, 0];
  for (let corner = 0; corner < 4; corner++) {
    const row = origin + i + (corner & 1) + (j + (corner >> 1)) * stride;
    const weight = (corner & 1 ? x - i : i + 1 - x) * (corner >> 1 ? z - j : j + 1 - z);
    if (!counts(row)) continue;
    sum += weight * value(row);
    weights += weight;
  }
  return sum / weights;
}

/** The height of the surface above the top of the region. A dry bank beside the water does not raise it. */
export function surfaceAt({ basin, height, bed }: Pond, point: readonly number[]): number {
  const isWet = (row: number): boolean => height[row] - bed[row] > FILM;
  const level = interpolate(basin, point, (row) => height[row], isWet);
  return Number.isNaN(level) ? interpolate(basin, point, (row) => bed[row]) : level;
}
