/**
 * Explicit Runge-Kutta integrators of orders 2 and 4.
 * @module runge-kutta
 */
export { improvedEuler } from "./improved-euler.js";
export { midpoint } from "./midpoint.js";
export { rk4 } from "./rk4.js";
