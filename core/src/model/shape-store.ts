import type { ShapeDescription } from "../input/descriptions.js";
import type { Vec3 } from "../math/vector.js";
import { RowPool } from "../memory/rows.js";
import type { Tables } from "../memory/table.js";
import type { Shape, ShapeLibrary, ShapeSource, ShapeTypes } from "../slots/geometry.js";
import type { PreparedShape } from "../slots/system.js";
import { Digest } from "../snapshot/digest.js";
import type { State } from "../state/state.js";

/** How many shapes that no collider has are kept, for the next query, collider or rollback that wants one. */
const SPARE_SHAPES = 64;

/** A prepared shape and what it was made from. */
export interface ShapeRecord {
  /** Equal for equal sources and scales. */
  readonly key: string;
  readonly source: ShapeSource;
  readonly scale: Readonly<Vec3>;
  readonly shape: Shape;
  /** Of `key`, once it has been needed. */
  digest?: readonly number[];
}

function digestOf(record: ShapeRecord): readonly number[] {
  record.digest ??= new Digest().text(record.key).value();
  return record.digest;
}

function textOf(source: ShapeSource): string {
  let text = "";
  for (const name of Object.keys(source).sort()) {
    const value = source[name];
    if (value === undefined) continue;
    text += `${name}=${ArrayBuffer.isView(value) ? new Digest().bytes(value).hex() : JSON.stringify(value)};`;
  }
  return text;
}

/** Prepares each distinct shape once, and owns the rows of `state.shapes`. */
export class ShapeStore implements ShapeLibrary {
  readonly rows: (Shape | undefined)[] = [];
  readonly records: (ShapeRecord | undefined)[] = [];
  version = 0;
  private readonly pool: RowPool;
  private readonly rowByKey = new Map<string, number>();
  /** Least recently used first. */
  private readonly spares = new Map<string, ShapeRecord>();
  /** The shapes of each snapshot that left them out, for as long as the user holds that snapshot. */
  private readonly pinned = new WeakMap<object, readonly (ShapeRecord | undefined)[]>();
  /** The shapes that systems have prepared ahead, by the descriptions that stand for them. */
  private readonly kept = new WeakMap<object, ShapeRecord>();
  /** Only while one scene loads, since at any other time the user may have changed a description between two uses. */
  private parsed: Map<unknown, { source: ShapeSource; text: string }> | undefined;

  constructor(
    private readonly state: State,
    tables: Tables,
    private readonly types: () => ShapeTypes,
  ) {
    this.pool = new RowPool(tables, state.shapes);
  }

  /** Runs `load`, during which a description that is met again is not read again. */
  batch(load: () => void): void {
    this.parsed = new Map();
    try {
      load();
    } finally {
      this.parsed = undefined;
    }
  }

  /** Checks and prepares a description or a source. The state does not change. */
  prepare(description: unknown, scale: Readonly<Vec3>, path: string): ShapeRecord {
    const kept = this.kept.get(description as object);
    if (kept && scale[0] === 1 && scale[1] === 1 && scale[2] === 1) return this.find(kept.key) ?? kept;
    let parsed = this.parsed?.get(description);
    if (!parsed) {
      const source = this.types().parse(description, path);
      parsed = { source, text: textOf(source) };
      this.parsed?.set(description, parsed);
    }
    const { source } = parsed;
    const key = `${parsed.text}${scale[0]},${scale[1]},${scale[2]}`;
    const record = this.find(key) ?? { key, source, scale, shape: this.types().prepare(source, scale, path) };
    if (!this.rowByKey.has(key)) this.keepSpare(record);
    return record;
  }

  /** As `SystemHost.prepareShape`. */
  keep(shape: ShapeDescription, path: string): PreparedShape {
    const record = this.prepare(shape, [1, 1, 1], path);
    this.kept.set(record.source, record);
    // Now, and not in the step that uses it.
    digestOf(record);
    return { description: record.source as ShapeDescription, shape: record.shape };
  }

  find(key: string): ShapeRecord | undefined {
    const row = this.rowByKey.get(key);
    return row === undefined ? this.spares.get(key) : this.records[row];
  }

  pin(snapshot: object): void {
    this.pinned.set(snapshot, this.records.slice());
  }

  /** The shapes that were pinned to a snapshot, by row. */
  pinnedTo(snapshot: object): readonly (ShapeRecord | undefined)[] {
    return this.pinned.get(snapshot) ?? [];
  }

  /** The row of a shape, for one more collider. May move tables. */
  acquire(record: ShapeRecord): number {
    let row = this.rowByKey.get(record.key);
    if (row === undefined) {
      row = this.pool.take();
      this.state.shapes.columns.digest.set(digestOf(record), 2 * row);
      this.occupy(row, record);
    }
    this.state.shapes.columns.users[row]++;
    return row;
  }

  /** May move tables. */
  release(row: number): void {
    if (--this.state.shapes.columns.users[row] > 0) return;
    this.vacate(row);
    this.pool.release(row);
  }

  /** Takes the records of a snapshot whose `shapes` table has been loaded. */
  adopt(records: readonly (ShapeRecord | undefined)[]): void {
    for (const [row, record] of this.records.entries()) if (record && record !== records[row]) this.vacate(row);
    for (const [row, record] of records.entries()) if (record && record !== this.records[row]) this.occupy(row, record);
    this.records.length = records.length;
    this.rows.length = records.length;
  }

  private occupy(row: number, record: ShapeRecord): void {
    this.records[row] = record;
    this.rows[row] = record.shape;
    this.rowByKey.set(record.key, row);
    this.spares.delete(record.key);
    this.version++;
  }

  private vacate(row: number): void {
    const record = this.records[row] as ShapeRecord;
    this.records[row] = undefined;
    this.rows[row] = undefined;
    this.rowByKey.delete(record.key);
    this.keepSpare(record);
    this.version++;
  }

  private keepSpare(record: ShapeRecord): void {
    const { spares } = this;
    spares.delete(record.key);
    spares.set(record.key, record);
    if (spares.size > SPARE_SHAPES) spares.delete(spares.keys().next().value as string);
  }
}
