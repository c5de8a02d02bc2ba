/** The typed array that views each kind of number. */
export interface ArrayTypes {
  f64: Float64Array;
  f32: Float32Array;
  i32: Int32Array;
  u32: Uint32Array;
  u8: Uint8Array;
}

/** A kind of number that a column holds. */
export type NumberType = keyof ArrayTypes;

export const ARRAY_TYPES = { f64: Float64Array, f32: Float32Array, i32: Int32Array, u32: Uint32Array, u8: Uint8Array };

/** A column holds `width` numbers for each row. */
export interface Column<T extends NumberType = NumberType> {
  readonly type: T;
  readonly width: number;
}

/** The columns of a table, by name. */
export type Columns = Readonly<Record<string, Column>>;

/** One typed array for each column. Row `r` starts at index `r * stride`. */
export type Views<C extends Columns> = { readonly [Name in keyof C]: ArrayTypes[C[Name]["type"]] };

/** A column of 64-bit floats. */
export const f64 = (width = 1): Column<"f64"> => ({ type: "f64", width });
/** A column of 32-bit floats. */
export const f32 = (width = 1): Column<"f32"> => ({ type: "f32", width });
/** A column of signed 32-bit integers. */
export const i32 = (width = 1): Column<"i32"> => ({ type: "i32", width });
/** A column of unsigned 32-bit integers. */
export const u32 = (width = 1): Column<"u32"> => ({ type: "u32", width });
/** A column of bytes. */
export const u8 = (width = 1): Column<"u8"> => ({ type: "u8", width });

/**
 * What happens to a table's rows.
 * - `state`: saved and hashed. For the kernel, kits and systems.
 * - `cache`: saved but not hashed, and empty under another plugin or version. For what a slot plugin keeps from one
 *   step to the next and that affects results.
 * - `scratch`: neither saved nor hashed.
 */
export type TableRole = "state" | "cache" | "scratch";

/** What {@link defineTable} takes. */
export interface TableOptions<C extends Columns> {
  /** Names the table in snapshots. A state table's name is unique in a world. */
  readonly name: string;
  readonly role: TableRole;
  /** Raise it when a column changes its meaning. New columns open as zeros and need no new version. [1] */
  readonly version?: number;
  /** Keeps each row together in memory, for rows that are read whole and out of order. [false] */
  readonly packed?: boolean;
  /** False leaves a state table out of the hash, for a system's output that never acts on the world. [true] */
  readonly hashed?: boolean;
  readonly columns: C;
}

/** Where a column lies: in which of the table's blocks of memory, and how far into a row of that block (bytes). */
export interface Placement {
  readonly block: number;
  readonly offset: number;
}

/** The layout of a table. TypeScript views and AssemblyScript accessors are both derived from it. */
export interface TableLayout<C extends Columns = Columns> extends Required<TableOptions<C>> {
  /** The distance between rows in each column's view, in numbers. Unless the table is packed, the column's width. */
  readonly stride: { readonly [Name in keyof C]: number };
  readonly placement: { readonly [Name in keyof C]: Placement };
  /** The size of a row in each block (bytes). A packed table has one block, and any other has one for each column. */
  readonly rowBytes: readonly number[];
}

const SIMD_BYTES = 16;

export const roundUp = (size: number, multiple: number): number => Math.ceil(size / multiple) * multiple;

/** Declares a table. */
export function defineTable<C extends Columns>(options: TableOptions<C>): TableLayout<C> {
  const { packed = false, version = 1, hashed = true } = options;
  const placement: Record<string, Placement> = {};
  const rowBytes: number[] = packed ? [0] : [];
  const columns = Object.entries(options.columns);
  for (const [name, { type, width }] of columns) {
    const size = ARRAY_TYPES[type].BYTES_PER_ELEMENT;
    const block = packed ? 0 : rowBytes.length;
    const offset = roundUp(rowBytes[block] ?? 0, size);
    placement[name] = { block, offset };
    rowBytes[block] = offset + size * width;
  }
  if (packed) rowBytes[0] = roundUp(rowBytes[0], SIMD_BYTES);
  const stride = Object.fromEntries(
    columns.map(([name, { type }]) => [name, rowBytes[placement[name].block] / ARRAY_TYPES[type].BYTES_PER_ELEMENT]),
  );
  return { ...options, packed, version, hashed, stride, placement, rowBytes } as unknown as TableLayout<C>;
}

/** The 32-bit words of a table's header, through which WebAssembly finds it. One address for each block follows. */
export const TABLE_HEADER = { count: 0, capacity: 1, blocks: 2 } as const;
