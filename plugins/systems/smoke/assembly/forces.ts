import { choose, splat } from "@trunnion/simd/lanes";
import { clamp4, inverseOrZero, where } from "@trunnion/simd/wide-numbers";
import { job } from "layout";
import { CELL, carried, FOUR_CELLS, freedom, isSet, lineStart, pressureField, spare, step } from "./grid";

/** The world's limit (m/s). */
/* @inline */ const FASTEST: f32 = 1e5;

/** Half a step of the last pressure, and of buoyancy: `byHeat` for each kelvin and `bySmoke` for each unit (m/s). */
/* @inline */ function halfStep(begin: i32, end: i32, axis: i32, byHeat: f32, bySmoke: f32, isUndone: bool): void {
  const own = carried(axis);
  const forcing = spare(axis);
  const smoke = carried(3);
  const heat = carried(4);
  const pressure = pressureField();
  const pass = freedom(axis);
  const back = step(0, axis);
  const share = splat(<f32>0.5 / job.fineness(0, axis));
  for (let at = lineStart(0, begin), stop = lineStart(0, end); at < stop; at += FOUR_CELLS) {
    const lift = (v128.load(heat + at) + v128.load(heat + at - back)) * splat(byHeat / 4);
    const load = (v128.load(smoke + at) + v128.load(smoke + at - back)) * splat(bySmoke / 4);
    const push = (v128.load(pressure + at - back) - v128.load(pressure + at)) * v128.load(pass + at) * share;
    const half = where(isSet(pass + at), lift + load + push);
    if (isUndone) v128.store(forcing + at, half + half);
    v128.store(own + at, clamp4(isUndone ? v128.load(own + at) - half : v128.load(own + at) + half, splat(FASTEST)));
  }
}

export function kick(begin: i32, end: i32, _thread: i32, axis: i32, byHeat: f32, bySmoke: f32): void {
  halfStep(begin, end, axis, byHeat, bySmoke, false);
}

/** Takes a kick back, and leaves a whole step of it in the working field of the axis, for `diffuse` to apply. */
export function withdraw(begin: i32, end: i32, _thread: i32, axis: i32, byHeat: f32, bySmoke: f32): void {
  halfStep(begin, end, axis, byHeat, bySmoke, true);
}

/**
 * A stage of the Runge-Kutta-Legendre method (Meyer, Balsara and Aslam 2014): `older` becomes the next estimate after
 * `newer`. The factors are the diffusion number of a stage along each axis, the weight of `newer`, and a stage's share
 * of the step.
 */
export function diffuse(begin: i32, end: i32, _thread: i32, axis: i32, newer: usize, older: usize): void {
  const free = freedom(axis);
  const sy = step(0, 1);
  const sz = step(0, 2);
  const x = splat(job.factor(0, 0));
  const y = splat(job.factor(0, 1));
  const z = splat(job.factor(0, 2));
  const weight = splat(job.factor(0, 3));
  const share = splat(job.factor(0, 4));
  const forcing = spare(axis);
  for (let at = lineStart(0, begin), stop = lineStart(0, end); at < stop; at += FOUR_CELLS) {
    const here = v128.load(newer + at);
    const twice = here + here;
    const bend =
      x * (v128.load(newer + at - CELL) + v128.load(newer + at + CELL) - twice) +
      y * (v128.load(newer + at - sy) + v128.load(newer + at + sy) - twice) +
      z * (v128.load(newer + at - sz) + v128.load(newer + at + sz) - twice);
    const before = v128.load(older + at);
    const change = bend + share * v128.load(forcing + at);
    v128.store(older + at, choose(isSet(free + at), before + weight * (here - before + change), before));
  }
}

// Vorticity confinement (Fedkiw, Stam and Jensen 2001), in three passes. Lengths count in cells.

/* @inline */ function across(at: usize, offset: usize): v128 {
  return v128.load(at + offset) - v128.load(at - offset);
}

/** The curl at the centres of the cells, into the first three working fields, and its size into the fourth. */
export function measureCurl(begin: i32, end: i32): void {
  const u = carried(0);
  const v = carried(1);
  const w = carried(2);
  const curlX = spare(0);
  const curlY = spare(1);
  const curlZ = spare(2);
  const size = spare(3);
  const isAir = freedom(3);
  const sy = step(0, 1);
  const sz = step(0, 2);
  const fx = splat(job.fineness(0, 0) / 4);
  const fy = splat(job.fineness(0, 1) / 4);
  const fz = splat(job.fineness(0, 2) / 4);
  for (let at = lineStart(0, begin), stop = lineStart(0, end); at < stop; at += FOUR_CELLS) {
    const x = (across(w + at, sy) + across(w + at + sz, sy)) * fy - (across(v + at, sz) + across(v + at + sy, sz)) * fz;
    const y =
      (across(u + at, sz) + across(u + at + CELL, sz)) * fz - (across(w + at, CELL) + across(w + at + sz, CELL)) * fx;
    const z =
      (across(v + at, CELL) + across(v + at + sy, CELL)) * fx - (across(u + at, sy) + across(u + at + CELL, sy)) * fy;
    v128.store(curlX + at, x);
    v128.store(curlY + at, y);
    v128.store(curlZ + at, z);
    v128.store(size + at, where(isSet(isAir + at), f32x4.sqrt(x * x + y * y + z * z)));
  }
}

/** Turns the curl into its product with the direction in which its size grows. */
export function pullToCurl(begin: i32, end: i32): void {
  const curlX = spare(0);
  const curlY = spare(1);
  const curlZ = spare(2);
  const size = spare(3);
  const isAir = freedom(3);
  const sy = step(0, 1);
  const sz = step(0, 2);
  for (let at = lineStart(0, begin), stop = lineStart(0, end); at < stop; at += FOUR_CELLS) {
    const nx = across(size + at, CELL);
    const ny = across(size + at, sy);
    const nz = across(size + at, sz);
    // Where the size hardly varies its gradient is rounding, and points nowhere.
    const scale = inverseOrZero(f32x4.sqrt(nx * nx + ny * ny + nz * nz) + v128.load(size + at) * splat(1e-2));
    const x = v128.load(curlX + at);
    const y = v128.load(curlY + at);
    const z = v128.load(curlZ + at);
    const inside = isSet(isAir + at);
    v128.store(curlX + at, where(inside, (ny * z - nz * y) * scale));
    v128.store(curlY + at, where(inside, (nz * x - nx * z) * scale));
    v128.store(curlZ + at, where(inside, (nx * y - ny * x) * scale));
  }
}

/** Adds that to the faces between two cells of air. */
export function confine(begin: i32, end: i32, _thread: i32, axis: i32, gain: f32): void {
  const own = carried(axis);
  const force = spare(axis);
  const isAir = freedom(3);
  const back = step(0, axis);
  for (let at = lineStart(0, begin), stop = lineStart(0, end); at < stop; at += FOUR_CELLS) {
    const change = (v128.load(force + at) + v128.load(force + at - back)) * splat(gain / 2);
    v128.store(own + at, v128.load(own + at) + where(v128.and(isSet(isAir + at), isSet(isAir + at - back)), change));
  }
}
