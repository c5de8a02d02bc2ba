import { NONE } from "@trunnion/core";

/** `array` if it holds `length` numbers. Otherwise a copy, at least twice as long, whose new numbers are `fill`. */
export function grown<A extends Uint8Array | Int32Array | Float32Array | Float64Array>(
  array: A,
  length: number,
  fill = 0,
): A {
  if (length <= array.length) return array;
  const longer = new (array.constructor as new (length: number) => A)(Math.max(length, 2 * array.length));
  longer.set(array);
  if (fill !== 0) longer.fill(fill, array.length);
  return longer;
}

/** Numbered, doubly linked lists of rows. A row is in at most one, and joins or leaves it in constant time. */
export class Chains {
  /** The first row of each list, or `NONE`. */
  first = new Int32Array(0);
  /** The row after each row, or `NONE`. */
  next = new Int32Array(0);
  /** The list of each row, or `NONE`. */
  listOf = new Int32Array(0);
  private previous = new Int32Array(0);

  /** Makes room for so many lists and rows. */
  reserve(lists: number, rows: number): void {
    this.first = grown(this.first, lists, NONE);
    this.next = grown(this.next, rows);
    this.listOf = grown(this.listOf, rows, NONE);
    this.previous = grown(this.previous, rows);
  }

  /** Puts a row that is in no list at the front of one. */
  add(list: number, row: number): void {
    const after = this.first[list];
    this.first[list] = row;
    this.listOf[row] = list;
    this.previous[row] = NONE;
    this.next[row] = after;
    if (after !== NONE) this.previous[after] = row;
  }

  /** Takes a row out of its list, if it is in one. */
  remove(row: number): void {
    if (this.listOf[row] === NONE) return;
    const before = this.previous[row];
    const after = this.next[row];
    if (before === NONE) this.first[this.listOf[row]] = after;
    else this.next[before] = after;
    if (after !== NONE) this.previous[after] = before;
    this.listOf[row] = NONE;
  }
}
