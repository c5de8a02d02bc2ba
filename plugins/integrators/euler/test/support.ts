import { Scratch } from "@trunnion/core";
import { expect, test } from "vitest";

export function instanceOf(plugin, given = {}) {
  const defaults = Object.entries(plugin.options ?? {}).map(([name, option]) => [name, option.default]);
  return new plugin.useClass(new Scratch(), { ...Object.fromEntries(defaults), ...given });
}

/** `law` gives the accelerations for the positions and the velocities. */
export function motionOf(position, velocity, law) {
  const motion = {
    position: Float64Array.from(position),
    velocity: Float64Array.from(velocity),
    evaluations: 0,
    accelerate(out) {
      motion.evaluations++;
      out.set(law(motion.position, motion.velocity));
    },
  };
  return motion;
}

export function run(plugin, motion, h: number, steps: number, each = () => {}) {
  const integrator = instanceOf(plugin);
  for (let step = 0; step < steps; step++) {
    integrator.advance(motion, h);
    each();
  }
  return motion;
}

const oscillator = (omega: number) => motionOf([1], [0], ([x]) => [-omega * omega * x]);
const pendulum = (x = 1, v = 0.3) => motionOf([x], [v], ([angle]) => [-Math.sin(angle)]);
const stateOf = ({ position, velocity }) => [position[0], velocity[0]];

/** The relative change of energy on an orbit of eccentricity 0.5: at the end, and the greatest on the way. */
export function kepler(plugin, orbits: number) {
  const motion = motionOf([0.5, 0], [0, Math.sqrt(3)], ([x, y]) => [x, y].map((c) => -c / Math.hypot(x, y) ** 3));
  let [end, peak] = [0, 0];
  run(plugin, motion, 0.01, 628 * orbits, () => {
    end = (Math.hypot(...motion.velocity) ** 2 / 2 - 1 / Math.hypot(...motion.position) + 0.5) / 0.5;
    peak = Math.max(peak, Math.abs(end));
  });
  return { end, peak };
}

/**
 * Tests a method against its claims and the closed forms of its recurrence (Hairer, Lubich and Wanner 2006): `x` of an
 * oscillator, a fall of `g h² n (n + lead) / 2`, and the change of energy on an orbit.
 */
export function testIntegrator(plugin, { x, lead, orbits, ...energy }) {
  const { name, claims } = plugin;

  test(`${name} follows its recurrence`, () => {
    expect(run(plugin, oscillator(10), 0.01, 100).position[0]).toBeCloseTo(x, 7);
    const fall = run(
      plugin,
      motionOf([0], [0], () => [9.81]),
      1 / 60,
      60,
    );
    expect(fall.position[0]).toBeCloseTo((9.81 * (60 + lead)) / 120, 9);
    expect(fall.velocity[0]).toBeCloseTo(9.81, 9);
    const [[measure, wanted]] = Object.entries(energy);
    expect(Math.abs(kepler(plugin, orbits)[measure] / wanted - 1)).toBeLessThan(0.2);
  });

  test(`${name} has order ${claims.order}`, () => {
    const [a, b, c] = [50, 100, 200].map((steps) => stateOf(run(plugin, pendulum(), 1 / steps, steps)));
    const gap = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);
    expect(Math.abs(Math.log2(gap(a, b) / gap(b, c)) - claims.order)).toBeLessThan(0.1);
  });

  test(`${name} is symplectic, reversible and stable just as it claims`, () => {
    const step = (x, v) => stateOf(run(plugin, pendulum(x, v), 0.5, 1));
    const slope = (dx, dv) => step(1 + dx, 0.3 + dv).map((c, i) => (c - step(1 - dx, 0.3 - dv)[i]) / (2 * (dx + dv)));
    const [byX, byV] = [slope(1e-4, 0), slope(0, 1e-4)];
    expect(Math.abs(byX[0] * byV[1] - byX[1] * byV[0] - 1) < 1e-7).toBe(claims.symplectic);
    const [there, speed] = step(1, 0.3);
    const back = step(there, -speed);
    expect(Math.hypot(back[0] - 1, back[1] + 0.3) < 1e-12).toBe(claims.reversible);
    const staysBounded = (z) => Math.hypot(...stateOf(run(plugin, oscillator(z), 1, 3000))) < 100;
    if (claims.unconditionallyStable) expect([0.5, 3, 1e3, 1e6].every(staysBounded)).toBe(true);
    else expect([0.99 * claims.stableUpTo, 1.01 * claims.stableUpTo || 0.5].map(staysBounded)).toEqual([true, false]);
  });
}
