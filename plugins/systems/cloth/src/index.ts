/**
 * Cloth from any triangle mesh, and strips of rigid bodies.
 * @module cloth
 */
export { cloth } from "./cloth.js";
export type {
  ClothDescription,
  ClothFields,
  ClothMethod,
  ClothSettings,
  ClothSkin,
  ClothTear,
  Fabric,
  FabricName,
} from "./description.js";
export { FABRICS } from "./description.js";
export { rigidStrip, type StripDescription } from "./strip.js";
