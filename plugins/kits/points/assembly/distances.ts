// Distance constraints by XPBD (Macklin et al. 2016), four at a time.
import { splat } from "@trunnion/simd/lanes";
import { wwww, xxxx, yyyy, zzzz } from "@trunnion/simd/xyz";
import { distances, work } from "layout";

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

/** Where the position is of the point that one lane of `ends` names. */
/* @inline */ function endAt(origin: usize, ends: usize, lane: usize): usize {
  return origin + load<u32>(ends + lane * sizeof<u32>()) * sizeof<v128>();
}

/** Moves two points along `offset`, whose fourth lane is zero. */
/* @inline */ function move(atA: usize, atB: usize, offset: v128, byA: v128, byB: v128): void {
  v128.store(atA, v128.load(atA) + offset * byA);
  v128.store(atB, v128.load(atB) - offset * byB);
}

/**
 * One pass over the rows [first, end), for an object whose first working point is `base`, in a substep of
 * 1 / √`inverseSquare`. With `again` the pass goes on from an earlier one of the same substep.
 */
export function solveDistances(first: i32, end: i32, base: i32, inverseSquare: f32, again: bool): void {
  const rate = splat(inverseSquare);
  const spatial = i32x4(-1, -1, -1, 0);
  // An accessor fetches its table's address at each use, which would be a third of this loop.
  const origin = work.positionAt(base);
  for (let row = first; row < end; row++) {
    const endsA = distances.aAt(row);
    const endsB = distances.bAt(row);
    const atA0 = endAt(origin, endsA, 0);
    const atB0 = endAt(origin, endsB, 0);
    const a0 = v128.load(atA0);
    const b0 = v128.load(atB0);
    const d0 = v128.and(b0 - a0, spatial);
    const atA1 = endAt(origin, endsA, 1);
    const atB1 = endAt(origin, endsB, 1);
    const a1 = v128.load(atA1);
    const b1 = v128.load(atB1);
    const d1 = v128.and(b1 - a1, spatial);
    const atA2 = endAt(origin, endsA, 2);
    const atB2 = endAt(origin, endsB, 2);
    const a2 = v128.load(atA2);
    const b2 = v128.load(atB2);
    const d2 = v128.and(b2 - a2, spatial);
    const atA3 = endAt(origin, endsA, 3);
    const atB3 = endAt(origin, endsB, 3);
    const a3 = v128.load(atA3);
    const b3 = v128.load(atB3);
    const d3 = v128.and(b3 - a3, spatial);
    const first01 = lowPairs(d0 * d0, d1 * d1) + highPairs(d0 * d0, d1 * d1);
    const first23 = lowPairs(d2 * d2, d3 * d3) + highPairs(d2 * d2, d3 * d3);
    const length = f32x4.sqrt(lowHalves(first01, first23) + highHalves(first01, first23));
    const wA = fourths(a0, a1, a2, a3);
    const wB = fourths(b0, b1, b2, b3);

    const stretch = length - v128.load(distances.restAt(row));
    const compliance = v128.load(distances.complianceAt(row));
    let before = splat(0);
    let error = stretch;
    if (again) {
      before = v128.load(distances.tensionAt(row));
      error -= v128.and(compliance * before, f32x4.ne(before, splat(0)));
    }
    const resistance = (wA + wB + compliance * rate) * length;
    // The pull for each metre of the offset.
    const pull = v128.and(error / resistance, resistance > splat(0));
    v128.store(distances.tensionAt(row), before + pull * length * rate);

    const byA = pull * wA;
    const byB = pull * wB;
    move(atA0, atB0, d0, xxxx(byA), xxxx(byB));
    move(atA1, atB1, d1, yyyy(byA), yyyy(byB));
    move(atA2, atB2, d2, zzzz(byA), zzzz(byB));
    move(atA3, atB3, d3, wwww(byA), wwww(byB));
  }
}
