import { Vector } from "./vector.js";

/** A position and three axes, given in an outer frame. */
export class Frame {
  readonly origin = new Vector();
  readonly x = new Vector().set(1, 0, 0);
  readonly y = new Vector().set(0, 1, 0);
  readonly z = new Vector().set(0, 0, 1);

  /** Takes the position and the quaternion that start at `poses[at]`. */
  read(poses: Float64Array, at: number): this {
    const x = poses[at + 3];
    const y = poses[at + 4];
    const z = poses[at + 5];
    const w = poses[at + 6];
    this.origin.read(poses, at);
    this.x.x = 1 - 2 * (y * y + z * z);
    this.x.y = 2 * (x * y + z * w);
    this.x.z = 2 * (x * z - y * w);
    this.y.x = 2 * (x * y - z * w);
    this.y.y = 1 - 2 * (x * x + z * z);
    this.y.z = 2 * (y * z + x * w);
    this.z.x = 2 * (x * z + y * w);
    this.z.y = 2 * (y * z - x * w);
    this.z.z = 1 - 2 * (x * x + y * y);
    return this;
  }

  /** Becomes the outer frame itself. */
  reset(): this {
    this.origin.set(0, 0, 0);
    this.x.set(1, 0, 0);
    this.y.set(0, 1, 0);
    this.z.set(0, 0, 1);
    return this;
  }

  copy(frame: Frame): this {
    this.origin.copy(frame.origin);
    this.x.copy(frame.x);
    this.y.copy(frame.y);
    this.z.copy(frame.z);
    return this;
  }

  /** Becomes `frame` as seen from `base`, which is not this one. */
  relative(frame: Frame, base: Frame): this {
    base.pointIn(frame.origin, this.origin);
    base.directionIn(frame.x, this.x);
    base.directionIn(frame.y, this.y);
    base.directionIn(frame.z, this.z);
    return this;
  }

  /** From the outer frame into this one. */
  directionIn(direction: Vector, out: Vector): Vector {
    const { x, y, z } = this;
    const { x: u, y: v, z: w } = direction;
    out.x = u * x.x + v * x.y + w * x.z;
    out.y = u * y.x + v * y.y + w * y.z;
    out.z = u * z.x + v * z.y + w * z.z;
    return out;
  }

  pointIn(point: Vector, out: Vector): Vector {
    return this.directionIn(out.difference(point, this.origin), out);
  }

  /** From this frame into the outer one. */
  directionOut(direction: Vector, out: Vector): Vector {
    const { x, y, z } = this;
    const u = direction.x;
    const v = direction.y;
    const w = direction.z;
    out.x = u * x.x + v * y.x + w * z.x;
    out.y = u * x.y + v * y.y + w * z.y;
    out.z = u * x.z + v * y.z + w * z.z;
    return out;
  }

  pointOut(point: Vector, out: Vector): Vector {
    const { x, y, z, origin } = this;
    const u = point.x;
    const v = point.y;
    const w = point.z;
    out.x = origin.x + (u * x.x + v * y.x + w * z.x);
    out.y = origin.y + (u * x.y + v * y.y + w * z.y);
    out.z = origin.z + (u * x.z + v * y.z + w * z.z);
    return out;
  }
}
