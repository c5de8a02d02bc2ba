import type { Motion } from "@trunnion/core";
import { worstOf } from "../../cases.js";
import { checksOf, demand } from "../../check.js";
import { GRAVITY } from "../../scenes.js";
import {
  advanced,
  each,
  furthest,
  growthAt,
  integratorOf,
  kepler,
  keplerAt,
  motionOf,
  orderOf,
  PENDULUM,
  stateOf,
} from "./motions.js";

const keplerEnergy = ({ position: [x, y], velocity: [u, v] }: Motion): number =>
  (u * u + v * v) / 2 - 1 / Math.hypot(x, y);

export const integratorChecks = checksOf(
  "integrator",
  ["integrator"],
  [
    {
      id: "free-fall",
      rule: "Under a constant acceleration the velocity is exact, and the position no worse than Euler's.",
      measures: "error in velocity after 1 s (m/s)",
      limit: 1e-9,
      measure(trial) {
        const start = motionOf([0, 0], [3, 0], (out) => out.set([0, -GRAVITY]));
        const [x, y, u, v] = stateOf(advanced(integratorOf(trial), start, 1 / 60, 60));
        demand(Math.abs(x - 3) < 1e-9, `with no force on it, a point at 3 m/s goes ${x} m in 1 s`);
        demand(Math.abs(y + GRAVITY / 2) < GRAVITY / 120 + 1e-9, `a point falls ${-y} m in 1 s`);
        return furthest([u, v], [3, -GRAVITY]);
      },
    },
    {
      id: "convergence",
      rule: "On an elliptic orbit, positions and velocities converge to Kepler's at first order or better.",
      measures: "1 less the measured order",
      limit: 0.1,
      measure: (trial) => 1 - orderOf(integratorOf(trial), kepler, keplerAt(1)),
    },
    {
      id: "damping",
      rule: "They also converge under a force that depends on velocity: a critically damped spring.",
      measures: "1 less the measured order",
      limit: 0.1,
      measure(trial) {
        const law = each((x, v) => -9 * x - 6 * v);
        return 1 - orderOf(integratorOf(trial), () => motionOf([1], [0], law), [4 * Math.exp(-3), -9 * Math.exp(-3)]);
      },
    },
    {
      id: "energy",
      rule: "Over 100 steps at ωh = 0.1, a spring gains no more energy than under explicit Euler, and loses no more than under implicit Euler.",
      measures: "size of the logarithm of the ratio of energies",
      limit: 1,
      measure(trial) {
        const spring = each((x) => -100 * x);
        const [x, v] = stateOf(advanced(integratorOf(trial), motionOf([1], [0], spring), 0.01, 100));
        return Math.abs(Math.log(x * x + (v * v) / 100));
      },
    },
    {
      id: "no-history",
      rule: "It keeps no history. A step gives the same bits whatever was stepped before, of whatever length.",
      measures: "difference",
      limit: 0,
      measure(trial) {
        const [used, motion] = [integratorOf(trial), motionOf([1, -2], [0.5, 0], PENDULUM)];
        return worstOf(trial, [2, 0, 5, 2], (length) => {
          advanced(used, motion, 0.1, 2);
          if (length > 0) used.advance(motionOf(new Array(length).fill(0.3), new Array(length).fill(1), PENDULUM), 0.2);
          motion.position[0] += 0.25;
          const twin = motionOf(motion.position, motion.velocity, PENDULUM);
          return furthest(
            stateOf(advanced(used, motion, 0.05, 1)),
            stateOf(advanced(integratorOf(trial), twin, 0.05, 1)),
          );
        });
      },
    },
    {
      id: "lengths",
      rule: "Pendulums that do not touch move as each would alone, whether there are 0, 7 or 1,031 of them.",
      measures: "difference after 3 steps",
      limit: 1e-7,
      measure(trial) {
        const integrator = integratorOf(trial);
        const swing = (angles: number[]): Motion => advanced(integrator, motionOf(angles, angles, PENDULUM), 0.05, 3);
        const alone = [0.3, -1, 2].map((angle) => ({ angle, state: stateOf(swing([angle])) }));
        return worstOf(trial, [0, 7, 1031], (length) => {
          const parts = Array.from({ length }, (_, i) => alone[i % 3]);
          const expected = [0, 1].flatMap((half) => parts.map(({ state }) => state[half]));
          trial.remark = `with ${length} coordinates`;
          return furthest(stateOf(swing(parts.map(({ angle }) => angle))), expected);
        });
      },
    },
    {
      id: "far-away",
      rule: "A spring swings 10 km from the origin as it does at the origin.",
      measures: "difference after 1 s (m, m/s)",
      limit: 1e-6,
      measure(trial) {
        const integrator = integratorOf(trial);
        const [near, far] = [0, 1e4].map((rest) => {
          const spring = each((x) => 10 * (rest - x));
          const [x, v] = stateOf(advanced(integrator, motionOf([rest + 0.1], [0], spring), 1 / 60, 60));
          return [x - rest, v];
        });
        return furthest(near, far);
      },
    },
    {
      id: "linear",
      rule: "If it says that it is `linear`, its new velocity under `a - r v` is `α v + β a`, wherever the point is.",
      measures: "error in velocity (m/s)",
      limit: 1e-7,
      measure(trial) {
        const integrator = integratorOf(trial);
        if (integrator.linear !== integrator.advance) return 0;
        return worstOf(trial, [0, 0.5, 30], (rate) => {
          trial.remark = `at r = ${rate}`;
          const kicked = (x: number, v: number, a: number): number => {
            const law = each((_, speed) => a - rate * speed);
            return advanced(integrator, motionOf([x], [v], law), 1 / 60, 1).velocity[0];
          };
          const [alpha, beta] = [kicked(0, 1, 0), kicked(0, 0, 1)];
          return furthest(
            [kicked(7, -300, 2), kicked(-2, 0.01, -900)],
            [-300 * alpha + 2 * beta, 0.01 * alpha - 900 * beta],
          );
        });
      },
    },
    {
      id: "order",
      claim: "order",
      rule: "On the orbit it converges at the order that it claims.",
      measures: "claimed less measured order",
      limit: 0.1,
      measure: (trial) => Number(trial.claims.order) - orderOf(integratorOf(trial), kepler, keplerAt(1)),
    },
    {
      id: "symplectic",
      claim: "symplectic",
      rule: "A step of a pendulum keeps area in phase space.",
      measures: "relative change of area",
      limit: 1e-6,
      measure(trial) {
        const integrator = integratorOf(trial);
        const nudge = 1e-4;
        return worstOf(trial, [0.3, 1.2, 2.5], (angle) => {
          const after = (dx: number, dv: number): number[] =>
            stateOf(advanced(integrator, motionOf([angle + dx], [0.7 + dv], PENDULUM), 0.5, 1));
          const slope = (dx: number, dv: number): number[] =>
            after(dx, dv).map((value, i) => (value - after(-dx, -dv)[i]) / (2 * nudge));
          const [[a, c], [b, d]] = [slope(nudge, 0), slope(0, nudge)];
          return Math.abs(a * d - b * c - 1);
        });
      },
    },
    {
      id: "energy-drift",
      claim: "symplectic",
      rule: "The error in the orbit's energy does not drift. At h = 0.01 it peaks no higher in the tenth orbit than in the first.",
      measures: "relative growth of the peak",
      limit: 0.05,
      measure(trial) {
        const [integrator, orbit] = [integratorOf(trial), kepler()];
        // The floor is for methods so exact that only rounding is left.
        const peaks = new Array(10).fill(1e-9);
        for (let step = 0; step < 6280; step++) {
          integrator.advance(orbit, 0.01);
          const turn = Math.floor(step / 628);
          peaks[turn] = Math.max(peaks[turn], Math.abs(keplerEnergy(orbit) + 0.5));
        }
        return peaks[9] / peaks[0] - 1;
      },
    },
    {
      id: "reversible",
      claim: "reversible",
      rule: "With its velocities reversed after 100 steps of the orbit, it comes back to where it began.",
      measures: "error in position or velocity",
      limit: 1e-8,
      measure(trial) {
        const [integrator, orbit] = [integratorOf(trial), kepler()];
        for (let leg = 0; leg < 2; leg++) {
          advanced(integrator, orbit, 0.05, 100).velocity.set(orbit.velocity.map((speed) => -speed));
        }
        return furthest(stateOf(orbit), stateOf(kepler()));
      },
    },
    {
      id: "stability-limit",
      claim: "stableUpTo",
      rule: "An undamped spring starts to grow at the value of ωh that it claims.",
      measures: "error in that value, relative above 1",
      limit: 0.02,
      measure(trial) {
        const [integrator, claimed] = [integratorOf(trial), Number(trial.claims.stableUpTo)];
        const unit = Math.max(1, claimed);
        let steps = 0;
        while (steps < 400 && growthAt(integrator, ((steps + 1) * unit) / 200) <= 1 + 1e-11) steps++;
        trial.remark = `it is stable up to ${steps < 400 ? "" : "at least "}${((steps * unit) / 200).toFixed(2)}`;
        return Math.abs(steps / 200 - claimed / unit);
      },
    },
    {
      id: "stiff",
      claim: "unconditionallyStable",
      rule: "No spring grows, from ωh = 0.1 to 1,000.",
      measures: "greatest relative growth in a step",
      limit: 1e-6,
      measure(trial) {
        const integrator = integratorOf(trial);
        return worstOf(trial, [0.1, 1, 2.1, 3, 10, 100, 1000], (z) => {
          trial.remark = `at ωh = ${z}`;
          return growthAt(integrator, z) - 1;
        });
      },
    },
  ],
);
