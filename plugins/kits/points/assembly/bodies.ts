// Moves the copies of bodies and of their colliders, and lets points push them. A push is an impulse times the
// substep, so that it gives a correction of position.
import { splat } from "@trunnion/simd/lanes";
import { axisX, axisY, cross, dot, gatherX, gatherY, gatherZ, length, rotate, scale, xyz } from "@trunnion/simd/xyz";
import { bodies, job, NONE, obstacles, supports, ties, work } from "layout";
import { transform } from "./shapes";
import { addTo, compose, conjugate, normalised, turned, withW, zero } from "./vectors";

/** Passes over the supports. A box has four, which one pass leaves unevenly loaded. */
/* @inline */ const SUPPORT_PASSES: i32 = 4;
/** Above this share of a tie's mass in the body, the point's own momentum is too small to matter. */
/* @inline */ const LIGHT_POINT: f32 = 0.99;
/* @inline */ const MOST_TIE_PASSES: i32 = 32;
/** The passes end when the gaps have shrunk to this share, or to about what rounding leaves (m). */
/* @inline */ const CLOSED_SHARE: f32 = 0.01;
/* @inline */ const CLOSED_GAP: f32 = 2e-7;

/* @inline */ function centerAt(body: i32, s: f32): v128 {
  const path = scale(v128.load(bodies.travelAt(body)), s) + scale(v128.load(bodies.bendAt(body)), s * s - s);
  return v128.load(bodies.startAt(body)) + (path + v128.load(bodies.offsetAt(body)));
}

/* @inline */ function rotationAt(body: i32, s: f32): v128 {
  const path = scale(v128.load(bodies.startRotationAt(body)), 1 - s) + scale(v128.load(bodies.endRotationAt(body)), s);
  return normalised(turned(path, v128.load(bodies.twistAt(body))));
}

/** Takes the corrections of the last substep into a copy's departure from its path. */
export function settleBody(body: i32): void {
  addTo(bodies.offsetAt(body), v128.load(bodies.shiftAt(body)));
  addTo(bodies.twistAt(body), v128.load(bodies.turnAt(body)));
  v128.store(bodies.shiftAt(body), zero());
  v128.store(bodies.turnAt(body), zero());
}

/** Moves a copy through the substep that has begun. */
export function advanceBody(body: i32): void {
  const share = <f32>1 / <f32>job.substeps(0);
  const s = <f32>job.substep(0) * share;
  settleBody(body);
  const former = rotationAt(body, s - share);
  v128.store(bodies.formerCenterAt(body), centerAt(body, s - share));
  v128.store(bodies.velocityAt(body), scale(v128.load(bodies.velocityAt(body)), bodies.keep(body, 0)));
  v128.store(bodies.spinAt(body), scale(v128.load(bodies.spinAt(body)), bodies.keep(body, 1)));
  addTo(bodies.offsetAt(body), scale(v128.load(bodies.velocityAt(body)), job.h(0)));
  addTo(bodies.twistAt(body), scale(v128.load(bodies.spinAt(body)), job.h(0)));
  const rotation = rotationAt(body, s);
  v128.store(bodies.centerAt(body), centerAt(body, s));
  v128.store(bodies.rotationAt(body), rotation);
  v128.store(bodies.swingAt(body), compose(rotation, conjugate(former)));
}

/** Places an obstacle on its body's copy. One that stands still has its pose in place of a local one. */
export function placeObstacle(obstacle: i32): void {
  const body = obstacles.body(obstacle);
  let position = v128.load(obstacles.localPositionAt(obstacle));
  let rotation = v128.load(obstacles.localRotationAt(obstacle));
  if (body !== NONE) {
    const frame = v128.load(bodies.rotationAt(body));
    position = v128.load(bodies.centerAt(body)) + xyz(rotate(frame, position));
    rotation = compose(frame, rotation);
  }
  const x = xyz(axisX(rotation));
  const y = xyz(axisY(rotation));
  const z = cross(x, y);
  v128.store(obstacles.positionAt(obstacle), position);
  v128.store(obstacles.axesAt(obstacle), x);
  v128.store(obstacles.axesAt(obstacle), y, 16);
  v128.store(obstacles.axesAt(obstacle), z, 32);
  v128.store(obstacles.inverseAt(obstacle), gatherX(x, y, z, zero()));
  v128.store(obstacles.inverseAt(obstacle), gatherY(x, y, z, zero()), 16);
  v128.store(obstacles.inverseAt(obstacle), gatherZ(x, y, z, zero()), 32);
}

/** Where a place that was `point` at the start of the substep is taken by a body, but for its corrections. */
/* @inline */ export function carry(body: i32, point: v128): v128 {
  const arm = xyz(point) - v128.load(bodies.formerCenterAt(body));
  return v128.load(bodies.centerAt(body)) + xyz(rotate(v128.load(bodies.swingAt(body)), arm));
}

/** How far the corrections of this substep have moved the end of `arm`. */
/* @inline */ export function giveAt(body: i32, arm: v128): v128 {
  return v128.load(bodies.shiftAt(body)) + cross(v128.load(bodies.turnAt(body)), arm);
}

/** The inverse mass that a push along the unit vector `direction` meets at the end of `arm`. */
/* @inline */ export function mobility(body: i32, arm: v128, direction: v128): f32 {
  const lever = cross(arm, direction);
  const linear = dot(direction * direction, v128.load(bodies.inverseMassAt(body)));
  return linear + dot(lever, transform(bodies.inverseInertiaAt(body), lever));
}

export function push(body: i32, arm: v128, amount: v128): void {
  const shift = amount * v128.load(bodies.inverseMassAt(body));
  const turn = transform(bodies.inverseInertiaAt(body), cross(arm, amount));
  const rate = splat(1 / job.h(0));
  addTo(bodies.shiftAt(body), shift);
  addTo(bodies.turnAt(body), turn);
  addTo(bodies.velocityAt(body), shift * rate);
  addTo(bodies.spinAt(body), turn * rate);
}

/** Corrects a position. What rounding takes from that goes to the velocity, or a short substep would lose it. */
/* @inline */ export function nudge(point: i32, shift: v128): void {
  const before = v128.load(work.positionAt(point));
  v128.store(work.positionAt(point), before + shift);
  addTo(work.velocityAt(point), scale(shift - (before + shift - before), 1 / job.h(0)));
}

function bear(body: i32, arm: v128, amount: v128): void {
  push(body, arm, amount);
  addTo(bodies.borneAt(body), -amount);
  addTo(bodies.borneTorqueAt(body), cross(amount, arm));
}

function solveSupport(row: i32): void {
  const h = job.h(0);
  const body = supports.body(row);
  const arm = v128.load(supports.armAt(row));
  const normal = v128.load(supports.normalAt(row));
  const gone = v128.load(bodies.offsetAt(body)) + cross(v128.load(bodies.twistAt(body)), arm) + giveAt(body, arm);
  const softness = mobility(body, arm, normal);
  if (softness <= 0) return;
  // A support also carries the body's weight, which must be taken off it before the body lifts.
  const weight = supports.weight(row) * h * h;
  const pressed = max(supports.pressed(row) - dot(gone, normal) / softness, -weight);
  bear(body, arm, scale(normal, pressed - supports.pressed(row)));
  supports.setPressed(row, pressed);

  const motion = scale(v128.load(bodies.velocityAt(body)) + cross(v128.load(bodies.spinAt(body)), arm), h);
  const slip = motion - scale(normal, dot(motion, normal));
  const distance = length(slip);
  const spare = supports.friction(row) * (pressed + weight) - supports.rubbed(row);
  if (distance < 1e-12 || spare <= 0) return;
  const direction = slip / splat(distance);
  const rub = min(spare, distance / max(mobility(body, arm, direction), <f32>1e-30));
  bear(body, arm, scale(direction, -rub));
  supports.setRubbed(row, supports.rubbed(row) + rub);
}

/** Keeps the copies from being pushed into, or sliding over, what they rest on. */
export function solveSupports(): void {
  for (let pass = 0; pass < SUPPORT_PASSES; pass++) {
    for (let row = 0, count = supports.count(); row < count; row++) solveSupport(row);
  }
}

/* @inline */ function armOf(tie: i32): v128 {
  return xyz(rotate(v128.load(bodies.rotationAt(ties.body(tie))), v128.load(ties.armAt(tie))));
}

/** Moves a tied point by `share` of the way to its place on the body. */
/* @inline */ function pullToBody(tie: i32, share: f32): void {
  const body = ties.body(tie);
  const arm = armOf(tie);
  const at = work.positionAt(ties.point(tie));
  const place = v128.load(bodies.centerAt(body)) + arm + giveAt(body, arm);
  const gap = xyz(place - v128.load(at));
  addTo(at, scale(gap, share));
  v128.store(ties.lostAt(tie), xyz(place - v128.load(at)) - scale(gap, 1 - share));
}

/** Begins a substep for all but the points, which have been predicted. */
export function advanceBodies(): void {
  for (let body = 0, count = bodies.count(); body < count; body++) advanceBody(body);
  for (let obstacle = 0, count = obstacles.count(); obstacle < count; obstacle++) {
    if (obstacles.body(obstacle) !== NONE) placeObstacle(obstacle);
  }
  for (let row = 0, count = supports.count(); row < count; row++) {
    supports.setPressed(row, 0);
    supports.setRubbed(row, 0);
  }
  for (let tie = 0, count = ties.count(); tie < count; tie++) pullToBody(tie, ties.share(tie));
}

/** How far a push of `amount` at the end of `arm` moves that place, and a point of inverse mass `own` the other way. */
/* @inline */ function parting(body: i32, arm: v128, own: f32, amount: v128): v128 {
  const turn = transform(bodies.inverseInertiaAt(body), cross(arm, amount));
  return xyz(amount * (v128.load(bodies.inverseMassAt(body)) + splat(own)) + cross(turn, arm));
}

/**
 * Closes the gap between a tied point and its place on a dynamic body, by equal and opposite pushes, and returns its
 * length. The three axes are solved together, since a small body gives way far more across its arm than along it.
 */
function shareMomentum(tie: i32): f32 {
  const body = ties.body(tie);
  const arm = armOf(tie);
  const at = work.positionAt(ties.point(tie));
  const gap = xyz(v128.load(at) - (v128.load(bodies.centerAt(body)) + arm + giveAt(body, arm)));
  const own = ties.share(tie) / (ties.lent(tie) * (1 - ties.share(tie)));
  // In units of the lent mass, which keeps the determinant within 32 bits.
  const unit = min(ties.lent(tie), 1 / own);
  const x = parting(body, arm, own, f32x4(unit, 0, 0, 0));
  const y = parting(body, arm, own, f32x4(0, unit, 0, 0));
  const z = parting(body, arm, own, f32x4(0, 0, unit, 0));
  const determinant = dot(x, cross(y, z));
  if (!(determinant > 0)) return 0;
  const solved = f32x4(dot(gap, cross(y, z)), dot(gap, cross(z, x)), dot(gap, cross(x, y)), 0);
  const amount = scale(solved, unit / determinant);
  push(body, arm, amount);
  nudge(ties.point(tie), scale(amount, -own));
  return length(gap);
}

/**
 * A tied point has stood in for its body, with a part of the body's mass (mass splitting, Tonge et al. 2012). The body
 * now gets the push that moved that part, and the point goes back to its place.
 */
export function solveTies(): void {
  const count = ties.count();
  for (let tie = 0; tie < count; tie++) {
    const body = ties.body(tie);
    if (!bodies.dynamic(body)) continue;
    const arm = armOf(tie);
    const moved = v128.load(work.positionAt(ties.point(tie))) - (v128.load(bodies.centerAt(body)) + arm);
    push(body, arm, withW(scale(moved + v128.load(ties.lostAt(tie)), ties.lent(tie)), 0));
  }
  for (let pass = 0, enough: f32 = 0; pass < MOST_TIE_PASSES; pass++) {
    let widest: f32 = 0;
    for (let tie = 0; tie < count; tie++) {
      if (ties.share(tie) <= LIGHT_POINT) widest = max(widest, shareMomentum(tie));
    }
    if (pass === 0) enough = max(CLOSED_SHARE * widest, CLOSED_GAP);
    if (widest <= enough) break;
  }
  if (count > 0) solveSupports();
  for (let tie = 0; tie < count; tie++) {
    const point = ties.point(tie);
    const before = v128.load(work.positionAt(point));
    pullToBody(tie, 1);
    // What momentum the passes have left over stays with the point, for the next substep.
    if (ties.share(tie) <= LIGHT_POINT) addTo(work.predictedAt(point), v128.load(work.positionAt(point)) - before);
  }
}
