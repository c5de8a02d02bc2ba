import { token } from "../di.js";
import { TrunnionError } from "../errors.js";
import { Heap } from "./heap.js";
import type { Columns, TableLayout } from "./layout.js";
import { StoredTable, type TableHost } from "./stored-table.js";
import type { Table, Tables } from "./table.js";

/** The world's memory, as a test sees it. */
export interface Memory {
  /** Makes every `reserve` move every table and spoil its old place, which exposes a view that is kept too long. */
  restless: boolean;
  /** The present size (bytes). */
  readonly size: number;
  /** What the rows in use of all tables take (bytes). */
  readonly used: number;
}

/** The world's {@link Memory}. */
export const MEMORY = token<Memory>("memory");

/** Every table of one world. */
export class Store implements TableHost, Memory {
  readonly tables = new Set<StoredTable>();
  readonly heap = new Heap(() => {
    for (const table of this.tables) table.refreshViews();
  });
  epoch = 0;
  restless = false;
  beforeMove = (): void => {};

  get size(): number {
    return this.heap.bytes.length;
  }

  get used(): number {
    return [...this.tables].flatMap((table) => table.contents()).reduce((sum, block) => sum + block.length, 0);
  }

  share(): void {
    if (this.heap.shared) return;
    this.heap.renew(this.size, true);
    this.epoch++;
  }

  /**
   * Takes room ahead, between steps. Growing would detach a buffer, after which V8 checks for that at each use of any
   * typed array in the process, and the kernel's loops take a tenth longer. Room that is never touched costs no RAM.
   */
  expect(bytes: number): void {
    if (this.heap.shared || bytes <= this.size) return;
    this.heap.renew(bytes, false);
    this.epoch++;
  }

  moveAll(): void {
    for (const table of this.tables) table.moveTo(table.capacity);
  }
}

/** The tables of one owner. */
export class TableScope implements Tables {
  readonly owned: StoredTable[] = [];

  /** `plugin` names the slot plugin that owns the scope. Such a scope holds no state, and no other holds a cache. */
  constructor(
    private readonly store: Store,
    private readonly plugin?: string,
  ) {}

  get memory(): WebAssembly.Memory {
    return this.store.heap.memory;
  }

  get epoch(): number {
    return this.store.epoch;
  }

  create<C extends Columns>(layout: TableLayout<C>): Table<C> {
    const key = this.plugin ? `${this.plugin}/${layout.name}` : layout.name;
    if (layout.role === (this.plugin ? "state" : "cache")) {
      throw new TrunnionError("invalid-plugin", key, `slot plugins keep "cache" tables, and systems and kits "state"`);
    }
    const saved = (table: StoredTable): boolean => table.key === key && table.layout.role !== "scratch";
    if (layout.role !== "scratch" && [...(this.plugin ? this.owned : this.store.tables)].some(saved)) {
      throw new TrunnionError("invalid-plugin", key, "a table of this name exists already");
    }
    const table = new StoredTable(layout, key, this.store);
    this.store.tables.add(table);
    this.owned.push(table);
    return table;
  }

  dispose(): void {
    for (const table of this.owned.splice(0)) {
      this.store.tables.delete(table);
      table.free();
    }
  }
}
