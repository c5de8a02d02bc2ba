import { active, links, strands } from "layout";
import { relax } from "./across";
import { project } from "./along";

export { bindTable } from "layout";

/** Past this tautness times the substep squared, tension would set off a ripple unless it is taken implicitly. */
/* @inline */ const TAUT: f32 = 0.25;

/** Solves the active strands for one substep, which counts for `share` of those so far in this step. */
export function solveStrands(h: f32, share: f32): void {
  for (let row = 0, count = active.count(); row < count; row++) {
    const taut = strands.tautness(active.strand(row)) * h * h > TAUT;
    if (taut || active.bends(row)) relax(row, h, taut);
    project(row, h, taut);
    for (let link = active.link(row), end = link + strands.size(active.strand(row)); link < end; link++) {
      links.setMeanTension(link, links.meanTension(link) * (<f32>1 - share) + links.tension(link) * share);
    }
  }
}
