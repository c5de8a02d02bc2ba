// Turns the fields of four records into wide vectors, and back.
import { temporary } from "./temporaries";
import { Quat, Vec3 } from "./wide-vectors";

/* @inline */ function lowPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

/* @inline */ function highPairs(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/* @inline */ function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 1, 4, 5);
}

/* @inline */ function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 3, 6, 7);
}

/** The address of a record for each lane. A `field` is the offset in each of four f32, of which a vector uses three. */
@unmanaged
export class Records {
  first: usize;
  second: usize;
  third: usize;
  fourth: usize;

  @inline at(lane: i32): usize {
    return load<usize>(changetype<usize>(this) + <usize>lane * sizeof<usize>());
  }
  @inline setAt(lane: i32, address: usize): void {
    store<usize>(changetype<usize>(this) + <usize>lane * sizeof<usize>(), address);
  }

  /** All four, one in each lane. */
  @inline get addresses(): v128 {
    return i32x4(<i32>this.first, <i32>this.second, <i32>this.third, <i32>this.fourth);
  }

  @inline gather(field: usize, to: Vec3): void {
    const a = v128.load(this.first + field);
    const b = v128.load(this.second + field);
    const c = v128.load(this.third + field);
    const d = v128.load(this.fourth + field);
    const ab = lowPairs(a, b);
    const cd = lowPairs(c, d);
    to.set(lowHalves(ab, cd), highHalves(ab, cd), lowHalves(highPairs(a, b), highPairs(c, d)));
  }

  @inline gatherFour(field: usize, to: Quat): void {
    const a = v128.load(this.first + field);
    const b = v128.load(this.second + field);
    const c = v128.load(this.third + field);
    const d = v128.load(this.fourth + field);
    const xy = lowPairs(a, b);
    const otherXy = lowPairs(c, d);
    const zw = highPairs(a, b);
    const otherZw = highPairs(c, d);
    to.set(lowHalves(xy, otherXy), highHalves(xy, otherXy), lowHalves(zw, otherZw));
    to.w = highHalves(zw, otherZw);
  }

  /** A field of one f32. */
  @inline gatherOne(field: usize): v128 {
    const one = v128.load32_zero(this.first + field);
    const two = v128.load32_lane(this.second + field, one, 1);
    return v128.load32_lane(this.fourth + field, v128.load32_lane(this.third + field, two, 2), 3);
  }

  /** The fourth number of each field gets a copy of the third. */
  @inline scatter(field: usize, from: Vec3): void {
    this.write(field, from.x, from.y, from.z, from.z);
  }

  /** A copy in locals. A store might change this record, for all the compiler knows, so it would read it at each use. */
  @inline held(): Records {
    const copy = temporary<Records>();
    copy.first = this.first;
    copy.second = this.second;
    copy.third = this.third;
    copy.fourth = this.fourth;
    return copy;
  }

  /** As `scatter`, to two fields that follow each other. */
  @inline scatterTwo(field: usize, one: Vec3, other: Vec3): void {
    const held = this.held();
    held.scatter(field, one);
    held.scatter(field + sizeof<v128>(), other);
  }

  @inline scatterFour(field: usize, from: Quat): void {
    this.write(field, from.x, from.y, from.z, from.w);
  }

  @inline scatterOne(field: usize, from: v128): void {
    v128.store32_lane(this.first + field, from, 0);
    v128.store32_lane(this.second + field, from, 1);
    v128.store32_lane(this.third + field, from, 2);
    v128.store32_lane(this.fourth + field, from, 3);
  }

  /** Slower than `scatter`, but it leaves the number after each field alone. */
  @inline scatterThree(field: usize, from: Vec3): void {
    const low = lowPairs(from.x, from.y);
    const high = highPairs(from.x, from.y);
    v128.store64_lane(this.first + field, low, 0);
    v128.store64_lane(this.second + field, low, 1);
    v128.store64_lane(this.third + field, high, 0);
    v128.store64_lane(this.fourth + field, high, 1);
    this.scatterOne(field + 2 * sizeof<f32>(), from.z);
  }

  @inline private write(field: usize, x: v128, y: v128, z: v128, w: v128): void {
    const xy = lowPairs(x, y);
    const zw = lowPairs(z, w);
    const otherXy = highPairs(x, y);
    const otherZw = highPairs(z, w);
    v128.store(this.first + field, lowHalves(xy, zw));
    v128.store(this.second + field, highHalves(xy, zw));
    v128.store(this.third + field, lowHalves(otherXy, otherZw));
    v128.store(this.fourth + field, highHalves(otherXy, otherZw));
  }
}
