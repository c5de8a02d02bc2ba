import { type Vec3, vec3 } from "@trunnion/core";
import type { Water } from "./description.js";
import type { Immersion } from "./immersion.js";

/** The water round a collider. */
export interface Flow {
  readonly settings: Water;
  /** Against `up` (m/s²). */
  readonly gravity: number;
  /** Of the surface, with 1 along `up`. */
  readonly normal: Vec3;
  readonly current: Vec3;
  readonly dt: number;
}

/**
 * What water does to one body in one step: `buoyancy + pull - resistance × velocity`, each with six rows for force and
 * torque. It is linear in the velocity, so that the integrator can ask for it at any trial state.
 */
export class Load {
  readonly buoyancy = new Float64Array(6);
  /** The drag of the current on the body if that were still. */
  readonly pull = new Float64Array(6);
  readonly resistance = new Float64Array(36);
  /** The mass of the water that it displaces. */
  displaced = 0;
  /** The speed of the fastest current that it meets. */
  current = 0;
  /** The greatest speed at which the water rises or falls along its sides. */
  tide = 0;
  private readonly line = new Float64Array(6);
  /** Over the area within the waterline: of 1, then of x, y, z, then of xx, yy, zz, xy, xz, yz of the lever of `up`. */
  private readonly plane = new Float64Array(10);

  clear(): void {
    for (const numbers of [this.buoyancy, this.pull, this.resistance]) numbers.fill(0);
    this.displaced = this.current = this.tide = 0;
  }

  /** Adds the wet part of one collider. `velocity` is the body's six, and `gyration` the collider's squared radius of it. */
  add(part: Immersion, flow: Flow, velocity: Float64Array, gyration: number): void {
    const { settings, gravity, current, dt } = flow;
    const { up, linearDrag } = settings;
    const mass = settings.density * part.volume;
    const lift = vec3.scale(flow.normal, mass * gravity);
    const torque = vec3.cross(part.center, lift);
    // A torque that is held through a step comes late, and would feed a swing about the centre of buoyancy.
    const lag = dt * gravity * Math.abs(vec3.dot(part.center, up));
    const [x, y, z] = part.center;
    for (let axis = 0; axis < 3; axis++) {
      this.buoyancy[axis] += lift[axis];
      this.buoyancy[3 + axis] += torque[axis];
      this.aim(x, y, z, Number(axis === 0), Number(axis === 1), Number(axis === 2));
      this.resist(linearDrag * mass, current[axis]);
      this.resistance[7 * (3 + axis)] += mass * (linearDrag * gyration + lag * (1 - Math.abs(up[axis])));
    }
    this.displaced += mass;
    this.current = Math.max(this.current, vec3.length(current));
    this.addFaces(part, flow, velocity);
    if (part.cover < 0 && this.plane[0] > 0) this.addWaterline(part.volume, flow);
  }

  /** Newton's drag: the pressure `ρ Cd u² / 2` on a face that advances at `u`. Three points take a square exactly. */
  private addFaces({ wet, wetCount }: Immersion, { settings, current }: Flow, velocity: Float64Array): void {
    const { plane } = this;
    const [vx, vy, vz, wx, wy, wz] = velocity;
    const [upX, upY, upZ] = settings.up;
    const pressure = (settings.density * settings.dragCoefficient) / 2;
    plane.fill(0);
    for (let at = 0; at < 9 * wetCount; at += 9) {
      const ax = wet[at + 3] - wet[at];
      const ay = wet[at + 4] - wet[at + 1];
      const az = wet[at + 5] - wet[at + 2];
      const bx = wet[at + 6] - wet[at];
      const by = wet[at + 7] - wet[at + 1];
      const bz = wet[at + 8] - wet[at + 2];
      const nx = ay * bz - az * by;
      const ny = az * bx - ax * bz;
      const nz = ax * by - ay * bx;
      const twiceArea = Math.sqrt(nx * nx + ny * ny + nz * nz);
      if (twiceArea === 0) continue;
      const unit = 1 / twiceArea;
      const stream = (nx * current[0] + ny * current[1] + nz * current[2]) * unit;
      // The wet faces and the area within the waterline close the wet part, so their shadows cancel.
      const shadow = -(nx * upX + ny * upY + nz * upZ) / 6;
      for (let from = 0, to = 6; from < 9; to = from, from += 3) {
        const x = (wet[at + from] + wet[at + to]) / 2;
        const y = (wet[at + from + 1] + wet[at + to + 1]) / 2;
        const z = (wet[at + from + 2] + wet[at + to + 2]) / 2;
        const speed =
          (nx * (vx + wy * z - wz * y) + ny * (vy + wz * x - wx * z) + nz * (vz + wx * y - wy * x)) * unit - stream;
        if (speed > 0) {
          this.aim(x, y, z, nx * unit, ny * unit, nz * unit);
          this.resist((pressure * twiceArea * speed) / 6, stream);
        }
        const tx = y * upZ - z * upY;
        const ty = z * upX - x * upZ;
        const tz = x * upY - y * upX;
        plane[0] += shadow;
        plane[1] += shadow * tx;
        plane[2] += shadow * ty;
        plane[3] += shadow * tz;
        plane[4] += shadow * tx * tx;
        plane[5] += shadow * ty * ty;
        plane[6] += shadow * tz * tz;
        plane[7] += shadow * tx * ty;
        plane[8] += shadow * tx * tz;
        plane[9] += shadow * ty * tz;
      }
    }
  }

  /** Damps bobbing and rolling, and foresees the buoyancy that they will add in this step, as backward Euler does. */
  private addWaterline(volume: number, { settings, gravity, dt }: Flow): void {
    const { plane, resistance } = this;
    const { up, density, bobDamping } = settings;
    const perArea = density * (2 * bobDamping * Math.sqrt((gravity * volume) / plane[0]) + gravity * dt);
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 3; j++) {
        resistance[6 * i + j] += perArea * plane[0] * up[i] * up[j];
        resistance[6 * i + 3 + j] += perArea * up[i] * plane[1 + j];
        resistance[6 * (3 + j) + i] += perArea * up[i] * plane[1 + j];
        resistance[6 * (3 + i) + 3 + j] += perArea * plane[i === j ? 4 + i : 6 + i + j];
      }
    }
  }

  /** Sets `line` to the force and torque of a unit push along a direction, at a place. */
  private aim(x: number, y: number, z: number, nx: number, ny: number, nz: number): void {
    const { line } = this;
    line[0] = nx;
    line[1] = ny;
    line[2] = nz;
    line[3] = y * nz - z * ny;
    line[4] = z * nx - x * nz;
    line[5] = x * ny - y * nx;
  }

  /** Adds a dashpot along `line`, in water that moves along it at `stream`. */
  private resist(coefficient: number, stream: number): void {
    const { line, pull, resistance } = this;
    const fx = line[0];
    const fy = line[1];
    const fz = line[2];
    const tx = line[3];
    const ty = line[4];
    const tz = line[5];
    for (let i = 0; i < 6; i++) {
      const scaled = coefficient * line[i];
      pull[i] += scaled * stream;
      resistance[6 * i] += scaled * fx;
      resistance[6 * i + 1] += scaled * fy;
      resistance[6 * i + 2] += scaled * fz;
      resistance[6 * i + 3] += scaled * tx;
      resistance[6 * i + 4] += scaled * ty;
      resistance[6 * i + 5] += scaled * tz;
    }
  }
}
