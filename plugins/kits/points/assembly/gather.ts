// Lists the convex shapes and the triangles that a point may touch while it stays within a ball.
import { splat } from "@trunnion/simd/lanes";
import { dot, length, scale, wOf, xyz } from "@trunnion/simd/xyz";
import { branches, contacts, job, NONE, nodes, obstacles, ShapeKind, Stop, spans, triangles, work } from "layout";
import { near, nearLocal, toLocal, transform } from "./shapes";
import { apart, withW } from "./vectors";

/** The room that a point has beyond its expected path, as a share of its radius and as a speed (m/s). */
/* @inline */ const SLACK_SHARE: f32 = 0.5;
/* @inline */ const SLACK_SPEED: f32 = 0.3;

/** Lists a feature if it is within `reach` of `center`, which is `local` in the obstacle's frame. False if full. */
function offer(span: i32, obstacle: i32, triangle: i32, center: v128, local: v128, reach: f32): bool {
  const nearest = nearLocal(obstacle, triangle, local);
  if (wOf(nearest) > reach) return true;
  const row = contacts.count();
  if (row === contacts.capacity()) return false;
  const normal = transform(obstacles.axesAt(obstacle), nearest);
  const own = triangle === NONE ? <f32>-1 : triangles.a(triangle, 3);
  v128.store(contacts.planeAt(row), withW(normal, dot(normal, center) - wOf(nearest)));
  v128.store(contacts.seenAt(row), center);
  contacts.setObstacle(row, obstacle);
  contacts.setTriangle(row, triangle);
  contacts.setSubstep(row, NONE);
  contacts.setFriction(row, sqrt(spans.friction(span) * (own < 0 ? obstacles.friction(obstacle) : own)));
  contacts.setCount(row + 1);
  return true;
}

function offerObstacle(span: i32, obstacle: i32, center: v128, radius: f32): bool {
  if (!(obstacles.group(obstacle) & spans.mask(span) && obstacles.mask(obstacle) & spans.group(span))) return true;
  const reach = radius + obstacles.travel(obstacle);
  const local = toLocal(obstacle, center);
  if (obstacles.kind(obstacle) < ShapeKind.mesh) return offer(span, obstacle, NONE, center, local, reach);
  const low = local - splat(reach);
  const high = local + splat(reach);
  for (let node = obstacles.first(obstacle), end = obstacles.end(obstacle); node < end; ) {
    if (apart(low, high, v128.load(nodes.lowAt(node)), v128.load(nodes.highAt(node)))) {
      node = nodes.skip(node);
      continue;
    }
    for (let triangle = nodes.first(node), last = triangle + nodes.size(node); triangle < last; triangle++) {
      const height = dot(v128.load(triangles.normalAt(triangle)), local - v128.load(triangles.aAt(triangle)));
      if (height <= reach && !offer(span, obstacle, triangle, center, local, reach)) return false;
    }
    node++;
  }
  return true;
}

/** Appends the contacts within `radius` of `center`, or none if it has to stop. */
/* @inline */ export function listContacts(span: i32, center: v128, radius: f32): i32 {
  const low = center - splat(radius);
  const high = center + splat(radius);
  if (apart(high, low, v128.load(job.lowAt(0)), v128.load(job.highAt(0)))) return Stop.outside;
  const first = contacts.count();
  for (let node = 0, end = branches.count(); node < end; ) {
    if (apart(low, high, v128.load(branches.lowAt(node)), v128.load(branches.highAt(node)))) {
      node = branches.skip(node);
      continue;
    }
    if (branches.size(node) > 0 && !offerObstacle(span, branches.first(node), center, radius)) {
      contacts.setCount(first);
      return Stop.full;
    }
    node++;
  }
  return Stop.done;
}

/** A plane that was taken ahead of a point may be the far side of a thin wall. Where the point was decides the side. */
/* @inline */ function facePlanes(first: i32, previous: v128): void {
  for (let contact = first, end = contacts.count(); contact < end; contact++) {
    const plane = v128.load(contacts.planeAt(contact));
    if (dot(plane, previous) > wOf(plane)) continue;
    const nearest = near(contacts.obstacle(contact), contacts.triangle(contact), previous);
    v128.store(contacts.planeAt(contact), withW(nearest, dot(nearest, previous) - wOf(nearest)));
    v128.store(contacts.seenAt(contact), previous);
  }
}

/** Gives a point a ball that holds its path in this substep and, should it go straight on, in the rest. */
export function gather(span: i32, point: i32): i32 {
  const previous = v128.load(work.previousAt(point));
  const motion = xyz(v128.load(work.positionAt(point)) - previous);
  const half = <f32>(job.substeps(0) - job.substep(0) + 1) / 2;
  const center = xyz(previous) + scale(motion, half);
  const slack = SLACK_SHARE * spans.radius(span) + SLACK_SPEED * job.h(0) * <f32>job.substeps(0);
  const radius = length(motion) * half + slack;
  const first = contacts.count();
  const stop = listContacts(span, center, radius + spans.sense(span));
  if (stop !== Stop.done) {
    v128.store(job.leastAt(0), center - splat(radius + spans.sense(span)));
    v128.store(job.greatestAt(0), center + splat(radius + spans.sense(span)));
    return stop;
  }
  facePlanes(first, xyz(previous));
  v128.store(work.ballAt(point), withW(center, radius));
  work.setContacts(point, 0, first);
  work.setContacts(point, 1, contacts.count());
  return Stop.done;
}
