import { splat } from "@trunnion/simd/lanes";
import { cross, dot, length, scale, wOf, xyz } from "@trunnion/simd/xyz";
import { triangles, work } from "layout";

/* @inline */ function kick(point: i32, impulse: v128): void {
  const at = work.velocityAt(point);
  v128.store(at, v128.load(at) + scale(impulse, work.position(point, 3)));
}

/**
 * Gives each triangle `h` seconds of the pressure `ρ un (drag |un| + lift |ut|) / 2`, for the relative wind `un` along
 * its normal and `ut` along its face. It is implicit in `un`, so no wind can throw a triangle beyond its own speed.
 */
export function blow(first: i32, end: i32, h: f32, drag: f32, lift: f32): void {
  for (let row = first; row < end; row++) {
    const a = triangles.points(row, 0);
    const b = triangles.points(row, 1);
    const c = triangles.points(row, 2);
    const air = v128.load(work.windAt(a)) + v128.load(work.windAt(b)) + v128.load(work.windAt(c));
    const own = v128.load(work.velocityAt(a)) + v128.load(work.velocityAt(b)) + v128.load(work.velocityAt(c));
    // The fourth lane is the density.
    const wind = (air - own) * splat(1.0 / 3);
    const corner = v128.load(work.positionAt(a));
    const twiceArea = xyz(cross(v128.load(work.positionAt(b)) - corner, v128.load(work.positionAt(c)) - corner));
    const size = length(twiceArea);
    if (wOf(wind) === 0 || size < 1e-18) continue;
    const normal = twiceArea / splat(size);
    const across = dot(wind, normal);
    const along = sqrt(max(<f32>0, dot(wind, wind) - across * across));
    const resistance = (wOf(wind) * size * (drag * abs(across) + lift * along) * h) / 4;
    const mobility = (wOf(corner) + work.position(b, 3) + work.position(c, 3)) / 9;
    const impulse = scale(normal, (resistance * across) / (3 * (1 + resistance * mobility)));
    kick(a, impulse);
    kick(b, impulse);
    kick(c, impulse);
  }
}
