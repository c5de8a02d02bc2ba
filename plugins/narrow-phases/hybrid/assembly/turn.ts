import { axisX, axisY, combine, cross, gatherX, gatherY, gatherZ, xyz } from "@trunnion/simd/xyz";

/** B's rotation in the pair's frame, as a matrix. */
@unmanaged
export class Turn {
  /** B's axes in the pair's frame. */
  x: v128;
  y: v128;
  z: v128;
  /** The pair's axes in B's frame. */
  rowX: v128;
  rowY: v128;
  rowZ: v128;

  @inline setRotation(rotation: v128): void {
    const x = axisX(rotation);
    const y = axisY(rotation);
    const z = cross(x, y);
    this.x = x;
    this.y = y;
    this.z = z;
    this.rowX = xyz(gatherX(x, y, z, z));
    this.rowY = xyz(gatherY(x, y, z, z));
    this.rowZ = xyz(gatherZ(x, y, z, z));
  }

  @inline towardsB(a: v128): v128 {
    return combine(this.rowX, this.rowY, this.rowZ, a);
  }
}
