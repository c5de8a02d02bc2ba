/**
 * The first-order integrators.
 * @module euler
 */
export { explicitEuler } from "./explicit-euler.js";
export { implicitEuler } from "./implicit-euler.js";
export { semiImplicitEuler } from "./semi-implicit-euler.js";
