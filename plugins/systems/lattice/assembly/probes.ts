// A solid beam is a row of balls, the probes [first, end), which follow the nodes in `work`. Each slides to
// where its part of the beam is nearest to a collider, borrows mass from the beam's ends, collides as any point does,
// and hands back the push (mass splitting, Tonge et al. 2012).
import { splat } from "@trunnion/simd/lanes";
import { scale, wwww, xyz } from "@trunnion/simd/xyz";
import { BeamFlag, beams, nodes, probes, touches, work } from "layout";

/** The inverse mass of a probe between two pins. With none at all it would not collide. */
/* @inline */ const LEAST_MOBILITY: f32 = 1e-9;

/* @inline */ function between(a: i32, b: i32, along: f32): v128 {
  const start = v128.load(work.positionAt(a));
  return xyz(start + scale(v128.load(work.positionAt(b)) - start, along));
}

export function loadProbes(first: i32, end: i32, firstBeam: i32): void {
  for (let probe = first, point = nodes.count(); probe < end; probe++, point++) {
    const a = beams.a(firstBeam + probes.beam(probe));
    const b = beams.b(firstBeam + probes.beam(probe));
    const along = probes.along(probe);
    nodes.setCrowd(a, nodes.crowd(a) + (<f32>1 - along));
    nodes.setCrowd(b, nodes.crowd(b) + along);
    v128.store(work.positionAt(point), between(a, b, along));
  }
}

/**
 * Moves each probe to the middle of its part of the beam, for `Workbench.slide`. It sets out from where its last contact
 * left it, so a beam that has yet to give way all that far is pushed again.
 */
export function placeProbes(first: i32, end: i32, firstBeam: i32): void {
  for (let probe = first, point = nodes.count(); probe < end; probe++, point++) {
    const a = beams.a(firstBeam + probes.beam(probe));
    const b = beams.b(firstBeam + probes.beam(probe));
    const middle = between(a, b, probes.along(probe));
    const slid = v128.load(work.accelerationAt(point));
    const span = v128.load(work.positionAt(b)) - v128.load(work.positionAt(a));
    v128.store(work.previousAt(point), v128.load(work.previousAt(point)) - xyz(slid * wwww(slid)));
    v128.store(work.accelerationAt(point), scale(span, probes.leeway(probe)));
    v128.store(work.positionAt(point), middle);
    v128.store(work.predictedAt(point), middle);
  }
}

/* @inline */ function alongNow(probe: i32, point: i32): f32 {
  return probes.along(probe) + probes.leeway(probe) * work.acceleration(point, 3);
}

/** Gives the probes their masses. Those that touched in the last substep share a node's among themselves alone. */
export function weighProbes(first: i32, end: i32, firstBeam: i32): void {
  for (let probe = first, point = nodes.count(); probe < end; probe++, point++) {
    const beam = firstBeam + probes.beam(probe);
    if (beams.flags(beam) & BeamFlag.broken) continue;
    const a = beams.a(beam);
    const b = beams.b(beam);
    const toB = alongNow(probe, point);
    const toA = <f32>1 - toB;
    const touched = touches.touched(probe - first) !== 0;
    const byA = toA * work.position(a, 3) * max(toA, touched ? nodes.touching(a) : nodes.crowd(a));
    const byB = toB * work.position(b, 3) * max(toB, touched ? nodes.touching(b) : nodes.crowd(b));
    work.setPosition(point, 3, byA + byB + LEAST_MOBILITY);
  }
  for (let node = 0, count = nodes.count(); node < count; node++) nodes.setTouching(node, 0);
}

/* @inline */ function push(node: i32, amount: v128, weight: f32, h: f32): void {
  const before = v128.load(work.positionAt(node));
  const shift = scale(amount, weight * work.position(node, 3));
  const lost = shift - (before + shift - before);
  v128.store(work.positionAt(node), before + shift);
  v128.store(work.velocityAt(node), v128.load(work.velocityAt(node)) + lost / splat(h));
  nodes.setTouching(node, nodes.touching(node) + weight);
}

/** Hands the probes' contacts to the nodes, and takes away their mass so that the kit leaves them alone. */
export function pushFromProbes(first: i32, end: i32, firstBeam: i32, h: f32): void {
  for (let probe = first, point = nodes.count(); probe < end; probe++, point++) {
    // A probe's velocity was zero, and now holds what rounding took from its correction.
    const lost = scale(v128.load(work.velocityAt(point)), h);
    const correction = xyz(v128.load(work.positionAt(point)) - v128.load(work.predictedAt(point)) + lost);
    const w = work.position(point, 3);
    const touched = w > 0 && v128.any_true(f32x4.abs(correction) > splat(0));
    touches.setTouched(probe - first, touched ? 1 : 0);
    work.setPosition(point, 3, 0);
    if (!touched) continue;
    const amount = correction / splat(w);
    push(beams.a(firstBeam + probes.beam(probe)), amount, 1 - alongNow(probe, point), h);
    push(beams.b(firstBeam + probes.beam(probe)), amount, alongNow(probe, point), h);
  }
}
