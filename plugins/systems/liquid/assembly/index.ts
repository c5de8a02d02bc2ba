export { bindTable } from "layout";
export { attract, correct, rub } from "./correct";
export { findPressure } from "./density";
export { listFours, place } from "./lists";
