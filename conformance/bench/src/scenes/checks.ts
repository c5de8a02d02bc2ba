import { planJoints } from "../engines/plan.js";
import type { BodyState, Simulation } from "../engines/simulation.js";
import type { BenchBody, BenchScene, Height } from "./build.js";
import { distance, toWorld } from "./geometry.js";

/** Passes when the value is at most the limit. */
export interface Check {
  readonly what: string;
  readonly value: number;
  readonly limit: number;
}

/** The state of each dynamic body, and how it started. */
export function movers(simulation: Simulation, scene: BenchScene): (BodyState & { start: BenchBody })[] {
  return scene.bodies.flatMap((start, index) => (start.type === "static" ? [] : { ...simulation.state(index), start }));
}

/** NaN if any value is. */
const worst = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), 0);

/** Allows no culprit. */
export const none = (what: string, culprits: readonly unknown[]): Check => ({ what, value: culprits.length, limit: 0 });

export function finite(simulation: Simulation, scene: BenchScene): Check {
  const lost = movers(simulation, scene).filter(
    ({ position, rotation, velocity }) => ![...position, ...rotation, ...velocity].every(Number.isFinite),
  );
  return none("bodies whose state is not finite", lost);
}

export function aboveFloor(simulation: Simulation, scene: BenchScene, height: Height = () => 0): Check {
  const sunk = movers(simulation, scene).filter(({ position: [x, y, z] }) => y < height(x, z));
  return none("bodies below the floor", sunk);
}

/** Of the bodies that start at rest. */
export function stayedPut(simulation: Simulation, scene: BenchScene, limit: number): Check {
  const resting = movers(simulation, scene).filter(({ start }) => !start.velocity);
  const value = worst(resting.map(({ position, start }) => distance(position, start.position)));
  return { what: "largest displacement (m)", value, limit };
}

export function jointsHold(simulation: Simulation, scene: BenchScene, limit: number): Check {
  const gaps = planJoints(scene).map(({ a, b, frameA, frameB }) =>
    distance(toWorld(simulation.state(a), frameA.position), toWorld(simulation.state(b), frameB.position)),
  );
  return { what: "largest joint gap (m)", value: worst(gaps), limit };
}
