/** A vector that is changed in place, so that inner loops allocate nothing. An argument may be the vector itself. */
export class Vector {
  x = 0;
  y = 0;
  z = 0;

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy(a: Vector): this {
    return this.set(a.x, a.y, a.z);
  }

  read(array: ArrayLike<number>, at: number): this {
    return this.set(array[at], array[at + 1], array[at + 2]);
  }

  write(array: Float64Array, at: number): void {
    array[at] = this.x;
    array[at + 1] = this.y;
    array[at + 2] = this.z;
  }

  /** Becomes `a - b`. */
  difference(a: Vector, b: Vector): this {
    return this.set(a.x - b.x, a.y - b.y, a.z - b.z);
  }

  /** Becomes `k a`. */
  scaled(a: Vector, k: number): this {
    return this.set(k * a.x, k * a.y, k * a.z);
  }

  /** Becomes `a + k b`. */
  along(a: Vector, b: Vector, k: number): this {
    return this.set(a.x + k * b.x, a.y + k * b.y, a.z + k * b.z);
  }

  /** Becomes `a + t (b - a)`. */
  between(a: Vector, b: Vector, t: number): this {
    return this.set(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z));
  }

  /** Becomes `a × b`. */
  cross(a: Vector, b: Vector): this {
    return this.set(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  }

  /** Becomes a unit vector at right angles to `a`, which is not zero. */
  perpendicular(a: Vector): this {
    return (Math.abs(a.x) > Math.abs(a.z) ? this.set(-a.y, a.x, 0) : this.set(0, -a.z, a.y)).normalize();
  }

  /** Zero stays zero. */
  normalize(): this {
    const length = this.length();
    return length > 0 ? this.set(this.x / length, this.y / length, this.z / length) : this;
  }

  dot(a: Vector): number {
    return this.x * a.x + this.y * a.y + this.z * a.z;
  }

  /** `(this - origin) · direction`. */
  above(origin: Vector, direction: Vector): number {
    return (this.x - origin.x) * direction.x + (this.y - origin.y) * direction.y + (this.z - origin.z) * direction.z;
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  squaredDistance(a: Vector): number {
    const x = this.x - a.x;
    const y = this.y - a.y;
    const z = this.z - a.z;
    return x * x + y * y + z * z;
  }
}

export const vectors = (count: number): Vector[] => Array.from({ length: count }, () => new Vector());

export const clamp = (value: number, least: number, greatest: number): number =>
  Math.min(Math.max(value, least), greatest);
