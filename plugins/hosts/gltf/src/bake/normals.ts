/** The normal of each vertex, as the mean of its triangles' by area. One that has none gets +Y. */
export function normalsOf(vertices: Float32Array, indices: Uint32Array): Float32Array {
  const sums = new Float64Array(vertices.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    for (let axis = 0; axis < 3; axis++) {
      const i = (axis + 1) % 3;
      const j = (axis + 2) % 3;
      const area =
        (vertices[b + i] - vertices[a + i]) * (vertices[c + j] - vertices[a + j]) -
        (vertices[b + j] - vertices[a + j]) * (vertices[c + i] - vertices[a + i]);
      sums[a + axis] += area;
      sums[b + axis] += area;
      sums[c + axis] += area;
    }
  }
  const normals = new Float32Array(vertices.length);
  for (let at = 0; at < sums.length; at += 3) {
    const length = Math.sqrt(sums[at] * sums[at] + sums[at + 1] * sums[at + 1] + sums[at + 2] * sums[at + 2]);
    if (length > 0) for (let axis = 0; axis < 3; axis++) normals[at + axis] = sums[at + axis] / length;
    else normals[at + 1] = 1;
  }
  return normals;
}
