import type { Quat, ShapeDescription, Vec3, Vec3Like } from "@trunnion/core";
import { LIMITS, quat, quote, TrunnionError, vec3 } from "@trunnion/core";
import { convexHull } from "../hull/convex-hull.js";
import { boundsOf, centerOf, longestSide } from "../points.js";
import { readPoints } from "../schema.js";
import { farthest, leastBall } from "./least-ball.js";
import { boxRotation, extreme, turnYTo, unrotateAll } from "./orientation.js";

/** Vectors, or a flat list of x, y, z such as a mesh's vertices. */
export type PointList = readonly Vec3Like[] | ArrayLike<number>;

/** A shape that contains some points, placed in their frame. It is a collider's description as it stands. */
export interface Fit<S extends ShapeDescription> {
  shape: S;
  position: Vec3;
  rotation: Quat;
}

/** A box's description. */
export interface BoxShape {
  type: "box";
  halfExtents: Vec3;
}

/** A capsule's description. */
export interface CapsuleShape {
  type: "capsule";
  radius: number;
  halfHeight: number;
}

const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const CORNERS: readonly Vec3[] = [
  [1, 1, 1],
  [1, 1, -1],
  [1, -1, 1],
  [1, -1, -1],
];
const EDGES: readonly Vec3[] = [
  [1, 1, 0],
  [1, -1, 0],
  [1, 0, 1],
  [1, 0, -1],
  [0, 1, 1],
  [0, 1, -1],
];

/** A k-DOP that is too thin for a hull, or that loses a tiny face in one, grows by this share of its size. */
const DOP_PADDING = 1e-5;
/** A point this far outside a plane, as a share of the size, is on it. */
const ROUNDING = 1e-12;

const atLeastSmallest = (size: number): number => Math.max(size, LIMITS.smallestSize);

function read(points: PointList): Float64Array {
  const list = readPoints(points, "points", 3 * LIMITS.triangles);
  if (list.length === 0) throw new TrunnionError("invalid-value", "points", "expected at least one point");
  return list;
}

/** The least sphere round the points. */
export function fitSphere(points: PointList): Fit<{ type: "sphere"; radius: number }> {
  const { center, radius } = leastBall(read(points));
  return { shape: { type: "sphere", radius: atLeastSmallest(radius) }, position: center, rotation: [0, 0, 0, 1] };
}

function boxAt(points: Float64Array, rotation: Quat): Fit<BoxShape> {
  const bounds = boundsOf(unrotateAll(points, rotation));
  const center = centerOf(bounds);
  const halfExtents = vec3.sub(vec3.read(bounds, 3), center).map(atLeastSmallest) as Vec3;
  return { shape: { type: "box", halfExtents }, position: quat.rotate(rotation, center), rotation };
}

/** The least box round the points that lies along their axes. */
export function fitBox(points: PointList): Fit<BoxShape> {
  return boxAt(read(points), [0, 0, 0, 1]);
}

/** A small turned box round the points. It is never larger than that of {@link fitBox}. */
export function fitOrientedBox(points: PointList): Fit<BoxShape> {
  const list = read(points);
  return boxAt(list, boxRotation(list));
}

/** The thinnest capsule along `axis`, made as short as it can be. */
function capsuleAlong(points: Float64Array, axis: Vec3): Fit<CapsuleShape> {
  const rotation = turnYTo(axis);
  const local = unrotateAll(points, rotation);
  const circle = leastBall(local.map((coordinate, i) => (i % 3 === 1 ? 0 : coordinate)));
  const radius = atLeastSmallest(circle.radius);
  let top = -Infinity;
  let bottom = Infinity;
  for (let i = 0; i < local.length; i += 3) {
    const x = local[i] - circle.center[0];
    const z = local[i + 2] - circle.center[2];
    const cap = Math.sqrt(Math.max(0, radius * radius - x * x - z * z));
    top = Math.max(top, local[i + 1] - cap);
    bottom = Math.min(bottom, local[i + 1] + cap);
  }
  const position = quat.rotate(rotation, [circle.center[0], (top + bottom) / 2, circle.center[2]]);
  return { shape: { type: "capsule", radius, halfHeight: atLeastSmallest((top - bottom) / 2) }, position, rotation };
}

/** A small capsule round the points: the least of those along their oriented box's axes and their longest reach. */
export function fitCapsule(points: PointList): Fit<CapsuleShape> {
  const list = read(points);
  const rotation = boxRotation(list);
  const axes = AXES.map((axis) => quat.rotate(rotation, axis));
  const end = farthest(list, vec3.read(list));
  const reach = vec3.sub(farthest(list, end), end);
  if (vec3.length(reach) > 0) axes.push(vec3.unit(reach));
  const bulk = ({ shape: { radius, halfHeight } }: Fit<CapsuleShape>): number =>
    radius * radius * (2 * radius + 3 * halfHeight);
  return axes.map((axis) => capsuleAlong(list, axis)).reduce((a, b) => (bulk(b) < bulk(a) ? b : a));
}

/** The points where three of the planes `normal · x = offset` meet, and that are under all the others. */
function cornersUnder(normals: readonly Vec3[], offsets: readonly number[], tolerance: number): Float64Array {
  const corners: number[] = [];
  normals.forEach((a, i) => {
    normals.slice(0, i).forEach((b, j) => {
      normals.slice(0, j).forEach((c, k) => {
        let sum = vec3.scale(vec3.cross(b, c), offsets[i]);
        sum = vec3.addScaled(sum, vec3.cross(c, a), offsets[j]);
        sum = vec3.addScaled(sum, vec3.cross(a, b), offsets[k]);
        const determinant = vec3.dot(a, vec3.cross(b, c));
        if (determinant === 0) return;
        const corner = vec3.scale(sum, 1 / determinant);
        if (normals.every((normal, n) => vec3.dot(normal, corner) <= offsets[n] + tolerance)) corners.push(...corner);
      });
    });
  });
  return Float64Array.from(corners);
}

/**
 * The least hull round the points with `k` fixed face directions: those of a cube's faces (6), and also of its corners
 * (14), its edges (18) or both (26).
 */
export function fitKDop(points: PointList, k: 6 | 14 | 18 | 26): Fit<{ type: "hull"; points: Vec3[] }> {
  const list = read(points);
  if (![6, 14, 18, 26].includes(k)) {
    throw new TrunnionError("invalid-value", "k", `expected 6, 14, 18 or 26, got ${quote(k)}`);
  }
  const slabs = [...AXES, ...(k === 14 || k === 26 ? CORNERS : []), ...(k >= 18 ? EDGES : [])];
  const normals = slabs.flatMap((normal) => [normal, vec3.scale(normal, -1)]);
  const bounds = boundsOf(list);
  const position = centerOf(bounds);
  const local = list.map((coordinate, i) => coordinate - position[i % 3]);
  const size = longestSide(bounds);
  const reach = (of: Float64Array, normal: Vec3): number => vec3.dot(normal, vec3.read(of, extreme(of, normal)));
  const offsets = normals.map((normal) => reach(local, normal));
  const step = Math.max(DOP_PADDING * size, 2 * LIMITS.smallestSize);
  for (let padding = size < 2 * step ? step : 0; ; padding = 2 * padding + step) {
    const padded = offsets.map((offset, n) => offset + padding * vec3.length(normals[n]));
    const hull = convexHull(cornersUnder(normals, padded, ROUNDING * (size + padding)));
    if (!hull) continue;
    const { planes, vertices } = hull;
    const holds = (_: unknown, face: number): boolean =>
      reach(local, vec3.read(planes, 4 * face)) <= planes[4 * face + 3] + ROUNDING * size;
    if (!Array.from({ length: planes.length / 4 }).every(holds)) continue;
    const corners = Array.from({ length: vertices.length / 3 }, (_, i) => vec3.read(vertices, 3 * i));
    return { shape: { type: "hull", points: corners }, position, rotation: [0, 0, 0, 1] };
  }
}
