import type { OptionValues } from "@trunnion/core";

export const SUBSTEPS = 8;

export const options = {
  iterations: {
    default: 3,
    min: 1,
    max: 1000,
    integer: true,
    description: "Projections of all constraints in a substep.",
  },
  stiffness: {
    default: 1,
    min: 0,
    max: 1,
    description: "The share of the error of a joint's locked axes and limits that one projection undoes.",
  },
  springStep: {
    default: 1 / (60 * SUBSTEPS),
    min: 1e-9,
    max: 10,
    description:
      "The substep at which a joint's spring has its stated stiffness (s). At half of it, it is four times as stiff.",
  },
} as const;

export type Options = OptionValues<typeof options>;
