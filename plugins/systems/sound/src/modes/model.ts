import { quat, type Vec3, vec3 } from "@trunnion/core";
import type { Grid } from "./grid.js";
import { lowestModes, type Mode } from "./lanczos.js";
import { Matrices } from "./matrices.js";
import { ORDER } from "./splines.js";

/** The modes of a free body whose Young's modulus and density are 1. They scale to any material of its Poisson's ratio. */
export class ModalModel {
  readonly modes: readonly Mode[];
  readonly volume: number;
  /** Of the box round it. */
  readonly area: number;
  private readonly unknowns: Int32Array;

  constructor(
    private readonly grid: Grid,
    poissonRatio: number,
    count: number,
  ) {
    const matrices = new Matrices(grid, poissonRatio);
    const [x, y, z] = vec3.sub(grid.solid.high, grid.solid.low);
    this.modes = lowestModes(matrices, count);
    this.volume = matrices.volume;
    this.area = 2 * (x * y + y * z + z * x);
    this.unknowns = matrices.unknowns;
  }

  /** The speed that each mode gets from an impulse at the surface nearest to a point, both in the body's frame. */
  excitation(impulse: Vec3, point: Vec3): Float64Array {
    const { rotation, solid, order, splines } = this.grid;
    const place = solid.nearestSurface(quat.unrotate(rotation, point));
    const turned = quat.unrotate(rotation, impulse);
    const push = order.map((axis) => turned[axis]);
    const cells = splines.map((along, k) => along.evaluate(place[order[k]]));
    const [x, y, z] = splines;
    const speeds = new Float64Array(this.modes.length);
    for (let node = 0; node < ORDER * ORDER * ORDER; node++) {
      const [i, j, k] = [node >> 4, (node >> 2) & 3, node & 3];
      const at = this.unknowns[((cells[0] + i) * y.count + cells[1] + j) * z.count + cells[2] + k];
      const weight = x.values[i] * y.values[j] * z.values[k];
      for (let mode = 0; mode < speeds.length && at >= 0; mode++) {
        const { shape } = this.modes[mode];
        speeds[mode] += weight * (shape[at] * push[0] + shape[at + 1] * push[1] + shape[at + 2] * push[2]);
      }
    }
    return speeds;
  }
}
