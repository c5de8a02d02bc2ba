// Contact recycling, after Erin Catto's Box3D: a pair that has barely shifted since it was collided is not collided.
//
// Box3D freezes the arms. Here the normal stays fixed in A and the points in B's core, so that a shape which slides,
// rolls or tips on a face has exact arms and separations, and a leaning column feels its true torque.
//
// The drift of a pair bounds how far any point of B's core has moved in A's frame. A pair with no point is left alone
// while its drift cannot have brought it within the margin. One with points is left alone while its drift is small, and
// so is the sum of its drifts over the steps: a pair that comes to rest therefore ends with an exact contact.
import { splat } from "@trunnion/simd/lanes";
import {
  dot,
  dotEach,
  firstLanes,
  gatherX,
  gatherY,
  gatherZ,
  lesser,
  loadVector,
  rotate,
  scale,
  unrotate,
  vector,
  wOf,
  wwww,
  xxxx,
  yyyy,
  zzzz,
} from "@trunnion/simd/xyz";
import { anchors, contacts, manifolds, memories, NONE, shapes } from "layout";
import { originFrom, pointOf, separationsOf, writePoints } from "./manifold";
import { MARGIN, Pair, Points } from "./records";

/** The drifts of successive steps may add up to this many allowances. */
const CREDIT: f32 = 8;

/** Differs from every material, and from none. */
const UNKNOWN_MATERIAL = NONE - 1;

/** Brings a contact up to date from its anchors, if it may. */
/* @inline */ export function recycle(pair: Pair): bool {
  const contact = pair.contact;
  const shift = vector(
    <f32>(pair.offsetX - memories.position(contact, 0)),
    <f32>(pair.offsetY - memories.position(contact, 1)),
    <f32>(pair.offsetZ - memories.position(contact, 2)),
  );
  // A turn moves a point by at most twice the distance between the quaternions, for each metre of lever.
  const turn = pair.rotation - v128.load(memories.rotationAt(contact));
  const drift = sqrt(dot(shift, shift)) + sqrt(dot(turn, turn) + wOf(turn * turn)) * 2 * shapes.lever(pair.shapeB);
  if (!(drift < memories.allowance(contact))) return false;
  if (memories.pointCount(contact) === 0) return true;

  const credit = memories.credit(contact) - drift;
  if (credit < 0 || manifolds.pointCount(contacts.manifold(contact)) !== memories.pointCount(contact)) return false;
  memories.setCredit(contact, credit);
  followAnchors(pair, shift);
  return true;
}

/** Writes every manifold of the contact from its anchors. `shift` is how far B's origin has moved in A's frame. */
export function followAnchors(pair: Pair, shift: v128): void {
  const q = pair.rotationB;
  const qx = xxxx(q);
  const qy = yyyy(q);
  const qz = zzzz(q);
  let least: f32 = Infinity;
  for (let manifold = contacts.manifold(pair.contact); manifold !== NONE; manifold = manifolds.next(manifold)) {
    if (manifolds.pointCount(manifold) === 0) break;
    const localX = v128.load(anchors.xAt(manifold));
    const localY = v128.load(anchors.yAt(manifold));
    const localZ = v128.load(anchors.zAt(manifold));
    // p + 2 w t + 2 q × t, with t = q × p.
    const tx = qy * localZ - qz * localY;
    const ty = qz * localX - qx * localZ;
    const tz = qx * localY - qy * localX;
    const x = localX + splat(2) * (wwww(q) * tx + qy * tz - qz * ty);
    const y = localY + splat(2) * (wwww(q) * ty + qz * tx - qx * tz);
    const z = localZ + splat(2) * (wwww(q) * tz + qx * ty - qy * tx);
    const localNormal = v128.load(anchors.normalAt(manifold));
    const normal = rotate(pair.rotationA, localNormal);
    const height = dotEach(x, y, z, normal) + splat(dot(localNormal, shift));
    const separation = writePoints(pair, manifold, normal, x, y, z, v128.load(anchors.baseAt(manifold)) + height);
    least = lesser(least, separation);
  }
  contacts.setSeparation(pair.contact, least);
}

/** Makes a patch in the pair's frame the anchors of a manifold. */
export function anchor(pair: Pair, manifold: i32, patch: Points): void {
  const used = firstLanes(patch.count);
  const p = patch.at(0).position;
  const q = patch.at(1).position;
  const r = patch.at(2).position;
  const s = patch.at(3).position;
  const x = v128.and(gatherX(p, q, r, s), used);
  const y = v128.and(gatherY(p, q, r, s), used);
  const z = v128.and(gatherZ(p, q, r, s), used);
  const qx = xxxx(pair.rotation);
  const qy = yyyy(pair.rotation);
  const qz = zzzz(pair.rotation);
  const qw = wwww(pair.rotation);
  const tx = y * qz - z * qy;
  const ty = z * qx - x * qz;
  const tz = x * qy - y * qx;
  v128.store(anchors.xAt(manifold), x + splat(2) * (qw * tx + ty * qz - tz * qy));
  v128.store(anchors.yAt(manifold), y + splat(2) * (qw * ty + tz * qx - tx * qz));
  v128.store(anchors.zAt(manifold), z + splat(2) * (qw * tz + tx * qy - ty * qx));
  v128.store(anchors.normalAt(manifold), patch.normal);
  v128.store(anchors.baseAt(manifold), v128.and(separationsOf(patch), used) - dotEach(x, y, z, patch.normal));
}

/** Anchors the manifolds that something else wrote. */
export function anchorManifolds(pair: Pair): void {
  const patch = pair.patch;
  const origin = originFrom(pair, pair.colliderB);
  for (let manifold = contacts.manifold(pair.contact); manifold !== NONE; manifold = manifolds.next(manifold)) {
    const normal = unrotate(pair.rotationA, loadVector(manifolds.normalAt(manifold)));
    patch.normal = pair.flipped ? -normal : normal;
    patch.count = 0;
    for (let i = 0; i < manifolds.pointCount(manifold); i++) {
      const separation = manifolds.separation(manifold, i);
      const middle = unrotate(pair.rotationA, pointOf(pair, manifold, i, origin));
      patch.add(middle + scale(patch.normal, pair.rounding + separation * 0.5), separation, 0);
    }
    anchor(pair, manifold, patch);
    anchors.setMaterial(manifold, UNKNOWN_MATERIAL);
  }
}

/** How far a pair with points may drift. */
/* @inline */ export function toleranceOf(pair: Pair, innerRadius: f32): f32 {
  return lesser(pair.recycleDistance * innerRadius, MARGIN * 0.5);
}

/** Notes the present pose as that at which the pair was collided, after its manifolds were written. */
/* @inline */ export function remember(pair: Pair, pointCount: i32, allowance: f32): void {
  const contact = pair.contact;
  memories.setPosition(contact, 0, pair.offsetX);
  memories.setPosition(contact, 1, pair.offsetY);
  memories.setPosition(contact, 2, pair.offsetZ);
  v128.store(memories.rotationAt(contact), pair.rotation);
  memories.setAllowance(contact, allowance);
  memories.setCredit(contact, allowance * CREDIT);
  memories.setPointCount(contact, pointCount);
}

/* @inline */ export function forget(contact: i32): void {
  memories.setAllowance(contact, 0);
  memories.setAxis(contact, 0);
  memories.setPointCount(contact, 0);
}
