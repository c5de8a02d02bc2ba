import type { Heap } from "./heap.js";
import { ARRAY_TYPES, type Columns, TABLE_HEADER, type TableLayout, type Views } from "./layout.js";
import type { Table } from "./table.js";

const LEAST_CAPACITY = 16;
const WORD_BYTES = 4;

/** Reads as NaN or -1, so that a view that outlived its block shows at once. */
const POISON = 0xff;

/** What a table needs of the store that holds it. */
export interface TableHost {
  readonly heap: Heap;
  epoch: number;
  readonly restless: boolean;
  /** Waits until no other thread is at work on the tables. */
  beforeMove(): void;
  moveAll(): void;
}

/** A table, with the access to its bytes that snapshots need. */
export class StoredTable<C extends Columns = Columns> implements Table<C> {
  readonly columns = {} as Views<C>;
  readonly header: number;
  capacity = 0;
  private readonly heap: Heap;
  private readonly countWord: number;
  private blocks: number[];

  constructor(
    readonly layout: TableLayout<C>,
    /** Names the table in a snapshot. */
    readonly key: string,
    private readonly host: TableHost,
  ) {
    this.heap = host.heap;
    this.header = this.heap.allocate(this.headerBytes);
    this.countWord = this.header / WORD_BYTES + TABLE_HEADER.count;
    this.blocks = layout.rowBytes.map(() => 0);
    // V8 keeps an object fast when properties are defined on it, but not when many are assigned by computed keys.
    for (const name of Object.keys(layout.columns)) {
      Object.defineProperty(this.columns, name, { value: null, writable: true, enumerable: true });
    }
    this.moveTo(LEAST_CAPACITY);
  }

  get count(): number {
    return this.heap.words[this.countWord];
  }

  set count(rows: number) {
    this.heap.words[this.countWord] = rows;
  }

  reserve(rows: number): void {
    if (rows > this.capacity) this.moveTo(Math.max(rows, this.capacity + (this.capacity >> 1)));
    if (this.host.restless) this.host.moveAll();
  }

  resize(rows: number): void {
    this.reserve(rows);
    if (rows > this.count) this.zero(this.count, rows);
    this.count = rows;
  }

  push(): number {
    this.resize(this.count + 1);
    return this.count - 1;
  }

  clear(row: number): void {
    this.zero(row, row + 1);
  }

  /** The rows in use of each block. */
  contents(): Uint8Array[] {
    return this.blocks.map((at, block) => this.heap.bytes.subarray(at, at + this.count * this.layout.rowBytes[block]));
  }

  moveTo(capacity: number): void {
    const { heap } = this;
    const { rowBytes } = this.layout;
    this.host.beforeMove();
    // Everything is allocated before anything moves, so that running out of memory leaves the table whole.
    const blocks = rowBytes.map((bytes) => heap.allocate(bytes * capacity));
    for (const [block, from] of this.blocks.entries()) {
      heap.bytes.copyWithin(blocks[block], from, from + this.count * rowBytes[block]);
    }
    this.freeBlocks();
    this.blocks = blocks;
    this.capacity = capacity;
    heap.words[this.header / WORD_BYTES + TABLE_HEADER.capacity] = capacity;
    heap.words.set(blocks, this.header / WORD_BYTES + TABLE_HEADER.blocks);
    this.refreshViews();
    this.host.epoch++;
  }

  refreshViews(): void {
    const { columns, placement, rowBytes } = this.layout;
    const views: Record<string, unknown> = this.columns;
    for (const name in columns) {
      const { block, offset } = placement[name];
      const View = ARRAY_TYPES[columns[name].type];
      const length = (this.capacity * rowBytes[block] - offset) / View.BYTES_PER_ELEMENT;
      views[name] = new View(this.heap.bytes.buffer, this.blocks[block] + offset, length);
    }
  }

  free(): void {
    this.freeBlocks();
    this.heap.free(this.header, this.headerBytes);
  }

  private get headerBytes(): number {
    return WORD_BYTES * (TABLE_HEADER.blocks + this.layout.rowBytes.length);
  }

  private freeBlocks(): void {
    if (this.capacity === 0) return;
    for (const [block, address] of this.blocks.entries()) {
      const bytes = this.capacity * this.layout.rowBytes[block];
      if (this.host.restless) this.heap.bytes.fill(POISON, address, address + bytes);
      this.heap.free(address, bytes);
    }
  }

  private zero(begin: number, end: number): void {
    const { blocks } = this;
    const { rowBytes } = this.layout;
    const { bytes, words } = this.heap;
    for (let block = 0; block < blocks.length; block++) {
      const from = blocks[block] + begin * rowBytes[block];
      const to = blocks[block] + end * rowBytes[block];
      // A call of `fill` costs as much as a loop over a whole row.
      if (end - begin > 1 || rowBytes[block] % WORD_BYTES) bytes.fill(0, from, to);
      else for (let word = from >>> 2; word < to >>> 2; word++) words[word] = 0;
    }
  }
}
