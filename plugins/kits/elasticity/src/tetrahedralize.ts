import { fields, parse, type ShapeDescription, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { shapeTypes } from "@trunnion/shapes";
import { fitToSurface } from "./fit.js";
import { SolidRegion } from "./solid.js";

/** Tetrahedra, as the flat arrays that a soft body takes. */
export interface TetrahedralMesh {
  vertices: number[];
  tetrahedra: number[];
}

const MOST_CELLS = 200_000;

/** The five tetrahedra of a cube. Bit k of a corner's number is set on the + side of axis k. */
const CUBE = [
  [0, 1, 2, 4],
  [3, 2, 1, 7],
  [5, 1, 4, 7],
  [6, 4, 2, 7],
  [1, 2, 4, 7],
];

/**
 * Fills a closed triangle mesh, or any bounded shape, with well-shaped tetrahedra. `resolution` is the number of cells
 * along its longest side, and each cell gives five. A part much thinner than a cell is lost.
 */
export function tetrahedralize(
  shape: ShapeDescription | { vertices: ArrayLike<number>; indices: ArrayLike<number> },
  resolution = 8,
): TetrahedralMesh {
  parse(fields.integer(1, MOST_CELLS), resolution, "resolution");
  const prepared = shapeTypes.prepare(shapeTypes.parse({ type: "mesh", ...shape }, "shape"), [1, 1, 1], "shape");
  const solid = new SolidRegion([{ shape: prepared, pose: Float64Array.of(0, 0, 0, 0, 0, 0, 1) }], "shape");
  const size = vec3.sub(solid.high, solid.low);
  const cells = size.map((side) => Math.max(1, Math.round((resolution * side) / Math.max(...size))));
  if (cells[0] * cells[1] * cells[2] > MOST_CELLS) {
    throw new TrunnionError("limit", "resolution", `gives more than ${MOST_CELLS} cells`);
  }
  const mesh = carve(solid, cells);
  if (mesh.tetrahedra.length === 0) {
    throw new TrunnionError("invalid-value", "resolution", "is too low for so thin a shape");
  }
  fitToSurface(mesh.vertices, mesh.tetrahedra, solid);
  return mesh;
}

/** The tetrahedra of a grid over the solid's box whose centres are inside. */
function carve(solid: SolidRegion, cells: readonly number[]): TetrahedralMesh {
  const { low, high } = solid;
  const mesh: TetrahedralMesh = { vertices: [], tetrahedra: [] };
  const numbers = new Map<number, number>();
  const place = (node: Vec3): Vec3 => node.map((i, k) => low[k] + ((high[k] - low[k]) * i) / cells[k]) as Vec3;
  const numberOf = (node: Vec3): number => {
    const key = (node[0] * (cells[1] + 1) + node[1]) * (cells[2] + 1) + node[2];
    if (!numbers.has(key)) numbers.set(key, mesh.vertices.push(...place(node)) / 3 - 1);
    return numbers.get(key) as number;
  };
  for (let cell = 0; cell < cells[0] * cells[1] * cells[2]; cell++) {
    const [x, y, z] = [
      Math.floor(cell / (cells[1] * cells[2])),
      Math.floor(cell / cells[2]) % cells[1],
      cell % cells[2],
    ];
    // Every other cube is mirrored, so that the diagonals of neighbours agree.
    const mirror = (x + y + z) & 1;
    for (const corners of CUBE) {
      const nodes = corners.map((bits): Vec3 => [x + ((bits & 1) ^ mirror), y + ((bits >> 1) & 1), z + (bits >> 2)]);
      if (!solid.contains(place(vec3.scale(nodes.reduce(vec3.add), 1 / 4)))) continue;
      const [a, b, c, d] = nodes.map(numberOf);
      mesh.tetrahedra.push(...(mirror ? [b, a, c, d] : [a, b, c, d]));
    }
  }
  return mesh;
}
