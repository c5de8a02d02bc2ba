// Four symmetric 3 by 3 matrices at once, one in each lane.
import { max4, splat } from "./lanes";
import { temporary } from "./temporaries";
import { inverseOrZero } from "./wide-numbers";
import { Vec3, vec3 } from "./wide-vectors";

/** Rounding leaves a pivot no more exact than this share of its diagonal entry. */
const LEAST_PIVOT: f32 = 1e-6;

@unmanaged
export class Sym3 {
  xx: v128;
  yy: v128;
  zz: v128;
  xy: v128;
  xz: v128;
  yz: v128;

  @inline set(xx: v128, yy: v128, zz: v128, xy: v128, xz: v128, yz: v128): void {
    this.xx = xx;
    this.yy = yy;
    this.zz = zz;
    this.xy = xy;
    this.xz = xz;
    this.yz = yz;
  }
  @inline scale(s: v128): void {
    this.set(this.xx * s, this.yy * s, this.zz * s, this.xy * s, this.xz * s, this.yz * s);
  }
  @inline trace(): v128 {
    return this.xx + this.yy + this.zz;
  }
  @inline @operator("+") plus(m: Sym3): Sym3 {
    const sum = temporary<Sym3>();
    sum.set(this.xx + m.xx, this.yy + m.yy, this.zz + m.zz, this.xy + m.xy, this.xz + m.xz, this.yz + m.yz);
    return sum;
  }
  @inline @operator("*") times(v: Vec3): Vec3 {
    const x = v.x;
    const y = v.y;
    const z = v.z;
    return vec3(
      this.xx * x + this.xy * y + this.xz * z,
      this.xy * x + this.yy * y + this.yz * z,
      this.xz * x + this.yz * y + this.zz * z,
    );
  }

  /** No eigenvalue exceeds this (Gershgorin). It is exact for a diagonal matrix. */
  @inline eigenvalueBound(): v128 {
    const xy = f32x4.abs(this.xy);
    const xz = f32x4.abs(this.xz);
    const yz = f32x4.abs(this.yz);
    return max4(max4(this.xx + xy + xz, this.yy + xy + yz), this.zz + xz + yz);
  }

  /** `[r]ᵀ M [r]`, where `[r] v = r × v`. For an inverse inertia, how a point at the arm `r` yields to an impulse. */
  @inline atArm(r: Vec3): Sym3 {
    const x = r.x;
    const y = r.y;
    const z = r.z;
    // The entries of M [r] that the symmetric result needs.
    const xx = this.xy * z - this.xz * y;
    const yx = this.yy * z - this.yz * y;
    const zx = this.yz * z - this.zz * y;
    const xy = this.xz * x - this.xx * z;
    const zy = this.zz * x - this.xz * z;
    const yy = this.yz * x - this.xy * z;
    const xz = this.xx * y - this.xy * x;
    const yz = this.xy * y - this.yy * x;
    const result = temporary<Sym3>();
    result.set(z * yx - y * zx, x * zy - z * xy, y * xz - x * yz, x * zx - z * xx, y * xx - x * yx, y * xy - x * yy);
    return result;
  }
}

/** The factors L D Lᵀ of a positive semi-definite matrix. Along an axis where the matrix is zero, so is a solution. */
@unmanaged
export class Factors {
  inverseX: v128;
  inverseY: v128;
  inverseZ: v128;
  yx: v128;
  zx: v128;
  zy: v128;

  @inline factor(m: Sym3): void {
    const least = splat(LEAST_PIVOT);
    this.inverseX = inverseOrZero(m.xx);
    this.yx = m.xy * this.inverseX;
    this.zx = m.xz * this.inverseX;
    this.inverseY = inverseOrZero(max4(m.yy - this.yx * m.xy, least * m.yy));
    const rest = m.yz - this.zx * m.xy;
    this.zy = rest * this.inverseY;
    this.inverseZ = inverseOrZero(max4(m.zz - this.zx * m.xz - this.zy * rest, least * m.zz));
  }

  @inline scaleInverse(s: v128): void {
    this.inverseX = this.inverseX * s;
    this.inverseY = this.inverseY * s;
    this.inverseZ = this.inverseZ * s;
  }

  /** The vector that the matrix takes to `b`. */
  @inline solve(b: Vec3): Vec3 {
    const forwardY = b.y - this.yx * b.x;
    const z = (b.z - this.zx * b.x - this.zy * forwardY) * this.inverseZ;
    const y = forwardY * this.inverseY - this.zy * z;
    return vec3(b.x * this.inverseX - this.yx * y - this.zx * z, y, z);
  }
}
