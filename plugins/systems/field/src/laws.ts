import { rotateTensorInto, type State } from "@trunnion/core";
import type { Field } from "./description.js";

type Of<Kind extends Field["kind"]> = Extract<Field, { kind: Kind }>;

/** Adds the force of each built-in kind of field on one mover, at the integrator's trial state. */
export class Laws {
  /** The substep. */
  h = 0;
  private readonly inertia = new Float64Array(6);

  constructor(private readonly state: State) {}

  attractor({ position: center, strength, radius }: Of<"attractor">, mover: number, force: Float64Array): void {
    const { position } = this.state.movers.columns;
    const i = 6 * mover;
    const x = center[0] - position[i];
    const y = center[1] - position[i + 1];
    const z = center[2] - position[i + 2];
    const squared = Math.max(x * x + y * y + z * z, radius * radius);
    const scale = (this.mass(mover) * strength) / (squared * Math.sqrt(squared));
    force[i] += scale * x;
    force[i + 1] += scale * y;
    force[i + 2] += scale * z;
  }

  vortex({ position: center, axis, strength, radius }: Of<"vortex">, mover: number, force: Float64Array): void {
    const { position } = this.state.movers.columns;
    const i = 6 * mover;
    const rx = position[i] - center[0];
    const ry = position[i + 1] - center[1];
    const rz = position[i + 2] - center[2];
    const x = axis[1] * rz - axis[2] * ry;
    const y = axis[2] * rx - axis[0] * rz;
    const z = axis[0] * ry - axis[1] * rx;
    const scale = (this.mass(mover) * strength) / Math.max(x * x + y * y + z * z, radius * radius);
    force[i] += scale * x;
    force[i + 1] += scale * y;
    force[i + 2] += scale * z;
  }

  drag({ linear, quadratic }: Of<"drag">, mover: number, force: Float64Array): void {
    const { velocity: v } = this.state.movers.columns;
    const i = 6 * mover;
    const speed = Math.sqrt(v[i] * v[i] + v[i + 1] * v[i + 1] + v[i + 2] * v[i + 2]);
    const resistance = this.capped(linear + quadratic * speed, mover);
    for (let k = 0; k < 3; k++) force[i + k] -= resistance * v[i + k];
  }

  /**
   * The cross-section is that of the solid ellipsoid with the body's mass and inertia. Its squared semi-axes are the
   * eigenvalues of `S = 5 (tr I / 2 - I) / m`, and its shadow along a unit vector `n` has the area `π √(nᵀ adj(S) n)`.
   */
  wind({ velocity: wind, density, dragCoefficient }: Of<"wind">, mover: number, force: Float64Array): void {
    const { body, velocity, rotation } = this.state.movers.columns;
    const { inertia: I } = this;
    const i = 6 * mover;
    const x = wind[0] - velocity[i];
    const y = wind[1] - velocity[i + 1];
    const z = wind[2] - velocity[i + 2];
    rotateTensorInto(this.state.bodies.columns.inertia, 6 * body[mover], rotation, 4 * mover, I, 0);
    const half = (I[0] + I[1] + I[2]) / 2;
    const xx = half - I[0];
    const yy = half - I[1];
    const zz = half - I[2];
    const diagonal =
      x * x * (yy * zz - I[5] * I[5]) + y * y * (xx * zz - I[4] * I[4]) + z * z * (xx * yy - I[3] * I[3]);
    const mixed =
      x * y * (I[4] * I[5] + I[3] * zz) + x * z * (I[3] * I[5] + I[4] * yy) + y * z * (I[3] * I[4] + I[5] * xx);
    const areaTimesSpeed = (5 * Math.PI * Math.sqrt(Math.max(0, diagonal + 2 * mixed))) / this.mass(mover);
    const resistance = this.capped((density * dragCoefficient * areaTimesSpeed) / 2, mover);
    force[i] += resistance * x;
    force[i + 1] += resistance * y;
    force[i + 2] += resistance * z;
  }

  mass(mover: number): number {
    return this.state.bodies.columns.mass[this.state.movers.columns.body[mover]];
  }

  /** At most `m / h`, a resistance can stop a light body within a substep but never throw it back. */
  private capped(resistance: number, mover: number): number {
    return Math.min(resistance, this.mass(mover) / this.h);
  }
}
