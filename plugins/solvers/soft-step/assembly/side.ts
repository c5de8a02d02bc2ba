// One side of a bundle: the four bodies, how they yield to an impulse, and their velocities while it is solved.
import { choose, splat } from "@trunnion/simd/lanes";
import { after, temporary } from "@trunnion/simd/temporaries";
import { Sym3 } from "@trunnion/simd/wide-matrices";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, Vec3 } from "@trunnion/simd/wide-vectors";
import { Body } from "./bodies";

/* @inline */ export const VELOCITY: usize = offsetof<Body>("linear");

/** A velocity, a displacement, or an impulse with a moment. */
@unmanaged
export class Motion extends Vec3 {
  angularX: v128;
  angularY: v128;
  angularZ: v128;

  @inline get linear(): Vec3 {
    return this;
  }
  @inline get angular(): Vec3 {
    return after<Vec3, Vec3>(this);
  }

  @inline zero(): void {
    this.linear.clear();
    this.angular.clear();
  }
  @inline addTimes(other: Motion, factor: v128): void {
    this.linear.addScaled(other.linear, factor);
    this.angular.addScaled(other.angular, factor);
  }
  /** The work that this impulse and moment do on a motion. */
  @inline work(motion: Motion): v128 {
    return this.linear.dot(motion.linear) + this.angular.dot(motion.angular);
  }

  /** The motion of the point at the end of `arm`. */
  @inline atArm(arm: Vec3): Vec3 {
    return this.linear + this.angular.cross(arm);
  }

  /** Its spin relative to `other`, which is at rest unless `moving`. */
  @inline spinAgainst(other: Motion, moving: bool): Vec3 {
    const spin = temporary<Vec3>();
    spin.copy(this.angular);
    if (moving) spin.subtract(other.angular);
    return spin;
  }
}

/** How bodies yield to an impulse. As a `Vec3` it is the inverse mass along each world axis. */
@unmanaged
export class Mobility extends Vec3 {
  xx: v128;
  yy: v128;
  zz: v128;
  xy: v128;
  xz: v128;
  yz: v128;

  @inline get inverseMass(): Vec3 {
    return this;
  }
  @inline get inverseInertia(): Sym3 {
    return after<Vec3, Sym3>(this);
  }

  /** Applies an impulse at `arm`. */
  @inline push(velocity: Motion, arm: Vec3, impulse: Vec3): void {
    velocity.linear.add(this.inverseMass.timesEach(impulse));
    velocity.angular.add(this.inverseInertia * arm.cross(impulse));
  }
  /** Applies the opposite. */
  @inline pull(velocity: Motion, arm: Vec3, impulse: Vec3): void {
    velocity.linear.subtract(this.inverseMass.timesEach(impulse));
    velocity.angular.subtract(this.inverseInertia * arm.cross(impulse));
  }
  /** Applies an impulse at `arm`, and a moment. */
  @inline pushAndTurn(velocity: Motion, arm: Vec3, wrench: Motion): void {
    velocity.linear.add(this.inverseMass.timesEach(wrench.linear));
    velocity.angular.add(this.inverseInertia * (arm.cross(wrench.linear) + wrench.angular));
  }
  /** Applies the opposite. */
  @inline pullAndTurn(velocity: Motion, arm: Vec3, wrench: Motion): void {
    velocity.linear.subtract(this.inverseMass.timesEach(wrench.linear));
    velocity.angular.subtract(this.inverseInertia * (arm.cross(wrench.linear) + wrench.angular));
  }

  @inline inUnit(unit: v128): void {
    this.inverseMass.scale(unit);
    this.inverseInertia.scale(unit);
  }
}

/**
 * A unit of mass near that of a constraint (kg), from the sums of its inverse masses and inertias. In it an impulse is
 * about a speed, so its square fits an f32 whatever the bodies weigh.
 */
/* @inline */ export function unitOf(a: Mobility, b: Mobility): v128 {
  const linear = a.x + a.y + a.z + b.x + b.y + b.z;
  const angular = a.inverseInertia.trace() + b.inverseInertia.trace();
  return splat(1) / choose(linear > zero4(), linear, choose(angular > zero4(), angular, splat(1)));
}

/** A body for each lane. */
@unmanaged
export class Lanes extends Records {
  /** Unless a body is `locked`, all of it is in the line of the cache that holds the velocity. */
  @inline mobility(locked: bool): Mobility {
    const result = temporary<Mobility>();
    const diagonal = temporary<Quat>();
    const held = this.held();
    held.gatherFour(offsetof<Body>("diagonal"), diagonal);
    held.gather(offsetof<Body>("xy"), after<Vec3, Vec3>(changetype<Vec3>(result.inverseInertia)));
    changetype<Vec3>(result.inverseInertia).copy(diagonal);
    result.set(diagonal.w, diagonal.w, diagonal.w);
    if (locked) held.gather(offsetof<Body>("inverseMass"), result);
    return result;
  }

  /** The two fields of each body from `field` on. */
  @inline motion(field: usize): Motion {
    const result = temporary<Motion>();
    const held = this.held();
    held.gather(field, result.linear);
    held.gather(field + sizeof<v128>(), result.angular);
    return result;
  }
  @inline setMotion(field: usize, motion: Motion): void {
    this.scatterTwo(field, motion.linear, motion.angular);
  }

  @inline velocity(): Motion {
    return this.motion(VELOCITY);
  }
  /** Of the last substep. */
  @inline displacement(): Motion {
    return this.motion(offsetof<Body>("shift"));
  }
}
