// The parts of a V-cycle. A coarse cell is eight fine ones, and its faces pass what theirs do, so a wall one cell thick
// is still a wall on every level that it divides.
import { splat } from "@trunnion/simd/lanes";
import { inverseOrZero, where, zero4 } from "@trunnion/simd/wide-numbers";
import { levels, lines, stack } from "layout";
import { CELL, FOUR_CELLS, freedom, isSet, lineStart, linesInPlane, passage, step } from "./grid";

/* @inline */ export function inverseOf(level: i32): usize {
  return stack.inverseAt(levels.origin(level));
}

/* @inline */ export function sourceOf(level: i32): usize {
  return stack.sourceAt(levels.origin(level));
}

/* @inline */ export function spareOf(level: i32): usize {
  return stack.spareAt(levels.origin(level));
}

/* @inline */ export function answerOf(level: i32): usize {
  return stack.answerAt(levels.origin(level));
}

/** The place of the first of the fine lines that make up a line of the next level. */
/* @inline */ function finerLine(coarse: i32, line: i32): usize {
  const count = linesInPlane(coarse);
  return 2 * (<usize>(line % count) * step(coarse - 1, 1) + <usize>(line / count) * step(coarse - 1, 2));
}

/** Works out the faces of a level from those of the one before. */
export function coarsen(level: i32): void {
  const fine = level - 1;
  for (let axis = 0; axis < 3; axis++) {
    const p = (axis + 1) % 3;
    const q = (axis + 2) % 3;
    const from = passage(fine, axis);
    const to = passage(level, axis);
    const stepP = step(fine, p);
    const stepQ = step(fine, q);
    // The centres are twice as far apart, unless there was only one.
    const scale: f32 = levels.size(fine, axis) > 1 ? 0.5 : 1;
    for (let k = 0; k < levels.size(level, q); k++) {
      for (let j = 0; j < levels.size(level, p); j++) {
        for (let i = 0; i <= levels.size(level, axis); i++) {
          const face = <usize>min(2 * i, levels.size(fine, axis)) * step(fine, axis);
          const at = from + face + 2 * (<usize>j * stepP + <usize>k * stepQ);
          const sum = load<f32>(at) + load<f32>(at + stepP) + load<f32>(at + stepQ) + load<f32>(at + stepP + stepQ);
          store<f32>(
            to + <usize>i * step(level, axis) + <usize>j * step(level, p) + <usize>k * step(level, q),
            scale * sum,
          );
        }
      }
    }
  }
}

/** Works out `inverse` from the faces. */
export function invert(begin: i32, end: i32, _thread: i32, level: i32): void {
  const x = passage(level, 0);
  const y = passage(level, 1);
  const z = passage(level, 2);
  const width = i32x4.splat(levels.size(level, 0));
  for (let line = begin; line < end; line++) {
    if (line % linesInPlane(level) >= levels.size(level, 1)) continue;
    for (let i = 0, at = lineStart(level, line); i < levels.size(level, 0); i += 4, at += FOUR_CELLS) {
      const lower = v128.load(x + at) + v128.load(y + at) + v128.load(z + at);
      const upper = v128.load(x + at + CELL) + v128.load(y + at + step(level, 1)) + v128.load(z + at + step(level, 2));
      const inside = i32x4.lt_s(i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3)), width);
      v128.store(inverseOf(level) + at, where(inside, inverseOrZero(lower + upper)));
    }
  }
}

/** The net outflow that the pressures `values` drive from four cells. */
/* @inline */ function outflow(values: usize, x: usize, y: usize, z: usize, sy: usize, sz: usize): v128 {
  const here = v128.load(values);
  const alongX =
    v128.load(x) * (here - v128.load(values - CELL)) + v128.load(x + CELL) * (here - v128.load(values + CELL));
  const alongY = v128.load(y) * (here - v128.load(values - sy)) + v128.load(y + sy) * (here - v128.load(values + sy));
  return (
    alongX +
    alongY +
    (v128.load(z) * (here - v128.load(values - sz)) + v128.load(z + sz) * (here - v128.load(values + sz)))
  );
}

/** A sweep of Jacobi's method from zero, into `spare`. */
export function startRelaxing(begin: i32, end: i32, _thread: i32, level: i32, weight: f32): void {
  const to = spareOf(level);
  const source = sourceOf(level);
  const inverse = inverseOf(level);
  for (let at = lineStart(level, begin), stop = lineStart(level, end); at < stop; at += FOUR_CELLS) {
    v128.store(to + at, v128.load(source + at) * v128.load(inverse + at) * splat(weight));
  }
}

/** A sweep from `spare` into `answer`, or back. With a weight of 0 it gives the residual instead. */
export function relax(begin: i32, end: i32, _thread: i32, level: i32, weight: f32, back: bool): void {
  const from = back ? answerOf(level) : spareOf(level);
  const to = back ? spareOf(level) : answerOf(level);
  const source = sourceOf(level);
  const inverse = inverseOf(level);
  const x = passage(level, 0);
  const y = passage(level, 1);
  const z = passage(level, 2);
  const sy = step(level, 1);
  const sz = step(level, 2);
  for (let at = lineStart(level, begin), stop = lineStart(level, end); at < stop; at += FOUR_CELLS) {
    const residual = v128.load(source + at) - outflow(from + at, x + at, y + at, z + at, sy, sz);
    if (weight === 0) v128.store(to + at, where(isSet(inverse + at), residual));
    else v128.store(to + at, v128.load(from + at) + residual * v128.load(inverse + at) * splat(weight));
  }
}

/** The outflow that `values` drive, into the finest `spare`. Each line sums its product with them. */
export function applyOperator(begin: i32, end: i32, _thread: i32, values: usize): void {
  const to = spareOf(0);
  const isAir = freedom(3);
  const x = passage(0, 0);
  const y = passage(0, 1);
  const z = passage(0, 2);
  const sy = step(0, 1);
  const sz = step(0, 2);
  for (let line = begin; line < end; line++) {
    let sum = zero4();
    for (let at = lineStart(0, line), stop = at + sy; at < stop; at += FOUR_CELLS) {
      const flow = where(isSet(isAir + at), outflow(values + at, x + at, y + at, z + at, sy, sz));
      v128.store(to + at, flow);
      sum = sum + flow * v128.load(values + at);
    }
    v128.store(lines.sumAt(line), sum);
  }
}

/* @inline */ function sumOfLines(at: usize, sy: usize, sz: usize): v128 {
  return v128.load(at) + v128.load(at + sy) + (v128.load(at + sz) + v128.load(at + sy + sz));
}

/** Sums the residual in `spare` of the level before into this one's `source`. */
export function restrict(begin: i32, end: i32, _thread: i32, level: i32): void {
  const sy = step(level - 1, 1);
  const sz = step(level - 1, 2);
  const source = sourceOf(level);
  const inverse = inverseOf(level);
  for (let line = begin; line < end; line++) {
    if (line % linesInPlane(level) >= levels.size(level, 1)) continue;
    let from = spareOf(level - 1) + finerLine(level, line);
    for (
      let at = lineStart(level, line), stop = at + <usize>levels.size(level, 0) * CELL;
      at < stop;
      at += FOUR_CELLS
    ) {
      const first = sumOfLines(from, sy, sz);
      const second = sumOfLines(from + FOUR_CELLS, sy, sz);
      const sum = v128.shuffle<f32>(first, second, 0, 2, 4, 6) + v128.shuffle<f32>(first, second, 1, 3, 5, 7);
      v128.store(source + at, where(isSet(inverse + at), sum));
      from += 2 * FOUR_CELLS;
    }
  }
}

/** Adds the next level's `answer` to this one's. */
export function prolong(begin: i32, end: i32, _thread: i32, level: i32): void {
  const answer = answerOf(level);
  const inverse = inverseOf(level);
  const count = linesInPlane(level);
  for (let line = begin; line < end; line++) {
    const j = line % count;
    if (j >= levels.size(level, 1)) continue;
    let from =
      answerOf(level + 1) + <usize>(j >> 1) * step(level + 1, 1) + <usize>((line / count) >> 1) * step(level + 1, 2);
    for (
      let at = lineStart(level, line), stop = at + <usize>levels.size(level, 0) * CELL;
      at < stop;
      at += FOUR_CELLS
    ) {
      const two = v128.load64_zero(from);
      v128.store(
        answer + at,
        v128.load(answer + at) + where(isSet(inverse + at), v128.shuffle<f32>(two, two, 0, 0, 1, 1)),
      );
      from += 2 * CELL;
    }
  }
}
