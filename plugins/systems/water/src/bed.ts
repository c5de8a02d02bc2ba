import type { ShapeLibrary, State } from "@trunnion/core";
import { Box, Hit, Probe, quat, vec3 } from "@trunnion/core";
import { type Geometry, raycast, type Surface, Triangle } from "@trunnion/shapes";
import { type Basin, eachCell, type Pond } from "./basin.js";

/** Land is looked for up to this far above the still surface (m). */
const HIGHEST = 1e4;
/** How far below the surface a thin wall is looked for, and how far within it its top (m). */
const SKIN = 1e-4;

/** Finds the bed of a basin among the static colliders. What it remembers only saves work. */
export class Beds {
  /** The colliders from which each basin's bed was last found. */
  private readonly known = new WeakMap<Basin, string>();
  private readonly ray = new Probe();
  private readonly hit = new Hit();
  private readonly triangle = new Triangle();

  constructor(
    private readonly state: State,
    private readonly shapes: ShapeLibrary,
  ) {}

  /** Where the bed has risen the surface stays, and where it has fallen the water falls with it. */
  update({ basin, bed, height }: Pond, colliders: readonly number[]): void {
    const { pose, shape } = this.state.colliders.columns;
    const { digest } = this.state.shapes.columns;
    const stamp = colliders
      .map((row) => [digest.subarray(2 * shape[row], 2 * shape[row] + 2), pose.subarray(7 * row, 7 * row + 7)])
      .join();
    if (this.known.get(basin) === stamp) return;
    this.known.set(basin, stamp);
    const found = new Float32Array(basin.size).fill(-basin.depth);
    for (const collider of colliders) {
      this.eachColumn(basin, collider, (row) => (found[row] = Math.max(found[row], this.topOf(basin, collider))));
    }
    const coarse = found.slice();
    for (const collider of colliders) this.raiseWalls(basin, collider, coarse, found);
    eachCell(basin, (row) => {
      if (found[row] === bed[row]) return;
      height[row] = Math.max(found[row], height[row] + Math.min(0, found[row] - bed[row]));
      bed[row] = found[row];
    });
  }

  /** Visits the cells under a collider's box, and those just before it, with the ray in the column of each. */
  private eachColumn(basin: Basin, collider: number, visit: (row: number, i: number, j: number) => void): void {
    const { axes, min, spacing, cells, stride, origin } = basin;
    const { box } = this.state.colliders.columns;
    const index = (k: number, corner: number): number =>
      (box[Box.stride * collider + corner + axes[k]] - min[k]) / spacing[k] - 0.5;
    const [firstI, firstJ] = cells.map((_, k) => Math.max(0, Math.floor(index(k, Box.min))));
    const [lastI, lastJ] = cells.map((count, k) => Math.min(count - 1, index(k, Box.max)));
    for (let j = firstJ; j <= lastJ; j++) {
      for (let i = firstI; i <= lastI; i++) {
        this.ray.origin[axes[0]] = min[0] + (i + 0.5) * spacing[0];
        this.ray.origin[axes[1]] = min[1] + (j + 0.5) * spacing[1];
        visit(origin + i + j * stride, i, j);
      }
    }
  }

  /** A wall that breaks the still surface between the centres of two wet cells fills the nearer one. */
  private raiseWalls(basin: Basin, collider: number, coarse: Float32Array, found: Float32Array): void {
    const { ray, hit } = this;
    const { axes, vertical, sense, top, spacing, cells, stride } = basin;
    const { pose, shape: shapeOf } = this.state.colliders.columns;
    const shape = this.shapes.rows[shapeOf[collider]] as Geometry;
    if (shape.type === "plane" || shape.type === "heightfield") return;
    this.eachColumn(basin, collider, (row, i, j) => {
      for (let k = 0; k < 2; k++) {
        const next = row + (k ? stride : 1);
        if ((k ? j : i) + 1 === cells[k] || Math.max(coarse[row], coarse[next]) >= -SKIN) continue;
        ray.origin[vertical] = top - sense * SKIN;
        ray.direction.fill(0)[axes[k]] = 1;
        if (!raycast(shape, pose, 7 * collider, ray, spacing[k], hit)) continue;
        const [nearer, start] = [hit.distance < spacing[k] / 2 ? row : next, ray.origin[axes[k]]];
        ray.origin[axes[k]] += hit.distance + SKIN;
        const crown = shape.type === "mesh" ? this.crownOf(basin, collider, shape) : this.topOf(basin, collider);
        found[nearer] = Math.max(found[nearer], crown, 0);
        ray.origin[axes[k]] = start;
      }
    });
  }

  /** The highest corner of the triangle that was last hit. A ray from above would miss an upright one. */
  private crownOf({ vertical, sense, top }: Basin, collider: number, shape: Surface): number {
    const { pose } = this.state.colliders.columns;
    shape.triangle(this.hit.triangle, this.triangle);
    const rotation = quat.read(pose, 7 * collider + 3);
    const heights = [0, 3, 6].map((at) => quat.rotate(rotation, vec3.read(this.triangle.corners, at))[vertical]);
    return Math.max(...heights.map((height) => sense * (pose[7 * collider + vertical] + height - top)));
  }

  /** The top of a collider in the ray's column, if it reaches below the still surface there. A bridge does not. */
  private topOf(basin: Basin, collider: number): number {
    const { hit } = this;
    const shape = this.shapes.rows[this.state.colliders.columns.shape[collider]] as Geometry;
    if (shape.type !== "mesh" && shape.type !== "heightfield") {
      if (!this.cast(basin, collider, 0, -1, basin.depth)) return -Infinity;
      if (hit.distance > 0) return -hit.distance;
      return this.cast(basin, collider, HIGHEST, -1, HIGHEST) ? HIGHEST - hit.distance : 0;
    }
    const facesUp = (): boolean => {
      shape.triangle(hit.triangle, this.triangle);
      const rotation = quat.read(this.state.colliders.columns.pose, 7 * collider + 3);
      return basin.sense * quat.rotate(rotation, vec3.read(this.triangle.normal))[basin.vertical] > 0;
    };
    // Within a solid, the way down ends at the back of a triangle. A mesh that is not solid may be wound either way.
    if (this.cast(basin, collider, 0, -1, HIGHEST) && (!shape.solid || facesUp())) return -hit.distance;
    return this.cast(basin, collider, 0, 1, HIGHEST) && facesUp() ? hit.distance : -Infinity;
  }

  private cast({ vertical, sense, top }: Basin, collider: number, height: number, way: number, reach: number): boolean {
    const { pose, shape } = this.state.colliders.columns;
    this.ray.origin[vertical] = top + sense * height;
    this.ray.direction.fill(0)[vertical] = sense * way;
    return raycast(this.shapes.rows[shape[collider]] as Geometry, pose, 7 * collider, this.ray, reach, this.hit);
  }
}
