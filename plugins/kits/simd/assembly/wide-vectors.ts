// Four vectors or quaternions at once, one in each lane. They are views of memory: operators give temporaries, and
// the methods that return nothing work in place.
import { choose, splat } from "./lanes";
import { temporary } from "./temporaries";
import { laneAt, setLaneAt, where, zero4 } from "./wide-numbers";

/* @inline */ export function vec3(x: v128, y: v128, z: v128): Vec3 {
  const result = temporary<Vec3>();
  result.set(x, y, z);
  return result;
}

/* @inline */ export function quat(x: v128, y: v128, z: v128, w: v128): Quat {
  const result = temporary<Quat>();
  result.set(x, y, z);
  result.w = w;
  return result;
}

/** The rotation of a rotation vector. */
/* @inline */ export function rotationBy(turn: Vec3): Quat {
  // The quaternion lies along (turn / 2, x cot x) for the half-angle x. This is a Padé approximant, good for x ≤ π/2.
  const s = turn.dot(turn) * splat(0.25);
  const k = splat(0.5) - s * (splat(105.0 / 1890) - s * splat(1.0 / 1890));
  const w = splat(1) - s * (splat(420.0 / 945) - s * splat(15.0 / 945));
  const result = quat(turn.x * k, turn.y * k, turn.z * k, w);
  result.normalise();
  return result;
}

@unmanaged
export class Vec3 {
  x: v128;
  y: v128;
  z: v128;

  @inline set(x: v128, y: v128, z: v128): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }
  @inline copy(v: Vec3): void {
    this.set(v.x, v.y, v.z);
  }
  @inline clear(): void {
    this.set(zero4(), zero4(), zero4());
  }
  @inline add(v: Vec3): void {
    this.set(this.x + v.x, this.y + v.y, this.z + v.z);
  }
  @inline subtract(v: Vec3): void {
    this.set(this.x - v.x, this.y - v.y, this.z - v.z);
  }
  @inline scale(s: v128): void {
    this.set(this.x * s, this.y * s, this.z * s);
  }
  @inline addScaled(v: Vec3, s: v128): void {
    this.set(this.x + v.x * s, this.y + v.y * s, this.z + v.z * s);
  }
  @inline subtractScaled(v: Vec3, s: v128): void {
    this.set(this.x - v.x * s, this.y - v.y * s, this.z - v.z * s);
  }
  /** Zeroes the lanes where `mask` is not set. */
  @inline keep(mask: v128): void {
    this.set(where(mask, this.x), where(mask, this.y), where(mask, this.z));
  }
  /** Takes the lanes of `v` where `mask` is set. */
  @inline copyWhere(mask: v128, v: Vec3): void {
    this.set(choose(mask, v.x, this.x), choose(mask, v.y, this.y), choose(mask, v.z, this.z));
  }

  @inline dot(v: Vec3): v128 {
    return this.x * v.x + this.y * v.y + this.z * v.z;
  }
  @inline length(): v128 {
    return f32x4.sqrt(this.dot(this));
  }
  @inline cross(v: Vec3): Vec3 {
    return vec3(this.y * v.z - this.z * v.y, this.z * v.x - this.x * v.z, this.x * v.y - this.y * v.x);
  }
  /** Component by component: the product with a diagonal matrix. */
  @inline timesEach(v: Vec3): Vec3 {
    return vec3(this.x * v.x, this.y * v.y, this.z * v.z);
  }
  @inline @operator("+") plus(v: Vec3): Vec3 {
    return vec3(this.x + v.x, this.y + v.y, this.z + v.z);
  }
  @inline @operator("-") minus(v: Vec3): Vec3 {
    return vec3(this.x - v.x, this.y - v.y, this.z - v.z);
  }
  @inline @operator("*") times(s: v128): Vec3 {
    return vec3(this.x * s, this.y * s, this.z * s);
  }

  /** A unit vector square to this unit vector (Duff et al. 2017). */
  @inline perpendicular(): Vec3 {
    const sign = choose(this.z < zero4(), splat(-1), splat(1));
    const k = this.x / (sign + this.z);
    return vec3(splat(1) - sign * this.x * k, -sign * this.y * k, -sign * this.x);
  }

  @inline component(k: i32): v128 {
    return v128.load(changetype<usize>(this) + <usize>k * sizeof<v128>());
  }
  @inline setComponent(k: i32, value: v128): void {
    v128.store(changetype<usize>(this) + <usize>k * sizeof<v128>(), value);
  }

  /** Component `k` of the vector in one lane. */
  @inline at(lane: i32, k: i32): f32 {
    return laneAt(changetype<usize>(this) + <usize>k * sizeof<v128>(), lane);
  }
  @inline setAt(lane: i32, k: i32, value: f32): void {
    setLaneAt(changetype<usize>(this) + <usize>k * sizeof<v128>(), lane, value);
  }
  @inline setLane(lane: i32, x: f32, y: f32, z: f32): void {
    this.setAt(lane, 0, x);
    this.setAt(lane, 1, y);
    this.setAt(lane, 2, z);
  }
}

/** A rotation, or any four numbers in each lane. */
@unmanaged
export class Quat extends Vec3 {
  w: v128;

  /** What the rotation adds to `v`. */
  @inline displacement(v: Vec3): Vec3 {
    const t = this.cross(v) * splat(2);
    const result = this.cross(t);
    result.addScaled(t, this.w);
    return result;
  }
  @inline rotate(v: Vec3): Vec3 {
    const result = this.displacement(v);
    result.add(v);
    return result;
  }
  @inline normalise(): void {
    const shrink = splat(1) / f32x4.sqrt(this.dot(this) + this.w * this.w);
    this.scale(shrink);
    this.w = this.w * shrink;
  }
  @inline conjugate(): Quat {
    return quat(-this.x, -this.y, -this.z, this.w);
  }
  /** The rotation `q`, followed by this one. */
  @inline compose(q: Quat): Quat {
    return quat(
      this.w * q.x + this.x * q.w + this.y * q.z - this.z * q.y,
      this.w * q.y + this.y * q.w + this.z * q.x - this.x * q.z,
      this.w * q.z + this.z * q.w + this.x * q.y - this.y * q.x,
      this.w * q.w - this.dot(q),
    );
  }
  /** Where the rotation takes the X axis. */
  @inline axisX(): Vec3 {
    const half = vec3(
      splat(0.5) - this.y * this.y - this.z * this.z,
      this.x * this.y + this.w * this.z,
      this.x * this.z - this.w * this.y,
    );
    half.add(half);
    return half;
  }
  @inline axisY(): Vec3 {
    const half = vec3(
      this.x * this.y - this.w * this.z,
      splat(0.5) - this.x * this.x - this.z * this.z,
      this.y * this.z + this.w * this.x,
    );
    half.add(half);
    return half;
  }
}
