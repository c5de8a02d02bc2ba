// The contact law of Cundall and Strack (1979): a spring and a dashpot along the normal, and a spring across it that
// slips at Coulomb's limit. Forces are over the normal stiffness, and so are lengths.
import { sumEach, vectorOf } from "@trunnion/particles/fours";
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { dot, gatherX, gatherY, gatherZ, length, lesser, scale, xxxx, yyyy, zzzz } from "@trunnion/simd/xyz";
import { fours, grains, job, neighbourhoods, work } from "layout";

/** Its root is a length that is nothing, and dividing by that gives a finite number. */
/* @inline */ const TINY: f32 = 1e-30;

/** The number at an address, in every lane. */
/* @inline */ function wide(address: usize): v128 {
  return v128.load32_splat(address);
}

/** A share of the force that is out of balance. */
/* @inline */ const CALMING: f32 = 0.3;

/**
 * Dashpots hardly damp the ringing of a whole heap, so grains that are all but still get the local damping of Cundall
 * (1987). It vanishes in steady motion and in free fall.
 */
/* @inline */ function calming(velocity: v128, net: v128, pushed: v128): v128 {
  const unbalanced = sqrt(lesser(dot(net, net), dot(pushed, pushed)));
  const still = job.stillSpeed(0);
  const speed = length(velocity);
  return scale(velocity, lesser(job.calmingRate(0), (CALMING * unbalanced * (still - speed)) / (still * speed + TINY)));
}

/** Sets the acceleration of the grains at some places of `neighbourhoods.order`, which is that of their fours. */
export function pressGrains(begin: i32, end: i32): void {
  const positions = work.positionAt(0);
  const velocities = work.velocityAt(0);
  for (let place = begin; place < end; place++) {
    const point = neighbourhoods.order(place);
    const p = v128.load(work.positionAt(point));
    const v = v128.load(work.velocityAt(point));
    let sumX = splat(0);
    let sumY = splat(0);
    let sumZ = splat(0);
    for (let four = grains.fours(point, 0), last = grains.fours(point, 1); four < last; four++) {
      const offsets = fours.offsetsAt(four);
      const a = vectorOf(positions, offsets, 0);
      const b = vectorOf(positions, offsets, 1);
      const c = vectorOf(positions, offsets, 2);
      const d = vectorOf(positions, offsets, 3);
      let x = xxxx(p) - gatherX(a, b, c, d);
      let y = yyyy(p) - gatherY(a, b, c, d);
      let z = zzzz(p) - gatherZ(a, b, c, d);
      const square = x * x + y * y + z * z;
      if (!v128.any_true(v128.and(square < wide(job.squaredReachAt(0)), square > splat(0)))) {
        v128.store(fours.xAt(four), splat(0));
        v128.store(fours.yAt(four), splat(0));
        v128.store(fours.zAt(four), splat(0));
        v128.store(fours.excusedAt(four), splat(0));
        continue;
      }
      const distance = f32x4.sqrt(square + splat(TINY));
      const inverse = splat(1) / distance;
      x *= inverse;
      y *= inverse;
      z *= inverse;
      const e = v - vectorOf(velocities, offsets, 0);
      const f = v - vectorOf(velocities, offsets, 1);
      const g = v - vectorOf(velocities, offsets, 2);
      const h = v - vectorOf(velocities, offsets, 3);
      const vx = gatherX(e, f, g, h);
      const vy = gatherY(e, f, g, h);
      const vz = gatherZ(e, f, g, h);
      const overlap = wide(job.diameterAt(0)) - distance;
      const excused = max4(min4(v128.load(fours.excusedAt(four)) - wide(job.fadingAt(0)), overlap), splat(0));
      v128.store(fours.excusedAt(four), excused);
      const parting = vx * x + vy * y + vz * z;
      const pressed = v128.and(overlap > splat(0), max4(overlap - excused - wide(job.lagAt(0)) * parting, splat(0)));
      const pull = min4(wide(job.pullAt(0)), max4(wide(job.pullAt(0)) + overlap * wide(job.bridgeAt(0)), splat(0)));

      let sx = v128.load(fours.xAt(four)) + vx * wide(job.shearAt(0));
      let sy = v128.load(fours.yAt(four)) + vy * wide(job.shearAt(0));
      let sz = v128.load(fours.zAt(four)) + vz * wide(job.shearAt(0));
      const along = sx * x + sy * y + sz * z;
      sx -= along * x;
      sy -= along * y;
      sz -= along * z;
      const limit = v128.load(fours.frictionAt(four)) * pressed;
      const kept = min4(splat(1), limit / f32x4.sqrt(sx * sx + sy * sy + sz * sz + splat(TINY)));
      sx *= kept;
      sy *= kept;
      sz *= kept;
      v128.store(fours.xAt(four), sx);
      v128.store(fours.yAt(four), sy);
      v128.store(fours.zAt(four), sz);
      sumX += (pressed - pull) * x - sx;
      sumY += (pressed - pull) * y - sy;
      sumZ += (pressed - pull) * z - sz;
    }
    const pushed = sumEach(sumX, sumY, sumZ, splat(0)) * wide(job.stiffnessAt(0));
    const net = v128.load(grains.outsideAt(point)) + pushed;
    const isSlow = dot(v, v) < job.stillSpeed(0) * job.stillSpeed(0);
    v128.store(work.accelerationAt(point), isSlow ? net - calming(v, net, pushed) : net);
  }
}
