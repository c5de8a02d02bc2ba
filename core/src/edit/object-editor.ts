import type { Body } from "../api/body.js";
import { seatOf } from "../api/entry.js";
import type { Joint } from "../api/joint.js";
import { handleFactory, type WorldObject } from "../api/object.js";
import { NONE } from "../constants.js";
import { pathTo, TrunnionError } from "../errors.js";
import type { BodyDescription, BodyReference, JointDescription, ShapeDescription } from "../input/descriptions.js";
import { checkRoom, objectFields } from "../input/entries.js";
import { parse } from "../input/schema.js";
import { split } from "../input/split.js";
import type { Kernel } from "../kernel.js";
import { quat, vec3 } from "../math/vector.js";
import { defineTable, i32, u32 } from "../memory/layout.js";
import { RowPool } from "../memory/rows.js";
import { TableScope } from "../memory/store.js";
import type { TableOf } from "../memory/table.js";
import type { Integrator } from "../slots/integrator.js";
import type { ForceSource } from "../slots/solver.js";
import type { PreparedShape, System, SystemHost } from "../slots/system.js";
import { JointFlag } from "../state/joints.js";
import type { SlotPlugin, SystemPlugin } from "../wiring/plugin.js";
import { findPlugin, substepsOf } from "../wiring/setup.js";

const OBJECTS = defineTable({
  name: "objects",
  role: "state",
  columns: {
    id: u32(),
    /** Its row in its system. */
    systemRow: i32(),
  },
});

/** A system as made for one world. */
export interface SystemSeat {
  readonly plugin: SystemPlugin;
  readonly system: System;
  readonly tables: TableScope;
  readonly createHandle: (id: number, name: string | undefined) => WorldObject;
  objectCount: number;
}

type Holdings = Record<"bodies" | "joints", Set<number>>;

const inOrder = (rows: Iterable<number> = []): number[] => [...rows].sort((a, b) => a - b);

/** Keeps a world's systems and their objects, and is the host that the systems see. */
export class ObjectEditor implements SystemHost {
  readonly table: TableOf<typeof OBJECTS>;
  /** The systems that have objects, by name, so that their order does not depend on the world's past. */
  active: readonly System[] = [];
  forceSources: readonly ForceSource[] = [];
  private readonly pool: RowPool;
  private readonly seats = new Map<string, SystemSeat>();
  private readonly integrators = new Map<string, Integrator>();
  /** The rows that each object owns. It is an index over the `owner` columns. */
  private readonly holdings = new Map<number, Holdings>();

  constructor(private readonly kernel: Kernel) {
    this.table = kernel.tables.create(OBJECTS);
    this.pool = new RowPool(kernel.tables, this.table);
  }

  /** The system of a type, made if this is its first use. `plugin` gives it by value. */
  seat(type: string, path: string, plugin?: SystemPlugin): SystemSeat {
    const { kernel } = this;
    const known = this.seats.get(type);
    if (known && plugin && known.plugin !== plugin) {
      throw new TrunnionError("invalid-plugin", path, `this world already has another system named "${type}"`);
    }
    if (known) return known;
    const chosen = plugin ?? kernel.systemNamed(type, path);
    kernel.wiring.install(chosen.kits);
    const tables = new TableScope(kernel.store);
    const system = kernel.wiring.make<System>(chosen, tables, {});
    const seat = { plugin: chosen, system, tables, createHandle: handleFactory(chosen, system), objectCount: 0 };
    this.seats.set(type, seat);
    return seat;
  }

  add(description: unknown, path: string, plugin?: SystemPlugin): WorldObject {
    const { kernel } = this;
    const { own, rest } = split(objectFields, description, path);
    checkRoom(kernel.objects.size + 1, path, "objects");
    kernel.checkName(own.name, path);
    const seat = this.seat(own.type, pathTo(path, "type"), plugin);
    const parsed = rest((others) => parse(seat.plugin.schema, others, path));
    const id = kernel.takeId();
    let systemRow: number;
    try {
      systemRow = seat.system.add(parsed, id, path);
    } catch (error) {
      this.removeHoldings(id);
      kernel.returnId(id);
      throw error;
    }
    const row = this.pool.take();
    this.table.columns.id[row] = id;
    this.table.columns.systemRow[row] = systemRow;
    if (seat.objectCount++ === 0) this.listActive();
    return kernel.objects.add(seat.createHandle(id, own.name), row, own.extras);
  }

  remove(object: WorldObject): void {
    const { row } = seatOf(object);
    const seat = this.seat(object.type, "");
    seat.system.remove(this.table.columns.systemRow[row]);
    this.kernel.objects.remove(row);
    this.pool.release(row);
    this.removeHoldings(object.id);
    if (--seat.objectCount === 0) this.listActive();
  }

  /** Works out again what follows from the tables and the handles, after a snapshot has replaced them. */
  reindex(): void {
    const { state, objects } = this.kernel;
    this.holdings.clear();
    for (const kind of ["bodies", "joints"] as const) {
      const { owner } = state[kind].columns;
      for (let row = 0, end = state[kind].count; row < end; row++) this.own(owner[row], kind, row);
    }
    for (const seat of this.seats.values()) seat.objectCount = 0;
    for (const object of objects.all) this.seat(object.type, "").objectCount++;
    this.listActive();
    for (const seat of this.seats.values()) seat.system.restored?.();
  }

  /** The systems that have been made, in order of name. */
  get plugins(): SystemPlugin[] {
    return [...this.seats.keys()].sort().map((type) => this.seat(type, "").plugin);
  }

  /** The names of the systems whose tables have rows, as those of one whose objects have all gone may. */
  get used(): string[] {
    const isUsed = ({ name }: SystemPlugin): boolean => this.seat(name, "").tables.owned.some(({ count }) => count > 0);
    return this.plugins.filter(isUsed).map(({ name }) => name);
  }

  own(owner: number, kind: keyof Holdings, row: number): void {
    if (owner === 0) return;
    const holdings = this.holdings.get(owner) ?? { bodies: new Set(), joints: new Set() };
    this.holdings.set(owner, holdings);
    holdings[kind].add(row);
  }

  disown(owner: number, kind: keyof Holdings, row: number): void {
    this.holdings.get(owner)?.[kind].delete(row);
  }

  /** The bodies that an object has made, in order of creation. */
  bodiesOf(owner: number): Body[] {
    const rows = [...(this.holdings.get(owner)?.bodies ?? [])];
    return rows.map((row) => this.kernel.bodies.at(row)).sort((a, b) => a.id - b.id);
  }

  /** The body that a name such as `doll/3` stands for: the fourth of the object `doll`. */
  part(name: unknown): Body | undefined {
    const [, owner, index] = (typeof name === "string" && /^(.*)\/(\d+)$/s.exec(name)) || [];
    const object = this.kernel.names.get(owner as string);
    return object && this.bodiesOf(object.id)[Number(index)];
  }

  bodyRow(body: BodyReference, path: string): number {
    return seatOf(this.kernel.bodies.find(body, path)).row;
  }

  body(row: number): Body | undefined {
    return this.kernel.bodies.at(row);
  }

  object(id: number): WorldObject | undefined {
    return this.kernel.objects.withId(id);
  }

  addBody(description: BodyDescription, owner: number, path: string): Body {
    return this.kernel.bodyEditor.add(description, path, owner);
  }

  removeBody(row: number): void {
    this.kernel.bodyEditor.remove(row);
  }

  prepareShape(shape: ShapeDescription, path: string): PreparedShape {
    return this.kernel.shapes.keep(shape, path);
  }

  rebuildBody(row: number, description: BodyDescription): void {
    this.kernel.bodyEditor.rebuild(row, description);
  }

  addJoint(description: JointDescription, owner: number, path: string): Joint {
    return this.kernel.jointEditor.add(description, path, owner);
  }

  jointRow(joint: Joint): number {
    return seatOf(joint).row;
  }

  joint(row: number): Joint | undefined {
    return this.kernel.joints.at(row);
  }

  removeJoint(row: number): void {
    this.kernel.jointEditor.remove(row);
  }

  link(bodyA: number, bodyB: number, owner: number, collide = true): void {
    this.kernel.jointEditor.link(bodyA, bodyB, owner, collide);
  }

  unlink(owner: number): void {
    for (const row of inOrder(this.holdings.get(owner)?.joints)) {
      if (this.kernel.state.joints.columns.flags[row] & JointFlag.link) this.kernel.jointEditor.remove(row);
    }
  }

  get substeps(): number {
    return substepsOf(this.kernel.setup);
  }

  wake(body: number): void {
    this.kernel.activity.wake(body);
  }

  finishMove(body: number, poses: Float64Array, at: number): void {
    this.kernel.bodyEditor.finishMove(body, poses, at);
  }

  displace(body: number, change: Float64Array): void {
    const { center, position, rotation, localCenter, lever } = this.kernel.state.bodies.columns;
    const turn = vec3.read(change, 3);
    const turned = quat.unit(quat.multiply([...vec3.scale(turn, 0.5), 1], quat.read(rotation, 4 * body)));
    const moved = vec3.add(vec3.read(center, 3 * body), change);
    rotation.set(turned, 4 * body);
    center.set(moved, 3 * body);
    position.set(vec3.sub(moved, quat.rotate(turned, vec3.read(localCenter, 3 * body))), 3 * body);
    this.kernel.placement.follow(body, vec3.length(change) + vec3.length(turn) * lever[body]);
  }

  integrator(name: string, path: string): Integrator {
    const { kernel } = this;
    const known = this.integrators.get(name);
    if (known) return known;
    const plugin = findPlugin(kernel.plugins, "integrator", name, path) as SlotPlugin<"integrator">;
    const options = Object.entries(plugin.options ?? {}).map(([key, option]) => [key, option.default]);
    kernel.wiring.install(plugin.kits);
    const made = kernel.wiring.make(plugin, new TableScope(kernel.store, name), Object.fromEntries(options));
    this.integrators.set(name, made);
    return made;
  }

  emit(type: string, event: unknown): void {
    this.kernel.announce(type, NONE, () => event);
  }

  defer(error: unknown): void {
    this.kernel.events.errors.push(error);
  }

  removeHoldings(owner: number): void {
    const holdings = this.holdings.get(owner);
    if (!holdings) return;
    // One removal may bring about another.
    for (const row of inOrder(holdings.joints)) if (holdings.joints.has(row)) this.kernel.jointEditor.remove(row);
    for (const row of inOrder(holdings.bodies)) if (holdings.bodies.has(row)) this.kernel.bodyEditor.remove(row);
    this.holdings.delete(owner);
  }

  private listActive(): void {
    const seats = this.plugins.map(({ name }) => this.seat(name, ""));
    this.active = seats.filter((seat) => seat.objectCount > 0).map((seat) => seat.system);
    this.forceSources = this.active.filter((system): system is System & ForceSource => system.addForces !== undefined);
  }
}
