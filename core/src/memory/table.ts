import { token } from "../di.js";
import type { Columns, TableLayout, Views } from "./layout.js";

/**
 * Rows of numbers in the world's memory.
 *
 * `reserve`, `resize` and `push` may move **every** table of the world. `columns` is always the same object and always
 * holds live views, so take the arrays out of it after the last such call, and keep none from one call to the next.
 */
export interface Table<C extends Columns = Columns> {
  readonly layout: TableLayout<C>;
  /** Each view reaches to the table's capacity. */
  readonly columns: Views<C>;
  /** The number of rows in use. Assigning it, up to `capacity`, neither moves nor clears anything. */
  count: number;
  readonly capacity: number;
  /** The address of the table's header, which never moves. */
  readonly header: number;
  /** Makes room for `rows` rows in all. Rows from `count` on keep no particular content. */
  reserve(rows: number): void;
  /** Sets `count`, making room if needed. Rows that come into use are zero. */
  resize(rows: number): void;
  /** Appends a row of zeros and returns it. */
  push(): number;
  /** Sets a row to zeros. */
  clear(row: number): void;
}

/** The table of a layout, as in `TableOf<typeof BODIES>`. */
export type TableOf<L extends TableLayout> = Table<L["columns"]>;

/** Makes the tables of one plugin or kit. They are freed with it. */
export interface Tables {
  /** Makes an empty table. Call it while the plugin is constructed, so that a snapshot can fill the table. */
  create<C extends Columns>(layout: TableLayout<C>): Table<C>;
  /** The memory that holds every table of the world. A shared one replaces it when the world first gets threads. */
  readonly memory: WebAssembly.Memory;
  /** Changes whenever a table moves or the memory is replaced. */
  readonly epoch: number;
}

/** The {@link Tables} of the plugin or kit that asks. */
export const TABLES = token<Tables>("tables");
