/**
 * What elastic solids share: material constants, and filling shapes with elements.
 * @module elasticity
 */
export * from "./material.js";
export * from "./solid.js";
export { boundaryOf, tetrahedronGradients } from "./tetrahedra.js";
export * from "./tetrahedralize.js";
