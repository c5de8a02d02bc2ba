// Writes the kernel's manifolds in place, and carries loads from the old points to the new.
import { choose, splat } from "@trunnion/simd/lanes";
import {
  dot,
  firstLanes,
  gatherX,
  gatherY,
  gatherZ,
  lanesOf,
  least,
  loadVector,
  rotate,
  scale,
  storeFourVectors,
  storeVector,
  subtractPoints,
  xOf,
  xxxx,
  yyyy,
  zzzz,
} from "@trunnion/simd/xyz";
import { bodies, colliders, contacts, manifolds, NONE, shapes } from "layout";
import { Pair, Points } from "./records";

/** A new point continues an old one that is within this share of B's outer radius. */
const CONTINUING_DISTANCE: f32 = 0.5;

const VECTOR_BYTES = 3 * sizeof<f32>();

/** B's origin from the centre of mass of a collider's body. */
/* @inline */ export function originFrom(pair: Pair, collider: i32): v128 {
  return subtractPoints(colliders.poseAt(pair.colliderB), bodies.centerAt(colliders.body(collider)));
}

/** A point of a manifold, from B's origin in world axes. `origin` is that origin from the centre of B's body. */
/* @inline */ export function pointOf(pair: Pair, manifold: i32, index: i32, origin: v128): v128 {
  const arms = pair.flipped ? manifolds.armAAt(manifold) : manifolds.armBAt(manifold);
  return loadVector(arms + <usize>index * VECTOR_BYTES) - origin;
}

/* @inline */ export function separationsOf(patch: Points): v128 {
  return f32x4(patch.at(0).separation, patch.at(1).separation, patch.at(2).separation, patch.at(3).separation);
}

/* @inline */ export function featuresOf(patch: Points): v128 {
  const all = i32x4(patch.at(0).feature, patch.at(1).feature, patch.at(2).feature, patch.at(3).feature);
  return v128.and(all, firstLanes(patch.count));
}

/**
 * Writes the normal, arms and separations of a manifold whose `pointCount` is set, and returns the least separation.
 * The points are on B's core, from B's origin, in world axes. Spare lanes may hold anything, and are stored as zeros.
 */
/* @inline */ export function writePoints(
  pair: Pair,
  manifold: i32,
  normal: v128,
  x: v128,
  y: v128,
  z: v128,
  separation: v128,
): f32 {
  const used = firstLanes(manifolds.pointCount(manifold));
  const toMiddle = splat(pair.rounding) + separation * splat(0.5);
  const middleX = x - xxxx(normal) * toMiddle;
  const middleY = y - yyyy(normal) * toMiddle;
  const middleZ = z - zzzz(normal) * toMiddle;
  const fromA = originFrom(pair, contacts.colliderA(pair.contact));
  const fromB = originFrom(pair, contacts.colliderB(pair.contact));
  writeArms(manifolds.armAAt(manifold), fromA, middleX, middleY, middleZ, used);
  writeArms(manifolds.armBAt(manifold), fromB, middleX, middleY, middleZ, used);
  storeVector(manifolds.normalAt(manifold), scale(normal, pair.flipped ? -1 : 1));
  v128.store(manifolds.separationAt(manifold), v128.and(separation, used));
  return xOf(least(choose(used, separation, splat(Infinity))));
}

/* @inline */ function writeArms(address: usize, origin: v128, x: v128, y: v128, z: v128, used: v128): void {
  const armX = v128.and(x + xxxx(origin), used);
  const armY = v128.and(y + yyyy(origin), used);
  storeFourVectors(address, armX, armY, v128.and(z + zzzz(origin), used));
}

/** Writes a patch that is in world axes as the contact's only manifold. */
export function writePatch(pair: Pair, patch: Points): void {
  const manifold = contacts.manifold(pair.contact);
  renamePoints(pair, manifold, patch, f32x4(0, 0, 0, 1), true);
  const p = patch.at(0).position;
  const q = patch.at(1).position;
  const r = patch.at(2).position;
  const s = patch.at(3).position;
  const x = gatherX(p, q, r, s);
  const y = gatherY(p, q, r, s);
  const z = gatherZ(p, q, r, s);
  contacts.setSeparation(pair.contact, writePoints(pair, manifold, patch.normal, x, y, z, separationsOf(patch)));
}

/**
 * Gives a manifold the count and the features of a patch, with each load moved to the point that continues it.
 * `toWorld` turns the patch into world axes. Unless `ownFeatures`, the old features may be another narrow phase's.
 */
/* @inline */ export function renamePoints(
  pair: Pair,
  manifold: i32,
  patch: Points,
  toWorld: v128,
  ownFeatures: bool,
): void {
  const features = featuresOf(patch);
  const alike = lanesOf(i32x4.eq(features, v128.load(manifolds.featureAt(manifold)))) === 15;
  if (!(alike && ownFeatures && patch.count === manifolds.pointCount(manifold))) {
    v128.store(manifolds.normalLoadAt(manifold), inheritedLoads(pair, manifold, patch, toWorld, ownFeatures));
    v128.store(manifolds.featureAt(manifold), features);
    manifolds.setPointCount(manifold, patch.count);
  }
}

/** Each old load goes to one point at most: that with its feature, or else a near one. */
export function inheritedLoads(pair: Pair, manifold: i32, patch: Points, toWorld: v128, ownFeatures: bool): v128 {
  const oldFeatures = v128.load(manifolds.featureAt(manifold));
  let unclaimed = (1 << manifolds.pointCount(manifold)) - 1;
  let orphans = 0;
  let loads = splat(0);
  for (let i = 0; i < patch.count; i++) {
    const matches = ownFeatures ? lanesOf(i32x4.eq(oldFeatures, i32x4.splat(patch.at(i).feature))) & unclaimed : 0;
    if (matches) {
      loads = withLoad(loads, i, manifold, ctz(matches));
      unclaimed ^= 1 << ctz(matches);
    } else orphans |= 1 << i;
  }
  if (!orphans || !unclaimed) return loads;

  const origin = originFrom(pair, pair.colliderB);
  const reach = shapes.outerRadius(pair.shapeB) * CONTINUING_DISTANCE;
  for (; unclaimed && orphans; unclaimed &= unclaimed - 1) {
    const old = pointOf(pair, manifold, ctz(unclaimed), origin);
    let nearestSquared = reach * reach;
    let heir = NONE;
    for (let rest = orphans; rest; rest &= rest - 1) {
      const apart = rotate(toWorld, patch.at(ctz(rest)).position - scale(patch.normal, pair.rounding)) - old;
      if (dot(apart, apart) < nearestSquared) {
        nearestSquared = dot(apart, apart);
        heir = ctz(rest);
      }
    }
    if (heir === NONE) continue;
    loads = withLoad(loads, heir, manifold, ctz(unclaimed));
    orphans ^= 1 << heir;
  }
  return loads;
}

/* @inline */ function withLoad(loads: v128, point: i32, manifold: i32, oldPoint: i32): v128 {
  const lane = i32x4.eq(i32x4.splat(point), i32x4(0, 1, 2, 3));
  return choose(lane, splat(manifolds.normalLoad(manifold, oldPoint)), loads);
}

/** Leaves a contact of one manifold with no point and no load. */
/* @inline */ export function clearContact(contact: i32): void {
  if (contacts.separation(contact) !== Infinity) {
    contacts.setSeparation(contact, Infinity);
    clearManifold(contacts.manifold(contact));
  }
}

export function clearManifold(manifold: i32): void {
  const zero = splat(0);
  manifolds.setPointCount(manifold, 0);
  manifolds.setTwistLoad(manifold, 0);
  storeVector(manifolds.impulseAt(manifold), zero);
  storeVector(manifolds.frictionLoadAt(manifold), zero);
  v128.store(manifolds.rollingLoadAt(manifold), zero);
  v128.store(manifolds.normalLoadAt(manifold), zero);
}
