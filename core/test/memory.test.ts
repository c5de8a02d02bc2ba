import fc from "fast-check";
import { expect, test } from "vitest";
import { defineTable, f32, f64, i32, RowPool, u8 } from "../src/index.js";
import { Heap } from "../src/memory/heap.js";
import { Store, TableScope } from "../src/memory/store.js";
import { imageOf, loadTable } from "../src/snapshot/load-tables.js";

const columns = { mark: u8(), place: f64(3), tag: i32() };

test("blocks come zeroed and never overlap, however they are freed", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 100_000 })), { size: "medium" }), (steps) => {
      const heap = new Heap(() => {});
      const blocks = [];
      for (const [index, [frees, size]] of steps.entries()) {
        if (frees && blocks.length > 0) {
          const [block] = blocks.splice(size % blocks.length, 1);
          heap.free(block.address, block.size);
          continue;
        }
        const address = heap.allocate(size);
        expect(heap.bytes.subarray(address, address + size).some(Boolean)).toBe(false);
        heap.bytes.fill(index + 1, address, address + size);
        blocks.push({ address, size, fill: index + 1 });
      }
      for (const { address, size, fill } of blocks) {
        expect([heap.bytes[address], heap.bytes[address + size - 1]]).toEqual([fill, fill]);
      }
    }),
    { seed: 2, numRuns: 20 },
  );
});

test.each([false, true])("rows survive the growth of their table and of the memory (packed: %s)", (packed) => {
  const scope = new TableScope(new Store());
  const layout = defineTable({ name: "things", role: "state", packed, columns });
  const table = scope.create(layout);
  const other = scope.create(defineTable({ name: "others", role: "scratch", columns }));
  for (let row = 0; row < 20_000; row++) {
    table.push();
    table.columns.place[row * layout.stride.place + 2] = row / 2;
    table.columns.tag[row * layout.stride.tag] = -row;
    other.reserve(3 * row);
  }
  for (const row of [1, 17, 19_999]) {
    expect(table.columns.place[row * layout.stride.place + 2]).toBe(row / 2);
    expect(table.columns.tag[row * layout.stride.tag]).toBe(-row);
  }
});

test("a restless store spoils a view that is kept across a reserve", () => {
  const store = new Store();
  const table = new TableScope(store).create(defineTable({ name: "things", role: "state", columns }));
  table.push();
  table.columns.place[0] = 7;
  const kept = table.columns.place;
  store.restless = true;
  table.reserve(1);
  expect(table.columns.place[0]).toBe(7);
  expect(kept[0]).toBeNaN();
});

test("a pool gives a released row out again, cleared", () => {
  const scope = new TableScope(new Store());
  const table = scope.create(defineTable({ name: "things", role: "state", columns }));
  const pool = new RowPool(scope, table);
  const [first, second] = [pool.take(), pool.take()];
  table.columns.tag[first] = 5;
  pool.release(first);
  expect([pool.size, pool.take(), table.columns.tag[first], second]).toEqual([1, first, 0, 1]);
});

test("a saved table opens in a layout that has gained a column and changed its packing", () => {
  const scope = new TableScope(new Store());
  const old = scope.create(defineTable({ name: "old", role: "state", packed: true, columns }));
  old.resize(3);
  old.columns.place.set([1, 2, 3], 2 * old.layout.stride.place);
  const saved = { key: "old", role: "state", version: 1, packed: true, count: 3, columns, blob: 0 };
  const image = imageOf(saved, [old.contents()[0].slice()]);
  const next = scope.create(defineTable({ name: "next", role: "state", columns: { added: f32(2), ...columns } }));
  loadTable(image, next);
  expect([...next.columns.place.subarray(0, 9)]).toEqual([0, 0, 0, 0, 0, 0, 1, 2, 3]);
  expect([...next.columns.added.subarray(0, 6)]).toEqual([0, 0, 0, 0, 0, 0]);
});
