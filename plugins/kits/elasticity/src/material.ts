import { fields } from "@trunnion/core";

/** An isotropic, elastic material. */
export interface ElasticMaterial {
  /** Pa. */
  youngsModulus: number;
  /** From 0 to 0.499. Near 0.5 the material keeps its volume. */
  poissonRatio: number;
  /** kg/m³. */
  density: number;
}

/** The schemas of {@link ElasticMaterial}. */
export const elasticFields = {
  youngsModulus: fields.between(1, 1e13),
  poissonRatio: fields.between(0, 0.499),
  density: fields.between(1e-3, 1e6),
};

/** Lamé's constants (Pa). `mu` is the shear modulus. */
export function lameConstants(youngsModulus: number, poissonRatio: number): { mu: number; lambda: number } {
  const mu = youngsModulus / (2 * (1 + poissonRatio));
  return { mu, lambda: (2 * mu * poissonRatio) / (1 - 2 * poissonRatio) };
}
