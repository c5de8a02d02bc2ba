import type { RangeTask, TableOf, Tables, Threads } from "@trunnion/core";
import type { POINTS } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import type { Flight } from "./flight.js";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

/** Particles for each thread, at least. */
const GRAIN = 8192;

/** A state far from the other trials, and how well the map must foretell its step. */
const [FAR_PLACE, FAR_SPEED] = [1024, -512];
const AGREEMENT = 1e-9;

type Exports = { glide: RangeTask };

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);

/**
 * Under gravity and damping alone, an integrator's whole step is the same affine map for every particle. It is found
 * from trial particles, and applied to the real ones in SIMD.
 */
export class Glide {
  private readonly step: TableOf<typeof layout.tables.step>;
  private readonly module: SimdInstance<Exports>;
  private readonly position = new Float64Array(9);
  private readonly velocity = new Float64Array(9);

  constructor(
    owner: Tables,
    points: TableOf<typeof POINTS>,
    private readonly threads: Threads,
  ) {
    this.step = owner.create(layout.tables.step);
    this.step.push();
    this.module = instantiate(owner, { points, step: this.step });
  }

  /** Finds the map. False if the integrator's step is no such map, as when it caps speeds. */
  measure(flight: Flight, dt: number, substeps: number): boolean {
    const { position: x, velocity: v } = this;
    x.fill(0).fill(FAR_PLACE, 6);
    v.fill(0).fill(1, 3).fill(FAR_SPEED, 6);
    flight.advance(x, v, dt, substeps);
    const { fall, gain, carried, kept } = this.step.columns;
    fall.set(x.subarray(0, 3));
    gain.set(v.subarray(0, 3));
    carried[0] = x[3] - x[0];
    kept[0] = v[3] - v[0];
    let error = 0;
    for (let axis = 0; axis < 3; axis++) {
      error += Math.abs(FAR_PLACE + carried[0] * FAR_SPEED + fall[axis] - x[6 + axis]);
      error += Math.abs(kept[0] * FAR_SPEED + gain[axis] - v[6 + axis]);
    }
    return error < AGREEMENT;
  }

  /** Moves the rows [begin, end) of the points. */
  run(begin: number, end: number): void {
    this.threads.run(this.module, "glide", begin, end, GRAIN);
  }
}
