import { applyBasis, type Basis, diagonalOf, isDiagonal } from "../file/placement.js";
import type { Plane } from "../physics/model.js";
import type { Warn } from "../warnings.js";
import type { ShapeUse } from "./primitives.js";

/** Stands for the endless side of a plane that is not a half-space (m). */
const WIDE = 10_000;

/** A half-space, a heightfield of one cell for a rectangle that is solid from above, or else two triangles. */
export function stretchPlane(plane: Plane, stretch: Basis, isDynamic: boolean, warn: Warn): ShapeUse {
  const { sizeX, sizeZ, doubleSided } = plane;
  const isEndless = sizeX === undefined && sizeZ === undefined;
  if (isEndless && !doubleSided && !isDynamic) return { shape: { type: "plane" } };
  if (sizeX === undefined || sizeZ === undefined) warn(`its endless plane is made ${WIDE} m wide`);
  const [scaleX, , scaleZ] = diagonalOf(stretch).map(Math.abs);
  const [x, z] = [sizeX ?? WIDE / (scaleX || 1), sizeZ ?? WIDE / (scaleZ || 1)];
  if (!doubleSided && !isDynamic && isDiagonal(stretch)) {
    const cellSize = [x * scaleX, z * scaleZ];
    return { shape: { type: "heightfield", rows: 2, columns: 2, heights: [0, 0, 0, 0], cellSize } };
  }
  if (!doubleSided) warn("its plane is sheared or dynamic, so it collides from both sides");
  const vertices = [0, 1, 2, 3].flatMap((corner) =>
    applyBasis(stretch, [x * ((corner & 1) - 0.5), 0, z * ((corner >> 1) - 0.5)]),
  );
  return { shape: { type: "mesh", vertices, indices: [0, 2, 1, 1, 2, 3] } };
}
