// Turns what the wheels' casts met into springs and tyres, and their impulses into forces.
import { cross, length, subtractPoints, vector } from "@trunnion/simd/xyz";
import { BodyFlag, bodies, CRAWL, casts, NONE, records, vehicles, wheels } from "layout";
import { Mobility, theChassis } from "./chassis";
import { Corner, cornerOf } from "./corner";
import { clamp, dot, least, most, narrow, storeSum, TRIPLE, times, widen } from "./numbers";

/**
 * A spring acts at `x + dt (v / 2 + ANTICIPATION Δv)`. The half loses no energy, and the rest keeps a spring of any
 * stiffness stable, for which it must be over a half, at a cost of under 1% in the frequency of a car's ride.
 */
/* @inline */ const ANTICIPATION = 0.6;

/** The share of an error of position that is undone in a step, at a bump stop or a standing tyre. */
/* @inline */ const RECOVERY = 0.2;
/** The fastest that a bump stop lifts the chassis (m/s). */
/* @inline */ const LIFTING_SPEED = 1.0;
/** A tyre that is slower than this holds its place, against forces that the vehicle knows nothing of (m/s). */
/* @inline */ const STANDING = 0.1;
/** It gives by this under all its grip, under a millimetre at 60 Hz, so that rigid tyres do not fight each other (m/s). */
/* @inline */ const LEAST_GIVE = 0.01;

/** The share of its grip that a tyre loses under twice its load at rest. */
/* @inline */ const LOAD_SENSITIVITY = 0.08;

/**
 * The slip that the assists allow, in peak slips. Braking takes load from the trailing wheels, so the vehicle stays
 * straight only if those keep more of their sideways stiffness than the leading ones.
 */
/* @inline */ const LEADING_BRAKE_SLIP = 2.5;
/* @inline */ const TRAILING_BRAKE_SLIP = 0.7;
/* @inline */ const DRIVE_SLIP = 0.7;

/* @inline */ function isDynamic(body: i32): bool {
  return (bodies.flags(body) & BodyFlag.dynamic) !== 0;
}

/** From a body's centre of mass to where a wheel touches. */
/* @inline */ function armOf(body: i32, wheel: i32): v128 {
  return subtractPoints(casts.pointAt(wheel), bodies.centerAt(body));
}

/** Starts a corner for each wheel, and finds how the chassis moves over their ground. */
export function loadCorners(): void {
  const chassis = theChassis();
  let sum = vector(0, 0, 0);
  let touching: f64 = 0;
  chassis.count = 0;
  for (let wheel = vehicles.firstWheel(chassis.row); wheel !== NONE; wheel = wheels.next(wheel)) {
    const corner = cornerOf(chassis.count++);
    const ground = casts.ground(wheel);
    corner.wheel = wheel;
    corner.ground = ground;
    corner.radius = wheels.radius(wheel);
    corner.inertia = wheels.inertia(wheel);
    corner.spin = corner.freeSpin = wheels.spin(wheel);
    corner.coupling = corner.freeX = corner.freeY = 0;
    if (ground === NONE) continue;
    const velocity = bodies.velocityAt(ground);
    corner.arm = armOf(chassis.body, wheel);
    corner.grip = sqrt(wheels.friction(wheel) * casts.friction(wheel));
    corner.groundVelocity = narrow(velocity) + cross(narrow(velocity + TRIPLE), armOf(ground, wheel));
    if (casts.lands(wheel) || !isDynamic(ground)) widen(wheels.groundVelocityAt(wheel), corner.groundVelocity);
    sum = sum + corner.groundVelocity;
    touching++;
  }
  chassis.travel = chassis.velocity - times(sum, 1 / most(touching, 1));
}

/** Once the wheels have been steered. */
export function prepareContacts(dt: f64): void {
  const count = theChassis().count;
  let load: f64 = 0;
  for (let i = 0; i < count; i++) {
    const corner = cornerOf(i);
    load += wheels.force(corner.wheel, 0);
    corner.rise = wheels.compression(corner.wheel);
    if (!corner.touches) continue;
    const normal = narrow(casts.normalAt(corner.wheel));
    const ahead = cross(corner.axle, normal);
    const rolling = times(ahead, 1 / most(length(ahead), 1e-20));
    corner.normal.prepare(normal, corner.arm);
    corner.rolling.prepare(rolling, corner.arm);
    corner.lateral.prepare(cross(normal, rolling), corner.arm);
    if (isDynamic(corner.ground)) smooth(corner);
    corner.normal.rideOn(corner.groundVelocity);
    corner.rolling.rideOn(corner.groundVelocity);
    corner.lateral.rideOn(corner.groundVelocity);
    corner.rise -= 0.5 * corner.normal.speed() * dt;
  }
  for (let i = 0; i < count; i++) {
    if (!cornerOf(i).touches) continue;
    prepareSpring(cornerOf(i), dt);
    prepareTyre(cornerOf(i), load / count, dt);
  }
}

/**
 * A wheel takes its ground for immovable, and would shake a light one apart by answering its every jolt. So it follows
 * the velocity of dynamic ground only as fast as their masses would share it, among all the wheels on that body.
 */
function smooth(corner: Corner): void {
  const chassis = theChassis();
  const ground = changetype<Mobility>(records.roomAt(1));
  const arm = armOf(corner.ground, corner.wheel);
  let sharers: f64 = 0;
  for (let i = 0; i < chassis.count; i++) if (cornerOf(i).ground === corner.ground) sharers++;
  ground.weigh(corner.ground, casts.inverseInertiaAt(corner.wheel));
  const sliding = most(
    ground.responseAt(arm, corner.rolling.direction),
    ground.responseAt(arm, corner.lateral.direction),
  );
  const theirs = most(ground.responseAt(arm, corner.normal.direction), sliding);
  const response = least(corner.normal.response, least(corner.rolling.response, corner.lateral.response));
  const ours = response > 0 ? response : 1 / bodies.mass(chassis.body);
  const followed = narrow(wheels.groundVelocityAt(corner.wheel));
  corner.groundVelocity = followed + times(corner.groundVelocity - followed, ours / (ours + sharers * theirs));
  widen(wheels.groundVelocityAt(corner.wheel), corner.groundVelocity);
}

function prepareSpring(corner: Corner, dt: f64): void {
  const wheel = corner.wheel;
  const stiffness = wheels.stiffness(wheel);
  const other = wheels.partner(wheel) === NONE ? corner : cornerOf(wheels.partner(wheel));
  const bar = other === corner ? 0 : 0.5 * (wheels.antiRoll(wheel) + wheels.antiRoll(other.wheel));
  const anticipation = ANTICIPATION * dt * (stiffness + 2 * bar);
  const force = wheels.preload(wheel) + stiffness * corner.rise + bar * (corner.rise - other.rise);
  const excess = (wheels.compression(wheel) - wheels.travel(wheel)) / dt;
  corner.spring = dt * (force + anticipation * corner.normal.speed());
  corner.viscosity = dt * (wheels.damping(wheel) + anticipation);
  corner.leastSpeed = excess > 0 ? least(RECOVERY * excess, LIFTING_SPEED) : excess;
}

/** The force is `s (2 - s)` of the grip, where the slip `s` is 1 at the peak, as for a brush of even bristles. */
function prepareTyre(corner: Corner, meanLoad: f64, dt: f64): void {
  const wheel = corner.wheel;
  const load = wheels.force(wheel, 0);
  const speed = corner.rolling.speed();
  const slipX = speed - corner.spin * corner.radius;
  const slipY = corner.lateral.speed();
  // Neither stiffness nor grip keeps up with load. So the heavy end slips more, as does the end that rolls less.
  const softness = meanLoad > 0 ? sqrt(clamp(load / meanLoad, 0.25, 2.25)) : 1;
  if (wheels.preload(wheel) > 0) corner.grip *= 1 - LOAD_SENSITIVITY * (least(load / wheels.preload(wheel), 3) - 1);
  const peakX = softness * wheels.peakSlip(wheel) * abs(speed);
  const peakY = softness * wheels.peakSlipAngle(wheel) * abs(speed);
  const x = peakX > 0 ? slipX / peakX : 0;
  const y = peakY > 0 ? slipY / peakY : 0;
  const secant = 2 - least(sqrt(x * x + y * y), 1);
  corner.giveX = most(peakX / secant, LEAST_GIVE);
  corner.giveY = most(peakY / secant, LEAST_GIVE);
  const stands = abs(speed) < STANDING && abs(slipX) + abs(slipY) < 5 * STANDING;
  wheels.setCreep(wheel, 0, stands ? wheels.creep(wheel, 0) + slipX * dt : 0);
  wheels.setCreep(wheel, 1, stands ? wheels.creep(wheel, 1) + slipY * dt : 0);
  corner.biasX = stands ? (RECOVERY * wheels.creep(wheel, 0)) / dt : 0;
  corner.biasY = stands ? (RECOVERY * wheels.creep(wheel, 1)) / dt : 0;
  // Traction control leaves to a tyre the grip that it is using to corner.
  const cornering = slipY / (softness * wheels.peakSlipAngle(wheel) * most(abs(speed), 2 * CRAWL));
  corner.topSlip = DRIVE_SLIP * wheels.peakSlip(wheel) * sqrt(most(1 - cornering * cornering, 0.04));
  const leads = speed * dot(corner.arm, corner.rolling.direction) > 0;
  corner.brakeSlip = softness * wheels.peakSlip(wheel) * (leads ? LEADING_BRAKE_SLIP : TRAILING_BRAKE_SLIP);
}

/** Stores a solved wheel, and applies its force to the chassis and the ground. */
export function finish(corner: Corner, dt: f64): void {
  const wheel = corner.wheel;
  const touches = corner.touches;
  const rate = 1 / dt;
  const angle = wheels.angle(wheel) + corner.spin * dt;
  wheels.setSpin(wheel, corner.spin);
  wheels.setAngle(wheel, angle - 2 * Math.PI * trunc(angle * (0.5 / Math.PI)));
  wheels.setCoupling(wheel, corner.coupling * rate);
  wheels.setForce(wheel, 0, touches ? corner.normal.impulse * rate : 0);
  wheels.setForce(wheel, 1, touches ? corner.rolling.impulse * rate : 0);
  wheels.setForce(wheel, 2, touches ? corner.lateral.impulse * rate : 0);
  wheels.setPace(wheel, 0, touches ? corner.rolling.speed() : 0);
  wheels.setPace(wheel, 1, touches ? corner.lateral.speed() : 0);
  for (let k = 0; corner.sliding && k < 2; k++) wheels.setCreep(wheel, k, wheels.creep(wheel, k) * (1 - RECOVERY));
  if (!touches) return;
  const grip =
    times(corner.rolling.direction, wheels.force(wheel, 1)) + times(corner.lateral.direction, wheels.force(wheel, 2));
  const force = times(corner.normal.direction, wheels.force(wheel, 0)) + grip;
  widen(wheels.reactionAt(wheel), -force);
  push(theChassis().body, corner.arm, force);
  if (isDynamic(corner.ground) && bodies.flags(corner.ground) & BodyFlag.awake) {
    push(corner.ground, armOf(corner.ground, wheel), -force);
  }
}

function push(body: i32, arm: v128, force: v128): void {
  const total = bodies.forceAt(body);
  storeSum(total, total, force);
  storeSum(total + TRIPLE, total + TRIPLE, cross(arm, force));
}
