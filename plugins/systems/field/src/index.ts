/**
 * Fields that act on every dynamic body in a region. They are smooth forces, so the world's integrator applies them.
 * @module field
 */
export type { FieldDescription, FieldFields, FieldFunction, FieldRegion } from "./description.js";
export { field } from "./field.js";
