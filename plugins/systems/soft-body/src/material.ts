import { lameConstants } from "@trunnion/elasticity";
import type { SoftBody } from "./description.js";

// Every body has some viscosity, which vanishes as its mesh is refined. It damps the vibrations that the mesh is too
// coarse to show. These are about twice the damping ratios of the quickest vibrations of shape and of volume.
const SHEAR_DAMPING = 0.5;
const BULK_DAMPING = 0.25;

/** Lamé's constants over the density (m²/s²). */
export const moduliOf = (body: SoftBody): { mu: number; lambda: number } =>
  lameConstants(body.youngsModulus / body.density, body.poissonRatio);

/** Over the density (m²/s). `stiffest` bounds the squared frequencies at rest. */
export function viscositiesOf(body: SoftBody, stiffest: number): { shear: number; bulk: number } {
  const { mu, lambda } = moduliOf(body);
  const frequency = Math.sqrt(stiffest);
  const least = (SHEAR_DAMPING * Math.sqrt(mu * (mu + lambda / 2))) / frequency;
  return { shear: Math.max(body.viscosity / body.density, least), bulk: (BULK_DAMPING * (mu + lambda)) / frequency };
}
