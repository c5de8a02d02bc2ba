// The parts of the conjugate gradients. The finest `source` is the residual, and `answer` what the V-cycle makes of it.
import { max4, splat } from "@trunnion/simd/lanes";
import { where, zero4 } from "@trunnion/simd/wide-numbers";
import { greatest, xOf } from "@trunnion/simd/xyz";
import { job, lines, work } from "layout";
import { CELL, carried, FOUR_CELLS, flushed, freedom, isSet, lineStart, origin, pressureField, step } from "./grid";
import { answerOf, inverseOf, sourceOf, spareOf } from "./multigrid";

/** Adds up the sums of some lines, in order, and finds the greatest of their peaks. */
export function total(count: i32): void {
  let sum = f64x2.splat(0);
  let peak = zero4();
  for (let line = 0; line < count; line++) {
    const low = f64x2.promote_low_f32x4(v128.load64_zero(lines.sumAt(line)));
    sum = f64x2.add(sum, f64x2.add(low, f64x2.promote_low_f32x4(v128.load64_zero(lines.sumAt(line), 8))));
    peak = max4(peak, v128.load(lines.peakAt(line)));
  }
  job.setSum(0, f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1));
  job.setPeak(0, xOf(greatest(peak)));
}

/** Starts a solve, with each cell's net inflow as the residual. The peaks are of the speed through its faces. */
export function measureOutflow(begin: i32, end: i32): void {
  const u = carried(0);
  const v = carried(1);
  const w = carried(2);
  const residual = sourceOf(0);
  const inverse = inverseOf(0);
  const change = work.changeAt(origin());
  const sy = step(0, 1);
  const sz = step(0, 2);
  const fx = splat(job.fineness(0, 0));
  const fy = splat(job.fineness(0, 1));
  const fz = splat(job.fineness(0, 2));
  for (let line = begin; line < end; line++) {
    let peak = zero4();
    for (let at = lineStart(0, line), stop = at + sy; at < stop; at += FOUR_CELLS) {
      const x0 = v128.load(u + at);
      const y0 = v128.load(v + at);
      const z0 = v128.load(w + at);
      const x1 = v128.load(u + at + CELL);
      const y1 = v128.load(v + at + sy);
      const z1 = v128.load(w + at + sz);
      const inside = isSet(inverse + at);
      v128.store(residual + at, where(inside, (x0 - x1) * fx + (y0 - y1) * fy + (z0 - z1) * fz));
      v128.store(change + at, zero4());
      const lower = max4(max4(f32x4.abs(x0), f32x4.abs(y0)), f32x4.abs(z0));
      peak = max4(peak, where(inside, max4(max4(f32x4.abs(x1), f32x4.abs(y1)), max4(f32x4.abs(z1), lower))));
    }
    v128.store(lines.peakAt(line), peak);
  }
}

/** The sums are of the residual times the answer, and the peaks of the residual. */
export function multiply(begin: i32, end: i32): void {
  const residual = sourceOf(0);
  const answer = answerOf(0);
  for (let line = begin; line < end; line++) {
    let sum = zero4();
    let peak = zero4();
    for (let at = lineStart(0, line), stop = lineStart(0, line + 1); at < stop; at += FOUR_CELLS) {
      sum = sum + v128.load(residual + at) * v128.load(answer + at);
      peak = max4(peak, f32x4.abs(v128.load(residual + at)));
    }
    v128.store(lines.sumAt(line), sum);
    v128.store(lines.peakAt(line), peak);
  }
}

/** The next direction is the answer, plus a share of the last. */
export function steer(begin: i32, end: i32, _thread: i32, share: f32): void {
  const direction = work.directionAt(origin());
  const answer = answerOf(0);
  const goesOn = splat(share) > zero4();
  for (let at = lineStart(0, begin), stop = lineStart(0, end); at < stop; at += FOUR_CELLS) {
    v128.store(direction + at, v128.load(answer + at) + where(goesOn, v128.load(direction + at) * splat(share)));
  }
}

/** Goes some way along the direction, whose outflow is in `spare`. The peaks are of the residual. */
export function descend(begin: i32, end: i32, _thread: i32, length: f32): void {
  const direction = work.directionAt(origin());
  const change = work.changeAt(origin());
  const residual = sourceOf(0);
  const flow = spareOf(0);
  for (let line = begin; line < end; line++) {
    let peak = zero4();
    for (let at = lineStart(0, line), stop = lineStart(0, line + 1); at < stop; at += FOUR_CELLS) {
      v128.store(change + at, v128.load(change + at) + v128.load(direction + at) * splat(length));
      const left = v128.load(residual + at) - v128.load(flow + at) * splat(length);
      v128.store(residual + at, left);
      peak = max4(peak, f32x4.abs(left));
    }
    v128.store(lines.peakAt(line), peak);
  }
}

/** Applies the change of pressure along one axis. An axis of 3 adds it to the pressure itself. */
export function project(begin: i32, end: i32, _thread: i32, axis: i32): void {
  const change = work.changeAt(origin());
  const free = freedom(axis);
  const stop = lineStart(0, end);
  if (axis === 3) {
    const pressure = pressureField();
    for (let at = lineStart(0, begin); at < stop; at += FOUR_CELLS) {
      v128.store(pressure + at, where(isSet(free + at), flushed(v128.load(pressure + at) + v128.load(change + at))));
    }
    return;
  }
  const own = carried(axis);
  const back = step(0, axis);
  const share = splat(<f32>1 / job.fineness(0, axis));
  for (let at = lineStart(0, begin); at < stop; at += FOUR_CELLS) {
    const push = (v128.load(change + at - back) - v128.load(change + at)) * v128.load(free + at) * share;
    v128.store(own + at, v128.load(own + at) + where(isSet(free + at), push));
  }
}
