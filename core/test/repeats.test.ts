import fc from "fast-check";
import { expect, test } from "vitest";
import { expand, findRepeats, rowsKept, withoutRepeats } from "../src/snapshot/repeats.js";

/** Zero, minus zero, one, and two different NaNs. */
const PATTERNS = [0n, 0x8000_0000_0000_0000n, 0x3ff0_0000_0000_0000n, 0x7ff8_0000_0000_0001n, 0xffff_ffff_ffff_ffffn];

function blockOf(runs, width) {
  const numbers = runs.flatMap(({ row, length }) => Array(length).fill(row.slice(0, width)).flat());
  return new Uint8Array(BigUint64Array.from(numbers).buffer);
}

test("a block comes back bit for bit from the rows that are kept", () => {
  const row = fc.array(fc.constantFrom(...PATTERNS), { minLength: 3, maxLength: 3 });
  const runs = fc.array(fc.record({ row, length: fc.oneof(fc.nat(2), fc.nat(300)) }), { maxLength: 8 });
  fc.assert(
    fc.property(runs, fc.constantFrom(4, 8, 16, 24), (given, rowBytes) => {
      const block = blockOf(given, Math.ceil(rowBytes / 8));
      const repeats = findRepeats(block, rowBytes);
      const kept = Buffer.concat(withoutRepeats(block, rowBytes, repeats));
      expect(rowsKept(repeats, block.length / rowBytes)).toBe(kept.length / rowBytes);
      expect(Buffer.compare(expand(kept, rowBytes, repeats, new Uint8Array(block.length).fill(7)), block)).toBe(0);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("an odd row costs only its own group", () => {
  const numbers = new Float64Array(1000).fill(0.5);
  numbers[300] = 2;
  expect(findRepeats(new Uint8Array(numbers.buffer), 8)).toEqual([1, 257, 321, 961]);
});

test.each([[[1]], [[0, 5]], [[5, 5]], [[2, 6, 4, 8]], [[2, 11]]])("%j is no list of runs among ten rows", (repeats) => {
  expect(rowsKept(repeats, 10)).toBeNaN();
});
