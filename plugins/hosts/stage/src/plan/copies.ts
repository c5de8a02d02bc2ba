import { pathTo, quat, quote, readNumbers, readVector, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { STAGE_LIMITS } from "../input/limits.js";
import { isRecord } from "../input/plain.js";
import type { Definition } from "./definition.js";

export function checkCopies(count: number, path: string): void {
  if (count <= STAGE_LIMITS.objects) return;
  throw new TrunnionError("limit", path, `makes ${count} objects in all; the limit is ${STAGE_LIMITS.objects}`);
}

const pointsOf = (numbers: Float64Array): Vec3[] =>
  Array.from({ length: numbers.length / 3 }, (_, at) => vec3.read(numbers, 3 * at));

/** In the object's frame. A mesh repeats a vertex along its seams, and such a vertex counts once. */
function verticesOf({ given, path }: Definition): Vec3[] {
  const points = (given.colliders ?? []).flatMap(({ shape, position, rotation, scale }, index) => {
    const at = `${path}.colliders[${index}].shape`;
    const { vertices = [], points: corners } = isRecord(shape) ? shape : {};
    const own = Array.isArray(corners)
      ? corners.map((corner, place) => readVector(corner, `${at}.points[${place}]`))
      : pointsOf(readNumbers(vertices, `${at}.vertices`, 3, Infinity));
    const scaled = own.map((point) => point.map((component, axis) => component * scale[axis]));
    return scaled.map((point) => vec3.add(position, quat.rotate(rotation, point)));
  });
  return [...new Map(points.map((point) => [point.join(), point])).values()];
}

/** How far each copy is from the object's own position, in its parent's frame. None if it is no duplicator. */
export function offsetsOf({ given, path: root }: Definition, parent: Definition | undefined): Vec3[] | undefined {
  const { duplicate } = given;
  const path = pathTo(root, "duplicate");
  if (!duplicate) return undefined;
  if ("vertices" in duplicate) return pointsOf(duplicate.vertices);
  if ("mesh" in duplicate) {
    const vertices = parent ? verticesOf(parent) : [];
    if (vertices.length > 0) return vertices;
    throw new TrunnionError("invalid-value", `${path}.mesh`, `${quote(duplicate.mesh)} has no mesh or hull collider`);
  }
  const { count, spacing } = duplicate;
  const total = count[0] * count[1] * count[2];
  checkCopies(total, path);
  return Array.from({ length: total }, (_, copy) => [
    spacing[0] * (copy % count[0]),
    spacing[1] * (Math.floor(copy / count[0]) % count[1]),
    spacing[2] * Math.floor(copy / (count[0] * count[1])),
  ]);
}
