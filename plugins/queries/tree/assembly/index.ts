export { updateForest } from "@trunnion/trees/forest";
export { bindTable } from "layout";
export { firstAlong, firstBelow, firstNear, nextAlong, nextBelow, nextNear } from "./nearest";
export { overlap } from "./overlap";
