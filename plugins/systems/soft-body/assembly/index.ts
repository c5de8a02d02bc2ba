export { bindTable } from "layout";
export { solvePairs } from "./contact";
export { addForces } from "./forces";
export { applyForces } from "./motion";
export { drift, listPairs, listTipPairs, refit } from "./pairs";
export { flow } from "./plasticity";
