/**
 * Elastic and plastic solids, by finite elements on tetrahedra.
 * @module soft-body
 */
export type { SoftBodyDescription, SoftBodyFields, SoftBodySettings } from "./description.js";
export { softBody } from "./soft-body.js";
