import { splat } from "@trunnion/simd/lanes";
import { dot, scale, vector, xyz } from "@trunnion/simd/xyz";
import { neighbourhoods, neighbours, sums, work } from "layout";

export { bindTable } from "layout";

/** Neighbours that are nearer than this share of the radius count as being in one place. */
/* @inline */ const TOGETHER: f32 = 1e-4;

/** A direction of each agent's own, by Weyl's sequence. It parts agents that are in one place. */
/* @inline */ function quirk(agent: i32): v128 {
  return f32x4.convert_i32x4_s(i32x4.mul(i32x4.splat(agent), i32x4(-776531419, -1412856951, -1934021347, 0)));
}

/** Sums over the neighbours that have been listed for `radius`. Agents go in order of their cells. */
export function sumNeighbours(radius: f32): void {
  const least = TOGETHER * radius;
  for (let place = 0, count = work.count(); place < count; place++) {
    const agent = neighbourhoods.order(place);
    const position = v128.load(work.positionAt(agent));
    const first = neighbourhoods.first(agent);
    const end = neighbourhoods.end(agent);
    let center = vector(0, 0, 0);
    let crowding = center;
    let velocity = v128.load(work.velocityAt(agent));
    for (let i = first; i < end; i++) {
      const other = neighbours.point(i);
      let offset = xyz(v128.load(work.positionAt(other)) - position);
      let distance = sqrt(dot(offset, offset));
      center = center + offset;
      velocity = velocity + v128.load(work.velocityAt(other));
      if (distance < least) {
        offset = quirk(other) - quirk(agent);
        offset = scale(offset, least / sqrt(dot(offset, offset)));
        distance = least;
      }
      crowding = crowding - scale(offset, (radius - distance) / (distance * distance));
    }
    const size = <f32>(end - first);
    v128.store(sums.centerAt(agent), f32x4.replace_lane(center / splat(max<f32>(size, 1)), 3, size));
    v128.store(sums.velocityAt(agent), velocity / splat(size + 1));
    v128.store(sums.crowdingAt(agent), crowding);
  }
}
