import { splat } from "@trunnion/simd/lanes";
import { cross, dot, length, lesser, scale, wOf, xyz } from "@trunnion/simd/xyz";
import { triangles, work } from "layout";

/* @inline */ function kick(point: i32, impulse: v128): void {
  const at = work.velocityAt(point);
  v128.store(at, v128.load(at) + scale(impulse, work.position(point, 3)));
}

/**
 * Gives each triangle `h` seconds of the pressure `ρ un (drag |un| + lift |ut|) / 2`, for the relative wind `un` along
 * its normal and `ut` along its face. All triangles see the velocities from before, and none gets more than the
 * impulse that would bring it to the wind's own speed.
 */
export function blow(first: i32, end: i32, h: f32, drag: f32, lift: f32): void {
  // `predicted` is free until the substep begins. Its fourth lane here is the air's density.
  for (let point = 0, count = work.count(); point < count; point++) {
    v128.store(work.predictedAt(point), v128.load(work.windAt(point)) - v128.load(work.velocityAt(point)));
  }
  for (let row = first; row < end; row++) {
    const a = triangles.points(row, 0);
    const b = triangles.points(row, 1);
    const c = triangles.points(row, 2);
    const sum = v128.load(work.predictedAt(a)) + v128.load(work.predictedAt(b)) + v128.load(work.predictedAt(c));
    const wind = sum * splat(1.0 / 3);
    const corner = v128.load(work.positionAt(a));
    const twiceArea = xyz(cross(v128.load(work.positionAt(b)) - corner, v128.load(work.positionAt(c)) - corner));
    const size = length(twiceArea);
    if (wOf(wind) === 0 || size < 1e-18) continue;
    const normal = twiceArea / splat(size);
    const across = dot(wind, normal);
    const along = sqrt(max(<f32>0, dot(wind, wind) - across * across));
    const resistance = (wOf(wind) * size * (drag * abs(across) + lift * along) * h) / 4;
    const impulse = scale(normal, (lesser(resistance, triangles.mass(row)) * across) / 3);
    kick(a, impulse);
    kick(b, impulse);
    kick(c, impulse);
  }
}
