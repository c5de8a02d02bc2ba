import type { OptionSchema } from "@trunnion/core";

/** A stiffness is a frequency as a share of the rate of substeps, so it is as calm at any step as at the default. */
export const options = {
  contactStiffness: {
    description:
      "The natural frequency of a contact, in cycles per substep. A stack sags by the inverse of its square.",
    default: 0.2,
    min: 0.001,
    max: 1,
  },
  staticStiffness: {
    description: "The same for a contact with a static or kinematic body.",
    default: 0.4,
    min: 0.001,
    max: 1,
  },
  contactDamping: {
    description: "The damping ratio of a contact. The higher it is, the more slowly an overlap is pushed out.",
    default: 10,
    min: 0,
    max: 1000,
  },
  restingDamping: {
    description:
      "The same for a contact at rest: dynamic bodies that overlap by under 3 mm, or unlike masses that overlap only " +
      "as their load explains. A taller pile or a heavier load needs more to come to rest.",
    default: 50,
    min: 0,
    max: 1000,
  },
  leanTolerance: {
    description:
      "A body that rests on a face and leans by less than this feels no torque from the lean (rad). It keeps " +
      "tall stacks up, and shifts the angle of tipping by as much.",
    default: 0.01,
    min: 0,
    max: 0.2,
  },
  jointStiffness: {
    description: "The natural frequency of a joint's locks and limits, in cycles per substep.",
    default: 0.25,
    min: 0.001,
    max: 1,
  },
  jointDamping: {
    description: "The damping ratio of a joint's locks and limits.",
    default: 4,
    min: 0,
    max: 1000,
  },
  impactRounds: {
    description: "Through how many bodies in a row a bounce can pass in one substep. What is left is absorbed.",
    default: 32,
    min: 1,
    max: 10_000,
    integer: true,
  },
} as const satisfies OptionSchema;
