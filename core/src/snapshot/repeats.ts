// Most columns hold the same in row after row: no force, the default damping, the mass of one more crate. A snapshot
// leaves such rows out, which is quicker than to copy and check them.

/** The first row and the end of each run of rows that equal the row before the run, in order. */
export type Repeats = readonly number[];

/** Rows are looked at in groups of this many, so that a column without repeats costs next to nothing. */
const GROUP = 64;

/** Whether the `GROUP` numbers that lie `stride` apart, after the one at `start`, all have the bits of that one. */
function repeatsNumber(numbers: Float64Array, start: number, stride: number): boolean {
  const model = numbers[start];
  // `Object.is` tells the two zeros apart, but not one NaN from another.
  if (Number.isNaN(model)) return false;
  for (let at = start, end = start + GROUP * stride; at < end; at += 4 * stride) {
    if (!Object.is(numbers[at + stride], model) || !Object.is(numbers[at + 2 * stride], model)) return false;
    if (!Object.is(numbers[at + 3 * stride], model) || !Object.is(numbers[at + 4 * stride], model)) return false;
  }
  return true;
}

/** Rows are compared as 64-bit floats, the widest load that JavaScript is sure to make quickly. Others are all kept. */
export function findRepeats(block: Uint8Array, rowBytes: number): Repeats {
  const repeats: number[] = [];
  if (rowBytes % Float64Array.BYTES_PER_ELEMENT !== 0) return repeats;
  const stride = rowBytes / Float64Array.BYTES_PER_ELEMENT;
  const numbers = new Float64Array(block.buffer, block.byteOffset, block.length / Float64Array.BYTES_PER_ELEMENT);
  for (let row = 1; (row + GROUP) * stride <= numbers.length; row += GROUP) {
    const end = row * stride;
    let at = end - stride;
    while (at < end && repeatsNumber(numbers, at, stride)) at++;
    if (at < end) continue;
    if (repeats.at(-1) === row) repeats.pop();
    else repeats.push(row);
    repeats.push(row + GROUP);
  }
  return repeats;
}

/** The parts of a block before, between and after its repeats. */
export function withoutRepeats(block: Uint8Array, rowBytes: number, repeats: Repeats): Uint8Array[] {
  const parts: Uint8Array[] = [];
  for (let i = 0; i <= repeats.length; i += 2) {
    parts.push(
      block.subarray((repeats[i - 1] ?? 0) * rowBytes, i < repeats.length ? repeats[i] * rowBytes : undefined),
    );
  }
  return parts;
}

/** The number of rows that `repeats` leaves of `count`, or NaN if it is no list of runs among so many. */
export function rowsKept(repeats: Repeats, count: number): number {
  if (repeats.length % 2 !== 0 || repeats.some((row, i) => row <= (repeats[i - 1] ?? 0) || row > count)) return NaN;
  return repeats.reduce((kept, row, i) => (i % 2 === 0 ? kept + row : kept - row), count);
}

/** Writes the whole of a block, from the rows that were `kept`. */
export function expand(kept: Uint8Array, rowBytes: number, repeats: Repeats, block: Uint8Array): Uint8Array {
  let read = 0;
  let written = 0;
  for (let i = 0; i < repeats.length; i += 2) {
    const start = repeats[i] * rowBytes;
    const end = repeats[i + 1] * rowBytes;
    block.set(kept.subarray(read, read + start - written), written);
    read += start - written;
    const model = start - rowBytes;
    for (let at = start; at < end; at += at - model) block.copyWithin(at, model, Math.min(at, model + end - at));
    written = end;
  }
  block.set(kept.subarray(read), written);
  return block;
}
