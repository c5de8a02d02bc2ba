import { NONE } from "@trunnion/core";
import { boundsOf } from "@trunnion/shapes";
import { type Fragment, fragmentsOf } from "../fragment.js";
import type { Clipper } from "../mesh/clipper.js";
import type { Faces } from "../mesh/faces.js";
import { boundsAround, boxesMeet, diagonalOf } from "../mesh/shell.js";
import { boxSolid, type Solid } from "../solid.js";
import { type SiteNode, Voronoi } from "./voronoi.js";

/** What is left of a solid near some cells. */
interface Stock {
  readonly solid: Solid;
  readonly faces: Faces;
}

/** A surface with more faces than this is trimmed to the box of each group of cells before the cells cut it. */
const WORTH_TRIMMING = 256;

/** The fragments of the solids in each Voronoi cell. */
export function cutCells(solids: readonly Solid[], sites: Float64Array, clipper: Clipper): Fragment[][] {
  const voronoi = new Voronoi(sites, clipper);
  const all = Array.from({ length: sites.length / 3 }, (_, site) => site);
  if (solids.length === 1 && solids[0].isConvex && solids[0].faces.faceCount <= WORTH_TRIMMING) {
    return all.map((site) => {
      clipper.start(solids[0].faces);
      voronoi.carve(site);
      return fragmentsOf(solids[0], clipper);
    });
  }

  // The cells are first cut from a plain box, which tells each one's neighbours and bounds at little cost.
  const around = boundsAround(solids.map(({ bounds }) => bounds));
  const margin = 1e-3 * diagonalOf(around);
  const box = boxSolid(around.map((bound, i) => (i < 3 ? bound - margin : bound + margin)));
  const cells = all.map((site) => {
    clipper.start(box.faces);
    voronoi.carve(site);
    const { points, pointCount, tags, faceCount } = clipper.faces;
    const neighbors = [...tags.subarray(0, faceCount)].filter((tag) => tag < 0).map((tag) => ~tag);
    return { bounds: boundsOf(points.subarray(0, 3 * pointCount)), neighbors, fragments: [] as Fragment[] };
  });

  const trim = ({ solid, faces }: Stock, bounds: Float64Array, slack: number): Stock => {
    if (faces.faceCount <= WORTH_TRIMMING) return { solid, faces };
    clipper.start(faces);
    for (let side = 0; side < 6; side++) {
      const [axis, sign] = [side % 3, side < 3 ? -1 : 1];
      clipper.clip(sign * +(axis === 0), sign * +(axis === 1), sign * +(axis === 2), sign * bounds[side] + slack, NONE);
    }
    return { solid, faces: clipper.faces === faces ? faces : clipper.faces.copy() };
  };
  const descend = (node: SiteNode, wider: readonly Stock[], slack: number): void => {
    const bounds = boundsAround(node.sites.map((site) => cells[site].bounds));
    const stocks = wider.filter(({ solid }) => boxesMeet(solid.bounds, bounds, 0)).map((it) => trim(it, bounds, slack));
    for (const half of node.halves ?? []) descend(half, stocks, 0.9 * slack);
    for (const site of node.halves ? [] : node.sites) {
      const cell = cells[site];
      for (const { solid, faces } of stocks) {
        if (!boxesMeet(solid.bounds, cell.bounds, 0)) continue;
        clipper.start(faces);
        for (const other of cell.neighbors) voronoi.cut(site, other);
        for (const fragment of fragmentsOf(solid, clipper)) cell.fragments.push(fragment);
      }
    }
  };
  const whole = solids.map((solid) => ({ solid, faces: solid.faces }));
  descend(voronoi.root, whole, margin);
  return cells.map(({ fragments }) => fragments);
}
