/**
 * What liquids, sand and emitters share: points that come and go, sources, drains and the choice of substeps.
 * @module particles
 */
export {
  BULK_LIMITS,
  type BulkDescription,
  type BulkHandle,
  type BulkRegion,
  type BulkSettings,
  bulkFields,
  type Nozzle,
} from "./description.js";
export { hashedUniform } from "./hashed.js";
export { Population } from "./population.js";
export { type BulkMaterial, BulkSystem } from "./system.js";
