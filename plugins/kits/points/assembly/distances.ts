// Distance constraints by XPBD (Macklin et al. 2016), four at a time.
import { choose, splat } from "@trunnion/simd/lanes";
import { distances, job, work } from "layout";

/* @inline */ function lowPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

/* @inline */ function highPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/* @inline */ function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 1, 4, 5);
}

/* @inline */ function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 3, 6, 7);
}

/* @inline */ function fourths(a: v128, b: v128, c: v128, d: v128): v128 {
  return highHalves(highPairs(a, b), highPairs(c, d));
}

/** Moves two points along `offset`, whose fourth lane is zero, by the shares in one lane of `byA` and `byB`. */
/* @inline */ function move(atA: usize, atB: usize, a: v128, b: v128, offset: v128, byA: v128, byB: v128): void {
  v128.store(atA, a + offset * byA);
  v128.store(atB, b - offset * byB);
}

/**
 * One pass over the rows [first, end), for an object whose first working point is `base`. `again` is 1 if the pass
 * goes on from an earlier one of the same substep, and otherwise 0. Each correction is scaled by `relaxation`.
 */
export function solveDistances(first: i32, end: i32, base: i32, again: f32, relaxation: f32): void {
  const squared = splat(job.h(0) * job.h(0));
  const rate = splat(1) / squared;
  const spatial = i32x4(-1, -1, -1, 0);
  for (let row = first; row < end; row++) {
    const atA0 = work.positionAt(base + distances.a(row, 0));
    const atA1 = work.positionAt(base + distances.a(row, 1));
    const atA2 = work.positionAt(base + distances.a(row, 2));
    const atA3 = work.positionAt(base + distances.a(row, 3));
    const atB0 = work.positionAt(base + distances.b(row, 0));
    const atB1 = work.positionAt(base + distances.b(row, 1));
    const atB2 = work.positionAt(base + distances.b(row, 2));
    const atB3 = work.positionAt(base + distances.b(row, 3));
    const a0 = v128.load(atA0);
    const a1 = v128.load(atA1);
    const a2 = v128.load(atA2);
    const a3 = v128.load(atA3);
    const b0 = v128.load(atB0);
    const b1 = v128.load(atB1);
    const b2 = v128.load(atB2);
    const b3 = v128.load(atB3);
    const d0 = v128.and(b0 - a0, spatial);
    const d1 = v128.and(b1 - a1, spatial);
    const d2 = v128.and(b2 - a2, spatial);
    const d3 = v128.and(b3 - a3, spatial);
    const first01 = lowPairs(d0 * d0, d1 * d1) + highPairs(d0 * d0, d1 * d1);
    const first23 = lowPairs(d2 * d2, d3 * d3) + highPairs(d2 * d2, d3 * d3);
    const length = f32x4.sqrt(lowHalves(first01, first23) + highHalves(first01, first23));
    const wA = fourths(a0, a1, a2, a3);
    const wB = fourths(b0, b1, b2, b3);

    const stretch = length - v128.load(distances.restAt(row));
    const compliance = v128.load(distances.complianceAt(row));
    const before = v128.load(distances.tensionAt(row)) * splat(again);
    const error = stretch - v128.and(compliance * before, f32x4.ne(before, splat(0)));
    const share = choose(stretch < splat(0), v128.load(distances.compressionAt(row)), splat(1));
    const resistance = ((wA + wB) * share + compliance * rate) * length;
    // The pull for each metre of the offset.
    const pull = v128.and((error * share * splat(relaxation)) / resistance, resistance > splat(0));
    v128.store(distances.tensionAt(row), before + pull * length * rate);

    const byA = pull * wA;
    const byB = pull * wB;
    move(atA0, atB0, a0, b0, d0, v128.shuffle<f32>(byA, byA, 0, 0, 0, 0), v128.shuffle<f32>(byB, byB, 0, 0, 0, 0));
    move(atA1, atB1, a1, b1, d1, v128.shuffle<f32>(byA, byA, 1, 1, 1, 1), v128.shuffle<f32>(byB, byB, 1, 1, 1, 1));
    move(atA2, atB2, a2, b2, d2, v128.shuffle<f32>(byA, byA, 2, 2, 2, 2), v128.shuffle<f32>(byB, byB, 2, 2, 2, 2));
    move(atA3, atB3, a3, b3, d3, v128.shuffle<f32>(byA, byA, 3, 3, 3, 3), v128.shuffle<f32>(byB, byB, 3, 3, 3, 3));
  }
}
