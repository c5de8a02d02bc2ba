// Keeps points out of obstacles. A point is held in front of a plane that touches the obstacle and that the point was
// in front of when the substep began, so it cannot pass through, however thin the obstacle or fast the point.
import { splat } from "@trunnion/simd/lanes";
import { dot, length, lesser, scale, wOf, xyz } from "@trunnion/simd/xyz";
import { bodies, contacts, job, NONE, obstacles, Stop, spans, work } from "layout";
import { carry, giveAt, mobility, nudge, push, solveSupports } from "./bodies";
import { gather } from "./gather";
import { near } from "./shapes";
import { addTo, withW } from "./vectors";

/** A point this much of its radius from a surface is on it. */
/* @inline */ const ON_SURFACE: f32 = 1e-3;
/* @inline */ const MOST_ADVANCES: i32 = 8;
/** Passes over the contacts of a point that is in a corner. */
/* @inline */ const CORNER_PASSES: i32 = 4;

/** At a contact's first turn in a substep: moves a point that began too close outwards, and gives it no velocity. */
/* @inline */ function free(contact: i32, point: i32, nearest: v128, radius: f32): v128 {
  const depth = radius - wOf(nearest);
  const lift = max(<f32>0, min(depth, job.liftSpeed(0) * job.h(0)));
  contacts.setSubstep(contact, job.substep(0));
  contacts.setClearance(contact, min(radius, wOf(nearest) + lift));
  contacts.setPressed(contact, 0);
  contacts.setRubbed(contact, 0);
  const shift = xyz(scale(nearest, lift));
  addTo(work.positionAt(point), shift);
  addTo(work.predictedAt(point), shift);
  return shift;
}

/** Corrects a point, and a dynamic body, for one contact. Returns the depth that it undid. */
function solveContact(contact: i32, point: i32, radius: f32): f32 {
  const obstacle = contacts.obstacle(contact);
  const triangle = contacts.triangle(contact);
  const body = obstacles.body(obstacle);
  const dynamic = body !== NONE && bodies.dynamic(body) !== 0;
  const at = work.positionAt(point);
  const previous = xyz(v128.load(work.previousAt(point)));
  // The path of the point as the obstacle sees it.
  const start = body === NONE ? previous : carry(body, previous);
  let end = xyz(v128.load(at));
  const arm = dynamic ? end - v128.load(bodies.centerAt(body)) : end;
  if (dynamic) end -= giveAt(body, arm);

  let from = start;
  let nearest = near(obstacle, triangle, from);
  let lifted: f32 = 0;
  if (contacts.substep(contact) !== job.substep(0)) {
    const lift = free(contact, point, nearest, radius);
    end += lift;
    lifted = dot(lift, nearest);
  }
  const clearance = contacts.clearance(contact);
  let depth = clearance - wOf(nearest) - dot(nearest, end - from);
  // Conservative advancement, lest a point that passes by be caught on a plane that reaches beyond the obstacle.
  for (let advance = 0; advance < MOST_ADVANCES && depth > 0; advance++) {
    const gap = wOf(nearest) - clearance;
    if (gap <= ON_SURFACE * radius) break;
    const short = dot(end - from, end - from) * 4 < wOf(nearest) * wOf(nearest);
    from = short ? end : from + scale(end - from, gap / (gap + depth));
    nearest = near(obstacle, triangle, from);
    depth = clearance - wOf(nearest) - dot(nearest, end - from);
  }
  const normal = xyz(nearest);
  v128.store(contacts.planeAt(contact), withW(normal, dot(normal, from) - wOf(nearest)));
  v128.store(contacts.seenAt(contact), from);
  if (depth <= 0) return lifted;

  const w = work.position(point, 3);
  const press = depth / (dynamic ? w + mobility(body, arm, normal) : w);
  const pressed = contacts.pressed(contact) + press;
  contacts.setPressed(contact, pressed);
  let amount = scale(normal, press);
  const slip = end - start - scale(normal, dot(end - start, normal));
  const distance = length(slip);
  const spare = contacts.friction(contact) * pressed - contacts.rubbed(contact);
  if (distance > 1e-12 && spare > 0) {
    const direction = slip / splat(distance);
    const rub = min(spare, distance / (dynamic ? w + mobility(body, arm, direction) : w));
    contacts.setRubbed(contact, contacts.rubbed(contact) + rub);
    amount -= scale(direction, rub);
  }
  nudge(point, scale(amount, w));
  if (dynamic) push(body, arm, -amount);
  return depth + lifted;
}

/* @inline */ function isStill(contact: i32): bool {
  return obstacles.body(contacts.obstacle(contact)) === NONE;
}

/** Whether the plane of the last look shows that a point is clear of an obstacle that stands still. */
/* @inline */ function isClear(contact: i32, point: i32, radius: f32): bool {
  const plane = v128.load(contacts.planeAt(contact));
  return dot(plane, v128.load(work.positionAt(point))) - wOf(plane) >= radius && isStill(contact);
}

/** Where the contacts of a point conflict, what stands still has the last word. */
/* @inline */ function solveContacts(point: i32, first: i32, end: i32, radius: f32): void {
  let latest = NONE;
  for (let pass = 0; pass <= CORNER_PASSES + 1; pass++) {
    let deepest: f32 = 0;
    for (let contact = first; contact < end; contact++) {
      if (contact === latest) return;
      if (isClear(contact, point, radius) || (pass >= CORNER_PASSES && !isStill(contact))) continue;
      const depth = solveContact(contact, point, radius);
      if (depth > ON_SURFACE * radius) latest = contact;
      deepest = max(deepest, depth);
    }
    if (deepest <= ON_SURFACE * radius || end - first === 1) return;
    // In a narrow wedge each wall pushes the point through the other, and only where it came from is safe.
    if (pass > CORNER_PASSES && deepest * 2 > radius) {
      v128.store(work.positionAt(point), v128.load(work.previousAt(point)));
    }
  }
}

/** Solves the contacts of one point. A pinched one gains no velocity as one side undoes the lift of the other. */
export function solvePoint(point: i32, first: i32, end: i32, radius: f32): void {
  const unlifted = v128.load(work.predictedAt(point));
  solveContacts(point, first, end, radius);
  const predicted = v128.load(work.predictedAt(point));
  const lift = xyz(predicted - unlifted);
  const undone = dot(predicted - v128.load(work.positionAt(point)), lift);
  if (undone > 0) addTo(work.predictedAt(point), scale(lift, -lesser(1, undone / dot(lift, lift))));
}

/**
 * The commonest case of `solveContact`, in few steps: a point that is clear of, or rests or slides on, an obstacle that
 * stands still. Returns false, having moved nothing, for any other.
 */
/* @inline */ function solveResting(contact: i32, point: i32, radius: f32): bool {
  const position = v128.load(work.positionAt(point));
  let plane = v128.load(contacts.planeAt(contact));
  if (dot(plane, position) - wOf(plane) >= radius) return true;
  if (contacts.substep(contact) === job.substep(0)) return false;
  const previous = v128.load(work.previousAt(point));
  const strayed = previous - v128.load(contacts.seenAt(contact));
  if (dot(strayed, strayed) > 2 * ON_SURFACE * radius * radius) {
    const nearest = near(contacts.obstacle(contact), contacts.triangle(contact), previous);
    plane = withW(nearest, dot(nearest, previous) - wOf(nearest));
    v128.store(contacts.planeAt(contact), plane);
    v128.store(contacts.seenAt(contact), previous);
  }
  const motion = xyz(position - previous);
  const gap = dot(plane, previous) - wOf(plane) - radius;
  const closing = dot(plane, motion);
  const normal = xyz(plane);
  const slip = motion - scale(normal, closing);
  const squaredSlip = dot(slip, slip);
  if (gap < -ON_SURFACE * radius || (gap > ON_SURFACE * radius && squaredSlip * 16 > radius * radius)) return false;
  const sunk = lesser(gap, 0);
  const depth = sunk - gap - closing;
  if (depth <= 0) return true;
  const distance = sqrt(squaredSlip) + <f32>1e-20;
  const rub = lesser(contacts.friction(contact) * depth, distance);
  contacts.setSubstep(contact, job.substep(0));
  contacts.setClearance(contact, radius + sunk);
  contacts.setPressed(contact, depth / wOf(position));
  contacts.setRubbed(contact, rub / wOf(position));
  nudge(point, scale(normal, depth) - scale(slip, rub / distance));
  return true;
}

/** A point that is no longer finite fails this test, and so meets nothing. */
/* @inline */ function hasLeftBall(point: i32): bool {
  const ball = v128.load(work.ballAt(point));
  const offset = v128.load(work.positionAt(point)) - ball;
  return dot(offset, offset) > wOf(ball) * abs(wOf(ball));
}

/** Solves the contacts of the working points from `job.resume` on. Returns a `Stop`. */
export function collide(): i32 {
  const resume = job.resume(0);
  for (let span = 0, count = spans.count(); span < count; span++) {
    const radius = spans.radius(span);
    for (let point = max(resume, spans.begin(span)), end = spans.end(span); point < end; point++) {
      // Most points are far from everything. This loop makes no call, and so keeps its numbers in registers.
      while (point < end - 1 && work.contacts(point, 0) === work.contacts(point, 1) && !hasLeftBall(point)) point++;
      if (work.position(point, 3) === 0) continue;
      if (hasLeftBall(point)) {
        const stop = gather(span, point);
        job.setResume(0, point);
        if (stop !== Stop.done) return stop;
      }
      const first = work.contacts(point, 0);
      const last = work.contacts(point, 1);
      if (first === last) continue;
      if (last - first === 1 && isStill(first) && solveResting(first, point, radius)) continue;
      solvePoint(point, first, last, radius);
    }
  }
  solveSupports();
  return Stop.done;
}

/** Writes `nearest` of every working point's contacts. */
export function measure(): void {
  for (let point = 0, count = work.count(); point < count; point++) {
    const position = xyz(v128.load(work.positionAt(point)));
    for (let contact = work.contacts(point, 0), end = work.contacts(point, 1); contact < end; contact++) {
      v128.store(contacts.nearestAt(contact), near(contacts.obstacle(contact), contacts.triangle(contact), position));
    }
  }
}
