import type { Vec3 } from "@trunnion/core";
import { quat, vec3 } from "@trunnion/core";
import type { Part } from "./schema.js";
import type { FractureMesh } from "./types.js";

/** Gives the vertices from `begin` up to `end`, which lie on one face of a solid, normals and texture coordinates. */
export type Painter = (face: number, mesh: FractureMesh, begin: number, end: number) => void;

/** A flat face's normal, and its texture coordinates as `u · x + u0` and `v · x + v0`. */
interface Projection {
  readonly normal: Vec3;
  readonly u: Vec3;
  readonly v: Vec3;
  readonly u0: number;
  readonly v0: number;
}

function project({ normal, u, v, u0, v0 }: Projection, mesh: FractureMesh, begin: number, end: number): void {
  const { positions, normals, uvs } = mesh;
  for (let vertex = begin, at = 3 * begin; vertex < end; vertex++, at += 3) {
    normals[at] = normal[0];
    normals[at + 1] = normal[1];
    normals[at + 2] = normal[2];
    uvs[2 * vertex] = u[0] * positions[at] + u[1] * positions[at + 1] + u[2] * positions[at + 2] + u0;
    uvs[2 * vertex + 1] = v[0] * positions[at] + v[1] * positions[at + 1] + v[2] * positions[at + 2] + v0;
  }
}

/** Right and up, as seen from outside with Y up. */
function axesOn(normal: Vec3): [Vec3, Vec3] {
  const right: Vec3 =
    Math.abs(normal[1]) > 0.9
      ? [Math.abs(normal[1]), -normal[0] * Math.sign(normal[1]), 0]
      : [normal[2], 0, -normal[0]];
  const u = vec3.unit(right);
  return [u, vec3.cross(normal, u)];
}

/** For a new face, whose texture coordinates are metres along it. */
export function paintCut(normal: Vec3, mesh: FractureMesh, begin: number, end: number): void {
  const axes = axesOn(normal);
  project({ normal, u: axes[0], v: axes[1], u0: 0, v0: 0 }, mesh, begin, end);
}

/** Projects each face onto the side of the part's box that it most nearly faces. Both arguments are in the part's frame. */
export function paintFlat(
  { position, rotation }: Part,
  bounds: Float64Array,
  normalOf: (face: number) => Vec3,
): Painter {
  const sides = vec3.sub(vec3.read(bounds, 3), bounds);
  const middle = vec3.add(position, quat.rotate(rotation, vec3.addScaled(bounds, sides, 0.5)));
  const boxSides = Array.from({ length: 6 }, (_, side) => {
    const facing = sides.map((_, axis) => (axis === side >> 1 ? 1 - 2 * (side & 1) : 0)) as Vec3;
    const [u, v] = axesOn(facing).map((along) =>
      quat.rotate(
        rotation,
        along.map((part, axis) => part / sides[axis]),
      ),
    );
    return { u, v, u0: 0.5 - vec3.dot(u, middle), v0: 0.5 - vec3.dot(v, middle) };
  });
  return (face, mesh, begin, end) => {
    const normal = normalOf(face);
    const sizes = normal.map(Math.abs);
    const axis = sizes.indexOf(Math.max(...sizes));
    const { u, v, u0, v0 } = boxSides[2 * axis + +(normal[axis] < 0)];
    project({ normal: quat.rotate(rotation, normal), u, v, u0, v0 }, mesh, begin, end);
  };
}

/** Interpolates what a mesh gives at its `vertices` over each triangle, and leaves the rest to `flat`. */
export function paintMesh(part: Part, vertices: Float64Array, flat: Painter): Painter {
  const { uvs, normals, scale, rotation } = part;
  const { indices } = part.shape as { indices?: number[] };
  return (face, mesh, begin, end) => {
    if (!uvs || !normals) flat(face, mesh, begin, end);
    if (!uvs && !normals) return;
    const corners = [0, 1, 2].map((k) => indices?.[3 * face + k] ?? 3 * face + k);
    const [a, b, c] = corners.map((corner) => vec3.read(vertices, 3 * corner));
    const [ab, ac] = [vec3.sub(b, a), vec3.sub(c, a)];
    const normal = vec3.cross(ab, ac);
    const inverse = 1 / (vec3.dot(normal, normal) || Infinity);
    const [towardsB, towardsC] = [vec3.cross(ac, normal), vec3.cross(normal, ab)];
    for (let vertex = begin; vertex < end; vertex++) {
      const offset = vec3.sub(vec3.read(mesh.positions, 3 * vertex), a);
      // The positions are rounded, which could take one far outside a sliver.
      const [s, t] = [towardsB, towardsC].map((way) => Math.min(1, Math.max(0, inverse * vec3.dot(way, offset))));
      const blend = (values: Float64Array, size: number, k: number): number =>
        (1 - s - t) * values[size * corners[0] + k] +
        s * values[size * corners[1] + k] +
        t * values[size * corners[2] + k];
      if (uvs) mesh.uvs.set([blend(uvs, 2, 0), blend(uvs, 2, 1)], 2 * vertex);
      if (!normals) continue;
      const blended = quat.rotate(
        rotation,
        scale.map((factor, k) => blend(normals, 3, k) / factor),
      );
      mesh.normals.set(vec3.scale(blended, 1 / (vec3.length(blended) || 1)), 3 * vertex);
    }
  };
}
