/**
 * Damped springs between bodies. They are smooth forces, so the world's integrator moves them.
 * @module spring
 */
export { type SpringDescription, type SpringFields, spring } from "./spring.js";
