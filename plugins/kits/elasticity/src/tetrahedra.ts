import { type Vec3, vec3 } from "@trunnion/core";

/** The face opposite each corner, anticlockwise from outside if the volume is positive. */
const FACES = [
  [1, 2, 3],
  [0, 3, 2],
  [0, 1, 3],
  [0, 2, 1],
];

/**
 * The signed volume of one of some tetrahedra, and the gradient of each corner's weight. A gradient points from the
 * opposite face to the corner, and its length is one over that height.
 */
export function tetrahedronGradients(
  vertices: ArrayLike<number>,
  tetrahedra: ArrayLike<number>,
  index: number,
): { volume: number; gradients: Vec3[] } {
  const corner = (k: number): Vec3 => vec3.read(vertices, 3 * tetrahedra[4 * index + k]);
  const [a, b, c] = [1, 2, 3].map((k) => vec3.sub(corner(k), corner(0)));
  const areas = [vec3.cross(b, c), vec3.cross(c, a), vec3.cross(a, b)];
  const determinant = vec3.dot(a, areas[0]);
  const others = areas.map((area) => vec3.scale(area, 1 / determinant));
  return { volume: determinant / 6, gradients: [others.reduce(vec3.sub, [0, 0, 0]), ...others] };
}

/**
 * The faces that belong to only one tetrahedron, anticlockwise from outside. `sources` has, for each, four times the
 * number of its tetrahedron plus the corner that is opposite.
 */
export function boundaryOf(
  vertices: ArrayLike<number>,
  tetrahedra: ArrayLike<number>,
): { indices: Uint32Array; sources: Int32Array } {
  const cornersOf = (face: number): number[] => FACES[face & 3].map((k) => tetrahedra[(face & ~3) + k]);
  const count = vertices.length / 3;
  const [least, others] = [new Int32Array(tetrahedra.length), new Float64Array(tetrahedra.length)];
  for (let face = 0; face < tetrahedra.length; face++) {
    const [a, b, c] = cornersOf(face);
    const [low, high] = [Math.min(a, b, c), Math.max(a, b, c)];
    least[face] = low;
    others[face] = (a + b + c - low - high) * count + high;
  }
  const compare = (a: number, b: number): number => least[a] - least[b] || others[a] - others[b];
  const order = least.map((_, face) => face).sort(compare);
  const differs = (place: number, face: number): boolean =>
    place < 0 || place === order.length || compare(order[place], face) !== 0;
  const sources = order.filter((face, place) => differs(place - 1, face) && differs(place + 1, face)).sort();
  const indices = new Uint32Array(3 * sources.length);
  for (const [place, face] of sources.entries()) {
    const { volume } = tetrahedronGradients(vertices, tetrahedra, face >> 2);
    indices.set(volume > 0 ? cornersOf(face) : cornersOf(face).reverse(), 3 * place);
  }
  return { indices, sources };
}
