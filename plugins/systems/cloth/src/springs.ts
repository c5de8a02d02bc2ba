import { type Integrator, type Motion, Scratch } from "@trunnion/core";
import { DISTANCES, type Ranges } from "@trunnion/points";
import type { Cloth } from "./description.js";
import type { Loom } from "./loom.js";

const MOST_SUBSTEPS = 40;

// Verlet is stable while (ω h)² (1 + 2 β / h) < 4, for dampers of β times the stiffness. By Gershgorin's theorem these
// bounds keep it so: on a spring's k h² times the springs per kilogram at its ends, on β / h, and on a hinge's (ω h)².
const MOST_SPRING = 1.5;
const MOST_DAMPER = 0.1;
const MOST_HINGE = 0.03;

/** The method `mass-spring`: the open cloth as springs and dampers, moved by an integrator. */
export class Springs implements Motion {
  position: Float64Array = new Float64Array();
  velocity: Float64Array = new Float64Array();
  private readonly scratch = new Scratch();
  /** For each spring its two ends, as places in `position`. */
  private ends: Int32Array = new Int32Array();
  /** For each spring its length at rest and its stiffness. */
  private laws: Float64Array = new Float64Array();
  private damper = 0;
  private hingeShare = 1;
  private row = 0;

  constructor(
    private readonly loom: Loom,
    private readonly distances: Ranges<typeof DISTANCES.columns>,
  ) {}

  /** Reads a cloth's springs, and returns the number of substeps that it takes. */
  load(row: number, cloth: Cloth, masses: Float64Array, dt: number): number {
    const { distances, scratch } = this;
    const { a, b, rest, compliance } = distances.columns;
    const lanes: number[] = [];
    const crowding = scratch.float64("crowding", masses.length).fill(0);
    for (let bundle = distances.start(row), end = bundle + distances.count(row); bundle < end; bundle++) {
      for (let first = DISTANCES.stride.a * bundle, at = first; at < first + 4; at++) {
        if (compliance[at] === Infinity) break;
        lanes.push(at);
        crowding[a[at]] += 1 / masses[a[at]];
        crowding[b[at]] += 1 / masses[b[at]];
      }
    }
    const crowdingAt = (at: number): number => Math.max(crowding[a[at]], crowding[b[at]]);
    const stiffestHinge = this.loom.facts.view(row, "stiffestHinge")[0];
    const fastest = lanes.reduce(
      (most, at) => Math.max(most, crowdingAt(at) / (compliance[at] * MOST_SPRING)),
      stiffestHinge / MOST_HINGE,
    );
    const { substeps = Math.max(1, Math.min(MOST_SUBSTEPS, Math.ceil(dt * Math.sqrt(fastest)))) } = cloth;
    const h = cloth.soften ? dt / substeps : 0;

    this.row = row;
    this.damper = cloth.soften ? Math.min(cloth.springDamping, MOST_DAMPER * h) : cloth.springDamping;
    this.hingeShare = Math.min(1, MOST_HINGE / (stiffestHinge * h * h));
    this.position = scratch.float64("position", 3 * masses.length);
    this.velocity = scratch.float64("velocity", 3 * masses.length);
    this.ends = scratch.int32("ends", 2 * lanes.length);
    this.laws = scratch.float64("laws", 2 * lanes.length);
    for (const [spring, at] of lanes.entries()) {
      this.ends[2 * spring] = 3 * a[at];
      this.ends[2 * spring + 1] = 3 * b[at];
      this.laws[2 * spring] = rest[at];
      this.laws[2 * spring + 1] = Math.min(1 / compliance[at], MOST_SPRING / (crowdingAt(at) * h * h));
    }
    return substeps;
  }

  /** Stands in for `Workbench.predict`, and adds to it how the integrator's step differs from a free fall. */
  predict(integrator: Integrator): void {
    const { bench } = this.loom;
    const { h } = bench;
    const { work } = bench;
    const count = work.count;
    const freeVelocity = this.scratch.float64("free", 3 * count);
    for (let point = 0; point < count; point++) {
      const { position, velocity, acceleration } = work.columns;
      for (let axis = 0, i = 3 * point, at = 4 * point; axis < 3; axis++, i++, at++) {
        this.position[i] = position[at];
        this.velocity[i] = velocity[at];
        freeVelocity[i] = velocity[at] + h * acceleration[at];
      }
    }
    integrator.advance(this, h);
    bench.predict();
    const { position, predicted, previous, velocity, ball } = work.columns;
    for (let point = 0; point < count; point++) {
      if (position[4 * point + 3] === 0) continue;
      // A tied point, whose ball has no end, hands its body the impulse that its shift stands for.
      const isTied = ball[4 * point + 3] === Infinity;
      for (let axis = 0, i = 3 * point, at = 4 * point; axis < 3; axis++, i++, at++) {
        const shift = (isTied ? h * this.velocity[i] : this.position[i] - previous[at]) - h * freeVelocity[i];
        position[at] += shift;
        predicted[at] += shift;
        velocity[at] += this.velocity[i] - freeVelocity[i];
      }
    }
  }

  accelerate(out: Float64Array): void {
    out.fill(0);
    this.addSprings(out);
    this.addHinges(out);
    const { position, acceleration } = this.loom.bench.work.columns;
    for (let i = 0, at = 0; i < out.length; i += 3, at += 4) {
      const w = position[at + 3];
      for (let axis = 0; axis < 3; axis++) out[i + axis] = w > 0 ? w * out[i + axis] + acceleration[at + axis] : 0;
    }
  }

  private addSprings(force: Float64Array): void {
    const { position: p, velocity: v, ends, laws, damper } = this;
    for (let i = 0; i < ends.length; i += 2) {
      const a = ends[i];
      const b = ends[i + 1];
      const x = p[b] - p[a];
      const y = p[b + 1] - p[a + 1];
      const z = p[b + 2] - p[a + 2];
      const length = Math.sqrt(x * x + y * y + z * z);
      if (length === 0) continue;
      const inverse = 1 / length;
      const parting = (x * (v[b] - v[a]) + y * (v[b + 1] - v[a + 1]) + z * (v[b + 2] - v[a + 2])) * inverse;
      const pull = laws[i + 1] * (length - laws[i] + damper * parting) * inverse;
      force[a] += pull * x;
      force[a + 1] += pull * y;
      force[a + 2] += pull * z;
      force[b] -= pull * x;
      force[b + 1] -= pull * y;
      force[b + 2] -= pull * z;
    }
  }

  private addHinges(force: Float64Array): void {
    const { position: p } = this;
    const { hinges } = this.loom;
    const { points, weights, rest, compliance } = hinges.columns;
    const stride = hinges.table.layout.stride.points;
    for (let at = stride * hinges.start(this.row), end = at + stride * hinges.count(this.row); at < end; at += stride) {
      const a = 3 * points[at];
      let x = 0;
      let y = 0;
      let z = 0;
      for (let k = at + 1; k < at + 4; k++) {
        const other = 3 * points[k];
        x += weights[k] * (p[other] - p[a]);
        y += weights[k] * (p[other + 1] - p[a + 1]);
        z += weights[k] * (p[other + 2] - p[a + 2]);
      }
      const excess = rest[at] > 0 ? 1 - rest[at] / Math.max(Math.sqrt(x * x + y * y + z * z), 1e-20) : 1;
      const stiffness = (this.hingeShare * excess) / compliance[at];
      for (let k = at; k < at + 4; k++) {
        const point = 3 * points[k];
        force[point] -= stiffness * weights[k] * x;
        force[point + 1] -= stiffness * weights[k] * y;
        force[point + 2] -= stiffness * weights[k] * z;
      }
    }
  }
}
