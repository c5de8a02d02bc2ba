import { parse, pathTo, readDirection, TrunnionError, vec3 } from "@trunnion/core";
import { cutCells } from "./cells/cut.js";
import { sitesOf } from "./cells/sites.js";
import { cutVoxels } from "./cells/voxels.js";
import { type Fragment, fragmentsOf } from "./fragment.js";
import { Graph } from "./graph.js";
import { buildHierarchy } from "./hierarchy.js";
import { Clipper } from "./mesh/clipper.js";
import { boundsAround, diagonalOf } from "./mesh/shell.js";
import { pieceOf } from "./piece.js";
import { MOST_TRIANGLES, type Options, optionsSchema, type Part, solidSchema } from "./schema.js";
import { Sets } from "./sets.js";
import { type Solid, solidOf } from "./solid.js";
import type { Fractured, FractureOptions, FractureSolid } from "./types.js";

/** A point this near a plane, as a share of the whole's size, is on it. */
const ON_PLANE = 1e-10;

function clipperFor(solids: readonly Solid[]): Clipper {
  const bounds = boundsAround(solids.map((solid) => solid.bounds));
  // Far from the origin, it is rounding that sets the least distance.
  return new Clipper(Math.max(ON_PLANE * diagonalOf(bounds), 1e-14 * Math.max(...bounds.map(Math.abs))));
}

function checkTriangles(parts: readonly Part[], path: string): void {
  let corners = 0;
  for (const { shape } of parts)
    if (shape.type === "mesh") corners += shape.indices?.length ?? shape.vertices.length / 3;
  if (corners <= 3 * MOST_TRIANGLES) return;
  throw new TrunnionError("limit", path, `has ${corners / 3} triangles; the limit is ${MOST_TRIANGLES}`);
}

const solidsOf = (parts: readonly Part[], path: string): Solid[] =>
  parts.map((part, index) => solidOf(part, index, parts.length > 1 ? pathTo(path, index) : path));

/** In each cell, the fragments that touch make one piece. */
function assemble(cells: Fragment[][], sites: Float64Array, touches: (a: Fragment, b: Fragment) => boolean): Fractured {
  const members: { fragments: Fragment[]; site: number }[] = [];
  for (const [site, cell] of cells.entries()) {
    let lists = [cell];
    if (cell.length !== 1) {
      const sets = new Sets(cell.length);
      for (const [a, first] of cell.entries()) {
        for (let b = 0; b < a; b++) {
          if (first.solid !== cell[b].solid && sets.find(a) !== sets.find(b) && touches(first, cell[b]))
            sets.join(a, b);
        }
      }
      lists = sets.split().map((list) => list.map((index) => cell[index]));
    }
    for (const fragments of lists) {
      for (const fragment of fragments) fragment.piece = members.length;
      members.push({ fragments, site });
    }
  }
  const pieces = members.map(({ fragments, site }) => {
    const own = vec3.read(sites, 3 * site);
    return pieceOf(fragments, (other) => vec3.unit(vec3.sub(vec3.read(sites, 3 * other), own)));
  });
  const graph = new Graph(pieces);
  for (const { fragments, site } of members) graph.addCuts(fragments, site, cells);
  return { pieces, edges: graph.connect() };
}

function joinGiven(given: readonly Part[][], gap: number): Fractured {
  checkTriangles(given.flat(), "pieces");
  const solids = given.map((parts, piece) => solidsOf(parts, pathTo("pieces", piece)));
  const clipper = clipperFor(solids.flat());
  const members = solids.map((parts) => parts.flatMap((solid) => fragmentsOf(solid, clipper.start(solid.faces))));
  const pieces = members.map((fragments) => pieceOf(fragments, () => [0, 1, 0]));
  const graph = new Graph(pieces);
  const all = members.flatMap((fragments, piece) => fragments.map((fragment) => Object.assign(fragment, { piece })));
  for (const [index, a] of all.entries()) {
    for (let other = index + 1; other < all.length; other++) {
      const joint = a.piece !== all[other].piece && a.touch(all[other], gap, clipper);
      if (joint) graph.add(a.piece, all[other].piece, joint);
    }
  }
  return { pieces, edges: graph.connect() };
}

function cut(parts: readonly Part[], options: Options): Fractured {
  const { pieces, voxels, gap } = options;
  if (typeof pieces !== "number") return joinGiven(pieces, gap);
  if (parts.length === 0 && !voxels?.counts) throw new TrunnionError("invalid-value", "solid", "has nothing to cut");
  checkTriangles(parts, "solid");
  const solids = voxels?.counts ? [] : solidsOf(parts, "solid");
  if (voxels) {
    const { cells, sites, grid } = cutVoxels(solids, voxels);
    return { ...assemble(cells, sites, () => false), grid };
  }
  const clipper = clipperFor(solids);
  const sites = sitesOf(solids, pieces, options);
  return assemble(cutCells(solids, sites, clipper), sites, (a, b) => a.touch(b, gap, clipper) !== undefined);
}

function checkAgreement({ pieces, sites, voxels, normal, levels }: Options): void {
  const ways = Object.entries({ pieces: typeof pieces !== "number", sites, voxels }).filter(([, given]) => given);
  if (ways.length > 1) {
    throw new TrunnionError("invalid-value", ways[1][0], `cannot go with given ${ways[0][0]}; choose one way to cut`);
  }
  if (normal) readDirection(normal, "normal");
  if (levels.some((count, level) => count <= (levels[level - 1] ?? 0))) {
    throw new TrunnionError("invalid-value", "levels", "each level must have more groups than the one before it");
  }
}

/**
 * Cuts a solid into pieces. The same arguments give the same bits. With given `pieces`, or with `voxels` that have
 * `counts`, the solid is not used and may be `[]`.
 */
export function fracture(solid: FractureSolid, options: FractureOptions = {}): Fractured {
  const parsed = parse(optionsSchema, options, "");
  checkAgreement(parsed);
  const fractured = cut(parse(solidSchema, solid, "solid"), parsed);
  buildHierarchy(fractured, parsed.levels);
  return fractured;
}
