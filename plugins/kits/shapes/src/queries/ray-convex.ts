import type { Cuboid, Hull, Round, Sphere } from "../geometry.js";
import type { LocalQuery } from "./local-query.js";

// Each test tells whether the ray hits within its `distance`. Discriminants are taken at the ray's closest approach,
// since the textbook b² - ac loses every digit when the ray comes from afar.

/** Rounding may put a hit on a cone's tip above it, by up to this share of the half-height. */
const TIP = 1e-12;

/** A ball on the Y axis. */
function rayBall(ray: LocalQuery, radius: number, centerY: number): boolean {
  const { x, z, dx, dy, dz } = ray;
  const y = ray.y - centerY;
  if (x * x + y * y + z * z <= radius * radius) return ray.inside();
  const approach = -(x * dx + y * dy + z * dz);
  if (approach <= 0) return false;
  const cx = x + approach * dx;
  const cy = y + approach * dy;
  const cz = z + approach * dz;
  const squared = radius * radius - (cx * cx + cy * cy + cz * cz);
  if (squared < 0) return false;
  const back = Math.sqrt(squared);
  return ray.found(Math.max(0, approach - back), cx - back * dx, cy - back * dy, cz - back * dz);
}

export function raySphere(ray: LocalQuery, sphere: Sphere): boolean {
  return rayBall(ray, sphere.radius, 0);
}

/** Capsules and cylinders: the endless tube first, and then the end beyond which the ray enters that. */
export function rayTube(ray: LocalQuery, shape: Round<"capsule" | "cylinder">): boolean {
  const { radius, halfHeight } = shape;
  const { x, y, z, dx, dy, dz } = ray;
  let entryY = y;
  if (x * x + z * z > radius * radius) {
    const across = dx * dx + dz * dz;
    const approach = -(x * dx + z * dz) / across;
    const cx = x + approach * dx;
    const cz = z + approach * dz;
    const squared = radius * radius - (cx * cx + cz * cz);
    if (!(approach > 0 && squared >= 0)) return false;
    const back = Math.sqrt(squared / across);
    const t = Math.max(0, approach - back);
    entryY += t * dy;
    if (Math.abs(entryY) <= halfHeight) return ray.found(t, cx - back * dx, 0, cz - back * dz);
  } else if (Math.abs(y) <= halfHeight) return ray.inside();
  const end = entryY > 0 ? 1 : -1;
  if (shape.type === "capsule") return rayBall(ray, radius, end * halfHeight);
  if (end * dy >= 0) return false;
  const t = (end * halfHeight - y) / dy;
  const px = x + t * dx;
  const pz = z + t * dz;
  return px * px + pz * pz <= radius * radius && ray.found(t, 0, end, 0);
}

export function rayCone(ray: LocalQuery, cone: Round<"cone">): boolean {
  const { radius, halfHeight } = cone;
  const { dx, dy, dz } = ray;
  if (Math.abs(ray.y) > halfHeight && ray.y * dy >= 0) return false;
  // Start from where the ray is both near the cone and between the levels of its base and its tip.
  const level = Math.abs(ray.y) > halfHeight ? (Math.abs(ray.y) - halfHeight) / Math.abs(dy) : 0;
  const start = Math.max(level, -(ray.x * dx + ray.y * dy + ray.z * dz) - 2 * (radius + halfHeight));
  const x = ray.x + start * dx;
  const z = ray.z + start * dz;
  const depth = halfHeight - (ray.y + start * dy);
  const slope = radius / (2 * halfHeight);
  const k = slope * slope;
  // The side is x² + z² = k depth², which along the ray is a t² + 2 b t + c = 0.
  const c = x * x + z * z - k * depth * depth;
  if (c <= 0) return start === 0 ? ray.inside() : start === level && ray.found(start, 0, dy > 0 ? -1 : 1, 0);
  const b = x * dx + z * dz + k * depth * dy;
  // b² - ac by Lagrange's identity, which keeps its sign for a ray that passes close by the tip.
  const u = x * dy + depth * dx;
  const v = z * dy + depth * dz;
  const w = x * dz - z * dx;
  const t = c / (Math.sqrt(k * (u * u + v * v) - w * w) - b);
  const below = depth - t * dy;
  if (!(t >= 0 && t < Infinity && below <= 2 * halfHeight && below >= -TIP * halfHeight)) return false;
  const px = x + t * dx;
  const pz = z + t * dz;
  const out = Math.sqrt(px * px + pz * pz);
  return ray.found(start + t, px, out > 0 ? slope * out : 1, pz);
}

export function rayBox(ray: LocalQuery, box: Cuboid): boolean {
  const half = box.halfExtents;
  const { x, y, z, dx, dy, dz } = ray;
  // Mirrored so that the ray runs up each axis. In a face's plane 0 / 0 is NaN, which no comparison below acts on.
  // Comparisons are taken as numbers, since a branch on any one of them could not be predicted.
  const sx = 2 * +(dx < 0) - 1;
  const sy = 2 * +(dy < 0) - 1;
  const sz = 2 * +(dz < 0) - 1;
  const ix = 1 / Math.abs(dx);
  const iy = 1 / Math.abs(dy);
  const iz = 1 / Math.abs(dz);
  const nearX = (sx * x - half[0]) * ix;
  const nearY = (sy * y - half[1]) * iy;
  const nearZ = (sz * z - half[2]) * iz;
  const farX = (sx * x + half[0]) * ix;
  const farY = (sy * y + half[1]) * iy;
  const farZ = (sz * z + half[2]) * iz;
  const leavesX = +(farX < 0) | +(farX < nearY) | +(farX < nearZ);
  const leavesY = +(farY < 0) | +(farY < nearX) | +(farY < nearZ);
  if (leavesX | leavesY | +(farZ < 0) | +(farZ < nearX) | +(farZ < nearY)) return false;
  let t = 0;
  if (nearX > t) t = nearX;
  if (nearY > t) t = nearY;
  if (nearZ > t) t = nearZ;
  if (t === Infinity) return false;
  if (t === nearX) return ray.found(t, sx, 0, 0);
  if (t === nearY) return ray.found(t, 0, sy, 0);
  return t === nearZ ? ray.found(t, 0, 0, sz) : ray.inside();
}

/** Whether the ray's line is well clear of the ball round a hull. */
function passesWide(ray: LocalQuery, { centroid, outerRadius }: Hull): boolean {
  const x = ray.x - centroid[0];
  const y = ray.y - centroid[1];
  const z = ray.z - centroid[2];
  const asideX = y * ray.dz - z * ray.dy;
  const asideY = z * ray.dx - x * ray.dz;
  const asideZ = x * ray.dy - y * ray.dx;
  const aside = asideX * asideX + asideY * asideY + asideZ * asideZ;
  return aside > 1.01 * outerRadius * outerRadius + 1e-24 * (x * x + y * y + z * z);
}

/**
 * Moves a point along the ray up to each face's plane that it is outside of, and then tries the earlier faces again.
 * Few faces move it, so few branches are mispredicted: to clip the ray by each would branch on which way it faces.
 */
export function rayHull(ray: LocalQuery, hull: Hull): boolean {
  const { planes } = hull;
  const { x, y, z, dx, dy, dz } = ray;
  if (passesWide(ray, hull)) return false;
  const { length } = planes;
  let px = x;
  let py = y;
  let pz = z;
  let enter = 0;
  let entered = -1;
  for (let turn = 0, end = length; turn < end; turn += 4) {
    const i = turn < length ? turn : turn - length;
    const nx = planes[i];
    const ny = planes[i + 1];
    const nz = planes[i + 2];
    if (nx * px + ny * py + nz * pz < planes[i + 3]) continue;
    const height = nx * x + ny * y + nz * z - planes[i + 3];
    const closing = -(nx * dx + ny * dy + nz * dz);
    if (closing <= 0 && height > enter * closing) return false;
    // In the second round, only rounding can put the point outside a face that the ray closes on.
    if (closing <= 0 || height < enter * closing || turn >= length) continue;
    enter = height / closing;
    if (enter > ray.distance) return false;
    entered = i;
    end = length + i;
    px = x + enter * dx;
    py = y + enter * dy;
    pz = z + enter * dz;
  }
  return entered < 0 ? ray.inside() : ray.found(enter, planes[entered], planes[entered + 1], planes[entered + 2]);
}

export function rayPlane(ray: LocalQuery): boolean {
  if (ray.y <= 0) return ray.found(0, 0, 1, 0);
  return ray.dy < 0 && ray.found(-ray.y / ray.dy, 0, 1, 0);
}
