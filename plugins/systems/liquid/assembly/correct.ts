// Pressure, surface tension and viscosity. Each acts along the line between two points, equally on both, and so keeps
// momentum and angular momentum.
import { gatherW, sumEach, vectorOf } from "@trunnion/particles/fours";
import { splat } from "@trunnion/simd/lanes";
import { gatherX, gatherY, gatherZ, wwww, xxxx, yyyy, zzzz } from "@trunnion/simd/xyz";
import { drops, fours, job, neighbourhoods, WIDENING, work } from "layout";
import { NEAREST, slope } from "./kernel";

/**
 * Two points have an energy of `-PULL σ spacing²` times their weight under a kernel that is `WIDENING` times as wide as
 * that of the density. One that is as narrow would only cancel the pressure, and a rougher one would freeze the points.
 */
/* @inline */ const NARROWING: f32 = <f32>(1 / (WIDENING * WIDENING));
/** The tension of a flat surface is π/2 times the integral of q³ times that energy (Rayleigh 1890). */
/* @inline */ const PULL: f32 = 2.26;

/* @inline */ const PRESSURE: i32 = 0;
/* @inline */ const TENSION: i32 = 1;
/* @inline */ const VISCOSITY: i32 = 2;

/** Adds `factor` times the sum of one of these laws over its neighbours to each point's vector in the column `out`. */
/* @inline */ function apply(law: i32, begin: i32, end: i32, out: usize, factor: f32): void {
  const places = drops.solvedAt(0);
  const velocities = drops.velocityAt(0);
  let place = begin;
  do {
    const point = neighbourhoods.order(place);
    const p = v128.load(drops.solvedAt(point));
    const v = law === VISCOSITY ? v128.load(drops.velocityAt(point)) : p;
    let sumX = splat(0);
    let sumY = splat(0);
    let sumZ = splat(0);
    let four = fours.offsetsAt(drops.fours(point, 0));
    const stop = fours.offsetsAt(drops.fours(point, 1));
    do {
      const a = vectorOf(places, four, 0);
      const b = vectorOf(places, four, 1);
      const c = vectorOf(places, four, 2);
      const d = vectorOf(places, four, 3);
      const x = xxxx(p) - gatherX(a, b, c, d);
      const y = yyyy(p) - gatherY(a, b, c, d);
      const z = zzzz(p) - gatherZ(a, b, c, d);
      const square = x * x + y * y + z * z;
      let push = splat(0);
      if (law === PRESSURE) {
        push = slope(square) * (wwww(p) + gatherW(a, b, c, d));
      } else if (law === TENSION) {
        push = slope(square * splat(NARROWING));
      } else {
        const e = vectorOf(velocities, four, 0) - v;
        const f = vectorOf(velocities, four, 1) - v;
        const g = vectorOf(velocities, four, 2) - v;
        const h = vectorOf(velocities, four, 3) - v;
        const closing = x * gatherX(e, f, g, h) + y * gatherY(e, f, g, h) + z * gatherZ(e, f, g, h);
        push = (slope(square) * closing) / (square + splat(NEAREST));
      }
      sumX += push * x;
      sumY += push * y;
      sumZ += push * z;
      four += sizeof<v128>();
    } while (four < stop);
    const at = out + <usize>point * sizeof<v128>();
    v128.store(at, v128.load(at) + sumEach(sumX, sumY, sumZ, splat(0)) * splat(factor));
  } while (++place < end);
}

/** The second pass of position-based fluids. */
export function correct(begin: i32, end: i32): void {
  apply(PRESSURE, begin, end, work.positionAt(0), job.spacing(0));
}

/** `tension` is σ spacing h² / mass. */
export function attract(begin: i32, end: i32, _thread: i32, tension: f32): void {
  apply(TENSION, begin, end, work.positionAt(0), -tension * PULL * NARROWING);
}

/** The viscosity of Monaghan (2005), whose factor in three dimensions is 10. `amount` is ν t / spacing². */
export function rub(begin: i32, end: i32, _thread: i32, amount: f32): void {
  apply(VISCOSITY, begin, end, work.velocityAt(0), 10 * amount);
}
