// A bundle of four manifolds. Impulses act on b, in the bundle's unit of mass. An immovable body is always a.
//
// The passes stream every bundle eight times a step, so a large scene is as fast as a bundle is small. The points of a
// manifold lie in one plane, and all feel just three speeds: the parting at their centre, and the tilting about two
// tangents. So a point keeps only its place in that plane, and the bodies' masses are fetched with their velocities.
import { after, temporary } from "@trunnion/simd/temporaries";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { frictions, rarities } from "layout";
import { Lanes, Mobility, Motion } from "./side";

export namespace Trait {
  /** Some lane's body a can move. Otherwise side a is never touched. */
  export const paired: u32 = 1;
  /** No impulse moves any lane's body a. */
  export const anchored: u32 = 2;
  /** Some body has a lock on translation. */
  export const locked: u32 = 4;
  export const rolling: u32 = 8;
  export const bouncy: u32 = 16;
  export const conveying: u32 = 32;
}

/** A lane that lacks the point has zero in all but `gap`. */
@unmanaged
export class Point {
  /** Follows the bodies' displacements through the Jacobian, which is exact for a ball that rolls. */
  gap: v128;
  mass: v128;
  impulse: v128;
  /** From the centre, along the two tangents. A bundle of single points ends before these. */
  u: v128;
  v: v128;

  /** Its normal speed, in a manifold that moves as `Contact.relative` says. */
  @inline speed(relative: Vec3): v128 {
    return relative.z + this.v * relative.x - this.u * relative.y;
  }

  /** Adds an impulse here to one that `Contact.press` can apply. */
  @inline addTo(total: Vec3, impulse: v128): void {
    total.set(total.x + this.v * impulse, total.y - this.u * impulse, total.z + impulse);
  }

  /** The change in its normal speed from a unit impulse at an earlier point. These follow it in memory. */
  @inline coupling(earlier: i32): v128 {
    return after<Point, Vec3>(this).component(earlier);
  }
  @inline setCoupling(earlier: i32, value: v128): void {
    after<Point, Vec3>(this).setComponent(earlier, value);
  }

  /** What the impulses `changes` at the `k` points before this one have added to its speed. */
  @inline addedSpeed(k: i32, changes: Vec3): v128 {
    let speed = this.coupling(0) * changes.x;
    if (k > 1) speed = speed + this.coupling(1) * changes.y;
    if (k > 2) speed = speed + this.coupling(2) * changes.z;
    return speed;
  }
}

/** Friction acts once for a manifold: along two tangents u and v at its centre, and about its normal. */
@unmanaged
export class Friction {
  coefficient: v128;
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
}

/** What few bundles need, or only at the ends of the step. */
@unmanaged
export class Rarities extends Records {
  /** -1 where a and b are the other way round in the manifold, and 1 elsewhere. */
  sign: v128;
  /** The slip that friction drives towards. */
  surfaceU: v128;
  surfaceV: v128;
  restitution: v128;
  rollingArm: v128;
  rollingMass: v128;

  /** The manifolds, by their offsets from row 0. */
  @inline get rows(): Records {
    return this;
  }
  @inline get rollingImpulse(): Vec3 {
    return after<Rarities, Vec3>(this);
  }
  /** For each point, the speed at which it is to leave an impact. Negative where it has none. */
  @inline get rebounds(): Quat {
    return after<Vec3, Quat>(this.rollingImpulse);
  }
  /** For each point, the impulse of that impact. */
  @inline get blows(): Quat {
    return after<Quat, Quat>(this.rebounds);
  }
}

export const RARITIES_BYTES: usize = offsetof<Rarities>() + offsetof<Vec3>() + 2 * offsetof<Quat>();

/* @inline */ const POINTS: usize = offsetof<Contact>() + 2 * offsetof<Records>() + 4 * offsetof<Vec3>();

/** Where point `k` starts, after the points before it and their couplings. */
/* @inline */ function pointOffset(k: i32): usize {
  return POINTS + <usize>k * offsetof<Point>() + <usize>((k * (k - 1)) >> 1) * sizeof<v128>();
}

/* @inline */ export function contactSize(pointCount: i32): usize {
  return pointCount > 1 ? pointOffset(pointCount) : POINTS + offsetof<Point>("u");
}

@unmanaged
export class Contact {
  /** The most that any lane has. */
  pointCount: i32;
  /** Of `Trait`. */
  traits: u32;
  /** Its number among the bundles. */
  index: i32;
  /** The next bundle that takes part in this round of impacts, or 0. */
  nextImpact: usize;
  /** The bundle's unit of mass (kg). */
  unit: v128;
  /** How much deeper a point may be and still be at rest, for each m/s that its impulse gives it (s). */
  give: v128;

  @inline get a(): Lanes {
    return after<Contact, Lanes>(this);
  }
  @inline get b(): Lanes {
    return after<Records, Lanes>(this.a);
  }
  @inline get normal(): Vec3 {
    return after<Records, Vec3>(this.b);
  }
  /** The first tangent. */
  @inline get u(): Vec3 {
    return after<Vec3, Vec3>(this.normal);
  }
  /** The second tangent. It is worked out at each call. */
  @inline get v(): Vec3 {
    return this.normal.cross(this.u);
  }
  /** From each centre of mass to the centre of the points. */
  @inline get armA(): Vec3 {
    return after<Vec3, Vec3>(this.u);
  }
  @inline get armB(): Vec3 {
    return after<Vec3, Vec3>(this.armA);
  }
  @inline point(k: i32): Point {
    return changetype<Point>(changetype<usize>(this) + pointOffset(k));
  }
  @inline get friction(): Friction {
    return changetype<Friction>(frictions.lineAt(0) + <usize>this.index * offsetof<Friction>());
  }
  @inline get rarities(): Rarities {
    return changetype<Rarities>(rarities.lineAt(0) + <usize>this.index * RARITIES_BYTES);
  }

  /** The velocity of b relative to a at the centre. */
  @inline slip(a: Motion, b: Motion, paired: bool): Vec3 {
    const slip = b.atArm(this.armB);
    if (paired) slip.subtract(a.atArm(this.armA));
    return slip;
  }

  /** The spin of b relative to a about `u` and `v`, which single points leave at zero, and its speed along the normal. */
  @inline relative(a: Motion, b: Motion, v: Vec3, paired: bool): Vec3 {
    const relative = vec3(zero4(), zero4(), this.slip(a, b, paired).dot(this.normal));
    if (this.pointCount > 1) {
      const spin = b.spinAgainst(a, paired);
      relative.x = spin.dot(this.u);
      relative.y = spin.dot(v);
    }
    return relative;
  }

  /** The normal speed of point `k`, after the impulses `changes` at those before it. */
  @inline speedAt(k: i32, relative: Vec3, changes: Vec3): v128 {
    const point = this.point(k);
    if (k > 0) return point.speed(relative) + point.addedSpeed(k, changes);
    return this.pointCount > 1 ? point.speed(relative) : relative.z;
  }

  /** What the impulses `changes` at the points after point `k` have added to its normal speed. It is not the last. */
  @inline laterSpeedAt(k: i32, changes: Quat): v128 {
    let speed = this.point(k + 1).coupling(k) * changes.component(k + 1);
    if (k < 2 && this.pointCount > k + 2) speed = speed + this.point(k + 2).coupling(k) * changes.component(k + 2);
    if (k < 1 && this.pointCount > 3) speed = speed + this.point(3).coupling(0) * changes.w;
    return speed;
  }

  /** The sum of an impulse at each point: its moments about `u` and `v`, and its size. */
  @inline sum(impulses: Quat): Vec3 {
    const total = vec3(zero4(), zero4(), impulses.x);
    if (this.pointCount > 1) {
      total.x = this.point(0).v * impulses.x;
      total.y = -(this.point(0).u * impulses.x);
      this.point(1).addTo(total, impulses.y);
      if (this.pointCount > 2) this.point(2).addTo(total, impulses.z);
      if (this.pointCount > 3) this.point(3).addTo(total, impulses.w);
    }
    return total;
  }

  @inline mobilityOf(side: Lanes): Mobility {
    return side.mobility((this.traits & Trait.locked) !== 0);
  }

  /** A `sum` and a `twist` about the normal as an impulse and a moment in world axes, and in kilograms. */
  @inline wrench(total: Vec3, twist: v128, v: Vec3, twisted: bool): Motion {
    const wrench = temporary<Motion>();
    wrench.linear.copy(this.normal * (total.z * this.unit));
    wrench.angular.clear();
    if (this.pointCount > 1) {
      wrench.angular.copy(this.u * (total.x * this.unit));
      wrench.angular.addScaled(v, total.y * this.unit);
      if (twisted) wrench.angular.addScaled(this.normal, twist * this.unit);
    }
    return wrench;
  }

  /** Applies a `wrench` to the motions, and writes them to a field of the bodies. */
  @inline press(field: usize, a: Motion, b: Motion, wrench: Motion, paired: bool): void {
    this.mobilityOf(this.b).pushAndTurn(b, this.armB, wrench);
    this.b.setMotion(field, b);
    if (!paired || this.traits & Trait.anchored) return;
    this.mobilityOf(this.a).pullAndTurn(a, this.armA, wrench);
    this.a.setMotion(field, a);
  }
}
