import type { Vec3 } from "@trunnion/core";
import { vec3 } from "@trunnion/core";
import { radiusAbout } from "../points.js";

export interface Ball {
  readonly center: Vec3;
  readonly radius: number;
}

/** The centre of the least ball with one to four points on its surface. Not finite if there is none. */
function circumcenter([origin, ...others]: readonly Vec3[]): Vec3 {
  const [a, b, given] = others.map((point) => vec3.sub(point, origin));
  if (!a) return origin;
  if (!b) return vec3.addScaled(origin, a, 0.5);
  // Solves 2 p · x = p · p for each offset p. For a triangle, the third equation keeps x in its plane.
  const c = given ?? vec3.cross(a, b);
  let sum = vec3.scale(vec3.cross(b, c), vec3.dot(a, a));
  sum = vec3.addScaled(sum, vec3.cross(c, a), vec3.dot(b, b));
  sum = vec3.addScaled(sum, vec3.cross(a, b), given ? vec3.dot(c, c) : 0);
  return vec3.addScaled(origin, sum, 0.5 / vec3.dot(a, vec3.cross(b, c)));
}

export function farthest(points: Float64Array, from: Vec3): Vec3 {
  let best = 0;
  let most = 0;
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i] - from[0];
    const y = points[i + 1] - from[1];
    const z = points[i + 2] - from[2];
    if (x * x + y * y + z * z <= most) continue;
    best = i;
    most = x * x + y * y + z * z;
  }
  return vec3.read(points, best);
}

/**
 * The least ball round at least one point, by pivoting (Gärtner 1999): the farthest point joins the few that hold the
 * ball, whose subsets are then tried. The radius grows in each round, so none repeats.
 */
export function leastBall(points: Float64Array): Ball {
  let support = [vec3.read(points)];
  let ball: Ball = { center: support[0], radius: 0 };
  for (;;) {
    const pivot = farthest(points, ball.center);
    const all = Float64Array.from([pivot, ...support].flat());
    let best = { center: ball.center, radius: Infinity, support };
    for (let subset = 0; subset < 1 << support.length; subset++) {
      const chosen = [pivot, ...support.filter((_, i) => (subset >> i) & 1)];
      if (chosen.length > 4) continue;
      const center = circumcenter(chosen);
      const radius = radiusAbout(all, center);
      if (radius < best.radius) best = { center, radius, support: chosen };
    }
    if (best.radius <= ball.radius) return { center: ball.center, radius: radiusAbout(points, ball.center) };
    ball = best;
    support = best.support;
  }
}
