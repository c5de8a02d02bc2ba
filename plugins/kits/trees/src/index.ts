/**
 * Box tests and bounding volume trees, for broad phases and queries.
 * @module trees
 */
export { boxesOverlap, boxIsNear, boxMeetsRegion, layerOf, probeReachesBox } from "./boxes.js";
export { createForest, FOREST, type ForestTables, listChanges } from "./forest.js";
