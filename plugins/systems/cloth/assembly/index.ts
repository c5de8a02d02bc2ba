export { bindTable } from "layout";
export { solveHinges, solveLeashes, solveTethers } from "./constraints";
export { solvePairs } from "./self-contact";
export { findPairs, staysInBoxes } from "./self-pairs";
export { blow } from "./wind";
