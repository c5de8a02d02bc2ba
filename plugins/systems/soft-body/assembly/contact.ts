// Keeps each probe or tip in front of the nearest face of a soft body, with Coulomb friction.
import { splat } from "@trunnion/simd/lanes";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { cross, dot, length, scale, vector, xOf, xyz, yyyy, zzzz } from "@trunnion/simd/xyz";
import { NONE, pairs, tips, work } from "layout";
import { normalised, placeOf } from "./pairs";

/** Bodies that overlap part no faster than this (m/s). */
/* @inline */ const PARTING_SPEED: f32 = 0.1;
/** A face reaches beyond its edges by this share of its height, so that equal bodies can stand rim on rim. */
/* @inline */ const OVERHANG: f32 = 0.05;

/** For a tip it reaches only far enough that rounding leaves no crack. */
/* @inline */ const SEAM: f32 = 1e-3;
/** A tip that is within this share of a face's depth may be pushed into it by the other tips of its body. */
/* @inline */ const NEARLY: f32 = 0.02;

/* @inline */ function travelOf(point: i32): v128 {
  return xyz(v128.load(work.positionAt(point)) - v128.load(work.previousAt(point)));
}

/* @inline */ function move(point: i32, push: v128, weight: f32): void {
  const at = work.positionAt(point);
  v128.store(at, v128.load(at) + scale(push, weight * work.position(point, 3)));
}

/** Pushes a probe and the place on a face that has `weights` apart along `normal`. */
function separate(pair: i32, weights: v128, normal: v128, depth: f32, h: f32): void {
  const p = pairs.probe(pair, 0);
  const q = pairs.probe(pair, 1);
  const a = pairs.face(pair, 0);
  const b = pairs.face(pair, 1);
  const c = pairs.face(pair, 2);
  const wa = xOf(weights);
  const wb = xOf(yyyy(weights));
  const wc = xOf(zzzz(weights));
  const own = p === q ? work.position(p, 3) : (work.position(p, 3) + work.position(q, 3)) * 0.25;
  const mobility = own + dot(weights * weights, vector(work.position(a, 3), work.position(b, 3), work.position(c, 3)));
  const followed = scale(travelOf(a), wa) + scale(travelOf(b), wb) + scale(travelOf(c), wc);
  const travel = scale(travelOf(p) + travelOf(q), 0.5) - followed;
  const parted = dot(travel, normal);
  const press = min(depth, PARTING_SPEED * h - parted);
  if (press <= 0 || mobility <= 0) return;
  const slip = travel - scale(normal, parted);
  const held = min(<f32>1, (pairs.friction(pair) * press) / max(length(slip), <f32>1e-30));
  const push = xyz(scale(normal, press) - scale(slip, held)) / splat(mobility);
  move(p, push, 0.5);
  move(q, push, 0.5);
  move(a, push, -wa);
  move(b, push, -wb);
  move(c, push, -wc);
}

/** The kit pushes a tip, since that moves its body. */
function offerToTip(pair: i32, weights: v128, normal: v128): void {
  const tip = pairs.tip(pair);
  v128.store(tips.normalAt(tip), xyz(normal));
  v128.store(tips.weightsAt(tip), weights);
  for (let k = 0; k < 3; k++) tips.setFace(tip, k, pairs.face(pair, k));
  tips.setFaceFriction(tip, pairs.friction(pair));
}

export function solvePairs(h: f32): void {
  for (let first = 0, count = pairs.count(); first < count; first = pairs.end(first)) {
    const place = scale(placeOf(pairs.probe(first, 0)) + placeOf(pairs.probe(first, 1)), 0.5);
    const overhang = pairs.tip(first) === NONE ? OVERHANG : SEAM;
    let nearest = NONE;
    let least: f32 = Infinity;
    let depth: f32 = 0;
    let weights = zero4();
    let normal = zero4();
    for (let pair = first, end = pairs.end(first); pair < end; pair++) {
      const a = placeOf(pairs.face(pair, 0)) - place;
      const b = placeOf(pairs.face(pair, 1)) - place;
      const c = placeOf(pairs.face(pair, 2)) - place;
      const area = cross(b - a, c - a);
      const squared = dot(area, area);
      const wa = dot(cross(b, c), area);
      const wb = dot(cross(c, a), area);
      const wc = squared - wa - wb;
      const inside = min(wa, min(wb, wc));
      if (!(inside > -overhang * squared)) continue;
      const outwards = normalised(area);
      const behind = dot(a, outwards) + pairs.radius(pair);
      // A face that kept a probe beyond its edge would let it sink behind the next, to be pushed out with a gain.
      const beside = (min(inside, <f32>0) / squared) * sqrt(sqrt(squared));
      const height = behind - pairs.radius(pair);
      const distance = height * height + beside * beside;
      // What is beside a face and far behind it is merely passing by.
      if (distance >= least || behind > pairs.depth(pair) * (inside < 0 ? 2 * OVERHANG : 1)) continue;
      nearest = pair;
      least = distance;
      depth = behind;
      weights = vector(wa, wb, wc) / splat(squared);
      normal = outwards;
    }
    if (nearest === NONE || depth < -NEARLY * pairs.depth(nearest)) continue;
    if (pairs.tip(nearest) !== NONE) offerToTip(nearest, weights, normal);
    else if (depth > 0) separate(nearest, weights, normal, depth, h);
  }
}
