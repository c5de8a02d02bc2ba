import { splat } from "@trunnion/simd/lanes";
import { job, levels, solids, work } from "layout";
import { CELL, carried, FOUR_CELLS, freedom, lineStart, linesInPlane, passage, spare, step } from "./grid";
import { openWalls } from "./walls";

/* @inline */ function fill(start: usize, count: i32, value: f32): void {
  for (let i = 0; i < count; i++) store<f32>(start + <usize>i * CELL, value);
}

/** Sets the region's cells of a field, and as many more along each axis as `beyond` says. */
function fillRegion(field: usize, beyond: i32, value: f32): void {
  for (let k = -beyond; k < levels.size(0, 2) + beyond; k++) {
    for (let j = -beyond; j < levels.size(0, 1) + beyond; j++) {
      const start = field + <usize>j * step(0, 1) + <usize>k * step(0, 2) - <usize>beyond * CELL;
      fill(start, levels.size(0, 0) + 2 * beyond, value);
    }
  }
}

/** Works out from `solids` which cells are air, and which faces are free. */
export function markAir(): void {
  const isAir = freedom(3);
  const unfilled = spare(0);
  fillRegion(isAir, 0, 1);
  fillRegion(unfilled, 1, 1);
  for (let run = 0; run < solids.count(); run++) {
    fill(isAir + <usize>solids.first(run) * CELL, solids.length(run), 0);
    fill(unfilled + <usize>solids.first(run) * CELL, solids.length(run), 0);
  }
  for (let axis = 0; axis < 3; axis++) {
    const pass = passage(0, axis);
    const back = step(0, axis);
    const width = splat(job.fineness(0, axis) * job.fineness(0, axis));
    const stop = lineStart(0, (levels.size(0, 2) + 1) * linesInPlane(0));
    for (let at: usize = 0; at < stop; at += FOUR_CELLS) {
      const either = v128.or(v128.load(isAir + at), v128.load(isAir + at - back));
      const both = v128.and(
        f32x4.eq(v128.load(unfilled + at), splat(1)),
        f32x4.eq(v128.load(unfilled + at - back), splat(1)),
      );
      v128.store(pass + at, v128.and(both, either * width));
    }
  }
  openWalls();
}

/** Gives every face of a solid cell the velocity of its body. */
export function moveSolids(): void {
  for (let axis = 0; axis < 3; axis++) {
    const own = carried(axis);
    const ahead = step(0, axis);
    for (let run = 0; run < solids.count(); run++) {
      for (let i = 0, length = solids.length(run); i < length; i++) {
        const at = own + <usize>(solids.first(run) + i) * CELL;
        const velocity = solids.velocity(run, axis) + <f32>i * solids.shear(run, axis);
        store<f32>(at, velocity);
        store<f32>(at + ahead, velocity);
      }
    }
  }
}

/** Takes into the list the cell beyond a face, if that is free. A cell is -1 once listed, and 0 if it is not air. */
/* @inline */ function cross(face: usize, unseen: usize, cell: i32, listed: i32): i32 {
  const at = unseen + <usize>cell * CELL;
  if (load<f32>(at) <= 0 || load<f32>(face) === 0) return listed;
  store<f32>(at, -1);
  work.setSealed(listed, cell);
  return listed + 1;
}

/* @inline */ function leaks(face: usize, isAir: usize, cell: i32): bool {
  return load<f32>(isAir + <usize>cell * CELL) === 0 && load<f32>(face) > 0;
}

/** Lists the pockets of air that reach no open wall, by flooding, and returns the number of their cells. */
export function findPockets(): i32 {
  const isAir = freedom(3);
  const unseen = spare(0);
  const x = passage(0, 0);
  const y = passage(0, 1);
  const z = passage(0, 2);
  const sy = levels.stride(0, 1);
  const sz = levels.stride(0, 2);
  const end = sz * levels.size(0, 2);
  memory.copy(unseen - <usize>sz * CELL, isAir - <usize>sz * CELL, <usize>(end + 2 * sz) * CELL);
  let kept = 0;
  for (let seed = 0; seed < end; seed++) {
    let listed = cross(isAir + <usize>seed * CELL, unseen, seed, kept);
    if (listed === kept) continue;
    let isOpen = false;
    for (let next = kept; next < listed; next++) {
      const cell = work.sealed(next);
      const at = <usize>cell * CELL;
      const above = at + <usize>sy * CELL;
      const behind = at + <usize>sz * CELL;
      listed = cross(x + at, unseen, cell - 1, listed);
      listed = cross(x + at + CELL, unseen, cell + 1, listed);
      listed = cross(y + at, unseen, cell - sy, listed);
      listed = cross(y + above, unseen, cell + sy, listed);
      listed = cross(z + at, unseen, cell - sz, listed);
      listed = cross(z + behind, unseen, cell + sz, listed);
      if (isOpen) continue;
      isOpen = leaks(x + at, isAir, cell - 1) || leaks(y + at, isAir, cell - sy) || leaks(z + at, isAir, cell - sz);
      isOpen = isOpen || leaks(x + at + CELL, isAir, cell + 1) || leaks(y + above, isAir, cell + sy);
      isOpen = isOpen || leaks(z + behind, isAir, cell + sz);
    }
    if (isOpen) continue;
    work.setSealed(listed - 1, ~work.sealed(listed - 1));
    kept = listed;
  }
  return kept;
}

/* @inline */ function sealedPlace(index: i32): usize {
  const cell = work.sealed(index);
  return <usize>(cell ^ (cell >> 31)) * CELL;
}

/**
 * Takes from a field its mean over each sealed pocket. No pressure can change the volume of one, so a body that presses
 * on it squeezes it evenly, and its pressure is known only up to a constant.
 */
export function balance(field: usize, cells: i32): void {
  let sum: f64 = 0;
  for (let index = 0, first = 0; index < cells; index++) {
    sum += load<f32>(field + sealedPlace(index));
    if (work.sealed(index) >= 0) continue;
    const mean = <f32>(sum / (index + 1 - first));
    for (; first <= index; first++)
      store<f32>(field + sealedPlace(first), load<f32>(field + sealedPlace(first)) - mean);
    sum = 0;
  }
}
