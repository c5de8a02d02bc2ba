/**
 * Runs AssemblyScript over a world's tables.
 * @module simd
 */
import type { Table, TableLayout, Tables } from "@trunnion/core";

/** The tables that a module reads and writes, under the names that its source uses. */
export type ModuleTables = Readonly<Record<string, TableLayout>>;

/** What a package's `src/layout.ts` exports as `layout`. The build generates the module's accessors from it. */
export interface ModuleLayout<T extends ModuleTables = ModuleTables> {
  readonly tables: T;
  /** Numbers, or objects of numbers, that the source shares with TypeScript. */
  readonly constants?: Readonly<Record<string, number | Readonly<Record<string, number>>>>;
}

/** One table for each of a layout's. */
export type BoundTables<T extends ModuleTables> = { readonly [Name in keyof T]: Table<T[Name]["columns"]> };

/** A module, bound to the tables of one world. */
export interface SimdInstance<Exports> {
  /** The module's exports, pointed at where the tables now are. Read it again after anything that may move a table. */
  readonly calls: Exports;
}

/** Binds a module to a world's tables. */
export type Instantiate<T extends ModuleTables, Exports> = (
  owner: Tables,
  tables: BoundTables<T>,
) => SimdInstance<Exports>;

interface Bindable {
  bindTable(table: number, header: number): void;
}

class BoundInstance<Exports> implements SimdInstance<Exports> {
  private epoch = -1;

  constructor(
    private readonly exports: Exports & Bindable,
    private readonly owner: Tables,
    private readonly tables: readonly Table[],
  ) {}

  get calls(): Exports {
    if (this.epoch !== this.owner.epoch) {
      for (const [index, table] of this.tables.entries()) this.exports.bindTable(index, table.header);
      this.epoch = this.owner.epoch;
    }
    return this.exports;
  }
}

/** Declares a module from its base64 text. It is compiled, synchronously, when the first world needs it. */
export function defineModule<T extends ModuleTables, Exports>(
  base64: string,
  layout: ModuleLayout<T>,
): Instantiate<T, Exports> {
  let module: WebAssembly.Module | undefined;
  return (owner, tables) => {
    if (!module) {
      const text = atob(base64);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
      module = new WebAssembly.Module(bytes);
    }
    const { exports } = new WebAssembly.Instance(module, { env: { memory: owner.memory } });
    const inOrder = Object.keys(layout.tables).map((name) => tables[name]);
    return new BoundInstance(exports as Exports & Bindable, owner, inOrder);
  };
}
