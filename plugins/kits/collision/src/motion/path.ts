import { BodyFlag, type State } from "@trunnion/core";
import { Frame } from "../frame.js";
import { Vector } from "../vector.js";

/** How a collider moves over one step: its body's centre along a line, its rotation by normalised lerp. */
export class Path {
  /** Of the body's centre of mass. */
  readonly start = new Vector();
  readonly travel = new Vector();
  /** The axis of the turn, times the greatest rate that the lerp reaches (rad per step). */
  readonly spin = new Vector();
  /** How far the surface moves for each radian (m). */
  lever = 0;
  /** No point of the surface strays further than this from the chord between its ends (m). */
  bow = 0;
  moving = false;

  /** The collider about the centre of mass, in the body's axes. Of one that stands still, in the world's. */
  private readonly local = new Frame();
  private readonly body = new Frame();
  private readonly rotations = new Float64Array(8);
  private readonly pose = new Float64Array(7);
  private readonly u = new Vector();

  load({ bodies, colliders }: State, collider: number): this {
    const { local, rotations: q, start, u } = this;
    const body = colliders.columns.body[collider];
    const { flags, center, previousCenter, rotation, previousRotation, localCenter, lever } = bodies.columns;
    this.moving = (flags[body] & BodyFlag.awake) !== 0;
    if (!this.moving) {
      start.copy(local.read(colliders.columns.pose, 7 * collider).origin);
      this.travel.set(0, 0, 0);
      this.spin.set(0, 0, 0);
      this.lever = 0;
      this.bow = 0;
      return this;
    }
    local.read(colliders.columns.localPose, 7 * collider);
    local.origin.difference(local.origin, u.read(localCenter, 3 * body));
    this.travel.difference(u.read(center, 3 * body), start.read(previousCenter, 3 * body));
    let cosine = 0;
    for (let i = 0; i < 4; i++) cosine += previousRotation[4 * body + i] * rotation[4 * body + i];
    for (let i = 0; i < 4; i++) {
      q[i] = previousRotation[4 * body + i];
      q[4 + i] = cosine < 0 ? -rotation[4 * body + i] : rotation[4 * body + i];
    }
    // The lerp is fastest halfway, at 4 tan(angle / 4), and its angular acceleration is under a third of that squared.
    const spin = this.spin.set(
      q[3] * q[4] - q[7] * q[0] + q[1] * q[6] - q[2] * q[5],
      q[3] * q[5] - q[7] * q[1] + q[2] * q[4] - q[0] * q[6],
      q[3] * q[6] - q[7] * q[2] + q[0] * q[5] - q[1] * q[4],
    );
    spin.scaled(spin, 4 / (1 + Math.abs(cosine)));
    this.lever = lever[body];
    this.bow = (this.lever * spin.dot(spin)) / 6;
    return this;
  }

  /** Writes the collider's frame at the fraction `t` of the step. */
  place(t: number, out: Frame): Frame {
    const { local, rotations: q, pose } = this;
    if (!this.moving) {
      out.copy(local).origin.copy(this.start);
      return out;
    }
    let squared = 0;
    for (let i = 0; i < 4; i++) {
      pose[3 + i] = q[i] + t * (q[4 + i] - q[i]);
      squared += pose[3 + i] * pose[3 + i];
    }
    const scale = 1 / Math.sqrt(squared);
    for (let i = 3; i < 7; i++) pose[i] *= scale;
    this.u.along(this.start, this.travel, t).write(pose, 0);
    const body = this.body.read(pose, 0);
    body.pointOut(local.origin, out.origin);
    body.directionOut(local.x, out.x);
    body.directionOut(local.y, out.y);
    body.directionOut(local.z, out.z);
    return out;
  }

  /** The most that turning moves the surface along a unit vector, in a whole step. */
  swing(direction: Vector): number {
    return this.lever * this.u.cross(this.spin, direction).length();
  }
}
