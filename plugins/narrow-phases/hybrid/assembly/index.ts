// Takes each contact to the routine for its two shapes, and stores what that gives.
import { splat } from "@trunnion/simd/lanes";
import { axisY, lesser, rotate } from "@trunnion/simd/xyz";
import {
  AWAKE,
  activeContacts,
  bodies,
  ContactFlag,
  colliders,
  contacts,
  deferred,
  Kind,
  LANES,
  LINEAR_SLOP,
  MANIFOLD_POINTS,
  MOST_VERTICES,
  manifolds,
  memories,
  Outcome,
  outcomes,
  shapes,
  workspace,
} from "layout";
import { collideByClimbing } from "./climbed-pairs";
import { isRevolved } from "./convex";
import { keepCorners } from "./corners";
import { locate, locateOrigin } from "./frame";
import { clearContact, renamePoints, writePatch } from "./manifold";
import { loadPath } from "./path";
import { collideCapsuleWithPlane, collideConvexWithPlane, collideSphereWithPlane } from "./plane";
import { collideBoxes, collideHulls } from "./polyhedra";
import { layOut, MARGIN, Pair, WORKSPACE_BYTES } from "./records";
import { anchor, anchorManifolds, followAnchors, forget, recycle, remember, toleranceOf } from "./recycle";
import { collideSphereWithRevolved } from "./revolved";
import { collideCapsuleWithBox, collideSphereWithBox } from "./round-box";
import { collideRoundWithHull } from "./round-hull";
import { collideRounds } from "./segments";
import { collideWithSurface } from "./surface";
import { TERRAIN_BYTES } from "./surface-records";
import { sweepConvex } from "./sweep-convex";
import { sweepSurface } from "./sweep-surface";

export { bindTable } from "layout";

/** The slop of a pair is at most this share of the thinner shape's inner radius. */
const RELATIVE_SLOP: f32 = 0.02;

/** The point on a rolling cylinder or cone is fixed in neither shape, so such a pair may drift only this share. */
const ROLLING_SHARE: f32 = 0.02;

/** Of each thread. Whole lines of the cache, so that no two share one. */
export function workspaceBytes(): usize {
  return (WORKSPACE_BYTES + TERRAIN_BYTES + 63) & ~63;
}

/** Starts a call from outside. `recycleDistance` is zero to recycle nothing. */
function enter(thread: i32, recycleDistance: f32): Pair {
  const pair = layOut(workspace.bytesAt(0) + <usize>thread * workspaceBytes());
  pair.recycleDistance = recycleDistance;
  return pair;
}

/** Updates those of the active contacts `[begin, end)` whose `flags`, under `mask`, are `match`. */
export function collideRange(begin: i32, end: i32, thread: i32, recycleDistance: f32, mask: u32, match: u32): void {
  const pair = enter(thread, recycleDistance);
  for (let i = begin; i < end; i++) {
    const contact = activeContacts.row(i);
    if ((contacts.flags(contact) & mask) === match) attempt(pair, contact);
  }
}

/** Lists the active contacts that are not done, in their order. */
export function listDeferred(): void {
  let count = 0;
  for (let i = 0, end = activeContacts.count(); i < end; i++) {
    const contact = activeContacts.row(i);
    if (outcomes.outcome(contact) !== Outcome.done) deferred.setRow(count++, contact);
  }
  deferred.setCount(count);
}

export function retry(contact: i32, recycleDistance: f32): void {
  attempt(enter(0, recycleDistance), contact);
}

/* @inline */ function attempt(pair: Pair, contact: i32): void {
  const outcome = update(pair, contact);
  // Most rows stay as they are, and a write would take their line of the cache from the other threads.
  if (outcome === Outcome.done && outcomes.outcome(contact) === Outcome.done) return;
  outcomes.setOutcome(contact, <u8>outcome);
  outcomes.setWanted(contact, pair.wanted);
}

/** Remembers a contact that the collision kit has just written, so that it can be recycled. */
export function adopt(contact: i32, recycleDistance: f32): void {
  const pair = enter(0, recycleDistance);
  orient(pair, contact);
  locate(pair);
  const count = manifolds.pointCount(contacts.manifold(contact));
  if (count > 0) anchorManifolds(pair);
  remember(pair, count, allowanceOf(pair, count));
}

/** Finds when a moving collider must be stopped, `target` short of one at rest, and returns an `Outcome`. */
export function sweep(collider: i32, other: i32, contact: i32, target: f32): i32 {
  const pair = enter(0, 0);
  pair.contact = contact;
  pair.flipped = other > collider;
  name(pair, other, collider);
  const kindA = shapes.kind(pair.shapeA);
  const kindB = shapes.kind(pair.shapeB);
  if (isAwake(other) || !isAwake(collider)) return Outcome.needsKit;
  if (kindA === Kind.uncopied || kindB === Kind.uncopied) return Outcome.needsShapes;
  if (kindA === Kind.other || kindB > Kind.revolved) return Outcome.needsKit;
  const path = loadPath(pair, target);
  let outcome: i32 = Outcome.done;
  if (kindA === Kind.surface) outcome = sweepSurface(pair, path);
  else pair.gap = sweepConvex(pair, path);
  if (path.hasFailed) return Outcome.needsKit;
  return outcome === Outcome.done && pair.gap > 1 ? Outcome.clear : outcome;
}

/** After a `sweep` that is `done`. */
export function sweptTime(): f32 {
  return enter(0, 0).gap;
}

/* @inline */ function isAwake(collider: i32): bool {
  return (bodies.flags(colliders.body(collider)) & AWAKE) !== 0;
}

export function wantedBranch(): i32 {
  return enter(0, 0).wanted;
}

/** Names the two shapes A and B. */
/* @inline */ function orient(pair: Pair, contact: i32): void {
  const first = contacts.colliderA(contact);
  const second = contacts.colliderB(contact);
  const flipped = shapes.rank(colliders.shape(second)) > shapes.rank(colliders.shape(first));
  const swap = (first ^ second) & -i32(flipped);
  pair.contact = contact;
  pair.flipped = flipped;
  name(pair, first ^ swap, second ^ swap);
}

/* @inline */ function name(pair: Pair, colliderA: i32, colliderB: i32): void {
  const shapeB = colliders.shape(colliderB);
  pair.colliderA = colliderA;
  pair.colliderB = colliderB;
  pair.shapeA = colliders.shape(colliderA);
  pair.shapeB = shapeB;
  pair.rounding = shapes.rounding(shapeB);
}

/** Of the thinner shape. */
/* @inline */ function innerRadiusOf(pair: Pair): f32 {
  const ofB = shapes.innerRadius(pair.shapeB);
  return shapes.kind(pair.shapeA) === Kind.surface ? ofB : lesser(shapes.innerRadius(pair.shapeA), ofB);
}

/** How far a pair may drift whose first manifold has `count` points. Three or four are on a cap, which does not roll. */
/* @inline */ function allowanceOf(pair: Pair, count: i32): f32 {
  const rolls = (isRevolved(pair.shapeA) || isRevolved(pair.shapeB)) && count > 0 && count < 3;
  return toleranceOf(pair, innerRadiusOf(pair)) * (rolls ? ROLLING_SHARE : 1);
}

function update(pair: Pair, contact: i32): i32 {
  orient(pair, contact);
  const kindA = shapes.kind(pair.shapeA);
  const kindB = shapes.kind(pair.shapeB);
  if (kindA === Kind.uncopied || kindB === Kind.uncopied) return Outcome.needsShapes;
  const patch = pair.patch;
  patch.count = 0;

  // These closed forms cost no more than recycling would.
  if (kindA <= Kind.capsule) collideRounds(pair, kindA, kindB);
  else if (kindB === Kind.sphere && kindA !== Kind.hull && kindA <= Kind.plane) {
    locateOrigin(pair);
    if (kindA === Kind.box) collideSphereWithBox(pair);
    else if (kindA === Kind.revolved) collideSphereWithRevolved(pair);
    else collideSphereWithPlane(pair);
    patch.normal = rotate(pair.rotationA, patch.normal);
  } else {
    locate(pair);
    if (contacts.flags(contact) & (ContactFlag.fresh | ContactFlag.trigger)) forget(contact);
    else if (recycle(pair)) return Outcome.done;
    return collideAnew(pair, kindA, kindB);
  }
  if (patch.count > 0) writePatch(pair, patch);
  else clearContact(contact);
  return Outcome.done;
}

/** Whether a pair has too many axes to try them all: a curved shape has no end of them. */
/* @inline */ function needsClimb(pair: Pair, kindA: i32, kindB: i32): bool {
  if (kindA === Kind.plane) return false;
  if (kindA === Kind.revolved || kindB === Kind.revolved) return true;
  return kindB >= Kind.box && max(vertexCountOf(pair.shapeA), vertexCountOf(pair.shapeB)) > MOST_VERTICES;
}

/* @inline */ function vertexCountOf(shape: i32): i32 {
  return (shapes.vertexBlocks(shape, 1) - shapes.vertexBlocks(shape, 0)) * LANES;
}

function collideAnew(pair: Pair, kindA: i32, kindB: i32): i32 {
  const contact = pair.contact;
  const innerRadius = innerRadiusOf(pair);
  const isTrigger = (contacts.flags(contact) & ContactFlag.trigger) !== 0;
  pair.slop = isTrigger ? 0 : lesser(innerRadius * RELATIVE_SLOP, <f32>LINEAR_SLOP);
  if (kindA === Kind.other || kindB > Kind.revolved) return Outcome.needsKit;
  if (kindA === Kind.surface) {
    const outcome = isTrigger ? Outcome.needsKit : collideWithSurface(pair, kindB);
    if (outcome === Outcome.done || outcome === Outcome.needsTidying) {
      const count = manifolds.pointCount(contacts.manifold(contact));
      remember(pair, count, allowanceOf(pair, count));
    }
    return outcome;
  }
  if (!needsClimb(pair, kindA, kindB)) collideConvex(pair, kindA, kindB);
  else if (!collideByClimbing(pair, innerRadius)) return Outcome.needsKit;

  const patch = pair.patch;
  if (patch.count === 0) {
    clearContact(contact);
    remember(pair, 0, pair.recycleDistance > 0 ? pair.gap - MARGIN : 0);
  } else {
    const manifold = contacts.manifold(contact);
    if (pair.polygon.count > MANIFOLD_POINTS) keepCorners(pair, patch);
    renamePoints(pair, manifold, patch, pair.rotationA, memories.pointCount(contact) > 0);
    anchor(pair, manifold, patch);
    followAnchors(pair, splat(0));
    remember(pair, patch.count, allowanceOf(pair, patch.count));
  }
  return Outcome.done;
}

/** Leaves the patch in the pair's frame or, if there is none, a lower bound of the gap. */
/* @inline */ function collideConvex(pair: Pair, kindA: i32, kindB: i32): void {
  if (kindB <= Kind.capsule) {
    pair.segmentB.set(splat(0), axisY(pair.rotation), shapes.halfHeight(pair.shapeB));
    if (kindA === Kind.box) collideCapsuleWithBox(pair);
    else if (kindA === Kind.hull) collideRoundWithHull(pair);
    else collideCapsuleWithPlane(pair);
  } else if (kindA === Kind.plane) collideConvexWithPlane(pair);
  else if (kindA === Kind.box && kindB === Kind.box) collideBoxes(pair);
  else collideHulls(pair);
}
