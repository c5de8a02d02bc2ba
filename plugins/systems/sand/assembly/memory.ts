// Carries the springs of contacts from one list of neighbours to the next, and from step to step.
import { firstFour, VECTOR_SHIFT } from "@trunnion/particles/fours";
import { splat } from "@trunnion/simd/lanes";
import { dot, length, wOf } from "@trunnion/simd/xyz";
import { contacts, fours, grains, job, KISSES, neighbourhoods, neighbours, touches, work } from "layout";

/* @inline */ function between(point: i32, other: i32): v128 {
  return v128.load(work.positionAt(point)) - v128.load(work.positionAt(other));
}

/** In diameters: how far a grain of a sheet may be from the wall, and how much further than one that it touches. */
/* @inline */ const ON_WALL: f32 = 0.8;
/* @inline */ const UNEVENNESS: f32 = 0.3;

/**
 * Real grains that stand one deep against a wall roll off each other. These do not turn, and would stay standing when
 * the rest had run away, so they get no friction with each other.
 */
function isInSheet(point: i32, diameter: f32): bool {
  for (let contact = work.contacts(point, 0), end = work.contacts(point, 1); contact < end; contact++) {
    const plane = v128.load(contacts.planeAt(contact));
    let isFlat = dot(plane, v128.load(work.positionAt(point))) - wOf(plane) < ON_WALL * diameter;
    for (let four = grains.fours(point, 0), last = grains.fours(point, 1); four < last && isFlat; four++) {
      for (let lane = 0; lane < 4; lane++) {
        const offset = between(point, fours.offsets(four, lane) >> VECTOR_SHIFT);
        if (dot(offset, offset) < diameter * diameter && abs(dot(offset, plane)) > UNEVENNESS * diameter)
          isFlat = false;
      }
    }
    if (isFlat) return true;
  }
  return false;
}

/** The place of a serial number among a grain's touches, or one past them all. */
/* @inline */ function find(row: i32, serial: i32): i32 {
  const wanted = i32x4.splat(serial);
  let found = 1 << KISSES;
  for (let k = 0; k < KISSES; k += 4) {
    found |= i32x4.bitmask(i32x4.eq(v128.load(touches.otherAt(row) + <usize>k * sizeof<i32>()), wanted)) << k;
  }
  return ctz(found);
}

/**
 * Lists the neighbours of the grains at some places of `neighbourhoods.order`. Those that touch come first, so that
 * later fours can mostly be skipped. A grain fills the lanes that are left with itself.
 */
export function recall(begin: i32, end: i32): void {
  const diameter = job.diameter(0);
  for (let place = begin; place < end; place++) {
    const point = neighbourhoods.order(place);
    const row = grains.touch(point);
    const count = neighbourhoods.end(point) - neighbourhoods.first(point);
    const first = firstFour(place);
    const last = first + ((count + 3) >> 2);
    grains.setFours(point, 0, first);
    grains.setFours(point, 1, last);
    for (let four = first; four < last; four++) {
      v128.store(fours.offsetsAt(four), i32x4.splat(point << VECTOR_SHIFT));
      v128.store(fours.xAt(four), splat(0));
      v128.store(fours.yAt(four), splat(0));
      v128.store(fours.zAt(four), splat(0));
      v128.store(fours.excusedAt(four), splat(0));
      v128.store(fours.frictionAt(four), splat(job.friction(0)));
    }
    let front = 0;
    let back = count;
    for (let at = neighbourhoods.first(point); front < back; at++) {
      const other = neighbours.point(at);
      const offset = between(point, other);
      const near = dot(offset, offset) < diameter * diameter;
      const slot = near ? front++ : --back;
      const four = first + (slot >> 2);
      const lane = slot & 3;
      fours.setOffsets(four, lane, other << VECTOR_SHIFT);
      if (!near) continue;
      if (touches.inSheet(row) | touches.inSheet(grains.touch(other))) fours.setFriction(four, lane, 0);
      const known = find(row, grains.serial(other));
      if (known < KISSES) {
        fours.setX(four, lane, touches.x(row, known));
        fours.setY(four, lane, touches.y(row, known));
        fours.setZ(four, lane, touches.z(row, known));
      }
      fours.setExcused(four, lane, known < KISSES ? touches.excused(row, known) : diameter - length(offset));
    }
  }
}

/** Writes the contacts of some grains to `touches`. */
export function remember(begin: i32, end: i32): void {
  const diameter = job.diameter(0);
  for (let point = begin; point < end; point++) {
    const row = grains.touch(point);
    let count = 0;
    let overlaps: f32 = 0;
    for (let k = 0; k < KISSES; k += 4) {
      const at = <usize>k * sizeof<f32>();
      v128.store(touches.otherAt(row) + at, splat(0));
      v128.store(touches.xAt(row) + at, splat(0));
      v128.store(touches.yAt(row) + at, splat(0));
      v128.store(touches.zAt(row) + at, splat(0));
      v128.store(touches.excusedAt(row) + at, splat(0));
    }
    for (let four = grains.fours(point, 0), last = grains.fours(point, 1); four < last; four++) {
      for (let lane = 0; lane < 4 && count < KISSES; lane++) {
        const other = fours.offsets(four, lane) >> VECTOR_SHIFT;
        const offset = between(point, other);
        if (!(dot(offset, offset) < diameter * diameter) || other === point) continue;
        touches.setOther(row, count, grains.serial(other));
        touches.setX(row, count, fours.x(four, lane));
        touches.setY(row, count, fours.y(four, lane));
        touches.setZ(row, count, fours.z(four, lane));
        touches.setExcused(row, count++, fours.excused(four, lane));
        overlaps += diameter - length(offset) - fours.excused(four, lane);
      }
    }
    touches.setInSheet(row, i32(count > 0 && isInSheet(point, diameter)));
    grains.setOverlaps(point, 0, overlaps);
    grains.setOverlaps(point, 1, <f32>count);
  }
}
