// Moves the tips with their bodies, and hands the bodies what a system's faces did to them.
import { rotate, xyz } from "@trunnion/simd/xyz";
import { bodies, tips, work } from "layout";
import { giveAt, push } from "./bodies";
import { conjugate, withW, zero } from "./vectors";

/* @inline */ function turnedWith(body: i32, address: usize): v128 {
  return xyz(rotate(v128.load(bodies.rotationAt(body)), v128.load(address)));
}

export function placeTips(): void {
  for (let tip = 0, count = tips.count(); tip < count; tip++) {
    const body = tips.body(tip);
    const point = tips.point(tip);
    const arm = turnedWith(body, tips.armAt(tip));
    const former = rotate(conjugate(v128.load(bodies.swingAt(body))), arm);
    // Tips that push together each get a share of the body (mass splitting, Tonge et al. 2012).
    const mobility = tips.mobility(tip) * <f32>max(1, bodies.pushedTips(body));
    const place = withW(v128.load(bodies.centerAt(body)) + arm + giveAt(body, arm), mobility);
    v128.store(work.previousAt(point), v128.load(bodies.formerCenterAt(body)) + former);
    v128.store(work.positionAt(point), place);
    v128.store(work.predictedAt(point), place);
    v128.store(tips.outwardsAt(tip), turnedWith(body, tips.localOutwardsAt(tip)));
    v128.store(tips.pushAt(tip), zero());
  }
}

export function pushTips(): void {
  for (let body = 0, count = bodies.count(); body < count; body++) bodies.setPushedTips(body, 0);
  for (let tip = 0, count = tips.count(); tip < count; tip++) {
    const body = tips.body(tip);
    const amount = v128.load(tips.pushAt(tip));
    if (!v128.any_true(amount) || !bodies.dynamic(body)) continue;
    push(body, turnedWith(body, tips.armAt(tip)), amount);
    bodies.setPushedTips(body, bodies.pushedTips(body) + 1);
  }
}
