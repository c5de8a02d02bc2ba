/**
 * What systems made of points share: storage, pins and ties, contact with bodies, fields, neighbours and skinning.
 * @module points
 */
export { bundle, type DistanceList } from "./distances.js";
export * from "./fields.js";
export { buildTree, type FlatTree } from "./mesh/box-tree.js";
export { applySkin, bindSkin, type Cells, cellBoxes, hangOn, type SkinBinding } from "./mesh/skin.js";
export * from "./plan.js";
export * from "./schema.js";
export { copyOf, Descriptions } from "./storage/descriptions.js";
export * from "./storage/ranges.js";
export * from "./system.js";
export * from "./tables.js";
export * from "./tip-table.js";
export * from "./workbench.js";
