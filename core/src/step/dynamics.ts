import { LIMITS } from "../constants.js";
import { copyFour, copySix } from "../math/copy.js";
import { Scratch } from "../memory/scratch.js";
import { worldInverseInertia } from "../model/mass.js";
import type { Integrator, Motion } from "../slots/integrator.js";
import type { Dynamics, ForceSource } from "../slots/solver.js";
import { BodyFlag } from "../state/bodies.js";
import type { State } from "../state/state.js";
import { LinearKicks } from "./linear-kicks.js";
import { accelerateSteadily, SteadyKick } from "./steady-kick.js";
import { Turner } from "./turn.js";

/** The smooth forces on the movers, as a motion for the integrator. */
class MoverMotion implements Motion {
  position: Float64Array = new Float64Array(0);
  velocity: Float64Array = new Float64Array(0);
  /** From gravity and applied forces. */
  steady: Float64Array = new Float64Array(0);
  h = 0;
  /** The substep for which the rates of damping were worked out in this step. */
  rated = Number.NaN;
  sources: readonly ForceSource[] = [];
  extra: ForceSource | undefined;
  readonly damped: number[] = [];
  readonly torqued: number[] = [];
  /** Bodies that met a force too large to integrate. It is left out, so that it cannot reach their neighbours. */
  readonly overloaded = new Set<number>();
  private readonly scratch = new Scratch();
  private readonly inverseInertia = new Float64Array(6);

  constructor(private readonly state: State) {}

  /** Whether each coordinate's acceleration depends on nothing but its own velocity. */
  get isSteady(): boolean {
    return this.torqued.length + this.sources.length === 0;
  }

  get isTorqueFree(): boolean {
    return this.isSteady && this.damped.length === 0;
  }

  /** The linear and the angular rate of damping of each mover in a substep of `h`, unless none has any. */
  ratesOf(h: number): Float64Array | undefined {
    const { damped } = this;
    if (damped.length === 0) return undefined;
    const rates = this.scratch.float64("rates", this.steady.length / 3);
    if (h === this.rated) return rates;
    const { body } = this.state.movers.columns;
    const { damping } = this.state.bodies.columns;
    rates.fill(0);
    for (let i = 0; i < damped.length; i++) {
      const mover = damped[i];
      // Capped at 1/h, damping can stop a body within a substep but never reverse it.
      rates[2 * mover] = Math.min(damping[2 * body[mover]], 1 / h);
      rates[2 * mover + 1] = Math.min(damping[2 * body[mover] + 1], 1 / h);
    }
    this.rated = h;
    return rates;
  }

  accelerate(out: Float64Array): void {
    const { body } = this.state.movers.columns;
    const { force: applied } = this.state.bodies.columns;
    accelerateSteadily(out, this.steady, this.ratesOf(this.h), this.velocity);
    for (const mover of this.torqued) this.addTorque(mover, applied, 6 * body[mover] + 3, out);
    if (this.sources.length > 0 || this.extra) this.addSources(out);
  }

  /** Adds the acceleration of the force at `force[at]`. */
  addForce(mover: number, force: Float64Array, at: number, out: Float64Array): void {
    const { inverseMass } = this.state.movers.columns;
    const x = inverseMass[3 * mover] * force[at];
    const y = inverseMass[3 * mover + 1] * force[at + 1];
    const z = inverseMass[3 * mover + 2] * force[at + 2];
    this.add(mover, x, y, z, out, 6 * mover);
  }

  private addTorque(mover: number, torque: Float64Array, at: number, out: Float64Array): void {
    const { body, rotation } = this.state.movers.columns;
    const J = this.inverseInertia;
    worldInverseInertia(this.state.bodies.columns, body[mover], rotation, 4 * mover, J, 0);
    const x = J[0] * torque[at] + J[3] * torque[at + 1] + J[4] * torque[at + 2];
    const y = J[3] * torque[at] + J[1] * torque[at + 1] + J[5] * torque[at + 2];
    const z = J[4] * torque[at] + J[5] * torque[at + 1] + J[2] * torque[at + 2];
    this.add(mover, x, y, z, out, 6 * mover + 3);
  }

  private add(mover: number, x: number, y: number, z: number, out: Float64Array, at: number): void {
    if (!((Math.abs(x) + Math.abs(y) + Math.abs(z)) * this.h <= 1e4 * LIMITS.speed)) {
      this.overloaded.add(this.state.movers.columns.body[mover]);
      return;
    }
    out[at] += x;
    out[at + 1] += y;
    out[at + 2] += z;
  }

  private addSources(out: Float64Array): void {
    const { movers, bodies } = this.state;
    const force = this.scratch.float64("force", 6 * movers.count).fill(0);
    for (const source of this.sources) source.addForces(force, this.h);
    this.extra?.addForces(force, this.h);
    const { body } = movers.columns;
    const { flags } = bodies.columns;
    for (let mover = 0, at = 0; at < out.length; mover++, at += 6) {
      if (!(flags[body[mover]] & BodyFlag.dynamic)) continue;
      this.addForce(mover, force, at, out);
      if (force[at + 3] !== 0 || force[at + 4] !== 0 || force[at + 5] !== 0) this.addTorque(mover, force, at + 3, out);
    }
  }
}

/** Loads the movers from the bodies, and applies the world's integrator to them for the solver. */
export class MoverDynamics implements Dynamics {
  constrained = 0;
  moving = 0;
  private readonly motion: MoverMotion;
  private readonly turner: Turner;
  private readonly steadyKick = new SteadyKick();
  private readonly linearKicks = new LinearKicks();
  private readonly scratch = new Scratch();
  /** The solver kicks and turns the movers below this by itself. */
  private delegated = 0;
  private isTurning = false;
  /** The column that the motion's arrays are parts of. */
  private viewed: Float64Array | undefined;

  constructor(
    private readonly state: State,
    private readonly integrator: () => Integrator,
  ) {
    this.motion = new MoverMotion(state);
    this.turner = new Turner(state);
  }

  get overloaded(): Set<number> {
    return this.motion.overloaded;
  }

  /** `constrained` and `moving` must be set first. */
  load(sources: readonly ForceSource[]): void {
    const { motion, state, moving } = this;
    motion.sources = sources;
    motion.steady = this.scratch.float64("steady", 6 * moving).fill(0);
    motion.h = state.settings.dt;
    motion.rated = Number.NaN;
    motion.damped.length = 0;
    motion.torqued.length = 0;
    this.loadStates();
    this.loadMasses();
    this.delegated = 0;
    this.isTurning = false;
  }

  delegate(h: number, kicks: Float32Array): boolean {
    const { motion, constrained } = this;
    const integrator = this.integrator();
    if (!motion.isSteady || integrator.linear !== integrator.advance) return false;
    this.linearKicks.tabulate(integrator, h, motion.steady, motion.ratesOf(h), constrained, kicks);
    this.delegated = constrained;
    return true;
  }

  kick(h: number): void {
    const { position, velocity } = this.state.movers.columns;
    if (this.motion.isSteady) {
      const { steadyKick, motion, constrained } = this;
      const integrator = this.integrator();
      steadyKick.view(position, velocity, motion.steady, motion.ratesOf(h));
      steadyKick.accelerate(integrator, h, this.delegated, constrained);
      steadyKick.advance(integrator, h, constrained, this.moving);
      return;
    }
    const length = 6 * this.constrained;
    const before = this.scratch.float64("before", length);
    before.set(position.subarray(0, length));
    this.integrate(h, undefined);
    position.set(before);
  }

  drift(h: number): void {
    const { position, velocity } = this.state.movers.columns;
    for (let i = 0, end = 6 * this.constrained; i < end; i++) position[i] += h * velocity[i];
  }

  advance(h: number, source: ForceSource): void {
    this.integrate(h, source);
  }

  turn(h: number, last = true): void {
    const { turner, moving } = this;
    if (!this.isTurning) turner.load(this.delegated, this.motion.isTorqueFree ? this.constrained : moving, moving);
    this.isTurning = true;
    turner.turn(h, last);
  }

  updateInertia(): void {
    const bodies = this.state.bodies.columns;
    const { body, rotation, inverseInertia } = this.state.movers.columns;
    for (let mover = 0; mover < this.constrained; mover++) {
      worldInverseInertia(bodies, body[mover], rotation, 4 * mover, inverseInertia, 6 * mover);
    }
  }

  private integrate(h: number, extra: ForceSource | undefined): void {
    const { motion } = this;
    const { position, velocity } = this.state.movers.columns;
    if (this.viewed !== position || motion.position.length !== 6 * this.moving) {
      this.viewed = position;
      motion.position = position.subarray(0, 6 * this.moving);
      motion.velocity = velocity.subarray(0, 6 * this.moving);
    }
    motion.h = h;
    motion.extra = extra;
    this.integrator().advance(motion, h);
  }

  private loadStates(): void {
    const { center, velocity: v, rotation: q } = this.state.bodies.columns;
    const { count, columns } = this.state.movers;
    const { body: bodyOf, position, velocity, rotation } = columns;
    for (let mover = 0; mover < count; mover++) {
      const body = bodyOf[mover];
      const at = 6 * mover;
      position[at] = center[3 * body];
      position[at + 1] = center[3 * body + 1];
      position[at + 2] = center[3 * body + 2];
      position[at + 3] = 0;
      position[at + 4] = 0;
      position[at + 5] = 0;
      copySix(v, 6 * body, velocity, at);
      copyFour(q, 4 * body, rotation, 4 * mover);
    }
  }

  private loadMasses(): void {
    const { motion, state } = this;
    const bodies = state.bodies.columns;
    const { flags, mass, gravityScale, force, damping } = bodies;
    const { count, columns } = state.movers;
    const { body: bodyOf, rotation, inverseMass, inverseInertia } = columns;
    const { steady } = motion;
    const [gx, gy, gz] = state.settings.gravity;
    for (let mover = 0; mover < count; mover++) {
      const body = bodyOf[mover];
      const bits = flags[body];
      if (!(bits & BodyFlag.dynamic)) {
        for (let i = 0; i < 3; i++) inverseMass[3 * mover + i] = 0;
        for (let i = 0; i < 6; i++) inverseInertia[6 * mover + i] = 0;
        continue;
      }
      const inverse = 1 / mass[body];
      const scale = gravityScale[body];
      const x = (bits & BodyFlag.lockTranslation) === 0;
      const y = (bits & (BodyFlag.lockTranslation << 1)) === 0;
      const z = (bits & (BodyFlag.lockTranslation << 2)) === 0;
      inverseMass[3 * mover] = x ? inverse : 0;
      inverseMass[3 * mover + 1] = y ? inverse : 0;
      inverseMass[3 * mover + 2] = z ? inverse : 0;
      steady[6 * mover] = x ? gx * scale : 0;
      steady[6 * mover + 1] = y ? gy * scale : 0;
      steady[6 * mover + 2] = z ? gz * scale : 0;
      worldInverseInertia(bodies, body, rotation, 4 * mover, inverseInertia, 6 * mover);
      const at = 6 * body;
      if (force[at] !== 0 || force[at + 1] !== 0 || force[at + 2] !== 0) motion.addForce(mover, force, at, steady);
      if (force[at + 3] !== 0 || force[at + 4] !== 0 || force[at + 5] !== 0) motion.torqued.push(mover);
      if (damping[2 * body] !== 0 || damping[2 * body + 1] !== 0) motion.damped.push(mover);
    }
  }
}
