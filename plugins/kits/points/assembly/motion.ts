// Takes points between the state and the working table, and through a substep.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { scale, subtractPoints, wwww, xyz } from "@trunnion/simd/xyz";
import { job, points, spans, work } from "layout";
import { advanceBodies, solveTies } from "./bodies";
import { withW, zero } from "./vectors";

/** The three doubles at `address`, rounded. */
/* @inline */ export function narrow(address: usize): v128 {
  const xy = f32x4.demote_f64x2_zero(v128.load(address));
  return v128.shuffle<f32>(xy, f32x4.demote_f64x2_zero(v128.load64_zero(address, 16)), 0, 1, 4, 5);
}

/** Adds a vector to the three doubles at `address`. */
/* @inline */ export function addWide(address: usize, a: v128): void {
  v128.store(address, f64x2.add(v128.load(address), f64x2.promote_low_f32x4(a)));
  store<f64>(address, load<f64>(address, 16) + <f64>f32x4.extract_lane(a, 2), 16);
}

/** Loads the points of all spans, and measures the box round their paths through the step. */
export function loadPoints(): void {
  const origin = job.originAt(0);
  const dt = job.h(0) * <f32>job.substeps(0);
  let least = splat(Infinity);
  let greatest = splat(-Infinity);
  for (let span = 0, count = spans.count(); span < count; span++) {
    const acceleration = v128.load(spans.accelerationAt(span));
    for (let point = spans.begin(span), end = spans.end(span), row = spans.first(span); point < end; point++, row++) {
      const position = withW(subtractPoints(points.positionAt(row), origin), points.inverseMass(row));
      const velocity = narrow(points.velocityAt(row));
      const ahead = position + scale(velocity, dt);
      v128.store(work.positionAt(point), position);
      v128.store(work.velocityAt(point), velocity);
      v128.store(work.accelerationAt(point), acceleration);
      v128.store(work.ballAt(point), f32x4(0, 0, 0, -1));
      store<u64>(work.contactsAt(point), 0);
      least = min4(min4(least, position), ahead);
      greatest = max4(max4(greatest, position), ahead);
    }
  }
  v128.store(job.leastAt(0), least);
  v128.store(job.greatestAt(0), greatest);
}

/** Adds how far each point went to its position, so that one that stayed keeps all of its bits. */
export function storePoints(): void {
  const origin = job.originAt(0);
  for (let span = 0, count = spans.count(); span < count; span++) {
    for (let point = spans.begin(span), end = spans.end(span), row = spans.first(span); point < end; point++, row++) {
      const moved = v128.load(work.positionAt(point)) - subtractPoints(points.positionAt(row), origin);
      const velocity = v128.load(work.velocityAt(point));
      // A point that is no longer finite stays where it was, at rest.
      const sound = (i32x4.bitmask(f32x4.abs(moved) + f32x4.abs(velocity) < splat(Infinity)) & 7) === 7;
      const at = points.velocityAt(row);
      v128.store(at, zero());
      store<f64>(at, 0, 16);
      if (!sound) continue;
      addWide(points.positionAt(row), moved);
      addWide(at, velocity);
    }
  }
}

/** Begins a substep, by semi-implicit Euler. Damping comes before the kick, so it takes nothing from a load at rest. */
export function predict(): void {
  const h = splat(job.h(0));
  const positions = work.positionAt(0);
  const velocities = work.velocityAt(0);
  const accelerations = work.accelerationAt(0);
  const previous = work.previousAt(0);
  const predicted = work.predictedAt(0);
  for (let at: usize = 0, end = work.positionAt(work.count()) - positions; at < end; at += sizeof<v128>()) {
    const position = v128.load(positions + at);
    const acceleration = v128.load(accelerations + at);
    const kicked = v128.load(velocities + at) * wwww(acceleration) + acceleration * h;
    const velocity = xyz(v128.and(kicked, wwww(position) > zero()));
    v128.store(velocities + at, velocity);
    v128.store(previous + at, position);
    v128.store(positions + at, position + velocity * h);
    v128.store(predicted + at, position + velocity * h);
  }
  beginSubstep();
}

export function beginSubstep(): void {
  job.setSubstep(0, job.substep(0) + 1);
  advanceBodies();
}

/** Ends a substep. Velocities take only the corrections, since the whole motion would bring its rounding with it. */
export function finish(): void {
  solveTies();
  const rate = splat(1 / job.h(0));
  for (let point = 0, count = work.count(); point < count; point++) {
    const correction = v128.load(work.positionAt(point)) - v128.load(work.predictedAt(point));
    v128.store(work.velocityAt(point), v128.load(work.velocityAt(point)) + xyz(correction * rate));
  }
}
