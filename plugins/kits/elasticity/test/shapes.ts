/** A closed mesh of a tube along Y, of mean radius `radius`. */
export function tube(radius: number, wall: number, length: number, sides = 48) {
  const section = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ];
  const [vertices, indices]: number[][] = [[], []];
  for (let side = 0; side < sides; side++) {
    const angle = (2 * Math.PI * side) / sides;
    for (const [k, [out, up]] of section.entries()) {
      const r = radius + (out * wall) / 2;
      vertices.push(r * Math.cos(angle), (up * length) / 2, r * Math.sin(angle));
      const [here, next, l] = [4 * side, 4 * ((side + 1) % sides), (k + 1) % 4];
      indices.push(here + k, here + l, next + k, here + l, next + l, next + k);
    }
  }
  return { vertices, indices };
}
