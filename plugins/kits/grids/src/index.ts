/**
 * What systems on a grid share: the fields of a description, storage, the handle, and finding colliders.
 * @module grids
 */
export * from "./schema.js";
export * from "./system.js";
