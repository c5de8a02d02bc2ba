export { bindTable } from "layout";
export { correct, trace } from "./advection";
export { confine, diffuse, kick, measureCurl, pullToCurl, withdraw } from "./forces";
export { applyOperator, coarsen, invert, prolong, relax, restrict, startRelaxing } from "./multigrid";
export { descend, measureOutflow, multiply, project, steer, total } from "./pressure";
export { balance, findPockets, markAir, moveSolids } from "./solids";
export { entrain, fillGhosts, holdWalls } from "./walls";
