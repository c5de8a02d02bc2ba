// Moves the tips with their bodies, and keeps each in front of the face that a system has found for it.
import { splat } from "@trunnion/simd/lanes";
import { dot, length, rotate, scale, xyz } from "@trunnion/simd/xyz";
import { bodies, job, tips, work } from "layout";
import { giveAt, mobility, push } from "./bodies";
import { addTo, conjugate, zero } from "./vectors";

/** A box stands on several tips, and would creep after only one pass. */
/* @inline */ const PASSES: i32 = 6;

/* @inline */ function turnedWith(body: i32, address: usize): v128 {
  return xyz(rotate(v128.load(bodies.rotationAt(body)), v128.load(address)));
}

export function placeTips(): void {
  for (let tip = 0, count = tips.count(); tip < count; tip++) {
    const body = tips.body(tip);
    const point = tips.point(tip);
    const arm = turnedWith(body, tips.armAt(tip));
    const former = rotate(conjugate(v128.load(bodies.swingAt(body))), arm);
    v128.store(work.previousAt(point), xyz(v128.load(bodies.formerCenterAt(body)) + former));
    v128.store(work.positionAt(point), xyz(v128.load(bodies.centerAt(body)) + arm));
    v128.store(tips.outwardsAt(tip), turnedWith(body, tips.localOutwardsAt(tip)));
    v128.store(tips.normalAt(tip), zero());
    v128.store(tips.pushAt(tip), zero());
  }
}

function solveTip(tip: i32, normal: v128): void {
  const body = tips.body(tip);
  const point = tips.point(tip);
  const dynamic = bodies.dynamic(body) !== 0;
  const radius = tips.radius(tip);
  const arm = turnedWith(body, tips.armAt(tip)) - scale(normal, radius);
  const place = v128.load(work.positionAt(point)) + giveAt(body, arm);
  // A ball touches with a place that rolls.
  const rolled = scale(rotate(conjugate(v128.load(bodies.swingAt(body))), normal) - normal, radius);
  let travel = place - v128.load(work.previousAt(point)) + rolled;
  let depth = radius;
  let w: f32 = 0;
  for (let k = 0; k < 3; k++) {
    const corner = tips.face(tip, k);
    const weight = tips.weights(tip, k);
    const position = v128.load(work.positionAt(corner));
    travel -= scale(position - v128.load(work.previousAt(corner)), weight);
    depth += weight * dot(position - place, normal);
    w += weight * weight * work.position(corner, 3);
  }
  const parted = dot(travel, normal);
  const softness = dynamic ? w + mobility(body, arm, normal) : w;
  if (!(softness > 0)) return;
  // The totals are limited, so that a later pass can take back what an earlier one gave.
  const given = v128.load(tips.pushAt(tip));
  const pressed = dot(given, normal);
  const press = max(<f32>0, pressed + min(depth, job.liftSpeed(0) * job.h(0) - parted) / softness);
  const slip = xyz(travel - scale(normal, parted));
  const direction = slip / splat(max(length(slip), <f32>1e-30));
  const rub =
    given - scale(normal, pressed) - slip / splat(max(dynamic ? w + mobility(body, arm, direction) : w, <f32>1e-30));
  const held = min(<f32>1, (tips.faceFriction(tip) * press) / max(length(rub), <f32>1e-30));
  const amount = scale(normal, press) + scale(rub, held) - given;
  addTo(tips.pushAt(tip), amount);
  if (dynamic) push(body, arm, amount);
  for (let k = 0; k < 3; k++) {
    const corner = tips.face(tip, k);
    addTo(work.positionAt(corner), scale(amount, -tips.weights(tip, k) * work.position(corner, 3)));
  }
}

export function solveTips(): void {
  for (let pass = 0; pass < PASSES; pass++) {
    for (let tip = 0, count = tips.count(); tip < count; tip++) {
      const normal = v128.load(tips.normalAt(tip));
      if (v128.any_true(normal)) solveTip(tip, normal);
    }
  }
}
