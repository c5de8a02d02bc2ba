import type { State, SystemHost } from "@trunnion/core";
import { BodyFlag, NONE, vec3 } from "@trunnion/core";
import { Load } from "./load.js";

/** The most that resistance times the substep may be over mass, summed over a body's six motions. 2 is unstable. */
const STIFFEST = 1.5;
/** A free body that displaces more than this many times its mass responds as if it had that share of the water's. */
const LIGHTEST = 20;
/** A body stays awake in a current faster than this (m/s). */
const STIRRING = 0.01;
/** And while the surface round it moves faster than this (m/s). */
const RISING = 5e-4;
/** And if it touches nothing, until its buoyancy is within this share of its weight. */
const BALANCE = 0.002;

/** The loads on the bodies in this step, and the forces that the integrator gets from them. */
export class Floats {
  private readonly loads = new Map<number, Load>();
  private readonly pool: Load[] = [];
  /** The bodies that a joint or another dynamic body bears on. It is known once the solver has begun. */
  private held: Set<number> | undefined;

  constructor(
    private readonly state: State,
    private readonly host: SystemHost,
  ) {}

  clear(): void {
    this.loads.clear();
    this.held = undefined;
  }

  loadOn(body: number): Load {
    let load = this.loads.get(body);
    if (load) return load;
    this.pool[this.loads.size] ??= new Load();
    load = this.pool[this.loads.size];
    load.clear();
    this.loads.set(body, load);
    return load;
  }

  /** Keeps awake the bodies that the water would move. May move tables. */
  stir(): void {
    for (const [body, { buoyancy, current, tide }] of this.loads) {
      const { mass, gravityScale, jointCount, firstCollider } = this.state.bodies.columns;
      const { next, contactCount } = this.state.colliders.columns;
      let isFree = jointCount[body] === 0;
      for (let row = firstCollider[body]; row !== NONE; row = next[row]) isFree &&= contactCount[row] === 0;
      const weight = vec3.scale(this.state.settings.gravity, mass[body] * gravityScale[body]);
      const isPushed = vec3.length(vec3.add(weight, buoyancy)) > BALANCE * vec3.length(weight);
      if (current > STIRRING || tide > RISING || (isFree && isPushed)) this.host.wake(body);
    }
  }

  /**
   * The water would throw a very light body about faster than a substep can follow. Its resistance is then scaled down,
   * and if it is free so is every other force, which is the same as giving it some of the water's mass.
   */
  addForces(force: Float64Array, h: number): void {
    const { bodies, movers, bodyMovers, settings } = this.state;
    const { velocity, inverseMass, inverseInertia: J } = movers.columns;
    const { mass, gravityScale, force: applied } = bodies.columns;
    this.held ??= this.findHeld();
    for (const [body, { buoyancy, pull, resistance: R, displaced }] of this.loads) {
      const mover = bodyMovers.columns.mover[body];
      if (mover === NONE) continue;
      const at = 6 * mover;
      let rate = 2 * (J[at + 3] * R[22] + J[at + 4] * R[23] + J[at + 5] * R[29]);
      for (let k = 0; k < 3; k++) rate += inverseMass[3 * mover + k] * R[7 * k] + J[at + k] * R[21 + 7 * k];
      const isHeld = this.held.has(body);
      const share = Math.min(1, STIFFEST / Math.abs(h * rate), isHeld ? 1 : (LIGHTEST * mass[body]) / displaced);
      for (let i = 0; i < 6; i++) {
        let drag = pull[i];
        for (let j = 0; j < 6; j++) drag -= R[6 * i + j] * velocity[at + j];
        const known = applied[6 * body + i] + (i < 3 ? mass[body] * gravityScale[body] * settings.gravity[i] : 0);
        force[at + i] += share * drag + buoyancy[i] - (isHeld ? 0 : (1 - share) * (buoyancy[i] + known));
      }
    }
  }

  private findHeld(): Set<number> {
    const { bodies, movers, contactConstraints } = this.state;
    const { flags, jointCount } = bodies.columns;
    const { moverA, moverB } = contactConstraints.columns;
    const held = new Set([...this.loads.keys()].filter((body) => jointCount[body] > 0));
    for (let contact = 0; contact < contactConstraints.count; contact++) {
      const a = movers.columns.body[moverA[contact]];
      const b = movers.columns.body[moverB[contact]];
      if (flags[a] & flags[b] & BodyFlag.dynamic) held.add(a).add(b);
    }
    return held;
  }
}
