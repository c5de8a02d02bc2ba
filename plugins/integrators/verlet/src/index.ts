/**
 * The Störmer-Verlet integrators: second order, symplectic and reversible.
 * @module verlet
 */
export { leapfrog } from "./leapfrog.js";
export { velocityVerlet } from "./velocity-verlet.js";
export { verlet } from "./verlet.js";
