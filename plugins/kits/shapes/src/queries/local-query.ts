import { NONE, rotateInto } from "@trunnion/core";

/**
 * A ray or a point in a shape's frame, and what was found for it. Numbers travel between the steps of a test in one of
 * these, as JavaScript engines allocate a box for each float that is passed to a function or returned from one.
 */
export class LocalQuery {
  /** The point, or the ray's origin. */
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;
  /** The ray's unit direction. */
  dx = Number.NaN;
  dy = Number.NaN;
  dz = Number.NaN;
  /** The greatest distance that is wanted, and then the one that was found. */
  distance = Number.NaN;
  /** Out of the shape, of any length but 0. */
  nx = Number.NaN;
  ny = Number.NaN;
  nz = Number.NaN;
  triangle = NONE;

  /** Takes an answer unless it is too far, and tells whether it did. */
  found(distance: number, nx: number, ny: number, nz: number): boolean {
    if (!(distance <= this.distance)) return false;
    this.distance = distance;
    this.nx = nx;
    this.ny = ny;
    this.nz = nz;
    return true;
  }

  /** Takes the answer for a ray that starts inside. Its normal opposes it. */
  inside(): boolean {
    return this.found(0, -this.dx, -this.dy, -this.dz);
  }

  /** Sets the point from one in the world, for a shape at the pose that starts at `poses[at]`. */
  setPoint(poses: Float64Array, at: number, point: Float64Array): void {
    const qx = poses[at + 3];
    const qy = poses[at + 4];
    const qz = poses[at + 5];
    const qw = poses[at + 6];
    const x = point[0] - poses[at];
    const y = point[1] - poses[at + 1];
    const z = point[2] - poses[at + 2];
    const tx = 2 * (qz * y - qy * z);
    const ty = 2 * (qx * z - qz * x);
    const tz = 2 * (qy * x - qx * y);
    this.x = x + qw * tx + qz * ty - qy * tz;
    this.y = y + qw * ty + qx * tz - qz * tx;
    this.z = z + qw * tz + qy * tx - qx * ty;
    this.triangle = NONE;
  }

  /** Sets the direction likewise. */
  setDirection(poses: Float64Array, at: number, direction: Float64Array): void {
    const qx = poses[at + 3];
    const qy = poses[at + 4];
    const qz = poses[at + 5];
    const qw = poses[at + 6];
    const x = direction[0];
    const y = direction[1];
    const z = direction[2];
    const tx = 2 * (qz * y - qy * z);
    const ty = 2 * (qx * z - qz * x);
    const tz = 2 * (qy * x - qx * y);
    this.dx = x + qw * tx + qz * ty - qy * tz;
    this.dy = y + qw * ty + qx * tz - qz * tx;
    this.dz = z + qw * tz + qy * tx - qx * ty;
  }

  /** Writes the normal as a unit vector in the world. */
  getNormal(poses: Float64Array, at: number, out: Float64Array): void {
    const { nx, ny, nz } = this;
    const length = Math.sqrt(nx * nx + ny * ny + nz * nz);
    rotateInto(poses, at + 3, nx / length, ny / length, nz / length, out, 0);
  }
}
