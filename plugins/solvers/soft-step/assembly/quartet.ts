// Turns the bodies that the kernel has delegated, four at a time, by the rule that it uses itself: the implicit midpoint
// rule on the rotation group (Simo and Wong 1991), which keeps energy and angular momentum.
//
// The turns of a step are gathered in f32, and reach the rotation in f64 at its end. So they are exact to seven digits
// however small they are.
import { max4, splat } from "@trunnion/simd/lanes";
import { after, temporary } from "@trunnion/simd/temporaries";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, rotationBy, Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { greatest, xOf } from "@trunnion/simd/xyz";
import { blocks, bodies, marks, movers, quartets } from "layout";
import { Body, bodyOf, isGyroscopic, storeVelocity } from "./bodies";
import { Step } from "./step";

/** The iteration for the mean spin gains about `angle / 2` a round, so wider turns are cut into pieces (rad). */
const WIDEST_PIECE: f32 = 0.5;
/** The same without gyroscopic torque, where only `rotationBy` sets a limit. */
const WIDEST_RIGID_PIECE: f32 = 2;
const MOST_PIECES: f32 = 64;
const MOST_ROUNDS: i32 = 24;
/**
 * The relative error in the mean spin at which the iteration stops. It is far below f32's rounding, as it has the same sign
 * in every substep and so adds up.
 */
const SPIN_TOLERANCE: f32 = 1e-10;
/** Rounding keeps the iteration from getting closer than this times the square of the half-angle. */
const SPIN_ROUNDING: f32 = 4 * f32.EPSILON;

/**
 * Euler's equations in a body's axes are `ω' = I⁻¹ (I ω × ω)`. This is the sum of five vectors, times `x² - z²`, `y² - z²`,
 * `x y`, `x z` and `y z` of the spin. Worked out in f64, they keep their digits for the thinnest rod.
 */
const TERMS: i32 = 5;

@unmanaged
class Quartet extends Records {
  /** Whether any lane has gyroscopic torque. Only then are `start` and the terms set. */
  gyroscopic: bool;
  /** The widest turn of one piece (rad). */
  widest: f32;
  /** Makes the size a multiple of a vector's. */
  padding: u64;

  /** The turn of the step so far. */
  @inline get turned(): Quat {
    return after<Quartet, Quat>(this);
  }
  /** The rotation at the start of the step. */
  @inline get start(): Quat {
    return after<Quat, Quat>(this.turned);
  }
  @inline term(k: i32): Vec3 {
    return changetype<Vec3>(changetype<usize>(after<Quat, Vec3>(this.start)) + <usize>k * offsetof<Vec3>());
  }

  @inline acceleration(spin: Vec3): Vec3 {
    const zz = spin.z * spin.z;
    const sum = this.term(0) * (spin.x * spin.x - zz) + this.term(1) * (spin.y * spin.y - zz);
    const rest = this.term(2) * (spin.x * spin.y) + this.term(3) * (spin.x * spin.z);
    return sum + rest + this.term(4) * (spin.y * spin.z);
  }

  @inline turnBy(rotation: Quat): void {
    const turned = rotation.compose(this.turned);
    this.turned.copy(turned);
    this.turned.w = turned.w;
  }
}

export const QUARTET_BYTES: usize = offsetof<Quartet>() + 2 * offsetof<Quat>() + TERMS * offsetof<Vec3>();

/** Sets one lane of a term to the body's inverse inertia times (x, y, z). */
/* @inline */ function setTerm(term: Vec3, lane: i32, body: i32, x: f64, y: f64, z: f64): void {
  const xy = bodies.inverseInertia(body, 3);
  const xz = bodies.inverseInertia(body, 4);
  const yz = bodies.inverseInertia(body, 5);
  term.setLane(
    lane,
    <f32>(bodies.inverseInertia(body, 0) * x + xy * y + xz * z),
    <f32>(xy * x + bodies.inverseInertia(body, 1) * y + yz * z),
    <f32>(xz * x + yz * y + bodies.inverseInertia(body, 2) * z),
  );
}

/* @inline */ function setTerms(quartet: Quartet, lane: i32, body: i32): void {
  const xx = bodies.inertia(body, 0);
  const yy = bodies.inertia(body, 1);
  const zz = bodies.inertia(body, 2);
  const xy = bodies.inertia(body, 3);
  const xz = bodies.inertia(body, 4);
  const yz = bodies.inertia(body, 5);
  setTerm(quartet.term(0), lane, body, 0, xz, -xy);
  setTerm(quartet.term(1), lane, body, -yz, 0, xy);
  setTerm(quartet.term(2), lane, body, -xz, yz, xx - yy);
  setTerm(quartet.term(3), lane, body, xy, zz - xx, -yz);
  setTerm(quartet.term(4), lane, body, yy - zz, -xy, xz);
}

/** Takes the listed movers from `first` to `last`. Spare lanes repeat the last. */
function prepareQuartet(quartet: Quartet, first: i32, last: i32): void {
  let gyroscopic = 0;
  for (let lane = 0; lane < 4; lane++) {
    const mover = marks.listed(min(first + lane, last));
    quartet.setAt(lane, changetype<usize>(bodyOf(mover)));
    gyroscopic |= i32(isGyroscopic(mover)) << lane;
  }
  quartet.turned.clear();
  quartet.turned.w = splat(1);
  quartet.gyroscopic = gyroscopic !== 0;
  quartet.widest = WIDEST_RIGID_PIECE;
  if (!gyroscopic) return;
  quartet.gatherFour(offsetof<Body>("rotation"), quartet.start);
  for (let k = 0; k < TERMS; k++) quartet.term(k).clear();
  for (; gyroscopic; gyroscopic &= gyroscopic - 1) {
    setTerms(quartet, ctz(gyroscopic), movers.body(marks.listed(min(first + ctz(gyroscopic), last))));
  }
  // No real body has a term above 1, but a given inertia may, and the iteration then gains that much less.
  let most = splat(1);
  for (let k = 0; k < 3 * TERMS; k++) most = max4(most, f32x4.abs(quartet.term(0).component(k)));
  quartet.widest = WIDEST_PIECE / xOf(greatest(most));
}

/**
 * Solves `Ω = ω + τ I⁻¹ (I Ω × Ω)` for the mean spin of a free turn of `h`, where `τ = tan(h |Ω| / 2) / |Ω|`, and returns
 * `Ω - ω` in world axes. Where the iteration fails, that is zero.
 */
/* @inline */ function precession(quartet: Quartet, worldSpin: Vec3, h: v128): Vec3 {
  const rotation = quartet.turned.compose(quartet.start);
  const spin = rotation.conjugate().rotate(worldSpin);
  const half = h * splat(0.5);
  const gain = vec3(zero4(), zero4(), zero4());
  let converged = zero4();
  for (let round = 0; round < MOST_ROUNDS && !i32x4.all_true(converged); round++) {
    const mean = spin + gain;
    const s = mean.dot(mean) * half * half;
    const tau = half + half * s * (splat(1.0 / 3) + s * (splat(2.0 / 15) + s * splat(17.0 / 315)));
    const next = quartet.acceleration(mean) * tau;
    // The next change would be about this one times the half-angle.
    const change = (next - gain) * half;
    const tolerance = splat(SPIN_TOLERANCE) + s * splat(SPIN_ROUNDING);
    converged = v128.or(converged, change.dot(change) <= tolerance * tolerance);
    gain.copy(next);
  }
  gain.keep(converged);
  return rotation.rotate(gain);
}

/* @inline */ function turnQuartet(step: Step, quartet: Quartet): void {
  const lanes = quartet.held();
  const turn = temporary<Vec3>();
  const spin = temporary<Vec3>();
  lanes.gather(offsetof<Body>("turn"), turn);
  lanes.gather(offsetof<Body>("angular"), spin);
  const squared = max4(max4(zero4(), turn.dot(turn)), spin.dot(spin) * step.h * step.h);
  let pieces = 1;
  let h = step.h;
  if (v128.any_true(squared > splat(quartet.widest * quartet.widest))) {
    pieces = <i32>min(ceil(sqrt(xOf(greatest(squared))) / quartet.widest), MOST_PIECES);
    h = h / splat(<f32>pieces);
    turn.scale(splat(1 / <f32>pieces));
  }
  if (!quartet.gyroscopic) {
    const rotation = rotationBy(turn);
    do quartet.turnBy(rotation);
    while (--pieces > 0);
    return;
  }
  // What the turn has beyond `h ω`, from a push, is added as a rigid turn.
  turn.subtractScaled(spin, h);
  do {
    const gain = precession(quartet, spin, h);
    const mean = spin + gain;
    const rotation = rotationBy(turn + mean * h);
    // The turn alone may change the spin by less than its last digit, so all the change is added at once.
    spin.add(gain + gain + rotation.displacement(mean + gain));
    quartet.turnBy(rotation);
  } while (--pieces > 0);
  lanes.scatter(offsetof<Body>("angular"), spin);
}

/** Writes a lane's velocity and rotation to its mover. */
/* @inline */ function deliver(turned: Quat, lane: i32, mover: i32): void {
  storeVelocity(bodyOf(mover), mover);
  const x = <f64>turned.at(lane, 0);
  const y = <f64>turned.at(lane, 1);
  const z = <f64>turned.at(lane, 2);
  const w = <f64>turned.at(lane, 3);
  const qx = movers.rotation(mover, 0);
  const qy = movers.rotation(mover, 1);
  const qz = movers.rotation(mover, 2);
  const qw = movers.rotation(mover, 3);
  const nx = w * qx + x * qw + (y * qz - z * qy);
  const ny = w * qy + y * qw + (z * qx - x * qz);
  const nz = w * qz + z * qw + (x * qy - y * qx);
  const nw = w * qw - x * qx - (y * qy + z * qz);
  const scale = 1 / sqrt(nx * nx + ny * ny + (nz * nz + nw * nw));
  movers.setRotation(mover, 0, nx * scale);
  movers.setRotation(mover, 1, ny * scale);
  movers.setRotation(mover, 2, nz * scale);
  movers.setRotation(mover, 3, nw * scale);
}

/* @inline */ function quartetAt(index: i32): Quartet {
  return changetype<Quartet>(quartets.lineAt(0) + <usize>index * QUARTET_BYTES);
}

/** The place in `listed` of the first mover of one of a block's quartets. */
/* @inline */ function firstOf(block: i32, index: i32): i32 {
  return blocks.firstDynamic(block) + 4 * (index - blocks.firstQuartet(block));
}

export function prepareQuartets(begin: i32, end: i32, block: i32): void {
  const last = blocks.firstMover(block + 1) - 1;
  for (let index = begin; index < end; index++) prepareQuartet(quartetAt(index), firstOf(block, index), last);
}

/** Ends a substep, and after the `last` hands the bodies back. */
export function turnQuartets(step: Step, begin: i32, end: i32, block: i32, hasContacts: bool, last: bool): void {
  for (let index = begin; index < end; index++) {
    const quartet = quartetAt(index);
    const first = firstOf(block, index);
    const lanes = min(4, blocks.firstMover(block + 1) - first);
    for (let lane = 0; lane < lanes; lane++) changetype<Body>(quartet.at(lane)).closeLedger(hasContacts);
    step.reset();
    turnQuartet(step, quartet);
    if (last) for (let lane = 0; lane < lanes; lane++) deliver(quartet.turned, lane, marks.listed(first + lane));
  }
}
