import { active, strands } from "layout";
import { relax } from "./across";
import { project } from "./along";

export { bindTable } from "layout";

/** Past this tautness times the substep squared, tension would set off a ripple unless it is taken implicitly. */
/* @inline */ const TAUT: f32 = 0.25;

/** Solves the active strands for one substep. */
export function solveStrands(h: f32): void {
  for (let row = 0, count = active.count(); row < count; row++) {
    const taut = strands.tautness(active.strand(row)) * h * h > TAUT;
    if (taut || active.bends(row)) relax(row, h, taut);
    project(row, h, taut);
  }
}
