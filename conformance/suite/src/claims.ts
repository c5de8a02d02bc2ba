import type { Kind } from "./check.js";

/** Something that a plugin may promise in its `claims`. */
export interface ClaimInfo {
  readonly name: string;
  readonly slot: Kind;
  /** The values that a number may have. Without it the claim is true or false, and false promises nothing. */
  readonly range?: readonly [least: number, greatest: number];
  readonly meaning: string;
}

/** Every claim that the suite can measure. Any other is a failure. */
export const CLAIMS: readonly ClaimInfo[] = [
  { name: "order", slot: "integrator", range: [1, 8], meaning: "Its order of accuracy under forces of position." },
  { name: "symplectic", slot: "integrator", meaning: "A step keeps area in phase space, so energy does not drift." },
  { name: "reversible", slot: "integrator", meaning: "With velocities reversed, it retraces its path." },
  {
    name: "stableUpTo",
    slot: "integrator",
    range: [0, 1000],
    meaning: "The value of ωh at which an undamped spring starts to grow. 0 if it always grows.",
  },
  { name: "unconditionallyStable", slot: "integrator", meaning: "No spring grows, however stiff." },
  { name: "stackHeight", slot: "solver", range: [1, 200], meaning: "It holds a column of this many cubes." },
  { name: "massRatio", slot: "solver", range: [1, 1e9], meaning: "A cube carries one this many times as heavy." },
  {
    name: "jointMassRatio",
    slot: "solver",
    range: [1, 1e9],
    meaning: "A chain carries a load this many times as heavy as a link.",
  },
  { name: "conservesMomentum", slot: "solver", meaning: "Collisions keep linear momentum to rounding." },
  { name: "propagatesImpacts", slot: "solver", meaning: "An impact passes through bodies that touch." },
  { name: "physicalStiffness", slot: "solver", meaning: "A joint's spring has its stated stiffness at any step." },
];
