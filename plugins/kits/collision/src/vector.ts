/**
 * A vector that is changed in place, so that inner loops allocate nothing. An argument may be the vector itself.
 * The methods do not share `set`, since a number that is passed to a call that was not inlined gets a box on the heap.
 */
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
    this.x = a.x;
    this.y = a.y;
    this.z = a.z;
    return this;
  }

  read(array: ArrayLike<number>, at: number): this {
    this.x = array[at];
    this.y = array[at + 1];
    this.z = array[at + 2];
    return this;
  }

  write(array: Float64Array, at: number): void {
    array[at] = this.x;
    array[at + 1] = this.y;
    array[at + 2] = this.z;
  }

  /** Becomes `a - b`. */
  difference(a: Vector, b: Vector): this {
    this.x = a.x - b.x;
    this.y = a.y - b.y;
    this.z = a.z - b.z;
    return this;
  }

  /** Becomes `k a`. */
  scaled(a: Vector, k: number): this {
    this.x = k * a.x;
    this.y = k * a.y;
    this.z = k * a.z;
    return this;
  }

  /** Becomes `a + k b`. */
  along(a: Vector, b: Vector, k: number): this {
    this.x = a.x + k * b.x;
    this.y = a.y + k * b.y;
    this.z = a.z + k * b.z;
    return this;
  }

  /** Becomes `a + t (b - a)`. */
  between(a: Vector, b: Vector, t: number): this {
    this.x = a.x + t * (b.x - a.x);
    this.y = a.y + t * (b.y - a.y);
    this.z = a.z + t * (b.z - a.z);
    return this;
  }

  /** Becomes `a × b`. */
  cross(a: Vector, b: Vector): this {
    const x = a.y * b.z - a.z * b.y;
    const y = a.z * b.x - a.x * b.z;
    this.z = a.x * b.y - a.y * b.x;
    this.x = x;
    this.y = y;
    return this;
  }

  /** Becomes a unit vector at right angles to `a`, which is not zero. */
  perpendicular(a: Vector): this {
    return (Math.abs(a.x) > Math.abs(a.z) ? this.set(-a.y, a.x, 0) : this.set(0, -a.z, a.y)).normalize();
  }

  /** Zero stays zero. */
  normalize(): this {
    const { x, y, z } = this;
    const length = Math.sqrt(x * x + y * y + z * z);
    if (!(length > 0)) return this;
    this.x = x / length;
    this.y = y / length;
    this.z = z / length;
    return this;
  }

  dot(a: Vector): number {
    return this.x * a.x + this.y * a.y + this.z * a.z;
  }

  /** `(this - origin) · direction`. */
  above(origin: Vector, direction: Vector): number {
    return (this.x - origin.x) * direction.x + (this.y - origin.y) * direction.y + (this.z - origin.z) * direction.z;
  }

  length(): number {
    return Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z);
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
