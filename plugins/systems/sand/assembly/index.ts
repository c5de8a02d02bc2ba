export { bindTable } from "layout";
export { pressGrains } from "./forces";
export { recall, remember } from "./memory";
