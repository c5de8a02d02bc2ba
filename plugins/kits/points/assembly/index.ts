export { bindTable } from "layout";
export { advanceBody, placeObstacle, settleBody } from "./bodies";
export { collide, measure } from "./contact";
export { solveDistances } from "./distances";
export { beginSubstep, finish, loadPoints, predict, storePoints } from "./motion";
export { listNeighbours, sortPoints } from "./neighbours";
export { press, survey } from "./pressure";
export { slide } from "./slide";
export { boundPaths, sweep } from "./sweep";
