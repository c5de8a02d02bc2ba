import type {
  Candidates,
  Columns,
  ObjectEntry,
  Services,
  State,
  System,
  SystemHost,
  TableLayout,
  TableOf,
} from "@trunnion/core";
import {
  Box,
  CANDIDATES,
  ColliderFlag,
  defineTable,
  Layer,
  LIMITS,
  parse,
  pathTo,
  RowPool,
  STATE,
  SYSTEM_HOST,
  TABLES,
  TrunnionError,
  u32,
} from "@trunnion/core";
import { copyOf, Descriptions, Ranges } from "@trunnion/points";
import type * as v from "valibot";
import type { GridSettings } from "./schema.js";

/** Where an object's cells lie. It follows from the object's settings alone. */
export interface GridPlan {
  /** The number of rows that it takes in the table of cells. */
  readonly size: number;
  /** An assignment that changes this starts the object afresh. */
  readonly key: string;
}

/** What a {@link GridSystem} is told of its kind of object. */
export interface GridKind<C extends Columns> {
  /** Goes before the names of its tables. */
  readonly name: string;
  readonly schema: v.GenericSchema & { readonly entries: object };
  /** The fields that are `GridValues`. They live in the cells, and all other fields are settings. */
  readonly quantities: readonly string[];
  /** Those of them that may not be negative. */
  readonly unsigned?: readonly string[];
  readonly cells: TableLayout<C>;
  /** The most rows of `cells` in one world. */
  readonly mostCells: number;
}

/** Checked numbers, by the name of their quantity. One that is present but `undefined` is to be zero. */
export type GridContents = Readonly<Record<string, Float64Array | undefined>>;

/** The base of a system on a grid. It stores settings and cells, and gives the handle. */
export abstract class GridSystem<D extends GridSettings, Plan extends GridPlan, C extends Columns, Fields>
  implements System<D, Fields>
{
  protected readonly state: State;
  protected readonly host: SystemHost;
  protected readonly cells: Ranges<C>;
  readonly #kind: GridKind<C>;
  readonly #candidates: Candidates;
  readonly #objects: TableOf<TableLayout<{ id: ReturnType<typeof u32> }>>;
  readonly #pool: RowPool;
  readonly #descriptions: Descriptions<D>;
  readonly #plans = new WeakMap<D, Plan>();
  #rows: number[] | undefined;

  constructor(services: Services, kind: GridKind<C>) {
    const tables = services.resolve(TABLES);
    this.state = services.resolve(STATE);
    this.host = services.resolve(SYSTEM_HOST);
    this.#kind = kind;
    this.#candidates = services.resolve(CANDIDATES);
    this.#objects = tables.create(defineTable({ name: `${kind.name}.objects`, role: "state", columns: { id: u32() } }));
    this.#pool = new RowPool(tables, this.#objects);
    this.#descriptions = new Descriptions(tables, kind.name, this.host);
    this.cells = new Ranges(tables, kind.name, kind.cells);
  }

  /** Lays out the cells, refusing fields under `path`. It takes no time or memory that grows with their number. */
  protected abstract plan(settings: D, path: string): Plan;

  /** How many numbers a quantity has. */
  protected abstract lengthOf(plan: Plan, quantity: string): number;

  /** The numbers of a quantity that is given as a function. */
  protected abstract tabulate(plan: Plan, quantity: string, rule: unknown, path: string): Float64Array;

  /** A copy of a quantity. */
  protected abstract read(row: number, quantity: string): Float64Array;

  /** Called after every `add` and assignment, with the quantities that were given. `fresh` cells are zero. */
  protected abstract write(row: number, contents: GridContents, fresh: boolean): void;

  /** What the handle has besides the fields of the description. */
  protected abstract members(entry: ObjectEntry): Partial<Fields>;

  /** The rows of the objects, in order of creation. */
  protected get rows(): readonly number[] {
    if (this.#rows) return this.#rows;
    const { id } = this.#objects.columns;
    const all = Array.from({ length: this.#objects.count }, (_, row) => row);
    this.#rows = all.filter((row) => id[row] !== 0).sort((a, b) => id[a] - id[b]);
    return this.#rows;
  }

  /** An object's description without its quantities. It must not be changed. */
  protected settings(row: number): D {
    return this.#descriptions.get(row);
  }

  /** The same value until the object's settings are assigned or restored. */
  protected planOf(row: number): Plan {
    const settings = this.settings(row);
    if (!this.#plans.has(settings)) this.#plans.set(settings, this.plan(settings, ""));
    return this.#plans.get(settings) as Plan;
  }

  /** The solid colliders that an object's filter accepts and whose fat boxes meet `box`, by id. May move tables. */
  protected collidersIn(row: number, box: Float64Array, layers: number = Layer.all): number[] {
    const found: number[] = [];
    this.#candidates.overlap(box, layers, (collider) => {
      found.push(collider);
      return 0;
    });
    const own = this.settings(row);
    const { id, flags, group, mask, box: fat } = this.state.colliders.columns;
    // A query may give more than it must, so the choice is made again here, alike for every query.
    const meets = (at: number, axis: number): boolean =>
      fat[at + Box.min + axis] <= box[3 + axis] && fat[at + Box.max + axis] >= box[axis];
    return found
      .filter((other) => !(flags[other] & ColliderFlag.trigger) && group[other] & own.mask && mask[other] & own.group)
      .filter((other) => [0, 1, 2].every((axis) => meets(Box.stride * other, axis)))
      .sort((a, b) => id[a] - id[b]);
  }

  add(description: D, id: number, path: string): number {
    const { quantities } = this.#kind;
    const settings = this.#settingsOf(description);
    const plan = this.#check(settings, 0, path);
    const contents = this.#contentsOf(description, quantities, plan, path);
    this.cells.table.reserve(this.cells.table.count + plan.size);
    const row = this.#pool.take();
    this.#objects.columns.id[row] = id;
    this.#rows = undefined;
    this.#descriptions.set(row, settings);
    this.cells.reset(row, plan.size);
    this.write(row, contents, true);
    return row;
  }

  change(row: number, description: D, field: string): void {
    const before = this.planOf(row);
    if (this.#kind.quantities.includes(field)) {
      this.write(row, this.#contentsOf(description, [field], before, ""), false);
      return;
    }
    const settings = this.#settingsOf(description);
    const plan = this.#check(settings, before.size, "");
    const fresh = plan.key !== before.key;
    this.#descriptions.set(row, settings);
    if (fresh) this.cells.reset(row, plan.size);
    this.write(row, {}, fresh);
  }

  remove(row: number): void {
    this.#descriptions.free(row);
    this.cells.free(row);
    this.#pool.release(row);
    this.#rows = undefined;
  }

  /** A quantity that is zero everywhere is left out. */
  describe(row: number): D {
    const contents = this.#kind.quantities.map((name) => [name, this.read(row, name)] as const);
    return { ...copyOf(this.settings(row)), ...Object.fromEntries(contents.filter(([, all]) => all.some(Boolean))) };
  }

  /** The kernel's own accessors would copy every cell to read or assign one field. */
  handle(entry: ObjectEntry): Partial<Fields> {
    const { schema, quantities } = this.#kind;
    const members = this.members(entry);
    for (const field of Object.keys(schema.entries)) {
      Object.defineProperty(members, field, {
        get: () =>
          quantities.includes(field) ? this.read(entry.row, field) : copyOf(this.settings(entry.row)[field as keyof D]),
        set: (value: unknown) => {
          const row = entry.edit();
          this.change(row, parse(schema, { ...this.settings(row), [field]: value }, "") as D, field);
        },
      });
    }
    return members;
  }

  restored(): void {
    this.#descriptions.forget();
    this.#rows = undefined;
  }

  #settingsOf(description: D): D {
    return Object.fromEntries(Object.entries(description).filter(([key]) => !this.#kind.quantities.includes(key))) as D;
  }

  #check(settings: D, freed: number, path: string): Plan {
    const { name, mostCells } = this.#kind;
    const plan = this.plan(settings, path);
    const total = this.rows.reduce((sum, row) => sum + this.cells.count(row), plan.size - freed);
    if (total <= mostCells) return plan;
    const reason = `the world's ${name} would have ${total} cells, borders included; the limit is ${mostCells}`;
    throw new TrunnionError("limit", pathTo(path, "resolution"), reason);
  }

  #contentsOf(description: D, names: readonly string[], plan: Plan, path: string): GridContents {
    const check = (name: string): Float64Array | undefined => {
      const [given, at] = [description[name as keyof D], pathTo(path, name)];
      if (given === undefined) return undefined;
      const numbers = given instanceof Float64Array ? given : this.tabulate(plan, name, given, at);
      const wanted = this.lengthOf(plan, name);
      if (numbers.length !== wanted) {
        throw new TrunnionError("invalid-value", at, `expected ${wanted} numbers for this grid, got ${numbers.length}`);
      }
      if (this.#kind.unsigned?.includes(name) && numbers.some((value) => value < 0)) {
        throw new TrunnionError("invalid-value", at, "no number may be negative");
      }
      if (numbers.every((value) => Math.abs(value) <= LIMITS.speed)) return numbers;
      throw new TrunnionError("limit", at, `each number must be within ±${LIMITS.speed}`);
    };
    return Object.fromEntries(names.map((name) => [name, check(name)]));
  }
}
