import type { OptionValues } from "@trunnion/core";

export const options = {
  iterations: { default: 10, min: 1, max: 10_000, integer: true, description: "Sweeps over velocities in a substep." },
  positionIterations: {
    default: 2,
    min: 0,
    max: 1000,
    integer: true,
    description: "Sweeps over positions in a substep.",
  },
  slop: { default: 0.0005, min: 0, max: 1, description: "The overlap that is left alone (m)." },
  correction: {
    default: 0.3,
    min: 0,
    max: 1,
    description: "The share of a deeper overlap that one sweep over positions undoes.",
  },
  direct: {
    default: false,
    description: "Solves small islands, and the joints of large ones, by Newton's method with a sparse factorisation.",
  },
  directContacts: {
    default: 400,
    min: 0,
    max: 1_000_000,
    integer: true,
    description: "The most manifolds in an island whose contacts are solved directly.",
  },
  impactRounds: {
    default: 0,
    min: 0,
    max: 10_000,
    integer: true,
    description:
      "The most rounds of generalized reflections, by which an impact travels. With 0, touching bodies bounce as one.",
  },
  curvature: {
    default: false,
    description: "Lets joints follow their arcs, as in SHAKE, so that a swing keeps its energy.",
  },
  geometricStiffness: {
    default: false,
    description: "Steadies light links under a tension that the substep could not follow.",
  },
} as const;

export type Options = OptionValues<typeof options>;
