// A function that takes `first` and `end` works on those rows of its table.
import { splat } from "@trunnion/simd/lanes";
import { dot, length, scale, wOf, wwww, xxxx, xyz, yyyy, zzzz } from "@trunnion/simd/xyz";
import { hinges, leashes, tethers, work } from "layout";

/** One pass of XPBD over the hinges, whose compliances count `rate` times. `again` goes on from an earlier pass. */
export function solveHinges(first: i32, end: i32, rate: f32, again: bool): void {
  const spatial = i32x4(-1, -1, -1, 0);
  for (let row = first; row < end; row++) {
    const atA = work.positionAt(hinges.points(row, 0));
    const atB = work.positionAt(hinges.points(row, 1));
    const atC = work.positionAt(hinges.points(row, 2));
    const atD = work.positionAt(hinges.points(row, 3));
    const a = v128.load(atA);
    const b = v128.load(atB);
    const c = v128.load(atC);
    const d = v128.load(atD);
    const weights = v128.load(hinges.weightsAt(row));
    // The weights sum to zero, so the fold can be taken from differences, which round less.
    let fold = v128.and((b - a) * yyyy(weights) + (c - a) * zzzz(weights) + (d - a) * wwww(weights), spatial);
    const rest = hinges.rest(row);
    if (rest > 0) fold -= scale(fold, rest / max(length(fold), <f32>1e-20));

    const ab = v128.shuffle<f32>(a, b, 3, 3, 7, 7);
    const shares = v128.shuffle<f32>(ab, v128.shuffle<f32>(c, d, 3, 3, 7, 7), 0, 2, 4, 6) * weights;
    const terms = shares * weights;
    const pairs = terms + v128.shuffle<f32>(terms, terms, 1, 0, 3, 2);
    const softness = splat(hinges.compliance(row) * rate);
    const before = again ? v128.load(hinges.multiplierAt(row)) : splat(0);
    const change = (fold - softness * before) / (pairs + v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1) + softness);
    v128.store(hinges.multiplierAt(row), before + change);
    v128.store(atA, a - change * xxxx(shares));
    v128.store(atB, b - change * yyyy(shares));
    v128.store(atC, c - change * zzzz(shares));
    v128.store(atD, d - change * wwww(shares));
  }
}

export function solveTethers(first: i32, end: i32): void {
  for (let row = first; row < end; row++) {
    const atPoint = work.positionAt(tethers.point(row));
    const atAnchor = work.positionAt(tethers.anchor(row));
    const point = v128.load(atPoint);
    const anchor = v128.load(atAnchor);
    const offset = xyz(point - anchor);
    const most = tethers.length(row);
    if (dot(offset, offset) <= most * most || wOf(point) === 0) continue;
    const pull = scale(offset, (1 - most / length(offset)) / (wOf(point) + wOf(anchor)));
    v128.store(atPoint, point - pull * wwww(point));
    v128.store(atAnchor, anchor + pull * wwww(anchor));
  }
}

/** Keeps each point within its distance of its target, `share` of the way through the step. */
export function solveLeashes(share: f32): void {
  for (let point = 0, count = work.count(); point < count; point++) {
    const travel = v128.load(leashes.travelAt(point));
    const position = v128.load(work.positionAt(point));
    const offset = xyz(position - v128.load(leashes.startAt(point)) - scale(travel, share));
    const most = wOf(travel);
    if (dot(offset, offset) > most * most) {
      v128.store(work.positionAt(point), position - scale(offset, 1 - most / length(offset)));
    }
  }
}
