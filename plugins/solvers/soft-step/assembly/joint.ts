// A bundle of four joints with one signature. Impulses act on b, in the bundle's unit of mass.
// Three locked linear coordinates make the pin, a block of 3 by 3. Every other coordinate in use is a row.
// A pass works on the relative motion of the two bodies alone, and applies the sum of its impulses to them once.

import { after, temporary } from "@trunnion/simd/temporaries";
import { Factors } from "@trunnion/simd/wide-matrices";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, Vec3 } from "@trunnion/simd/wide-vectors";
import { Term } from "layout";
import { Lanes, Mobility, Motion, VELOCITY } from "./side";
import { allRows, rowsWithDrives, Use } from "./signature";

/** A bounded force that draws a coordinate's speed to `goal`: a motor, damping or friction. */
@unmanaged
export class Drive {
  /** The speed at which it would exert no force in this substep. */
  goal: v128;
  /** The speed that it falls short by, for each unit of impulse. */
  compliance: v128;
  limit: v128;
  impulse: v128;
}

/** A motor's goal is `speed + pull (target - x)`. */
@unmanaged
export class Aim {
  speed: v128;
  pull: v128;
  target: v128;
}

const ROW_BYTES: usize = offsetof<Row>() + 2 * offsetof<Motion>();
const DRIVES_BYTES: usize = offsetof<Aim>() + (Term.count - 1) * offsetof<Drive>();

/** One coordinate. */
@unmanaged
export class Row {
  /** Of `JointAxis`, or one of the three from `SPIN_AXIS` on. */
  axis: i32;
  /** Of `Use`. */
  uses: u32;
  /** The coordinate. A twist counts from its value at the start of the step, and so do its bounds and its target. */
  value: v128;
  lower: v128;
  upper: v128;
  /** What a lock must push out, once the locks before it have done their part. */
  error: v128;
  inverseMass: v128;
  mass: v128;
  /** Of the lock or the limits. */
  impulse: v128;
  /** The angle of the twist at the start of the step, up to whole turns. */
  origin: v128;

  /** The impulse, and the moment about the anchor of b, of one unit along it. Its work on a `relative` is the speed. */
  @inline get wrench(): Motion {
    return after<Row, Motion>(this);
  }
  /** What that adds to `relative`. */
  @inline get response(): Motion {
    return after<Motion, Motion>(this.wrench);
  }
  /** Only a row that is driven or resisted has an aim and drives. */
  @inline get hasDrives(): bool {
    return (this.uses & (Use.driven | Use.resisted)) !== 0;
  }
  @inline get aim(): Aim {
    return changetype<Aim>(changetype<usize>(this) + ROW_BYTES);
  }
  /** For a `Term` other than the bound. */
  @inline drive(term: i32): Drive {
    return changetype<Drive>(changetype<usize>(after<Aim, Drive>(this.aim)) + (term - Term.motor) * offsetof<Drive>());
  }
  @inline get next(): Row {
    return changetype<Row>(changetype<usize>(this) + ROW_BYTES + (this.hasDrives ? DRIVES_BYTES : 0));
  }

  /** The sum of its terms' impulses. */
  @inline total(): v128 {
    if (!this.hasDrives) return this.impulse;
    return (
      this.impulse +
      this.drive(Term.motor).impulse +
      this.drive(Term.damping).impulse +
      this.drive(Term.friction).impulse
    );
  }
}

const END_BYTES: usize = 2 * offsetof<Records>() + 2 * offsetof<Vec3>();

/** As `Lanes` it is where the bodies are read. */
@unmanaged
export class End extends Lanes {
  /** Where they are written: an immovable body, which lanes and threads may share, is not. */
  @inline get targets(): Lanes {
    return after<Records, Lanes>(this);
  }
  /** From the centre of mass to where the joint acts. */
  @inline get arm(): Vec3 {
    return after<Records, Vec3>(this.targets);
  }
  /** The arm to its anchor, in the body's axes. */
  @inline get anchor(): Vec3 {
    return after<Vec3, Vec3>(this.arm);
  }

  @inline setVelocity(velocity: Motion): void {
    this.targets.setMotion(VELOCITY, velocity);
  }
}

const JOINT_BYTES: usize =
  offsetof<Joint>() + offsetof<Records>() + 2 * END_BYTES + 4 * offsetof<Vec3>() + offsetof<Factors>();
const FRAMES_BYTES: usize = 3 * offsetof<Quat>() + offsetof<Vec3>();

@unmanaged
export class Joint {
  signature: u32;
  size: usize;
  /** The mask of its rows. */
  axes: u32;
  /** Whether some body has a lock on translation. */
  locked: bool;
  /** The bundle's unit of mass (kg). */
  unit: v128;
  /** The share of their effective mass that locks and limits use: below 1 on a light body with very many joints. */
  share: v128;

  /** The rows of `joints`. */
  @inline get rows(): Records {
    return after<Joint, Records>(this);
  }
  @inline get a(): End {
    return after<Records, End>(this.rows);
  }
  @inline get b(): End {
    return changetype<End>(changetype<usize>(this.a) + END_BYTES);
  }
  /** From the centre of mass of a to that of b. */
  @inline get span(): Vec3 {
    return changetype<Vec3>(changetype<usize>(this.b) + END_BYTES);
  }
  /** From the anchor of a to that of b. */
  @inline get offset(): Vec3 {
    return after<Vec3, Vec3>(this.span);
  }
  @inline get pinImpulse(): Vec3 {
    return after<Vec3, Vec3>(this.offset);
  }
  /** The linear impulse of the step so far. */
  @inline get totalPush(): Vec3 {
    return after<Vec3, Vec3>(this.pinImpulse);
  }
  /** Of the matrix that takes an impulse at the anchors to their relative velocity. */
  @inline get pin(): Factors {
    return after<Vec3, Factors>(this.totalPush);
  }

  /** What follows is there only for a joint with rows. */
  @inline get hasRows(): bool {
    return this.size > JOINT_BYTES;
  }
  /** The rotation of each frame in its body. */
  @inline get frameA(): Quat {
    return changetype<Quat>(changetype<usize>(this) + JOINT_BYTES);
  }
  @inline get frameB(): Quat {
    return after<Quat, Quat>(this.frameA);
  }
  /** Where a ball's motors draw frame b, in frame a. */
  @inline get target(): Quat {
    return after<Quat, Quat>(this.frameB);
  }
  /** The angular impulse of the step so far, about the anchor of b. */
  @inline get totalTorque(): Vec3 {
    return after<Quat, Vec3>(this.target);
  }
  /** Locked rows come first. */
  @inline get firstRow(): Row {
    return after<Vec3, Row>(this.totalTorque);
  }
  @inline owns(row: Row): bool {
    return changetype<usize>(row) < changetype<usize>(this) + this.size;
  }

  /** In kilograms, unlike the rest of the bundle. */
  @inline mobilityOf(end: End): Mobility {
    return end.mobility(this.locked);
  }

  /** How the anchors part, and the spin of b against a. */
  @inline relative(a: Motion, b: Motion): Motion {
    const relative = temporary<Motion>();
    relative.linear.copy(b.atArm(this.b.arm) - a.atArm(this.a.arm));
    relative.angular.copy(b.angular - a.angular);
    return relative;
  }

  /** The sum of the impulses of the pin and of every row. */
  @inline load(): Motion {
    const load = temporary<Motion>();
    load.linear.copy(this.pinImpulse);
    load.angular.clear();
    for (let row = this.firstRow; this.owns(row); row = row.next) load.addTimes(row.wrench, row.total());
    return load;
  }

  /** Applies an impulse, and a moment if it `turns`, to the velocities, and writes them to the bodies. */
  @inline apply(a: Motion, b: Motion, inUnits: Motion, turns: bool): void {
    const wrench = temporary<Motion>();
    wrench.linear.copy(inUnits.linear * this.unit);
    wrench.angular.clear();
    if (turns) wrench.angular.copy(inUnits.angular * this.unit);
    this.mobilityOf(this.a).pullAndTurn(a, this.a.arm, wrench);
    this.a.setVelocity(a);
    this.mobilityOf(this.b).pushAndTurn(b, this.b.arm, wrench);
    this.b.setVelocity(b);
  }

  /** Counts a substep's impulse towards the force and torque that are reported. */
  @inline tally(load: Motion): void {
    this.totalPush.add(load.linear);
    if (this.hasRows) this.totalTorque.add(load.angular);
  }
}

export function jointSize(signature: u32): usize {
  const rows = allRows(signature);
  const withDrives = rowsWithDrives(signature);
  return (
    JOINT_BYTES + (rows ? FRAMES_BYTES : 0) + <usize>popcnt(rows) * ROW_BYTES + <usize>popcnt(withDrives) * DRIVES_BYTES
  );
}
