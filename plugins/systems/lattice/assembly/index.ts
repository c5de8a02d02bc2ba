export { bindTable } from "layout";
export { loadBeams, pullBeams, storeForces } from "./beams";
export { accelerateNodes, followNodes, loadNodes, placeNodes, storeNodes } from "./nodes";
export { loadProbes, placeProbes, pushFromProbes, weighProbes } from "./probes";
