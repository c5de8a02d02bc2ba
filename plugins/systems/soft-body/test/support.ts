import { tetrahedralize } from "trunnion/kits";
import { along, gap, pointOf, times } from "../../../kits/points/test/support.js";

export * from "../../../kits/points/test/support.js";

/** A box of these full lengths, with `cells` along the longest and five tetrahedra in each. */
export function block(size: number[], cells: number, center = [0, 0, 0]) {
  const { vertices, tetrahedra } = tetrahedralize({ type: "box", halfExtents: size.map((x) => x / 2) }, cells);
  return { type: "soft-body", vertices: vertices.map((x, i) => x + center[i % 3]), tetrahedra };
}

export const cube = (y: number, cells = 4) => block([0.4, 0.4, 0.4], cells, [0, y, 0]);

export const pointsAt = (vertices, axis: number, place: number) =>
  along(vertices, axis).flatMap((x, point) => (Math.abs(x - place) < 1e-9 ? [point] : []));

/** The mean of positions or velocities, by mass. */
export function centerOf(body, numbers = body.positions): number[] {
  const { masses } = body;
  const total = masses.reduce((sum, mass) => sum + mass);
  return times(3, (axis) => along(numbers, axis).reduce((sum, x, point) => sum + (x * masses[point]) / total, 0));
}

export const topOf = (body) => Math.max(...along(body.positions, 1));
export const speedOf = (body) => Math.max(...body.velocities.map(Math.abs));

/** The greatest strain of an edge. */
export function strainOf(body): number {
  const { positions, vertices, tetrahedra } = body;
  const lengthIn = (numbers, i, j) => gap(pointOf(numbers, tetrahedra[i]), pointOf(numbers, tetrahedra[j]));
  let worst = 0;
  for (let i = 0; i < tetrahedra.length; i++) {
    for (let j = i & ~3; j < i; j++)
      worst = Math.max(worst, Math.abs(lengthIn(positions, i, j) / lengthIn(vertices, i, j) - 1));
  }
  return worst;
}

/** The level bar of the known answers, with its end at x = 0 pinned. */
export function cantilever(world, mesh, fields) {
  const bar = world.addObject({ ...mesh, youngsModulus: 1e7, pinned: pointsAt(mesh.vertices, 0, 0), ...fields });
  const end = pointsAt(mesh.vertices, 0, 1);
  const tip = (axis: number) => {
    const { positions } = bar;
    return (
      end.reduce((sum, point) => sum + positions[3 * point + axis] - mesh.vertices[3 * point + axis], 0) / end.length
    );
  };
  return { bar, tip };
}

export const barOf = (cells: number) => block([1, 0.2, 0.2], cells, [0.5, 0, 0]);

/** The same bar with six tetrahedra round one diagonal of each cube. Half of them are wound the other way. */
export function sixfoldBar(cells: number) {
  const side = cells / 5 + 1;
  const strides = [side * side, side, 1];
  const nodes = times((cells + 1) * side * side, (i) => [
    Math.floor(i / strides[0]),
    Math.floor(i / side) % side,
    i % side,
  ]);
  const paths = [0, 1, 2].flatMap((a) => [1, 2].map((turn) => [strides[a], strides[(a + turn) % 3]]));
  const tetrahedra = nodes.flatMap(([x, y, z], i) =>
    x < cells && y < side - 1 && z < side - 1
      ? paths.flatMap(([a, b]) => [i, i + a, i + a + b, i + strides[0] + side + 1])
      : [],
  );
  return { type: "soft-body", vertices: nodes.flat().map((i) => i / cells), tetrahedra };
}
