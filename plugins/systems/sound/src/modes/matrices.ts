import { type Vec3, vec3 } from "@trunnion/core";
import { lameConstants } from "@trunnion/elasticity";
import type { Grid } from "./grid.js";
import { integralsOf, MASS_TERM, pairCount, pairOf } from "./integrals.js";
import { Skyline } from "./skyline.js";
import { ORDER } from "./splines.js";

/** A node that has less than this share of the mass is left out. */
const LEAST_MASS = 1e-16;

/** The stiffness K and the mass M of a body of unit modulus and density. A node's three unknowns follow the grid's `order`. */
export class Matrices {
  /** For each node of the grid, with the last axis innermost: its first unknown, or -1 if it is outside the body. */
  readonly unknowns: Int32Array;
  readonly size: number;
  readonly volume: number;
  /** Well below the lowest eigenvalue of a plate or a bar. It makes `K + shift M` definite. */
  readonly shift: number;
  /** `K + shift M`, factored. */
  readonly shifted: Skyline;
  /** The nodes in use, by their splines along each axis. */
  private readonly nodes: Vec3[] = [];
  /** For each of them, the first unknown of each node that it overlaps, and their entry of M. */
  private readonly masses: { others: Int32Array; values: Float64Array }[] = [];

  constructor(
    private readonly grid: Grid,
    poissonRatio: number,
  ) {
    const [x, y, z] = grid.splines;
    const terms = integralsOf(grid);
    const mass = terms[MASS_TERM];
    const [pairsY, pairsZ] = [pairCount(y), pairCount(z)];
    const pairAt = (a: Vec3, b: Vec3): number =>
      (pairOf(a[0], b[0]) * pairsY + pairOf(a[1], b[1])) * pairsZ + pairOf(a[2], b[2]);
    this.volume = mass.reduce((sum, entry) => sum + entry);
    this.unknowns = new Int32Array(x.count * y.count * z.count).map((_, index) => {
      const node: Vec3 = [
        Math.floor(index / (y.count * z.count)),
        Math.floor(index / z.count) % y.count,
        index % z.count,
      ];
      return mass[pairAt(node, node)] > LEAST_MASS * this.volume ? 3 * (this.nodes.push(node) - 1) : -1;
    });
    this.size = 3 * this.nodes.length;
    const length = x.high - x.low;
    const slenderness = this.volume / (length * length * length * (y.high - y.low));
    this.shift = slenderness * slenderness;
    for (const a of this.nodes) {
      const others: number[] = [];
      for (const [index, b] of this.nodes.entries()) {
        const overlaps =
          Math.abs(a[0] - b[0]) < ORDER && Math.abs(a[1] - b[1]) < ORDER && Math.abs(a[2] - b[2]) < ORDER;
        if (overlaps && mass[pairAt(a, b)] > 0) others.push(index);
      }
      const values = Float64Array.from(others, (other) => mass[pairAt(a, this.nodes[other])]);
      this.masses.push({ others: Int32Array.from(others, (other) => 3 * other), values });
    }

    const { mu, lambda } = lameConstants(1, poissonRatio);
    this.shifted = new Skyline(new Int32Array(this.size).map((_, row) => this.masses[Math.floor(row / 3)].others[0]));
    for (const [node, { others }] of this.masses.entries()) {
      for (const other of others.filter((first) => first <= 3 * node)) {
        const at = pairAt(this.nodes[node], this.nodes[other / 3]);
        const diagonal = mu * (terms[0][at] + terms[4][at] + terms[8][at]) + this.shift * mass[at];
        for (let i = 0; i < 3; i++) {
          for (let j = 0; j < 3 && other + j <= 3 * node + i; j++) {
            const entry = lambda * terms[3 * i + j][at] + mu * terms[3 * j + i][at];
            this.shifted.set(3 * node + i, other + j, i === j ? entry + diagonal : entry);
          }
        }
      }
    }
    this.shifted.factor();
  }

  /** `M vector`. */
  weigh(vector: Float64Array): Float64Array {
    const out = new Float64Array(this.size);
    for (let node = 0; node < this.masses.length; node++) {
      const { others, values } = this.masses[node];
      let x = 0;
      let y = 0;
      let z = 0;
      for (let k = 0; k < others.length; k++) {
        x += values[k] * vector[others[k]];
        y += values[k] * vector[others[k] + 1];
        z += values[k] * vector[others[k] + 2];
      }
      out[3 * node] = x;
      out[3 * node + 1] = y;
      out[3 * node + 2] = z;
    }
    return out;
  }

  /** The three translations and the three rotations, which make no sound. */
  rigidMotions(): Float64Array[] {
    const { splines } = this.grid;
    const places = this.nodes.map((node) => node.map((spline, k) => splines[k].centre(spline) - splines[k].low));
    return [0, 1, 2].flatMap((k) => {
      const axis = [0, 1, 2].map((other) => Number(other === k));
      const motions = [places.flatMap(() => axis), places.flatMap((place) => vec3.cross(axis, place))];
      return motions.map((motion) => Float64Array.from(motion));
    });
  }
}
