import type { OptionValues } from "@trunnion/core";

export const options = {
  iterations: {
    default: 1,
    min: 1,
    max: 1000,
    integer: true,
    description: "Passes over positions in a substep. More substeps buy more than more passes.",
  },
  compliance: {
    default: 0,
    min: 0,
    max: 1e6,
    description: "How far joints' locked axes and limits yield to a load (m/N, rad/(N m)). With 0 they are rigid.",
  },
} as const;

export type Options = OptionValues<typeof options>;
