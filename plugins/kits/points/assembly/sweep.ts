// Contact for loose points that something else has moved. One pass reads the state, and writes only to what was hit.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { dot, length, lesser, scale, subtractPoints, unit, wOf, xyz } from "@trunnion/simd/xyz";
import {
  bodies,
  contacts,
  departures,
  hits,
  job,
  NONE,
  obstacles,
  points,
  RESTITUTION_THRESHOLD,
  ShapeKind,
  Stop,
  spans,
  work,
} from "layout";
import { carry, giveAt, mobility, push, solveSupports } from "./bodies";
import { solvePoint } from "./contact";
import { listContacts } from "./gather";
import { addWide, narrow } from "./motion";
import { near } from "./shapes";
import { withW, zero } from "./vectors";

/** Measures the box round the paths. */
export function boundPaths(): void {
  const origin = job.originAt(0);
  let least = splat(Infinity);
  let greatest = splat(-Infinity);
  for (let point = 0, count = spans.end(0), first = spans.first(0); point < count; point++) {
    const from = subtractPoints(departures.positionAt(point), origin);
    const to = subtractPoints(points.positionAt(first + point), origin);
    least = min4(min4(least, from), to);
    greatest = max4(max4(greatest, from), to);
  }
  v128.store(job.leastAt(0), least);
  v128.store(job.greatestAt(0), greatest);
}

/** The speed at which a point leaves. What it gained in going `depth` beyond the surface does not count. */
/* @inline */ function parting(approach: f32, restitution: f32, normal: v128, depth: f32): f32 {
  if (approach <= <f32>RESTITUTION_THRESHOLD) return 0;
  return (
    restitution * sqrt(max(<f32>0, approach * approach + 2 * depth * dot(v128.load(spans.accelerationAt(0)), normal)))
  );
}

/** The change to a motion from a push of `amount` along the normal, with Coulomb's friction. */
/* @inline */ function response(motion: v128, normal: v128, amount: f32, friction: f32): v128 {
  const slip = motion - scale(normal, dot(motion, normal));
  return scale(normal, amount) - scale(slip, lesser(1, (friction * amount) / (length(slip) + 1e-20)));
}

/* @inline */ function noteHit(point: i32, obstacle: i32, normal: v128, approach: f32): void {
  const hit = hits.count();
  hits.setPoint(hit, point);
  hits.setCollider(hit, obstacles.row(obstacle));
  v128.store(hits.normalAt(hit), withW(normal, approach));
  hits.setCount(hit + 1);
}

/** Gives a point that pressed on a contact its speed of parting, and notes the hit. Returns its new velocity. */
function bounce(contact: i32, point: i32, before: v128, velocity: v128): v128 {
  const h = job.h(0);
  const obstacle = contacts.obstacle(contact);
  const body = obstacles.body(obstacle);
  const normal = xyz(v128.load(contacts.planeAt(contact)));
  const previous = xyz(v128.load(work.previousAt(0)));
  const arm = body === NONE ? previous : xyz(v128.load(work.positionAt(0))) - v128.load(bodies.centerAt(body));
  const surface = body === NONE ? <f32>0 : dot(carry(body, previous) + giveAt(body, arm) - previous, normal) / h;
  const approach = surface - dot(before, normal);
  const restitution = max(spans.restitution(0), obstacles.restitution(obstacle));
  const w = work.position(0, 3);
  const lacking =
    surface + parting(approach, restitution, normal, contacts.pressed(contact) * w) - dot(velocity, normal);
  const last = hits.count() - 1;
  if (last < 0 || hits.point(last) !== point) noteHit(point, obstacle, normal, approach);
  if (lacking <= 0) return velocity;
  const relative = body === NONE ? velocity : velocity - scale(carry(body, previous) - previous, 1 / h);
  const change = response(relative, normal, lacking, contacts.friction(contact));
  if (body === NONE || !bodies.dynamic(body)) return velocity + change;
  const impulse = scale(change, 1 / (w + mobility(body, arm, unit(change))));
  push(body, arm, scale(impulse, -h));
  return velocity + scale(impulse, w);
}

/** The plane of the only obstacle, if it stands still and shows one flat face to all paths. Otherwise zero. */
function soleFace(): v128 {
  const isFlat = obstacles.count() === 1 && obstacles.body(0) === NONE && obstacles.kind(0) < ShapeKind.mesh;
  if (!isFlat || !(obstacles.group(0) & spans.mask(0) && obstacles.mask(0) & spans.group(0))) return zero();
  const least = v128.load(job.leastAt(0));
  const nearest = near(0, NONE, least);
  for (let corner = 1; corner < 8; corner++) {
    const isHigh = i32x4.ne(v128.and(i32x4.splat(corner), i32x4(1, 2, 4, 0)), i32x4.splat(0));
    const other = near(0, NONE, v128.bitselect(v128.load(job.greatestAt(0)), least, isHigh));
    if (!(length(other - nearest) < 1e-6)) return zero();
  }
  return withW(nearest, dot(nearest, least) - wOf(nearest));
}

/** What `stopPoint` does, in closed form, for a point that goes `depth` into the sole face. */
/* @inline */ function stopOnFace(point: i32, motion: v128, normal: v128, depth: f32): void {
  const row = spans.first(0) + point;
  if (points.inverseMass(row) === 0) return;
  const friction = sqrt(spans.friction(0) * obstacles.friction(0));
  const velocity = narrow(points.velocityAt(row));
  const approach = -dot(velocity, normal);
  const lacking = approach + parting(approach, max(spans.restitution(0), obstacles.restitution(0)), normal, depth);
  noteHit(point, 0, normal, approach);
  addWide(points.positionAt(row), response(motion, normal, depth, friction));
  if (lacking > 0) addWide(points.velocityAt(row), response(velocity, normal, lacking, friction));
}

function stopPoint(point: i32, from: v128, to: v128): void {
  const row = spans.first(0) + point;
  const w = points.inverseMass(row);
  if (w === 0) return;
  v128.store(work.previousAt(0), withW(from, w));
  v128.store(work.positionAt(0), withW(to, w));
  v128.store(work.predictedAt(0), withW(to, w));
  // The planes were taken from the middle of the path, which may be beyond a thin wall.
  for (let contact = 0, end = contacts.count(); contact < end; contact++) v128.store(contacts.planeAt(contact), zero());
  solvePoint(0, 0, contacts.count(), spans.radius(0));
  const position = v128.load(work.positionAt(0));
  const before = narrow(points.velocityAt(row));
  let velocity = before + scale(position - v128.load(work.predictedAt(0)), 1 / job.h(0));
  for (let contact = 0, end = contacts.count(); contact < end; contact++) {
    if (contacts.substep(contact) === NONE || contacts.pressed(contact) === 0) continue;
    velocity = bounce(contact, point, before, velocity);
  }
  addWide(points.positionAt(row), position - to);
  addWide(points.velocityAt(row), velocity - before);
}

/** Sweeps the points of the one span from `job.resume` on. Returns a `Stop`. */
export function sweep(): i32 {
  const origin = job.originAt(0);
  const radius = spans.radius(0);
  const face = soleFace();
  const isFlat = dot(face, face) > 0;
  for (let point = job.resume(0), count = spans.end(0), first = spans.first(0); point < count; point++) {
    const from = subtractPoints(departures.positionAt(point), origin);
    const to = subtractPoints(points.positionAt(first + point), origin);
    if (isFlat) {
      const depth = radius + wOf(face) - dot(face, to);
      if (!(depth > 0)) continue;
      // One that began inside is lifted out the long way.
      if (dot(face, from) - wOf(face) > 0.99 * radius) {
        stopOnFace(point, to - from, xyz(face), depth);
        continue;
      }
    }
    const center = scale(from + to, 0.5);
    // The second radius leaves room for a point that slides aside.
    const reach = length(to - from) / 2 + 2 * radius;
    if (!(reach < Infinity)) continue;
    contacts.setCount(0);
    const stop = listContacts(0, center, reach);
    if (stop !== Stop.done) {
      job.setResume(0, point);
      v128.store(job.leastAt(0), min4(v128.load(job.leastAt(0)), center - splat(reach)));
      v128.store(job.greatestAt(0), max4(v128.load(job.greatestAt(0)), center + splat(reach)));
      return stop;
    }
    if (contacts.count() > 0) stopPoint(point, from, to);
  }
  solveSupports();
  return Stop.done;
}
