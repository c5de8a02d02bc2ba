import type { Vec3 } from "@trunnion/core";
import type { SolidRegion } from "@trunnion/elasticity";

const SLICES = 16;
const LINES = 16;
/** A gap in fewer than this share of the slices is a hole, round which the material holds together. */
const LEAST_SHARE = 0.25;

/**
 * The usual width, along the axis `across`, of a slot that runs along the axis `along` and right through the solid, as
 * between the prongs of a fork. It is infinite if there is none.
 */
export function slotWidth(solid: SolidRegion, along: number, across: number): number {
  const { low, high } = solid;
  const through = 3 - along - across;
  const widths: number[] = [];
  const point: Vec3 = [0, 0, 0];
  for (let slice = 0; slice < SLICES; slice++) {
    const spans: [number, number][] = [];
    point[along] = low[along] + ((slice + 0.5) / SLICES) * (high[along] - low[along]);
    for (let line = 0; line < LINES; line++) {
      point[through] = low[through] + ((line + 0.5) / LINES) * (high[through] - low[through]);
      const ends = solid.spans(point, across);
      for (let k = 0; k < ends.length; k += 2) spans.push([ends[k], ends[k + 1]]);
    }
    let [reached, least] = [-Infinity, Infinity];
    for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
      if (from > reached) least = Math.min(least, from - reached);
      reached = Math.max(reached, to);
    }
    if (least < Infinity) widths.push(least);
  }
  return widths.length < LEAST_SHARE * SLICES ? Infinity : widths.sort((a, b) => a - b)[widths.length >> 1];
}
