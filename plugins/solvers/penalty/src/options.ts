import type { OptionValues } from "@trunnion/core";

/**
 * The first two bound the fastest mode of the whole scene, so they are as stable for any masses and at any step.
 * Semi-implicit Euler needs `stiffness + 2 damping < 4`, and explicit Euler `stiffness < damping < 2`.
 */
export const options = {
  stiffness: {
    default: 0.3,
    min: 1e-6,
    max: 1e6,
    description: "The greatest k h² / m of the springs, for a substep h. Keep it under `damping`.",
  },
  damping: {
    default: 1,
    min: 0,
    max: 1e6,
    description: "The greatest c h / m of the dampers. Only implicit Euler is safe above 1.5.",
  },
  contactStiffness: {
    default: 1e30,
    min: 1e-12,
    max: 1e30,
    description: "The stiffness of a contact point, where that is less than `stiffness` allows (N/m).",
  },
  recoveryTime: {
    default: 0.25,
    min: 0.001,
    max: 1000,
    description: "The time constant with which an overlap or a joint's error that no spring holds is undone (s).",
  },
} as const;

export type Options = OptionValues<typeof options>;
