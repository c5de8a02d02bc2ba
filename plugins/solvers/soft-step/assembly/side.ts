// One side of a bundle: the four bodies, how they yield to an impulse, and their velocities while it is solved.
import { choose, splat } from "@trunnion/simd/lanes";
import { after, temporary } from "@trunnion/simd/temporaries";
import { Sym3 } from "@trunnion/simd/wide-matrices";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Vec3 } from "@trunnion/simd/wide-vectors";
import { Body, bodyOf, sink } from "./bodies";
import { Step } from "./step";

/** A velocity, or a displacement. */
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

  /** The motion of the point at the end of `arm`. */
  @inline atArm(arm: Vec3): Vec3 {
    const result = this.angular.cross(arm);
    result.add(this.linear);
    return result;
  }
}

export const SIDE_BYTES: usize = 2 * offsetof<Records>() + 2 * offsetof<Vec3>() + offsetof<Sym3>();

/** As `Records` it is where the bodies are read. */
@unmanaged
export class Side extends Records {
  /** Where they are written. */
  @inline get targets(): Records {
    return after<Records, Records>(this);
  }
  /** Along each world axis. */
  @inline get inverseMass(): Vec3 {
    return after<Records, Vec3>(this.targets);
  }
  /** From the centre of mass to where friction, or the joint, acts. */
  @inline get arm(): Vec3 {
    return after<Vec3, Vec3>(this.inverseMass);
  }
  @inline get inverseInertia(): Sym3 {
    return after<Vec3, Sym3>(this.arm);
  }

  @inline attach(step: Step, lane: i32, mover: i32): void {
    const body = changetype<usize>(bodyOf(mover));
    this.setAt(lane, body);
    this.targets.setAt(lane, mover < step.constrained ? body : changetype<usize>(sink()));
  }

  @inline gatherMasses(): void {
    this.gather(offsetof<Body>("inverseMass"), this.inverseMass);
    const diagonal = changetype<Vec3>(this.inverseInertia);
    this.gather(offsetof<Body>("diagonal"), diagonal);
    this.gather(offsetof<Body>("offDiagonal"), after<Vec3, Vec3>(diagonal));
  }

  /** The two fields of each body from `field` on. */
  @inline motion(field: usize): Motion {
    const result = temporary<Motion>();
    this.gather(field, result.linear);
    this.gather(field + sizeof<v128>(), result.angular);
    return result;
  }
  @inline setMotion(field: usize, motion: Motion): void {
    this.targets.scatter(field, motion.linear);
    this.targets.scatter(field + sizeof<v128>(), motion.angular);
  }

  @inline velocity(): Motion {
    return this.motion(offsetof<Body>("linear"));
  }
  @inline setVelocity(velocity: Motion): void {
    this.setMotion(offsetof<Body>("linear"), velocity);
  }
  /** Of the last substep. */
  @inline displacement(): Motion {
    return this.motion(offsetof<Body>("shift"));
  }

  /** Applies an impulse at `arm`. */
  @inline push(velocity: Motion, impulse: Vec3): void {
    velocity.linear.add(this.inverseMass.timesEach(impulse));
    velocity.angular.add(this.inverseInertia * this.arm.cross(impulse));
  }
  /** Applies the opposite of an impulse at `arm`. */
  @inline pull(velocity: Motion, impulse: Vec3): void {
    velocity.linear.subtract(this.inverseMass.timesEach(impulse));
    velocity.angular.subtract(this.inverseInertia * this.arm.cross(impulse));
  }
}

/**
 * Gathers the inverse masses of both sides, and returns the unit of mass that they are then given in (kg). In a unit
 * near the constraint's own mass an impulse is about a speed, so its square fits an f32 whatever the bodies weigh.
 */
/* @inline */ export function weigh(a: Side, b: Side, withA: bool): v128 {
  b.gatherMasses();
  let linear = b.inverseMass.x + b.inverseMass.y + b.inverseMass.z;
  let angular = b.inverseInertia.trace();
  if (withA) {
    a.gatherMasses();
    linear = linear + a.inverseMass.x + a.inverseMass.y + a.inverseMass.z;
    angular = angular + a.inverseInertia.trace();
  }
  const unit = splat(1) / choose(linear > zero4(), linear, choose(angular > zero4(), angular, splat(1)));
  b.inverseMass.scale(unit);
  b.inverseInertia.scale(unit);
  if (withA) {
    a.inverseMass.scale(unit);
    a.inverseInertia.scale(unit);
  }
  return unit;
}
