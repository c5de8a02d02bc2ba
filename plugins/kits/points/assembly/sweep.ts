// Contact for loose points that something else has moved. One pass reads the state, and writes only to what was hit.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { dot, length, scale, subtractPoints, xyz } from "@trunnion/simd/xyz";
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
  Stop,
  spans,
  work,
} from "layout";
import { carry, giveAt, mobility, push, solveSupports } from "./bodies";
import { solvePoint } from "./contact";
import { listContacts } from "./gather";
import { addWide, narrow } from "./motion";
import { withW } from "./vectors";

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
  const lacking =
    surface + (approach > <f32>RESTITUTION_THRESHOLD ? restitution * approach : 0) - dot(velocity, normal);
  const last = hits.count() - 1;
  if (last < 0 || hits.point(last) !== point) {
    hits.setPoint(last + 1, point);
    hits.setCollider(last + 1, obstacles.row(obstacle));
    v128.store(hits.normalAt(last + 1), withW(normal, approach));
    hits.setCount(last + 2);
  }
  if (lacking <= 0) return velocity;
  if (body === NONE || !bodies.dynamic(body)) return velocity + scale(normal, lacking);
  const w = work.position(0, 3);
  const impulse = lacking / (w + mobility(body, arm, normal));
  push(body, arm, scale(normal, -impulse * h));
  return velocity + scale(normal, impulse * w);
}

function stopPoint(point: i32, from: v128, to: v128): void {
  const row = spans.first(0) + point;
  const w = points.inverseMass(row);
  if (w === 0) return;
  v128.store(work.previousAt(0), withW(from, w));
  v128.store(work.positionAt(0), withW(to, w));
  v128.store(work.predictedAt(0), withW(to, w));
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
  for (let point = job.resume(0), count = spans.end(0), first = spans.first(0); point < count; point++) {
    const from = subtractPoints(departures.positionAt(point), origin);
    const to = subtractPoints(points.positionAt(first + point), origin);
    const center = scale(from + to, 0.5);
    // The second radius leaves room for a point that slides aside.
    const reach = length(to - from) / 2 + 2 * radius;
    if (!(reach < Infinity)) continue;
    contacts.setCount(0);
    const stop = listContacts(0, center, reach);
    if (stop !== Stop.done) {
      job.setResume(0, point);
      v128.store(job.leastAt(0), center - splat(reach));
      v128.store(job.greatestAt(0), center + splat(reach));
      return stop;
    }
    if (contacts.count() > 0) stopPoint(point, from, to);
  }
  solveSupports();
  return Stop.done;
}
