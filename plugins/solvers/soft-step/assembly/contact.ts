// A bundle of four manifolds. Impulses act on b, in the bundle's unit of mass. An immovable body is always a.
import { after } from "@trunnion/simd/temporaries";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, Vec3 } from "@trunnion/simd/wide-vectors";
import { Motion, SIDE_BYTES, Side } from "./side";

export namespace Trait {
  /** Some lane's body a can move. Otherwise side a is never touched. */
  export const paired: u32 = 1;
  /** Every lane's body a is immovable. */
  export const anchored: u32 = 2;
  export const rolling: u32 = 4;
  export const bouncy: u32 = 8;
}

const POINT_BYTES: usize = offsetof<Point>() + 4 * offsetof<Vec3>();

/** A lane that lacks the point has zero in `mass`, `impulse` and the vectors. */
@unmanaged
export class Point {
  /** Follows the bodies' displacements through the Jacobian, which is exact for a ball that rolls. */
  gap: v128;
  mass: v128;
  impulse: v128;
  /** The distance from the centre of friction. */
  lever: v128;

  /** The angular impulse of a unit normal impulse: arm × normal. */
  @inline get torqueB(): Vec3 {
    return after<Point, Vec3>(this);
  }
  /** The change of angular velocity that it makes. */
  @inline get spinB(): Vec3 {
    return after<Vec3, Vec3>(this.torqueB);
  }
  @inline get torqueA(): Vec3 {
    return after<Vec3, Vec3>(this.spinB);
  }
  @inline get spinA(): Vec3 {
    return after<Vec3, Vec3>(this.torqueA);
  }

  /** The part of the normal speed that comes from turning. */
  @inline turning(a: Motion, b: Motion, paired: bool): v128 {
    const ofB = b.angular.dot(this.torqueB);
    return paired ? ofB - a.angular.dot(this.torqueA) : ofB;
  }

  /** Applies the angular part of a normal impulse. */
  @inline spin(a: Motion, b: Motion, impulse: v128, paired: bool): void {
    if (paired) a.angular.subtractScaled(this.spinA, impulse);
    b.angular.addScaled(this.spinB, impulse);
  }
}

/** What few bundles need, or only at the ends of the step. */
@unmanaged
export class Extras {
  /** The bundle's unit of mass (kg). */
  unit: v128;
  /** -1 where a and b are the other way round in the manifold, and 1 elsewhere. */
  sign: v128;
  restitution: v128;
  rollingArm: v128;
  rollingMass: v128;

  @inline get rollingImpulse(): Vec3 {
    return after<Extras, Vec3>(this);
  }
  /** For each point, the speed at which it is to leave an impact. Negative where it has none. */
  @inline get rebounds(): Quat {
    return after<Records, Quat>(this.rows);
  }
  /** For each point, the impulse of that impact. */
  @inline get blows(): Quat {
    return after<Quat, Quat>(this.rebounds);
  }
  /** The manifolds, by their offsets from row 0. */
  @inline get rows(): Records {
    return after<Vec3, Records>(this.rollingImpulse);
  }
}

const EXTRAS_BYTES: usize = offsetof<Extras>() + offsetof<Vec3>() + offsetof<Records>() + 2 * offsetof<Quat>();

const FRICTION_BYTES: usize = offsetof<Friction>() + 2 * offsetof<Vec3>();

/** Friction acts once for a manifold: along two tangents u and v at its centre, and about its normal. */
@unmanaged
export class Friction {
  coefficient: v128;
  /** The slip that it drives towards. */
  surfaceU: v128;
  surfaceV: v128;
  massUU: v128;
  massUV: v128;
  massVV: v128;
  /** The least mass in any direction. */
  slidingMass: v128;
  twistMass: v128;
  impulseU: v128;
  impulseV: v128;
  twistImpulse: v128;
  /** Sums over the step. */
  totalU: v128;
  totalV: v128;
  totalNormal: v128;

  @inline get u(): Vec3 {
    return after<Friction, Vec3>(this);
  }
  @inline get v(): Vec3 {
    return after<Vec3, Vec3>(this.u);
  }
}

/** The parts lie in order of use, so that the biased pass reads one stretch of memory. */
@unmanaged
export class Contact {
  /** The most that any lane has. */
  pointCount: i32;
  /** Of `Trait`. */
  traits: u32;
  /** The next bundle that takes part in this round of impacts, or 0. */
  nextImpact: usize;
  /** The change of the bodies' relative speed along the normal from a unit impulse, turning apart. */
  mobility: v128;

  @inline get normal(): Vec3 {
    return after<Contact, Vec3>(this);
  }
  @inline get a(): Side {
    return after<Vec3, Side>(this.normal);
  }
  @inline get b(): Side {
    return changetype<Side>(changetype<usize>(this.a) + SIDE_BYTES);
  }
  @inline point(k: i32): Point {
    return changetype<Point>(changetype<usize>(this.b) + SIDE_BYTES + <usize>k * POINT_BYTES);
  }
  @inline get friction(): Friction {
    return changetype<Friction>(this.point(this.pointCount));
  }
  @inline get extras(): Extras {
    return changetype<Extras>(changetype<usize>(this.friction) + FRICTION_BYTES);
  }
  @inline get size(): usize {
    return contactSize(this.pointCount);
  }

  /** The part of the normal speed that comes from the centres of mass. */
  @inline parting(a: Motion, b: Motion, paired: bool): v128 {
    const ofB = b.linear.dot(this.normal);
    return paired ? ofB - a.linear.dot(this.normal) : ofB;
  }

  /** Applies the linear part of a normal impulse. */
  @inline part(a: Motion, b: Motion, impulse: v128, paired: bool): void {
    const push = this.normal * impulse;
    if (paired) a.linear.subtract(this.a.inverseMass.timesEach(push));
    b.linear.add(this.b.inverseMass.timesEach(push));
  }

  /** Applies an impulse at the centre of friction. */
  @inline rub(a: Motion, b: Motion, impulse: Vec3, paired: bool): void {
    if (paired) this.a.pull(a, impulse);
    this.b.push(b, impulse);
  }

  /** Applies an angular impulse. */
  @inline wring(a: Motion, b: Motion, impulse: Vec3, paired: bool): void {
    if (paired) a.angular.subtract(this.a.inverseInertia * impulse);
    b.angular.add(this.b.inverseInertia * impulse);
  }

  /** The velocity of b relative to a at the centre of friction. */
  @inline slip(a: Motion, b: Motion, paired: bool): Vec3 {
    const slip = b.atArm(this.b.arm);
    if (paired) slip.subtract(a.atArm(this.a.arm));
    return slip;
  }
}

/* @inline */ export function contactSize(pointCount: i32): usize {
  const fixed = offsetof<Contact>() + offsetof<Vec3>() + 2 * SIDE_BYTES + FRICTION_BYTES + EXTRAS_BYTES;
  return fixed + <usize>pointCount * POINT_BYTES;
}
