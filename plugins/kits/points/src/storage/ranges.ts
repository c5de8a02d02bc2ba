import type { Columns, Table, TableLayout, TableOf, Tables, Views } from "@trunnion/core";
import { defineTable, i32 } from "@trunnion/core";

const DIRECTORY = { start: i32(), count: i32(), room: i32() };
const WASTE = { rows: i32() };

/**
 * A table in which each object owns one range of rows. Gaps are zero, and are closed once they make up half of it, so
 * it stays flat as objects come and go. `resize` and `free` may move tables, and the ranges of other objects.
 */
export class Ranges<C extends Columns> {
  readonly table: Table<C>;
  private readonly directory: TableOf<TableLayout<typeof DIRECTORY>>;
  private readonly waste: TableOf<TableLayout<typeof WASTE>>;

  /** `owner` goes before the table's name, so that several systems can use one layout. */
  constructor(tables: Tables, owner: string, layout: TableLayout<C>) {
    const { role, hashed } = layout;
    const name = `${owner}.${layout.name}`;
    this.table = tables.create({ ...layout, name });
    this.directory = tables.create(defineTable({ name: `${name}.ranges`, role, hashed, columns: DIRECTORY }));
    this.waste = tables.create(defineTable({ name: `${name}.waste`, role, hashed, columns: WASTE }));
  }

  get columns(): Views<C> {
    return this.table.columns;
  }

  /** The first row of an object. */
  start(object: number): number {
    return object < this.directory.count ? this.directory.columns.start[object] : 0;
  }

  count(object: number): number {
    return object < this.directory.count ? this.directory.columns.count[object] : 0;
  }

  /** One past the last row of an object. */
  end(object: number): number {
    return this.start(object) + this.count(object);
  }

  /** An object's part of one column of a table that is not packed. Like any view, it dies when a table moves. */
  view<Name extends keyof C>(object: number, column: Name): Views<C>[Name] {
    const stride = this.table.layout.stride[column];
    const start = this.start(object);
    return this.columns[column].subarray(stride * start, stride * (start + this.count(object))) as Views<C>[Name];
  }

  /** Gives an object `count` rows, and returns the first. Those that it had are kept, and new ones are zero. */
  resize(object: number, count: number): number {
    const { directory, table } = this;
    if (count === this.count(object)) return this.start(object);
    if (object >= directory.count) directory.resize(object + 1);
    const [start, had, room] = [this.start(object), this.count(object), directory.columns.room[object]];
    if (count > room) {
      // One that grows a little at a time moves only now and then.
      const wanted = Math.max(count, room + (room >> 1));
      const target = room > 0 && start + room === table.count ? start : table.count;
      table.resize(target + wanted);
      directory.columns.start[object] = target;
      directory.columns.room[object] = wanted;
      directory.columns.count[object] = count;
      if (target !== start) {
        this.move(target, start, had);
        this.abandon(start, room);
      }
    } else {
      this.zero(start + count, start + had);
      directory.columns.count[object] = count;
    }
    return this.start(object);
  }

  /** Gives an object `count` rows of zeros in place of those that it had, and returns the first. */
  reset(object: number, count: number): number {
    this.resize(object, 0);
    return this.resize(object, count);
  }

  /** Copies one of the table's rows over another. */
  copy(to: number, from: number): void {
    this.move(to, from, 1);
  }

  free(object: number): void {
    if (object >= this.directory.count) return;
    const [start, room] = [this.start(object), this.directory.columns.room[object]];
    this.directory.clear(object);
    this.abandon(start, room);
  }

  private abandon(start: number, room: number): void {
    if (room === 0) return;
    this.zero(start, start + room);
    this.waste.resize(1);
    this.waste.columns.rows[0] += room;
    if (2 * this.waste.columns.rows[0] >= this.table.count) this.compact();
  }

  private compact(): void {
    const { start, room } = this.directory.columns;
    const objects = Array.from({ length: this.directory.count }, (_, object) => object);
    let top = 0;
    for (const object of objects.filter((other) => room[other] > 0).sort((a, b) => start[a] - start[b])) {
      this.move(top, start[object], room[object]);
      start[object] = top;
      top += room[object];
    }
    this.table.count = top;
    this.waste.count = 0;
  }

  private move(to: number, from: number, count: number): void {
    this.eachBlock((block, stride) => block.copyWithin(stride * to, stride * from, stride * (from + count)));
  }

  private zero(begin: number, end: number): void {
    if (begin < end) this.eachBlock((block, stride) => block.fill(0, stride * begin, stride * end));
  }

  /** The first column of a block reaches over all of it, packed or not. */
  private eachBlock(visit: (block: Views<C>[string], stride: number) => void): void {
    const { placement, stride } = this.table.layout;
    for (const name in placement) if (placement[name].offset === 0) visit(this.columns[name], stride[name]);
  }
}
