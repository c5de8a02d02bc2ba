// The forces of the beams [first, end), each a spring and a damper within a limit.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { TINY } from "@trunnion/simd/wide-numbers";
import { dot, gatherZ } from "@trunnion/simd/xyz";
import { BeamFlag, beams, INNER_DAMPING, nodes, points, quads, work } from "layout";

function setLimit(beam: i32, quad: i32, lane: i32): void {
  const flags = beams.flags(beam);
  const limit = <f32>min(beams.yieldForce(beam), beams.strength(beam));
  quads.setLimit(quad, lane, limit);
  quads.setFloor(quad, lane, flags & BeamFlag.rope ? 0 : -limit);
  if (flags & BeamFlag.broken) {
    quads.setStiffness(quad, lane, 0);
    quads.setDamper(quad, lane, 0);
  }
}

/** Fills `quads`, which must be zero, for a lattice whose first row in `points` is `firstPoint`. */
export function loadBeams(first: i32, end: i32, firstPoint: i32, h: f64): void {
  for (let beam = first; beam < end; beam++) {
    const quad = (beam - first) >> 2;
    const lane = (beam - first) & 3;
    const a = beams.a(beam);
    const b = beams.b(beam);
    const x = points.position(firstPoint + b, 0) - points.position(firstPoint + a, 0);
    const y = points.position(firstPoint + b, 1) - points.position(firstPoint + a, 1);
    const z = points.position(firstPoint + b, 2) - points.position(firstPoint + a, 2);
    const length = sqrt(x * x + y * y + z * z);
    const parting = dot(velocityOf(b) - velocityOf(a), f32x4(<f32>x, <f32>y, <f32>z, 0));
    const stiffness = beams.share(beam) * beams.stiffness(beam);
    quads.setA(quad, lane, a * sizeof<v128>());
    quads.setB(quad, lane, b * sizeof<v128>());
    quads.setX(quad, lane, <f32>x);
    quads.setY(quad, lane, <f32>y);
    quads.setZ(quad, lane, <f32>z);
    quads.setLength(quad, lane, <f32>length);
    quads.setStretch(quad, lane, <f32>(length - beams.rest(beam)));
    quads.setStiffness(quad, lane, <f32>stiffness);
    quads.setDamper(quad, lane, <f32>(INNER_DAMPING * stiffness + (beams.share(beam) * beams.damping(beam)) / h));
    quads.setGrowth(quad, lane, (<f32>-h * parting) / (<f32>length + TINY));
    setLimit(beam, quad, lane);
  }
}

/** A pinned node may have been given a velocity, but does not move. */
/* @inline */ function velocityOf(node: i32): v128 {
  return v128.and(v128.load(work.velocityAt(node)), splat(nodes.mobility(node)) > splat(0));
}

/** Lets a beam that is past its limit flow, by return mapping with linear hardening, or breaks it. */
function overload(beam: i32, quad: i32, lane: i32): void {
  const stiffness = <f64>quads.stiffness(quad, lane);
  const stretch = <f64>(quads.stretch(quad, lane) + quads.growth(quad, lane));
  const trial = stiffness * abs(stretch);
  const flow = max(0, trial - beams.yieldForce(beam)) / (stiffness + beams.hardening(beam));
  beams.setRest(beam, beams.rest(beam) + copysign(flow, stretch));
  beams.setYieldForce(beam, beams.yieldForce(beam) + flow * beams.hardening(beam));
  quads.setStretch(quad, lane, quads.stretch(quad, lane) - <f32>copysign(flow, stretch));
  if (trial - flow * stiffness > beams.strength(beam)) {
    beams.setFlags(beam, beams.flags(beam) | BeamFlag.broken | BeamFlag.snapped);
    beams.setForce(beam, copysign(beams.strength(beam), stretch));
  }
  setLimit(beam, quad, lane);
}

/* @inline */ function movedApart(moved: usize, a: usize, b: usize, lane: usize): v128 {
  return (
    v128.load(moved + load<u32>(b + lane * sizeof<u32>())) - v128.load(moved + load<u32>(a + lane * sizeof<u32>()))
  );
}

/* @inline */ function pull(forces: usize, a: usize, b: usize, lane: usize, force: v128): void {
  const atA = forces + load<u32>(a + lane * sizeof<u32>());
  const atB = forces + load<u32>(b + lane * sizeof<u32>());
  v128.store(atA, v128.load(atA) + force);
  v128.store(atB, v128.load(atB) - force);
}

/** Adds the beams' forces to their nodes. */
export function pullBeams(first: i32): void {
  for (let quad = pullFrom(0); quad < quads.count(); quad = pullFrom(quad + 1)) {
    for (let lane = 0; lane < 4; lane++) {
      const spring = quads.stiffness(quad, lane) * (quads.stretch(quad, lane) + quads.growth(quad, lane));
      const borne = quads.floor(quad, lane) < 0 ? abs(spring) : spring;
      if (borne > quads.limit(quad, lane)) overload(first + 4 * quad + lane, quad, lane);
    }
  }
}

/** Stops after a row with a beam past its limit, and returns it. A call in this loop would cost it its registers. */
function pullFrom(start: i32): i32 {
  const moved = nodes.movedAt(0);
  const forces = nodes.forceAt(0);
  for (let quad = start, count = quads.count(); quad < count; quad++) {
    const a = quads.aAt(quad);
    const b = quads.bAt(quad);
    const u0 = movedApart(moved, a, b, 0);
    const u1 = movedApart(moved, a, b, 1);
    const u2 = movedApart(moved, a, b, 2);
    const u3 = movedApart(moved, a, b, 3);
    const low01 = v128.shuffle<f32>(u0, u1, 0, 4, 1, 5);
    const low23 = v128.shuffle<f32>(u2, u3, 0, 4, 1, 5);
    const ux = v128.shuffle<f32>(low01, low23, 0, 1, 4, 5);
    const uy = v128.shuffle<f32>(low01, low23, 2, 3, 6, 7);
    const uz = gatherZ(u0, u1, u2, u3);
    const x0 = v128.load(quads.xAt(quad));
    const y0 = v128.load(quads.yAt(quad));
    const z0 = v128.load(quads.zAt(quad));
    const x = x0 + ux;
    const y = y0 + uy;
    const z = z0 + uz;
    const length = f32x4.sqrt(x * x + y * y + z * z) + splat(TINY);
    // The difference of two lengths would lose the few bits in which a stiff beam's force lies. That of their squares does not.
    const growth = (ux * (x0 + x) + uy * (y0 + y) + uz * (z0 + z)) / (length + v128.load(quads.lengthAt(quad)));
    const damping = v128.load(quads.damperAt(quad)) * (growth - v128.load(quads.growthAt(quad)));
    v128.store(quads.growthAt(quad), growth);

    const spring = v128.load(quads.stiffnessAt(quad)) * (v128.load(quads.stretchAt(quad)) + growth);
    const acts = v128.or(spring > splat(0), v128.load(quads.floorAt(quad)) < splat(0));
    const limit = v128.load(quads.limitAt(quad));
    const force = v128.and(acts, min4(max4(spring + damping, v128.load(quads.floorAt(quad))), limit));
    v128.store(quads.totalAt(quad), v128.load(quads.totalAt(quad)) + force);

    const perMetre = force / length;
    const fx = x * perMetre;
    const fy = y * perMetre;
    const fz = z * perMetre;
    const xy01 = v128.shuffle<f32>(fx, fy, 0, 4, 1, 5);
    const xy23 = v128.shuffle<f32>(fx, fy, 2, 6, 3, 7);
    pull(forces, a, b, 0, v128.shuffle<f32>(xy01, fz, 0, 1, 4, 4));
    pull(forces, a, b, 1, v128.shuffle<f32>(xy01, fz, 2, 3, 5, 5));
    pull(forces, a, b, 2, v128.shuffle<f32>(xy23, fz, 0, 1, 6, 6));
    pull(forces, a, b, 3, v128.shuffle<f32>(xy23, fz, 2, 3, 7, 7));

    if (v128.any_true(v128.and(acts, f32x4.abs(spring) > limit))) return quad;
  }
  return quads.count();
}

/** Stores the mean forces, but leaves a beam that has snapped the force at which it did. Returns whether one has. */
export function storeForces(first: i32, end: i32, substeps: f64): bool {
  let snapped = false;
  for (let beam = first; beam < end; beam++) {
    const total = <f64>quads.total((beam - first) >> 2, (beam - first) & 3);
    if (beams.flags(beam) & BeamFlag.snapped) snapped = true;
    else beams.setForce(beam, abs(total) < Infinity ? total / substeps : 0);
  }
  return snapped;
}
