// Lets points feel obstacles from a distance, as those of a liquid do, and hands the pressure on to bodies.
import { max4 } from "@trunnion/simd/lanes";
import { cross, dot, greatest, scale, wOf, xOf, xyz } from "@trunnion/simd/xyz";
import { bodies, contacts, job, NONE, obstacles, Stop, spans, work } from "layout";
import { carry, push } from "./bodies";
import { gather } from "./gather";
import { near, transform } from "./shapes";
import { addTo, zero } from "./vectors";

/** Lists and measures the contacts of the working points from `job.resume` on. Returns a `Stop`. */
export function survey(): i32 {
  const resume = job.resume(0);
  for (let span = 0, count = spans.count(); span < count; span++) {
    for (let point = max(resume, spans.begin(span)), end = spans.end(span); point < end; point++) {
      const position = xyz(v128.load(work.positionAt(point)));
      const ball = v128.load(work.ballAt(point));
      if (dot(position - ball, position - ball) > wOf(ball) * abs(wOf(ball))) {
        const stop = gather(span, point);
        job.setResume(0, point);
        if (stop !== Stop.done) return stop;
      }
      for (let contact = work.contacts(point, 0), last = work.contacts(point, 1); contact < last; contact++) {
        const obstacle = contacts.obstacle(contact);
        const triangle = contacts.triangle(contact);
        let nearest = near(obstacle, triangle, position);
        // A point that is about to be stopped must not be pushed out of the far side of a thin wall.
        const motion = xyz(position - v128.load(work.previousAt(point)));
        if (dot(motion, nearest) > wOf(nearest)) nearest = near(obstacle, triangle, position - motion);
        v128.store(contacts.nearestAt(contact), nearest);
      }
    }
  }
  return Stop.done;
}

function weighBodies(): void {
  for (let body = 0, count = bodies.count(); body < count; body++) {
    v128.store(bodies.yieldingAt(body), zero());
    v128.store(bodies.yieldingAt(body), zero(), 16);
  }
  for (let point = 0, count = work.count(); point < count; point++) {
    for (let contact = work.contacts(point, 0), end = work.contacts(point, 1); contact < end; contact++) {
      const body = obstacles.body(contacts.obstacle(contact));
      if (body === NONE || !bodies.dynamic(body) || contacts.thrust(contact) + contacts.grip(contact) === 0) continue;
      const mass = <f32>1 / work.position(point, 3);
      const normal = xyz(v128.load(contacts.nearestAt(contact)));
      const lever = cross(xyz(v128.load(work.positionAt(point))) - v128.load(bodies.centerAt(body)), normal);
      const along = normal * normal + f32x4.splat(contacts.grip(contact));
      addTo(bodies.yieldingAt(body), scale(along * v128.load(bodies.inverseMassAt(body)), mass));
      addTo(bodies.yieldingAt(body) + 16, scale(lever * transform(bodies.inverseInertiaAt(body), lever), mass));
    }
  }
}

/** All thrusts act at once. On a body lighter than the points that touch it they would overshoot, and are scaled down. */
export function press(): void {
  if (bodies.count() > 0) weighBodies();
  for (let point = 0, count = work.count(); point < count; point++) {
    for (let contact = work.contacts(point, 0), end = work.contacts(point, 1); contact < end; contact++) {
      if (contacts.thrust(contact) + contacts.grip(contact) === 0) continue;
      const body = obstacles.body(contacts.obstacle(contact));
      const normal = xyz(v128.load(contacts.nearestAt(contact)));
      const position = xyz(v128.load(work.positionAt(point)));
      const previous = xyz(v128.load(work.previousAt(point)));
      const motion = position - (body === NONE ? previous : carry(body, previous));
      const slip = motion - scale(normal, dot(motion, normal));
      let shift = scale(normal, contacts.thrust(contact)) - scale(slip, contacts.grip(contact));
      if (body !== NONE && bodies.dynamic(body)) {
        const yielding = max4(v128.load(bodies.yieldingAt(body)), v128.load(bodies.yieldingAt(body), 16));
        shift = scale(shift, 1 / max(<f32>1, xOf(greatest(yielding))));
        push(body, position - v128.load(bodies.centerAt(body)), scale(shift, -1 / work.position(point, 3)));
      }
      addTo(work.positionAt(point), shift);
    }
  }
}
