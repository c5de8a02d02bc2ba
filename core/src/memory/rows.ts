import { type Column, type Columns, defineTable, i32, type TableLayout, type TableRole } from "./layout.js";
import type { Table, Tables } from "./table.js";

/** A table that lists rows of another. */
export type RowList = Table<{ row: Column<"i32"> }>;

/** Declares a {@link RowList}. */
export function defineRowList(name: string, role: TableRole): TableLayout<{ row: Column<"i32"> }> {
  return defineTable({ name, role, columns: { row: i32() } });
}

/** Appends to a list, and returns the place of the new entry. May move tables. */
export function append(list: RowList, row: number): number {
  const index = list.count;
  list.reserve(index + 1);
  list.columns.row[index] = row;
  list.count = index + 1;
  return index;
}

/** Fills the place `index` with the list's last entry, and mends that entry's place in the column `places`. */
export function swapRemove(list: RowList, index: number, places: Int32Array): void {
  const { row } = list.columns;
  const last = row[--list.count];
  row[index] = last;
  places[last] = index;
}

/** Hands out the rows of a table and takes them back. A row never moves, and a free one is zero. */
export class RowPool<C extends Columns = Columns> {
  private readonly free: RowList;

  constructor(
    tables: Tables,
    readonly table: Table<C>,
  ) {
    this.free = tables.create(defineRowList(`${table.layout.name}.free`, table.layout.role));
  }

  /** The number of rows that are handed out. */
  get size(): number {
    return this.table.count - this.free.count;
  }

  /** May move tables. */
  take(): number {
    return this.free.count > 0 ? this.free.columns.row[--this.free.count] : this.table.push();
  }

  /** May move tables. */
  release(row: number): void {
    this.table.clear(row);
    append(this.free, row);
  }
}
