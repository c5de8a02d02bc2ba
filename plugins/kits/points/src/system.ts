import type { Columns, Drawing, ObjectEntry, Services, State, System, SystemHost, TableLayout } from "@trunnion/core";
import { fields, LIMITS, parse, STATE, SYSTEM_HOST, TABLES } from "@trunnion/core";
import { Attachments } from "./attachments.js";
import { storeDistances } from "./distances.js";
import { pickVertex } from "./mesh/pick.js";
import { applySkin } from "./mesh/skin.js";
import type { PointPlan } from "./plan.js";
import { type AttachmentHandle, checkLength, type PointHandle, type PointSettings, readTriples } from "./schema.js";
import { Bench } from "./step/workbench.js";
import { copyOf } from "./storage/descriptions.js";
import type { Ranges } from "./storage/ranges.js";
import { Store } from "./storage/store.js";
import type { DISTANCES, POINTS } from "./tables.js";
import type { PointSurface, Workbench } from "./workbench.js";

/** What assigning a field of a system's own does. Any field not listed builds the object anew about its points. */
export interface FieldEffects {
  /** Fields that are only read during a step, through `settings`. */
  readonly tuning?: readonly string[];
  /** Fields that also put the points back at rest. */
  readonly reshaping?: readonly string[];
  /** Long lists that the system keeps in tables of its own and gives through `progress`. `settings` lacks them. */
  readonly tabled?: readonly string[];
}

const TUNING = ["damping", "friction", "gravityScale", "group", "mask"];

/**
 * The base of a system made of points. It stores descriptions, points, pins, ties and visible meshes, and gives the
 * handle, picking and drawing. A subclass turns a description into a plan, and steps its objects on `bench`.
 * Its plugin lists `pointFieldKit` among its kits.
 */
export abstract class PointSystem<D extends PointSettings, Fields = PointHandle, Plan extends PointPlan = PointPlan>
  implements System<D, Fields>
{
  protected readonly state: State;
  protected readonly host: SystemHost;
  protected readonly bench: Workbench;
  protected readonly points: Ranges<typeof POINTS.columns>;
  protected readonly distances: Ranges<typeof DISTANCES.columns>;
  readonly #store: Store<D>;
  readonly #bench: Bench;
  readonly #attachments: Attachments;
  readonly #effects: FieldEffects;

  /** `name` goes before the names of its tables. */
  constructor(name: string, services: Services, effects: FieldEffects = {}) {
    this.state = services.resolve(STATE);
    this.host = services.resolve(SYSTEM_HOST);
    this.#effects = effects;
    this.#store = new Store(services.resolve(TABLES), name, this.host);
    this.#attachments = new Attachments(this.#store, this.state, this.host);
    this.#bench = new Bench(services, this.#store, (row) => this.surface(row));
    this.bench = this.#bench;
    this.points = this.#store.points;
    this.distances = this.#store.distances;
  }

  /** Checks a description, refusing fields under `path`, and works out its points. It changes no table. */
  protected abstract plan(description: D, path: string): Plan;

  /** How an object's points meet the world. It is asked at every step. */
  protected abstract surface(row: number): PointSurface;

  /** Moves the objects, after the bodies have moved. */
  protected abstract step(dt: number): void;

  /** Fills the system's own tables, once those of the kit hold the plan. */
  protected build(_row: number, _plan: Plan): void {}

  /** The lines or triangles between an object's points, which are picked and drawn. [balls] */
  protected outline(row: number): Omit<Drawing, "vertices"> {
    return { kind: "points", radius: this.surface(row).radius };
  }

  /** The fields of the description that change as the object moves, besides `positions` and `velocities`. */
  protected progress(_row: number): Partial<D> {
    return {};
  }

  /** What the handle has besides. Getters and setters carry over. */
  protected members(_entry: ObjectEntry): Partial<Fields> {
    return {};
  }

  /** The rows of the objects, in order of creation. */
  protected get rows(): readonly number[] {
    return this.#store.rows;
  }

  /** The id of the object in a row. */
  protected idOf(row: number): number {
    return this.#store.objects.columns.id[row];
  }

  /** An object's description as last given, without its points. It is quick, and must not be changed. */
  protected settings(row: number): Readonly<D> {
    return this.#store.descriptions.get(row);
  }

  /** Makes a table with a range for each object, which is freed with it. Call it while the system is constructed. */
  protected ranges<C extends Columns>(layout: TableLayout<C>): Ranges<C> {
    return this.#store.ranges(layout);
  }

  /** Builds an object anew, as when it tears. */
  protected rebuild(row: number, description: D): void {
    const plan = this.plan(description, "");
    this.#write(row, this.#attachments.check(description, plan, ""), plan);
  }

  add(description: D, id: number, path: string): number {
    const plan = this.plan(description, path);
    const checked = this.#attachments.check(description, plan, path);
    const row = this.#store.take(id);
    this.#write(row, checked, plan);
    return row;
  }

  change(row: number, description: D, field: string): void {
    const { tuning = [], reshaping = [] } = this.#effects;
    if (TUNING.includes(field) || tuning.includes(field)) {
      this.#store.descriptions.set(row, { ...this.settings(row), [field]: description[field as keyof D] });
    } else {
      this.rebuild(row, reshaping.includes(field) ? withoutPoints(description) : description);
    }
  }

  remove(row: number): void {
    this.#store.release(row);
  }

  describe(row: number): D {
    const positions = this.points.view(row, "position").slice();
    const velocities = this.points.view(row, "velocity").slice();
    return { ...copyOf(this.settings(row)), ...this.progress(row), positions, velocities };
  }

  beforeStep(): void {
    if (this.rows.length > 0) this.#bench.beforeBodies();
  }

  afterStep(dt: number): void {
    this.#bench.beginStep();
    this.step(dt);
  }

  restored(): void {
    this.#store.restored();
  }

  draw(row: number): Drawing | readonly Drawing[] {
    const { mesh } = this.settings(row);
    if (mesh) return { kind: "triangles", vertices: this.#skinned(row), indices: Uint32Array.from(mesh.indices) };
    return this.#frame(row);
  }

  handle(entry: ObjectEntry): Partial<Fields> {
    const system = this;
    const store = this.#store;
    const { points } = this;
    const shared: Partial<PointHandle & AttachmentHandle> = {
      get positions(): Float64Array {
        return points.view(entry.row, "position").slice();
      },
      set positions(value: ArrayLike<number>) {
        system.#assign(entry.edit(), "position", readTriples(value, "positions", LIMITS.distance), "positions");
      },
      get velocities(): Float64Array {
        return points.view(entry.row, "velocity").slice();
      },
      set velocities(value: ArrayLike<number>) {
        system.#assign(entry.edit(), "velocity", readTriples(value, "velocities", LIMITS.speed), "velocities");
      },
      get pointCount(): number {
        return points.count(entry.row);
      },
      get masses(): Float64Array {
        return points.view(entry.row, "mass").slice();
      },
      get meshPositions(): Float64Array | undefined {
        return system.settings(entry.row).mesh && system.#skinned(entry.row);
      },
      pick: (ray) => pickVertex(this.#frame(entry.row), this.surface(entry.row).radius, ray),
      drag(index, target) {
        const row = entry.edit();
        const point = parse(fields.integer(0, points.count(row) - 1), index, "index");
        store.objects.columns.target.set(parse(fields.boundedVector(LIMITS.distance), target, "target"), 3 * row);
        store.objects.columns.dragged[row] = store.leaderOf(row, point) + 1;
      },
      release() {
        const row = entry.edit();
        store.objects.columns.dragged[row] = 0;
        store.objects.columns.target.fill(0, 3 * row, 3 * row + 3);
      },
    };
    return Object.defineProperties(shared, Object.getOwnPropertyDescriptors(this.members(entry))) as Partial<Fields>;
  }

  #assign(row: number, column: "position" | "velocity", values: Float64Array, path: string): void {
    checkLength(values, 3 * this.points.count(row), path);
    this.points.view(row, column).set(values);
  }

  #frame(row: number): Drawing {
    return { ...this.outline(row), vertices: this.points.view(row, "position").slice() };
  }

  #skinned(row: number): Float64Array {
    const { skin } = this.#store;
    const binding = { points: skin.view(row, "points"), weights: skin.view(row, "weights") };
    return applySkin(binding, this.points.view(row, "position"));
  }

  #write(row: number, description: D, plan: Plan): void {
    const tabled = Object.fromEntries((this.#effects.tabled ?? []).map((field) => [field, undefined]));
    this.#store.descriptions.set(row, { ...withoutPoints(description), ...tabled });
    this.#attachments.write(row, description, plan);
    storeDistances(this.distances, row, plan.masses.length, plan.distances ?? { ends: [], rest: [], compliance: [] });
    this.build(row, plan);
  }
}

function withoutPoints<D extends PointSettings>(description: D): D {
  return { ...description, positions: undefined, velocities: undefined };
}
