// A field is the address of its first cell, and a place is an offset from there in bytes. Tasks take ranges of lines
// along X, ghosts included, and leave alone what a mask excludes.
import { splat } from "@trunnion/simd/lanes";
import { where, zero4 } from "@trunnion/simd/wide-numbers";
import { air, job, levels, stack, work } from "layout";

/* @inline */ export const CELL: usize = 4;
/* @inline */ export const FOUR_CELLS: usize = 16;

/** From a cell to the next along an axis. */
/* @inline */ export function step(level: i32, axis: i32): usize {
  return <usize>levels.stride(level, axis) * CELL;
}

/* @inline */ export function lineStart(level: i32, line: i32): usize {
  return <usize>line * step(level, 1);
}

/** Ghosts included. */
/* @inline */ export function linesInPlane(level: i32): i32 {
  return levels.stride(level, 2) / levels.stride(level, 1);
}

/* @inline */ export function origin(): i32 {
  return levels.origin(0);
}

/** One of the five that the flow carries. */
export function carried(field: i32): usize {
  const row = job.base(0) + origin();
  if (field < 3) return field === 0 ? air.uAt(row) : field === 1 ? air.vAt(row) : air.wAt(row);
  return field === 3 ? air.densityAt(row) : air.temperatureAt(row);
}

/* @inline */ export function pressureField(): usize {
  return air.pressureAt(job.base(0) + origin());
}

/** One of the six working fields. */
export function spare(index: i32): usize {
  const row = origin();
  if (index < 3) return index === 0 ? work.aAt(row) : index === 1 ? work.bAt(row) : work.cAt(row);
  return index === 3 ? work.dAt(row) : index === 4 ? work.eAt(row) : work.fAt(row);
}

export function passage(level: i32, axis: i32): usize {
  const row = levels.origin(level);
  return axis === 0 ? stack.passXAt(row) : axis === 1 ? stack.passYAt(row) : stack.passZAt(row);
}

/** A field that is above zero wherever one of the carried is free to change. */
export function freedom(field: i32): usize {
  return field < 3 ? passage(0, field) : work.isAirAt(origin());
}

/* @inline */ export function isSet(address: usize): v128 {
  return v128.load(address) > zero4();
}

/** What fades would otherwise end in subnormal numbers, which are slow. */
/* @inline */ export function flushed(value: v128): v128 {
  return where(f32x4.abs(value) > splat(1e-12), value);
}
