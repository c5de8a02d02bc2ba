export { bindTable } from "layout";
export { solveHinges, solveTethers } from "./constraints";
export { blow } from "./wind";
