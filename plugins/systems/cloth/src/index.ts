/**
 * Cloth from any triangle mesh.
 * @module cloth
 */
export { cloth } from "./cloth.js";
export type { ClothDescription, ClothFields, ClothMethod, ClothSettings, Fabric, FabricName } from "./description.js";
export { FABRICS } from "./description.js";
