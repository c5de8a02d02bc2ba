import { points, step } from "layout";

export { bindTable } from "layout";

/* @inline */ function advance(x: v128, v: v128, fall: v128): v128 {
  return f64x2.add(x, f64x2.add(f64x2.mul(v128.load64_splat(step.carriedAt(0)), v), fall));
}

/* @inline */ function hasten(v: v128, gain: v128): v128 {
  return f64x2.add(f64x2.mul(v128.load64_splat(step.keptAt(0)), v), gain);
}

/** Takes some rows of `points` through the step. */
export function glide(begin: i32, end: i32): void {
  for (let row = begin; row < end; row++) {
    const position = points.positionAt(row);
    const velocity = points.velocityAt(row);
    const xy = v128.load(velocity);
    const z = v128.load64_zero(velocity, 16);
    v128.store(position, advance(v128.load(position), xy, v128.load(step.fallAt(0))));
    v128.store64_lane(
      position,
      advance(v128.load64_zero(position, 16), z, v128.load64_zero(step.fallAt(0), 16)),
      0,
      16,
    );
    v128.store(velocity, hasten(xy, v128.load(step.gainAt(0))));
    v128.store64_lane(velocity, hasten(z, v128.load64_zero(step.gainAt(0), 16)), 0, 16);
  }
}
