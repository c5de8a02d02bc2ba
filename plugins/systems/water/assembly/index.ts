// The shallow-water equations on a staggered grid, in the form of Stelling and Duinmeijer (2003), which keeps volume
// and momentum and lets cells dry. Tasks take ranges of lines along x. Ghost cells are high, dry land.
import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import { clamp4, where, zero4 } from "@trunnion/simd/wide-numbers";
import { cells, FILM, job, lines, work } from "layout";

export { bindTable } from "layout";

/** No flow crosses more than this share of a cell in a substep. */
/* @inline */ const FURTHEST: f32 = 0.5;

/* @inline */ function film(): v128 {
  return splat(<f32>FILM);
}

/* @inline */ function depthOf(cell: i32): v128 {
  return v128.load(cells.heightAt(cell)) - v128.load(cells.bedAt(cell));
}

/* @inline */ function sill(cell: i32, back: i32): v128 {
  return max4(v128.load(cells.bedAt(cell)), v128.load(cells.bedAt(cell - back)));
}

/** A face carries the water that stands above its sill on the side that the flow comes from. */
/* @inline */ function flux(velocity: v128, cell: i32, back: i32): v128 {
  const level = choose(velocity > zero4(), v128.load(cells.heightAt(cell - back)), v128.load(cells.heightAt(cell)));
  return velocity * max4(level - sill(cell, back), zero4());
}

/** For each line: the wet cells, the sum and the greatest of their heights, the greatest depth and the greatest speed. */
export function survey(begin: i32, end: i32): void {
  const stride = job.stride(0);
  for (let line = begin; line < end; line++) {
    let wet = zero4();
    let height = zero4();
    let crest = zero4();
    let deepest = zero4();
    let fastest = zero4();
    for (let cell = job.first(0) + line * stride, stop = cell + stride; cell < stop; cell += 4) {
      const depth = depthOf(cell);
      wet = wet + where(depth > film(), splat(1));
      height = height + where(depth > film(), v128.load(cells.heightAt(cell)));
      crest = max4(crest, where(depth > film(), v128.load(cells.heightAt(cell))));
      deepest = max4(deepest, depth);
      fastest = max4(fastest, max4(f32x4.abs(v128.load(cells.uAt(cell))), f32x4.abs(v128.load(cells.vAt(cell)))));
    }
    v128.store(lines.wetAt(line), wet);
    v128.store(lines.heightAt(line), height);
    v128.store(lines.crestAt(line), crest);
    v128.store(lines.depthAt(line), deepest);
    v128.store(lines.speedAt(line), fastest);
  }
}

/** The flux through every face. Here the lines count from the ghosts before the first. */
export function carry(begin: i32, end: i32): void {
  const stride = job.stride(0);
  const shift = job.first(0) - job.origin(0);
  for (let at = job.origin(0) + (begin - 1) * stride, stop = at + (end - begin) * stride; at < stop; at += 4) {
    const u = v128.load(cells.uAt(at + shift));
    const v = v128.load(cells.vAt(at + shift));
    v128.store(work.oldUAt(at), u);
    v128.store(work.oldVAt(at), v);
    v128.store(work.fluxXAt(at), flux(u, at + shift, 1));
    v128.store(work.fluxZAt(at), flux(v, at + shift, stride));
  }
}

/** What leaves a cell at an open side: the flux of a wave of its height (Sommerfeld), taken implicitly. */
function leaving(at: i32, pace: f32): f32 {
  const cell = at + job.first(0) - job.origin(0);
  if (cells.bed(cell) >= 0) return 0;
  const speed = sqrt<f32>(job.gravity(0) * max<f32>(cells.height(cell) - cells.bed(cell), 0));
  return (speed * cells.height(cell)) / (1 + speed * pace);
}

/** Lets waves out through the four sides. */
export function radiate(): void {
  const stride = job.stride(0);
  const width = job.size(0, 0);
  const length = job.size(0, 1) * stride;
  for (let at = job.origin(0); at < job.origin(0) + length; at += stride) {
    work.setFluxX(at, -leaving(at, job.pace(0, 0)));
    work.setFluxX(at + width, leaving(at + width - 1, job.pace(0, 0)));
  }
  for (let at = job.origin(0); at < job.origin(0) + width; at++) {
    work.setFluxZ(at, -leaving(at, job.pace(0, 1)));
    work.setFluxZ(at + length, leaving(at + length - stride, job.pace(0, 1)));
  }
}

/** Moves the surface. The pressure is taken a little ahead of it, which is a viscosity that spares currents. */
export function rise(begin: i32, end: i32): void {
  const stride = job.stride(0);
  const shift = job.first(0) - job.origin(0);
  const paceX = splat(job.pace(0, 0));
  const paceZ = splat(job.pace(0, 1));
  const lead = splat(job.lead(0));
  for (let at = job.origin(0) + begin * stride, stop = job.origin(0) + end * stride; at < stop; at += 4) {
    const alongX = v128.load(work.fluxXAt(at)) - v128.load(work.fluxXAt(at + 1));
    const change = alongX * paceX + (v128.load(work.fluxZAt(at)) - v128.load(work.fluxZAt(at + stride))) * paceZ;
    const height = v128.load(cells.heightAt(at + shift)) + change;
    v128.store(cells.heightAt(at + shift), height);
    v128.store(work.headAt(at), height + change * lead);
    v128.store(work.depthAt(at), max4(height - v128.load(cells.bedAt(at + shift)), zero4()));
  }
}

/** The new velocities through the faces across one axis. The cell before is `back` rows away, and one beside `side`. */
/* @inline */ function push(begin: i32, end: i32, axis: i32): void {
  const stride = job.stride(0);
  const shift = job.first(0) - job.origin(0);
  const back = axis === 0 ? 1 : stride;
  const side = axis === 0 ? stride : 1;
  const pace = splat(job.pace(0, axis));
  const sidePace = splat(job.pace(0, 1 - axis));
  const gravity = splat(job.gravity(0)) * pace;
  const tilt = splat(job.tilt(0, axis));
  const friction = splat(2 * job.friction(0));
  const fastest = splat(FURTHEST) / pace;
  const behind = <usize>back * 4;
  const beside = <usize>side * 4;
  for (let at = job.origin(0) + begin * stride, stop = job.origin(0) + end * stride; at < stop; at += 4) {
    const cell = at + shift;
    const old = axis === 0 ? work.oldUAt(at) : work.oldVAt(at);
    const along = axis === 0 ? work.fluxXAt(at) : work.fluxZAt(at);
    const across = axis === 0 ? work.fluxZAt(at) : work.fluxXAt(at);
    const velocity = v128.load(old);
    // Twice the depth at the face, and twice what flows into the water round it from each of four sides.
    const depth = v128.load(work.depthAt(at)) + v128.load(work.depthAt(at - back));
    const a = max4(v128.load(along - behind) + v128.load(along), zero4()) * pace;
    const b = min4(v128.load(along + behind) + v128.load(along), zero4()) * pace;
    const c = max4(v128.load(across - behind) + v128.load(across), zero4()) * sidePace;
    const d = min4(v128.load(across - behind + beside) + v128.load(across + beside), zero4()) * sidePace;
    const brought =
      a * (v128.load(old - behind) - velocity) -
      b * (v128.load(old + behind) - velocity) +
      (c * (v128.load(old - beside) - velocity) - d * (v128.load(old + beside) - velocity));
    const carried = velocity + brought / max4(depth, a - b + c - d);
    const pushed = carried + tilt - gravity * (v128.load(work.headAt(at)) - v128.load(work.headAt(at - back)));
    const other = v128.load(axis === 0 ? work.oldVAt(at) : work.oldUAt(at));
    const speed = f32x4.sqrt(velocity * velocity + other * other);
    const next = clamp4((pushed * depth) / (depth + friction * speed), fastest);
    const level = max4(v128.load(cells.heightAt(cell)), v128.load(cells.heightAt(cell - back)));
    // What fades would otherwise end in subnormal numbers, which are slow.
    const flows = v128.and(level - sill(cell, back) > film(), f32x4.abs(next) > splat(1e-12));
    v128.store(axis === 0 ? cells.uAt(cell) : cells.vAt(cell), where(flows, next));
  }
}

export function accelerate(begin: i32, end: i32): void {
  push(begin, end, 0);
  push(begin, end, 1);
}
