import type { Quat, Vec3 } from "@trunnion/core";
import { atan2, quat, rotateInto, vec3 } from "@trunnion/core";
import { convexHull } from "../hull/convex-hull.js";
import { boundsOf, longestSide } from "../points.js";

/** Of more points than this, only the extreme ones along a lattice of directions choose the orientation. */
const MOST_POINTS = 256;
const LATTICE = [-2, -1, 0, 1, 2];
/** Boxes are compared as if thicker by this share of their size, so that flat ones are ranked by area. */
const PADDING = 1e-6;

type Point2 = [x: number, y: number];

/** The shortest turn that takes Y to the line along the unit vector `axis`. */
export function turnYTo(axis: Vec3): Quat {
  const [x, y, z] = axis[1] < 0 ? vec3.scale(axis, -1) : axis;
  return quat.unit([z, 0, -x, 1 + y]);
}

/** The points in the frame of `rotation`. */
export function unrotateAll(points: Float64Array, rotation: Quat): Float64Array {
  const out = new Float64Array(points.length);
  const inverse = Float64Array.from(quat.inverse(rotation));
  for (let i = 0; i < points.length; i += 3) rotateInto(inverse, 0, points[i], points[i + 1], points[i + 2], out, i);
  return out;
}

/** Where the point that is furthest along `direction` starts. */
export function extreme(points: Float64Array, [x, y, z]: Vec3): number {
  let best = 0;
  let most = -Infinity;
  for (let i = 0; i < points.length; i += 3) {
    const along = x * points[i] + y * points[i + 1] + z * points[i + 2];
    if (along <= most) continue;
    best = i;
    most = along;
  }
  return best;
}

function thinOut(points: Float64Array): Float64Array {
  if (points.length <= 3 * MOST_POINTS) return points;
  const directions = LATTICE.flatMap((x) => LATTICE.flatMap((y) => LATTICE.map((z): Vec3 => [x, y, z])));
  const chosen = new Set(directions.map((direction) => extreme(points, direction)));
  return Float64Array.from([...chosen].flatMap((at) => vec3.read(points, at)));
}

/** The convex outline of the points' x and z, by Andrew's monotone chain. */
function outline(points: Float64Array): Point2[] {
  const flat = Array.from({ length: points.length / 3 }, (_, i): Point2 => [points[3 * i], points[3 * i + 2]]);
  const chain = (sorted: Point2[]): Point2[] => {
    const kept: Point2[] = [];
    for (const c of sorted) {
      while (kept.length >= 2) {
        const [a, b] = kept.slice(-2);
        if ((b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])) break;
        kept.pop();
      }
      kept.push(c);
    }
    return kept.slice(0, -1);
  };
  flat.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...chain(flat), ...chain(flat.reverse())];
}

/** The normal of points that have no hull, or any normal if they lie on a line. */
function flatNormal(points: Float64Array): Vec3 {
  const origin = vec3.read(points);
  const spokes = Array.from({ length: points.length / 3 }, (_, i) => vec3.sub(vec3.read(points, 3 * i), origin));
  const longest = (list: Vec3[]): Vec3 => list.reduce((a, b) => (vec3.dot(b, b) > vec3.dot(a, a) ? b : a));
  const line = longest(spokes);
  if (vec3.length(line) === 0) return [0, 1, 0];
  const normal = longest(spokes.map((spoke) => vec3.cross(line, spoke)));
  const spansPlane = vec3.length(normal) > PADDING * PADDING * vec3.dot(line, line);
  return spansPlane ? vec3.unit(normal) : quat.rotate(turnYTo(vec3.unit(line)), [1, 0, 0]);
}

/**
 * The rotation of a small box round the points: the least of those that lie flat on a face of their hull, or along
 * the axes. Seen along that face's normal, the least rectangle has a side on the outline (Freeman and Shapira 1975).
 */
export function boxRotation(all: Float64Array): Quat {
  const sample = thinOut(all);
  const hull = convexHull(sample);
  const points = hull?.vertices ?? sample;
  const normals = hull
    ? Array.from({ length: hull.planes.length / 4 }, (_, face) => vec3.read(hull.planes, 4 * face))
    : [flatNormal(points)];
  const padding = PADDING * longestSide(boundsOf(points));
  const volumeAt = (of: Float64Array, rotation: Quat): number => {
    const box = boundsOf(unrotateAll(of, rotation));
    return (box[3] - box[0] + padding) * (box[4] - box[1] + padding) * (box[5] - box[2] + padding);
  };
  const upright: Quat = [0, 0, 0, 1];
  let best = upright;
  let least = Infinity;
  for (const tilt of normals.map(turnYTo)) {
    outline(unrotateAll(points, tilt)).forEach(([x, z], i, ring) => {
      const [nextX, nextZ] = ring[(i + 1) % ring.length];
      const rotation = quat.multiply(tilt, quat.fromAxisAngle([0, 1, 0], atan2(z - nextZ, nextX - x)));
      const volume = volumeAt(points, rotation);
      if (volume >= least) return;
      best = rotation;
      least = volume;
    });
  }
  return volumeAt(all, best) < (1 - PADDING) * volumeAt(all, upright) ? best : upright;
}
