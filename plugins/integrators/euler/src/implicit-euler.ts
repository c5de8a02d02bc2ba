import type { Integrator, Motion, OptionValues, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, OPTIONS, SCRATCH } from "@trunnion/core";
import { dot, Gmres } from "./gmres.js";

const options = {
  iterations: { default: 20, min: 1, max: 1000, integer: true, description: "The most Newton steps in a substep." },
  krylovSize: {
    default: 60,
    min: 1,
    max: 1000,
    integer: true,
    description: "The most GMRES iterations in a Newton step. Long chains of stiff springs need more.",
  },
  tolerance: { default: 1e-10, min: 0, max: 0.1, description: "The relative error in velocity that is left." },
} as const;

/** A Newton step needs no more: the next one corrects it. */
const LINEAR_TOLERANCE = 1e-6;

const largest = (values: Float64Array): number => {
  let most = 0;
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(values[i]) > most && Number.isFinite(values[i])) most = Math.abs(values[i]);
  }
  return most;
};

/** Solves `v = v₀ + h a(x₀ + h v, v)` by Newton's method, with the Jacobian taken by finite differences. */
@injectable()
class ImplicitEuler implements Integrator {
  readonly linear = ImplicitEuler.prototype.advance;
  private readonly gmres: Gmres;

  constructor(
    @inject(SCRATCH) private readonly scratch: Scratch,
    @inject(OPTIONS) private readonly settings: OptionValues<typeof options>,
  ) {
    this.gmres = new Gmres(scratch, settings.krylovSize);
  }

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const array = (name: string): Float64Array => this.scratch.float64(name, position.length);
    const x0 = array("x0");
    const v0 = array("v0");
    const v = array("v");
    const a = array("acceleration");
    const residual = array("residual");
    x0.set(position);
    v0.set(velocity);
    const moveAtVelocity = (): void => {
      for (let i = 0; i < position.length; i++) position[i] = x0[i] + h * velocity[i];
    };
    /** Puts the motion at `v`, and tells whether that solves the equation. */
    const evaluate = (): boolean => {
      velocity.set(v);
      moveAtVelocity();
      motion.accelerate(a);
      let solved = true;
      for (let i = 0; i < v.length; i++) {
        const error = v0[i] + h * a[i] - v[i];
        // A coordinate that is not finite counts as solved, so that it does not spoil the others through a norm.
        const open = Math.abs(error) > this.settings.tolerance * Math.abs(v[i]) && Number.isFinite(error);
        residual[i] = open ? error : 0;
        solved &&= !open;
      }
      return solved;
    };

    // An explicit step is the answer wherever the acceleration is constant. Elsewhere it may be far off.
    motion.accelerate(a);
    v.set(v0);
    addScaled(v, a, h);
    if (evaluate()) return;
    for (let i = 0; i < v.length; i++) if (residual[i] !== 0 || !Number.isFinite(a[i])) v[i] = v0[i];

    // A difference loses as much to rounding as to curvature when it moves by the root of a position's last digit.
    const lastDigit = Number.EPSILON * (1 + largest(x0));
    const nudge = Math.sqrt(lastDigit) / h;
    const applyJacobian = (direction: Float64Array, out: Float64Array): void => {
      for (let i = 0; i < v.length; i++) velocity[i] = v[i] + nudge * direction[i];
      moveAtVelocity();
      motion.accelerate(out);
      for (let i = 0; i < v.length; i++) {
        const change = (h * (out[i] - a[i])) / nudge;
        out[i] = direction[i] - (Number.isFinite(change) ? change : 0);
      }
    };

    const step = array("step");
    const lastStep = array("lastStep").fill(0);
    let longest = Infinity;
    let straight = 0;
    for (let iteration = 0; iteration < this.settings.iterations; iteration++) {
      if (evaluate()) return;
      this.gmres.solve(applyJacobian, residual, step, LINEAR_TOLERANCE);
      // Across a jump in the force, Newton's method goes to and fro for ever. A limit on the steps, halved at each
      // turn and doubled on a straight run, makes that a bisection.
      const lastSquared = dot(lastStep, lastStep);
      straight = dot(step, lastStep) < -lastSquared / 2 ? 0 : straight + 1;
      if (straight === 0) longest = Math.sqrt(lastSquared) / 2;
      else if (straight > 1) longest *= 2;
      const share = Math.min(1, longest / Math.sqrt(dot(step, step)));
      for (let i = 0; i < v.length; i++) lastStep[i] = share * step[i];
      addScaled(v, lastStep, 1);
      // A stiff force turns the rounding of positions into a residual that never falls, but the steps still shrink.
      if (largest(step) <= this.settings.tolerance * largest(v) + lastDigit / h) break;
    }
    velocity.set(v);
    moveAtVelocity();
  }
}

/**
 * Backward Euler. Each step divides an oscillator's energy by `1 + (ωh)²`, so it is stable on any spring and damps
 * them all. Two evaluations a step under constant acceleration, and otherwise one more for each GMRES iteration.
 */
export const implicitEuler: SlotPlugin<"integrator"> = defineIntegrator({
  name: "implicit-euler",
  description: "Backward Euler, solved by Newton's method with matrix-free GMRES (Knoll and Keyes 2004).",
  claims: { order: 1, symplectic: false, reversible: false, unconditionallyStable: true },
  options,
  useClass: ImplicitEuler,
});
