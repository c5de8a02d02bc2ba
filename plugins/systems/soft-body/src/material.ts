import { lameConstants } from "@trunnion/elasticity";
import type { SoftBody } from "./description.js";

/**
 * Each modulus comes with a viscosity of itself times this share of the mesh's quickest period over 2 π. That damps the
 * vibrations that the mesh is too coarse to show, and vanishes as it is refined.
 */
const LEAST_DAMPING = 1;

/** μ and λ + μ, over the density (m²/s²). */
export function moduliOf({ youngsModulus, poissonRatio, density }: SoftBody): { mu: number; bulk: number } {
  const { mu, lambda } = lameConstants(youngsModulus / density, poissonRatio);
  return { mu, bulk: lambda + mu };
}

/** Over the density (m²/s). `stiffest` bounds the squared frequencies at rest. */
export function viscositiesOf(body: SoftBody, stiffest: number): { shear: number; bulk: number } {
  const { mu, bulk } = moduliOf(body);
  const lag = LEAST_DAMPING / Math.sqrt(stiffest);
  return { shear: Math.max(body.viscosity / body.density, lag * mu), bulk: lag * bulk };
}
