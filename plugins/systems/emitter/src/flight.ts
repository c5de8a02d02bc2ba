import type { Integrator, Motion, Vec3 } from "@trunnion/core";
import type { PointFields } from "@trunnion/points";
import type { Emitter } from "./description.js";

/** The coordinates of so many particles stay in the processor's first cache through all the substeps. */
export const BLOCK = 3 * 256;

/** Particles under gravity, damping, fields and wind, as a motion for the world's integrator. */
export class Flight implements Motion {
  position: Float64Array = new Float64Array();
  velocity: Float64Array = new Float64Array();
  feelsFields = false;
  private readonly gravities = new Float64Array(BLOCK);
  private settings!: Readonly<Emitter>;
  private h = 0;

  constructor(
    private readonly integrator: Integrator,
    private readonly fields: PointFields,
  ) {}

  prepare(settings: Readonly<Emitter>, gravity: Vec3): void {
    this.settings = settings;
    this.feelsFields = this.fields.active;
    for (let i = 0; i < BLOCK; i++) this.gravities[i] = settings.gravityScale * gravity[i % 3];
  }

  /** Moves at most a block. */
  advance(position: Float64Array, velocity: Float64Array, duration: number, substeps: number): void {
    this.position = position;
    this.velocity = velocity;
    this.h = duration / substeps;
    for (let substep = 0; substep < substeps; substep++) this.integrator.advance(this, this.h);
  }

  accelerate(out: Float64Array): void {
    const { velocity, gravities } = this;
    const { length } = out;
    const damping = Math.min(this.settings.damping, 1 / this.h);
    if (length === BLOCK) out.set(gravities);
    else for (let i = 0; i < length; i++) out[i] = gravities[i];
    if (this.feelsFields) this.addFields(out, damping);
    else if (damping > 0) for (let i = 0; i < length; i++) out[i] -= damping * velocity[i];
  }

  /** Together, the rates of slowing are capped at 1/h, so they can stop a particle but never throw it back. */
  private addFields(out: Float64Array, damping: number): void {
    const { velocity } = this;
    const { mass, radius, dragCoefficient } = this.settings;
    const { acceleration, resistance, wind, density } = this.fields.sample(this.position, velocity, mass);
    const sail = (dragCoefficient * Math.PI * radius * radius) / (2 * mass);
    for (let point = 0, at = 0; at < out.length; point++, at += 3) {
      const x = wind[at] - velocity[at];
      const y = wind[at + 1] - velocity[at + 1];
      const z = wind[at + 2] - velocity[at + 2];
      const blown = density[point] * sail * Math.sqrt(x * x + y * y + z * z);
      const rate = blown + resistance[point] + damping;
      const share = 1 / Math.max(1, rate * this.h);
      for (let i = at; i < at + 3; i++) out[i] += acceleration[i] + share * (blown * wind[i] - rate * velocity[i]);
    }
  }
}
