import type { Vec3 } from "@trunnion/core";
import { NONE, TrunnionError, vec3 } from "@trunnion/core";
import { Fragment } from "../fragment.js";
import { boundsAround, shellOf } from "../mesh/shell.js";
import { MOST_PIECES } from "../schema.js";
import { boxSolid, type Solid } from "../solid.js";
import type { FractureGrid, FractureVoxels } from "../types.js";

function refuse(field: string, reason: string): never {
  throw new TrunnionError("invalid-value", `voxels.${field}`, reason);
}

function layOut(solids: readonly Solid[], voxels: FractureVoxels): { bounds: Float64Array; counts: Vec3 } {
  const { size, counts, filled } = voxels;
  if (counts) {
    const bounds = Float64Array.from([-0.5, 0.5].flatMap((end) => vec3.scale(counts, end * size)));
    return { bounds, counts: vec3.read(counts) };
  }
  if (filled) refuse("counts", "is required with filled");
  const bounds = boundsAround(solids.map((solid) => solid.bounds));
  const sides = vec3.sub(vec3.read(bounds, 3), bounds);
  return { bounds, counts: sides.map((side) => Math.max(1, Math.round(side / size))) as Vec3 };
}

/** The voxels as the cells of a lattice of sites. A voxel is of the first solid that holds its middle. */
export function cutVoxels(
  solids: readonly Solid[],
  voxels: FractureVoxels,
): { cells: Fragment[][]; sites: Float64Array; grid: FractureGrid } {
  const { bounds, counts } = layOut(solids, voxels);
  const total = counts[0] * counts[1] * counts[2];
  if (total > MOST_PIECES) {
    const path = voxels.counts ? "voxels.counts" : "voxels.size";
    throw new TrunnionError("limit", path, `gives ${counts.join(" × ")} voxels; the limit is ${MOST_PIECES}`);
  }
  const { filled } = voxels;
  if (filled && filled.length !== total) refuse("filled", `expected ${total} numbers, got ${filled.length}`);
  const size = counts.map((count, axis) => (bounds[axis + 3] - bounds[axis]) / count) as Vec3;
  const strides = [1, counts[0], counts[0] * counts[1]];
  const placeOf = (voxel: number): number[] => strides.map((stride, axis) => Math.floor(voxel / stride) % counts[axis]);
  const box = boxSolid(bounds);
  // Outer faces are painted as the sides of the whole grid.
  const materials = solids.map(({ part, index }) => ({ ...box, part: { ...box.part, density: part.density }, index }));
  const sites = new Float64Array(3 * total);
  const matter = Array.from({ length: total }, (_, voxel) => {
    const site = placeOf(voxel).map((place, axis) => bounds[axis] + (place + 0.5) * size[axis]) as Vec3;
    sites.set(site, 3 * voxel);
    if (voxels.counts) return filled?.[voxel] === 0 ? undefined : box;
    return materials[solids.findIndex((solid) => solid.contains(site))];
  });
  if (!matter.some(Boolean)) refuse(filled ? "filled" : "size", "leaves no voxel filled");

  const faces = box.faces.copy();
  const pieces = new Int32Array(total).fill(NONE);
  let count = 0;
  const cells = matter.map((solid, voxel) => {
    if (!solid) return [];
    pieces[voxel] = count++;
    for (const [axis, place] of placeOf(voxel).entries()) {
      for (let corner = 0; corner < 8; corner++) {
        faces.points[3 * corner + axis] = bounds[axis] + (place + ((corner >> axis) & 1)) * size[axis];
      }
      const [above, below] = [voxel + strides[axis], voxel - strides[axis]];
      faces.tags[2 * axis] = place + 1 < counts[axis] && matter[above] ? ~above : 2 * axis;
      faces.tags[2 * axis + 1] = place > 0 && matter[below] ? ~below : 2 * axis + 1;
    }
    return [new Fragment(solid, shellOf(faces, true))];
  });
  return { cells, sites, grid: { counts, size, pieces } };
}
