import { addScaled, defineIntegrator } from "trunnion/core";
import { improvedEuler, midpoint, rk4, semiImplicitEuler, velocityVerlet } from "trunnion/plugins";
import { altered, broken } from "./wrap.js";

const integrator = (make, claims = {}) =>
  defineIntegrator({ name: "", claims, useFactory: () => ({ advance: make() }) });

function accelerationOf(motion) {
  const out = new Float64Array(motion.position.length);
  motion.accelerate(out);
  return out;
}

const andThen = (base, after) =>
  altered(base, (inner) => ({
    advance(motion, h) {
      inner.advance(motion, h);
      after(motion, h);
    },
  }));

export const integrators = [
  broken(
    "integrator/free-fall",
    "has a trace of drag",
    andThen(semiImplicitEuler, ({ velocity }) => addScaled(velocity, velocity, -1e-7)),
  ),
  broken(
    "integrator/convergence",
    "clamps accelerations coordinate by coordinate",
    integrator(() => (motion, h) => {
      const clamped = accelerationOf(motion).map((a) => Math.max(-3.5, a));
      addScaled(motion.velocity, clamped, h);
      addScaled(motion.position, motion.velocity, h);
    }),
  ),
  broken(
    "integrator/damping",
    "evaluates forces as if at rest",
    integrator(() => (motion, h) => {
      const velocity = motion.velocity.slice();
      motion.velocity.fill(0);
      addScaled(velocity, accelerationOf(motion), h);
      motion.velocity.set(velocity);
      addScaled(motion.position, velocity, h);
    }),
  ),
  broken(
    "integrator/energy",
    "evaluates forces half a step behind",
    integrator(() => (motion, h) => {
      addScaled(motion.position, motion.velocity, -h / 2);
      const acceleration = accelerationOf(motion);
      addScaled(motion.position, motion.velocity, 1.5 * h);
      addScaled(motion.velocity, acceleration, h);
    }),
  ),
  broken(
    "integrator/no-history",
    "reuses the last acceleration",
    integrator(() => {
      let last: Float64Array | undefined;
      return (motion, h) => {
        addScaled(motion.velocity, last?.length === motion.position.length ? last : accelerationOf(motion), h / 2);
        addScaled(motion.position, motion.velocity, h);
        last = accelerationOf(motion);
        addScaled(motion.velocity, last, h / 2);
      };
    }),
  ),
  broken(
    "integrator/lengths",
    "has room for 1,024 coordinates",
    integrator(() => (motion, h) => {
      addScaled(motion.velocity.subarray(0, 1024), accelerationOf(motion), h);
      addScaled(motion.position, motion.velocity, h);
    }),
  ),
  broken(
    "integrator/far-away",
    "keeps positions in 32 bits",
    andThen(velocityVerlet, ({ position }) => position.set(Float32Array.from(position))),
  ),
  broken(
    "integrator/linear",
    "has a speed limit, and says that it is linear",
    altered(semiImplicitEuler, (inner) => {
      function advance(motion, h) {
        inner.advance(motion, h);
        motion.velocity.set(motion.velocity.map((v) => Math.max(-100, Math.min(v, 100))));
      }
      return { advance, linear: advance };
    }),
  ),
  broken(
    "integrator/order",
    "is RK4 with a small term of the third order",
    altered(
      rk4,
      (inner) => ({
        advance(motion, h) {
          const before = accelerationOf(motion);
          inner.advance(motion, h);
          addScaled(motion.position, before, 1e-3 * h ** 3);
        },
      }),
      { claims: { order: 4 } },
    ),
  ),
  broken("integrator/symplectic", "is RK4, said to be symplectic", { ...rk4, claims: { symplectic: true } }),
  broken("integrator/energy-drift", "is Heun, said to be symplectic", {
    ...improvedEuler,
    claims: { symplectic: true },
  }),
  broken("integrator/reversible", "is midpoint, said to be reversible", { ...midpoint, claims: { reversible: true } }),
  broken("integrator/stability-limit", "claims 5% too much", { ...velocityVerlet, claims: { stableUpTo: 2.1 } }),
  broken(
    "integrator/stiff",
    "solves backward Euler by fixed-point iteration",
    integrator(
      () => (motion, h) => {
        const [position, velocity] = [motion.position.slice(), motion.velocity.slice()];
        for (let i = 0; i < 8; i++) {
          const acceleration = accelerationOf(motion);
          motion.velocity.set(velocity.map((v, k) => v + h * acceleration[k]));
          motion.position.set(position.map((x, k) => x + h * motion.velocity[k]));
        }
      },
      { unconditionallyStable: true },
    ),
  ),
];
