export { along, error, floored, mean, run, times } from "../../points/test/support.js";
export * from "./tank.js";
