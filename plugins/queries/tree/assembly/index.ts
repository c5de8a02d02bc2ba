export { updateForest } from "@trunnion/trees/forest";
export { bindTable } from "layout";
export { firstAlong, firstNear, nextAlong, nextNear } from "./nearest";
export { overlap } from "./overlap";
