import type { ShapeLibrary, State } from "@trunnion/core";
import { Box, Hit } from "@trunnion/core";
import { closestPoint, type Geometry } from "@trunnion/shapes";
import type { Grid } from "./grid.js";
import type { Machine } from "./machine.js";

/** The cells that a collider fills, and what they were worked out for. */
interface Footprint {
  readonly shape: Geometry;
  readonly pose: Float64Array;
  /** The three indices of the first cell of each run along X, and its length. */
  readonly runs: readonly number[];
}

/** Turns colliders into runs of solid cells. What it remembers only saves work. */
export class Obstacles {
  private readonly known = new WeakMap<Grid, Map<number, Footprint>>();
  private readonly hit = new Hit();
  private readonly point = new Float64Array(3);
  /** The first cell and the length of each run that was last listed. */
  private listed: number[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly state: State,
    private readonly shapes: ShapeLibrary,
  ) {}

  /** Fills the table `solids`, and says whether its cells differ from those of the last call. May move tables. */
  list(grid: Grid, colliders: readonly number[]): boolean {
    const { solids } = this.machine.tables;
    const before = this.known.get(grid);
    const now = new Map(colliders.map((row) => [row, this.footprint(grid, row, before?.get(row))]));
    this.known.set(grid, now);
    solids.resize([...now.values()].reduce((sum, { runs }) => sum + runs.length / 4, 0));
    const { first, length, velocity, shear } = solids.columns;
    const { center, velocity: motion } = this.state.bodies.columns;
    const { min, spacing, stride } = grid;
    const listed: number[] = [];
    for (const [collider, { runs }] of now) {
      const body = this.state.colliders.columns.body[collider];
      const [vx, vy, vz, wx, wy, wz] = motion.subarray(6 * body, 6 * body + 6);
      for (let at = 0, run = listed.length / 2; at < runs.length; at += 4, run++) {
        const x = min[0] + (runs[at] + 0.5) * spacing[0] - center[3 * body];
        const y = min[1] + (runs[at + 1] + 0.5) * spacing[1] - center[3 * body + 1];
        const z = min[2] + (runs[at + 2] + 0.5) * spacing[2] - center[3 * body + 2];
        first[run] = runs[at] + runs[at + 1] * stride[1] + runs[at + 2] * stride[2];
        length[run] = runs[at + 3];
        velocity[3 * run] = vx + wy * z - wz * y;
        velocity[3 * run + 1] = vy + wz * x - wx * z;
        velocity[3 * run + 2] = vz + wx * y - wy * x;
        shear[3 * run + 1] = wz * spacing[0];
        shear[3 * run + 2] = -wy * spacing[0];
        listed.push(first[run], length[run]);
      }
    }
    const same = listed.length === this.listed.length && listed.every((value, at) => value === this.listed[at]);
    this.listed = listed;
    return !same;
  }

  private footprint(grid: Grid, collider: number, last: Footprint | undefined): Footprint {
    const { columns } = this.state.colliders;
    const shape = this.shapes.rows[columns.shape[collider]] as Geometry;
    const pose = columns.pose.slice(7 * collider, 7 * collider + 7);
    if (last?.shape === shape && last.pose.every((value, at) => value === pose[at])) return last;
    // Of two cells on either side of a sheet, one is within half a cell of it. So what is thin is thickened to that.
    const margin = Math.max(0, 0.501 * grid.unit - (shape.concave ? 0 : shape.innerRadius));
    const index = (axis: number, corner: number, offset: number): number =>
      (columns.box[Box.stride * collider + corner + axis] + offset - grid.min[axis]) / grid.spacing[axis] - 0.5;
    const low = grid.cells.map((_, axis) => Math.max(0, Math.ceil(index(axis, Box.min, -margin))));
    const high = grid.cells.map((count, axis) => Math.min(count - 1, Math.floor(index(axis, Box.max, margin))));
    const { point, hit } = this;
    /** The first solid cell of the line from `start` to `stop`. No cell nearer than the shape is can be in it. */
    const seek = (start: number, stop: number, way: number): number => {
      let i = start;
      while (way * (stop - i) >= 0) {
        point[0] = grid.min[0] + (i + 0.5) * grid.spacing[0];
        const reach = way * (stop - i) * grid.spacing[0] + margin;
        if (!closestPoint(shape, pose, 0, point, reach, hit)) return stop + way;
        if (hit.distance <= margin) break;
        i += way * Math.max(1, Math.floor((hit.distance - margin) / grid.spacing[0]));
      }
      return i;
    };
    const runs: number[] = [];
    for (let k = low[2]; k <= high[2]; k++) {
      point[2] = grid.min[2] + (k + 0.5) * grid.spacing[2];
      for (let j = low[1]; j <= high[1]; j++) {
        point[1] = grid.min[1] + (j + 0.5) * grid.spacing[1];
        for (let i = seek(low[0], high[0], 1); i <= high[0]; i = shape.concave ? seek(i + 1, high[0], 1) : Infinity) {
          runs.push(i, j, k, shape.concave ? 1 : Math.max(1, seek(high[0], i, -1) + 1 - i));
        }
      }
    }
    return { shape, pose, runs };
  }
}
