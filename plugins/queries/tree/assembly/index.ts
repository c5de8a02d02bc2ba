import { updateForest } from "@trunnion/trees/forest";

export { bindTable } from "layout";
export { firstAlong, firstNear, nextAlong, nextNear } from "./nearest";
export { overlap } from "./overlap";

/** An update may be followed by a single search, so leaves are left in place for longer than a broad phase would. */
/* @inline */ const DRIFT: f32 = 0.5;

export function update(): void {
  updateForest(DRIFT);
}
