import type { OptionValues } from "@trunnion/core";

export const options = {
  method: {
    default: "pgs",
    choices: ["pgs", "jacobi", "dantzig", "lemke"],
    description: "Projected Gauss-Seidel or Jacobi sweeps, or Dantzig's or Lemke's pivoting.",
  },
  iterations: { default: 30, min: 1, max: 2000, integer: true, description: "The most sweeps over one problem." },
  relaxation: { default: 1, min: 0.01, max: 1.99, description: "Scales each change that a sweep makes." },
  tolerance: {
    default: 1e-6,
    min: 0,
    max: 1,
    description: "A problem is solved once no row is off by more than this (m/s or rad/s).",
  },
  maxUnknowns: {
    default: 256,
    min: 1,
    max: 2000,
    integer: true,
    description: "The largest problem for `dantzig` and `lemke`. A larger island gets `pgs`.",
  },
  frictionRounds: {
    default: 4,
    min: 2,
    max: 1000,
    integer: true,
    description: "How often `dantzig` may solve a problem, each time with friction bounded by the last solution.",
  },
  frictionDirections: {
    default: 4,
    min: 3,
    max: 32,
    integer: true,
    description: "The corners of the polygon that stands for the circle of friction in `lemke`.",
  },
  slop: { default: 0.0005, min: 0, max: 1, description: "The overlap that is left alone (m)." },
  correction: { default: 0.2, min: 0, max: 1, description: "The share of a deeper overlap that a substep undoes." },
} as const;

export type Options = OptionValues<typeof options>;
