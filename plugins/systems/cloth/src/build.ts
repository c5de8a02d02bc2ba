import { bundle } from "@trunnion/points";
import { fixedPoints } from "./clothing.js";
import { type Cloth, fabricOf } from "./description.js";
import type { Loom } from "./loom.js";
import type { Sheet } from "./sheet.js";
import { tethersOf } from "./tethers.js";
import { hingesOf } from "./weave.js";

export function buildTriangles({ triangles }: Loom, row: number, cloth: Cloth, sheet: Sheet): void {
  const { density } = fabricOf(cloth);
  triangles.reset(row, sheet.owns.length);
  triangles.view(row, "points").set(sheet.triangles);
  triangles.view(row, "owns").set(sheet.owns);
  triangles.view(row, "mass").set(sheet.triangleAreas.map((area) => area * density));
}

/** Returns the greatest and the mean of the squared frequencies that the hinges have, each alone. */
export function buildHinges({ hinges }: Loom, row: number, cloth: Cloth, sheet: Sheet): [number, number] {
  const fabric = fabricOf(cloth);
  const list = hingesOf(sheet, fabric);
  const ends = new Int32Array(4 * list.length).map((_, i) => list[i >> 2].points[i & 3]);
  const stride = hinges.table.layout.stride.rest;
  let at = stride * hinges.reset(row, list.length);
  let [stiffest, mean] = [0, 0];
  const { points, weights, rest, compliance } = hinges.columns;
  // In this order a hinge seldom waits for the one before it.
  for (const index of new Set(bundle(ends, 4, sheet.areas.length))) {
    const hinge = list[index];
    let mobility = 0;
    for (let k = 0; k < 4; k++) {
      points[at + k] = hinge.points[k];
      weights[at + k] = hinge.weights[k];
      mobility += (hinge.weights[k] * hinge.weights[k]) / (fabric.density * sheet.areas[hinge.points[k]]);
    }
    rest[at] = hinge.rest;
    compliance[at] = hinge.compliance;
    stiffest = Math.max(stiffest, mobility / hinge.compliance);
    mean += mobility / hinge.compliance / list.length;
    at += stride;
  }
  return [stiffest, mean];
}

export function buildTethers({ tethers }: Loom, row: number, cloth: Cloth, sheet: Sheet): void {
  const held = [...cloth.pinned, ...cloth.ties.flatMap(({ points }) => [...points]), ...fixedPoints(cloth)];
  const list = tethersOf(sheet, held, fabricOf(cloth).maxStretch);
  tethers.reset(row, list.length);
  for (const column of ["point", "anchor", "length"] as const) {
    tethers.view(row, column).set(list.map((tether) => tether[column]));
  }
}
