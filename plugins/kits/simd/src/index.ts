/**
 * Runs AssemblyScript over a world's tables.
 * @module simd
 */
import type { Table, TableLayout, Tables, ThreadedModule } from "@trunnion/core";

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

/** A module, bound to the tables of one world. `Threads.run` takes it. */
export interface SimdInstance<Exports> extends ThreadedModule<Exports> {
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

/** In a module's text a byte is the character of its value plus this, modulo 256, so the commonest need no escape. */
export const CODE_OFFSET = 40;

/** The flags of the memory's limits follow its name and kind in the import section (WebAssembly binary format). */
const MEMORY_IMPORT = "\u0006memory\u0002".replace(/./g, (byte) =>
  String.fromCharCode(byte.charCodeAt(0) + CODE_OFFSET),
);
const SHARED_FLAG = 2;

/** A module's code for one kind of memory. The two kinds differ in a single bit, so only one is shipped. */
class Variant {
  private bytes: Uint8Array<ArrayBuffer> | undefined;
  private compiled: WebAssembly.Module | undefined;

  constructor(
    private readonly text: string,
    private readonly shared: boolean,
  ) {}

  get code(): Uint8Array<ArrayBuffer> {
    if (this.bytes) return this.bytes;
    const { text } = this;
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i) - CODE_OFFSET;
    if (this.shared) bytes[text.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length] |= SHARED_FLAG;
    this.bytes = bytes;
    return bytes;
  }

  get module(): WebAssembly.Module {
    this.compiled ??= new WebAssembly.Module(this.code);
    return this.compiled;
  }
}

class BoundInstance<Exports> implements SimdInstance<Exports> {
  private epoch = -1;
  private memory: WebAssembly.Memory | undefined;
  private exports = {} as Exports & Bindable;

  constructor(
    private readonly plain: Variant,
    private readonly shared: Variant,
    private readonly owner: Tables,
    readonly tables: readonly Table[],
  ) {}

  get sharedCode(): Uint8Array {
    return this.shared.code;
  }

  get calls(): Exports {
    if (this.epoch !== this.owner.epoch) this.bind();
    return this.exports;
  }

  private bind(): void {
    const { memory, epoch } = this.owner;
    if (memory !== this.memory) {
      const isShared = Object.prototype.toString.call(memory.buffer) === "[object SharedArrayBuffer]";
      const { module } = isShared ? this.shared : this.plain;
      this.exports = new WebAssembly.Instance(module, { env: { memory } }).exports as Exports & Bindable;
      this.memory = memory;
    }
    for (const [index, table] of this.tables.entries()) this.exports.bindTable(index, table.header);
    this.epoch = epoch;
  }
}

/**
 * Declares a module from its text, which has a character for each byte: see {@link CODE_OFFSET}. It is compiled,
 * synchronously, at its first call. A world that gets threads makes the instance anew, so whatever lasts beyond one
 * stage belongs in a table and not in a global.
 */
export function defineModule<T extends ModuleTables, Exports>(
  text: string,
  layout: ModuleLayout<T>,
): Instantiate<T, Exports> {
  const [plain, shared] = [new Variant(text, false), new Variant(text, true)];
  const names = Object.keys(layout.tables);
  return (owner, tables) =>
    new BoundInstance(
      plain,
      shared,
      owner,
      names.map((name) => tables[name]),
    );
}
