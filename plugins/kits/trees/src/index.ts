/**
 * Box tests and bounding volume trees, for broad phases and queries.
 * @module trees
 */
export { Chains, grown } from "./arrays.js";
export { boxCenter, boxesOverlap, boxIsNear, boxMeetsRegion, layerOf, longestSide, probeReachesBox } from "./boxes.js";
export { createForest, FOREST, type ForestTables, listChanges } from "./forest.js";
export { Change, PairFilter } from "./pair-filter.js";
