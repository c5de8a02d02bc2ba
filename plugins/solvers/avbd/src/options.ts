import type { OptionValues } from "@trunnion/core";

export const options = {
  iterations: {
    default: 10,
    min: 1,
    max: 1000,
    integer: true,
    description: "Rounds of a primal pass over the bodies and a dual pass over the rows, in a substep.",
  },
  alpha: {
    default: 0.99,
    min: 0,
    max: 1,
    description: "The share of a constraint's old error that a substep leaves alone.",
  },
  beta: {
    default: 1e7,
    min: 0,
    max: 1e12,
    description:
      "How fast a penalty grows: N/m in each round, for each metre of error and each kilogram that the row moves.",
  },
  gamma: {
    default: 0.999,
    min: 0,
    max: 1,
    description: "The share of its penalty that a row keeps for the next substep.",
  },
} as const;

export type Options = OptionValues<typeof options>;
