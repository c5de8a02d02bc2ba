import { NONE } from "../constants.js";
import { TrunnionError } from "../errors.js";
import type { Labels } from "../input/descriptions.js";
import { quote, suggest } from "../input/suggest.js";
import type { Kernel } from "../kernel.js";
import { Entry, labelOf, seatOf } from "./entry.js";

/** An entry as a snapshot has it. */
export interface SavedEntry<T> extends Labels {
  readonly id: number;
  readonly row: number;
  /** Whether a handle of this id and name stands for it. */
  fits?(handle: T): boolean;
  create(): T;
}

function refuseChange(): never {
  throw new TrunnionError("unsupported", "", "this array is read-only; change a copy of it, or the world");
}

const READ_ONLY: ProxyHandler<Entry[]> = {
  set: refuseChange,
  deleteProperty: refuseChange,
  defineProperty: refuseChange,
};

/** Up to this many removals are spliced out of the order one by one, which is quicker than a pass over all handles. */
const FEW_REMOVALS = 8;

/** The handles of one kind of entry: by row, by name and in order of creation. */
export class Roster<T extends Entry> {
  private byRow: (T | undefined)[] = [];
  /** In order of id. It may still hold those in `leavers`. */
  private ordered: T[] = [];
  private leavers: T[] = [];
  private view: readonly T[] | undefined;
  /** Removed handles that a snapshot may bring back, for as long as the user holds them. */
  private readonly departed = new Map<number, WeakRef<T>>();
  private nextSweep = 1024;

  constructor(
    private readonly kernel: Kernel,
    private readonly kind: string,
    private readonly type: abstract new (...parameters: never[]) => T,
  ) {}

  get size(): number {
    return this.ordered.length - this.leavers.length;
  }

  /** In order of creation. Removals leave an array that was given out as it is, so a loop over it may remove. */
  get all(): readonly T[] {
    if (this.leavers.length > 0) this.dropLeavers();
    return this.ordered;
  }

  /** The same, guarded for users. */
  get guarded(): readonly T[] {
    const { all } = this;
    this.view ??= new Proxy(all as T[], READ_ONLY as ProxyHandler<T[]>);
    return this.view;
  }

  at(row: number): T {
    return this.byRow[row] as T;
  }

  withId(id: number): T | undefined {
    const entry = this.ordered[this.placeOf(id)];
    return entry?.id === id && !entry.removed ? entry : undefined;
  }

  named(name: unknown, path: string): T {
    const entry = this.kernel.names.get(name as string) ?? this.kernel.objectEditor.part(name);
    if (entry instanceof this.type) return entry;
    const names = this.all.flatMap((other) => other.name ?? []);
    throw new TrunnionError("unknown-name", path, `no ${this.kind} is named ${quote(name)}${suggest(name, names)}`);
  }

  /** The live entry of this world that a name or a handle refers to. */
  find(reference: unknown, path: string): T {
    if (typeof reference === "string") return this.named(reference, path);
    if (!(reference instanceof this.type)) {
      throw new TrunnionError("invalid-value", path, `expected a ${this.kind} or its name, got ${quote(reference)}`);
    }
    if (reference.removed) throw new TrunnionError("removed", path, `${labelOf(reference)} has been removed`);
    if (seatOf(reference).kernel === this.kernel) return reference;
    throw new TrunnionError("invalid-value", path, `${labelOf(reference)} is in another world`);
  }

  /** The same, or `undefined` for a handle that is removed already. */
  findUnlessRemoved(reference: unknown, path: string): T | undefined {
    return reference instanceof Entry && reference.removed ? undefined : this.find(reference, path);
  }

  add(entry: T, row: number, extras: unknown): T {
    Object.assign(seatOf(entry), { kernel: this.kernel, row, extras });
    this.kernel.turnover++;
    this.kernel.usesExtras ||= extras !== undefined;
    while (this.byRow.length < row) this.byRow.push(undefined);
    this.byRow[row] = entry;
    this.ordered.push(entry);
    if (entry.name !== undefined) this.kernel.names.set(entry.name, entry);
    return entry;
  }

  remove(row: number): void {
    const entry = this.at(row);
    this.unseat(entry);
    this.byRow[row] = undefined;
    this.leavers.push(entry);
    if (this.leavers.length > FEW_REMOVALS + this.ordered.length / 2) this.dropLeavers();
    this.remember(entry);
  }

  /** Removes every handle, and gives them. */
  clear(): readonly T[] {
    const { all } = this;
    for (const entry of all) this.unseat(entry);
    this.byRow = [];
    this.ordered = [];
    this.view = undefined;
    return all;
  }

  /** Fills a cleared roster with a snapshot's entries, reusing the handles in `before` and reviving removed ones. */
  adopt(saved: SavedEntry<T>[], before: readonly T[], lastId: number): { added: T[]; removed: T[] } {
    const added: T[] = [];
    let place = 0;
    for (const entry of saved.sort((a, b) => a.id - b.id)) {
      while (place < before.length && before[place].id < entry.id) place++;
      const present = before[place]?.id === entry.id ? before[place] : undefined;
      const known = present ?? this.departed.get(entry.id)?.deref();
      const handle = known && known.name === entry.name && (entry.fits?.(known) ?? true) ? known : entry.create();
      this.departed.delete(entry.id);
      this.add(handle, entry.row, entry.extras);
      if (handle !== present) added.push(handle);
    }
    const removed = before.filter((entry) => entry.removed);
    this.forgetAfter(lastId);
    return { added, removed };
  }

  /** Whether it has just the entries that a snapshot's column of ids has, each in the same row and `fitting`. */
  holds(ids: Uint32Array, rows: number, fitting: (entry: T) => boolean): boolean {
    let count = 0;
    for (let row = 0; row < rows; row++) {
      if (ids[row] === 0) continue;
      const entry = this.byRow[row];
      if (entry?.id !== ids[row] || !fitting(entry)) return false;
      count++;
    }
    return count === this.size;
  }

  /** In place of `clear` and `adopt`, for a snapshot that it `holds`. */
  keep(extras: ReadonlyMap<number, unknown>, lastId: number): void {
    this.kernel.usesExtras ||= extras.size > 0;
    if (this.kernel.usesExtras) for (const entry of this.all) seatOf(entry).extras = extras.get(entry.id);
    this.forgetAfter(lastId);
  }

  /** Later ids will be given out again, to other entries. */
  private forgetAfter(lastId: number): void {
    for (const id of this.departed.keys()) if (id > lastId) this.departed.delete(id);
  }

  private unseat(entry: T): void {
    Object.assign(seatOf(entry), { kernel: undefined, row: NONE });
    this.kernel.turnover++;
    if (entry.name !== undefined) this.kernel.names.delete(entry.name);
  }

  private remember(entry: T): void {
    if (entry.id > this.kernel.lastSavedId) return;
    const { departed } = this;
    departed.set(entry.id, new WeakRef(entry));
    if (departed.size < this.nextSweep) return;
    for (const [id, reference] of departed) if (!reference.deref()) departed.delete(id);
    this.nextSweep = 1024 + 2 * departed.size;
  }

  private placeOf(id: number): number {
    let low = 0;
    for (let high = this.ordered.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.ordered[middle].id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private dropLeavers(): void {
    if (this.leavers.length > FEW_REMOVALS) this.ordered = this.ordered.filter((entry) => !entry.removed);
    else {
      this.ordered = this.ordered.slice();
      for (const entry of this.leavers) this.ordered.splice(this.placeOf(entry.id), 1);
    }
    this.leavers = [];
    this.view = undefined;
  }
}
