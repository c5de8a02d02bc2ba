import { Body } from "./api/body.js";
import { Collider } from "./api/collider.js";
import { pairOf } from "./api/contact-report.js";
import type { Entry } from "./api/entry.js";
import { aboutBody } from "./api/event-makers.js";
import { Events } from "./api/events.js";
import { Joint } from "./api/joint.js";
import { WorldObject } from "./api/object.js";
import { Roster } from "./api/roster.js";
import { Searches } from "./api/searches.js";
import { BodyEditor } from "./edit/body-editor.js";
import { ColliderEditor } from "./edit/collider-editor.js";
import { JointEditor } from "./edit/joint-editor.js";
import { ObjectEditor } from "./edit/object-editor.js";
import { pathTo, TrunnionError } from "./errors.js";
import { quote } from "./input/suggest.js";
import { MEMORY, Store, TableScope } from "./memory/store.js";
import { Activity } from "./model/activity.js";
import { QueryGate } from "./model/candidates.js";
import { ContactRecord } from "./model/contact-record.js";
import { Placement } from "./model/placement.js";
import { ShapeStore } from "./model/shape-store.js";
import { SHAPE_LIBRARY, SHAPE_TYPES } from "./slots/geometry.js";
import { INTEGRATOR, type Integrator } from "./slots/integrator.js";
import { CONTACT_RECORD, NARROW_PHASE } from "./slots/narrow-phase.js";
import type { Query } from "./slots/query.js";
import { CANDIDATES } from "./slots/query.js";
import { DYNAMICS } from "./slots/solver.js";
import { SYSTEM_HOST } from "./slots/system.js";
import { THREADS } from "./slots/threads.js";
import { Receipts } from "./snapshot/receipts.js";
import { ContactFlag } from "./state/contacts.js";
import { type Settings, STATE, State } from "./state/state.js";
import { MoverDynamics } from "./step/dynamics.js";
import { Pipeline } from "./step/pipeline.js";
import { Crew } from "./threads/crew.js";
import type { ConfigLayer } from "./wiring/config.js";
import type { Plugin, SystemPlugin } from "./wiring/plugin.js";
import { type Catalog, findPlugin, knownPlugins, resolveSetup, type Setup } from "./wiring/setup.js";
import { Wiring } from "./wiring/wiring.js";

/** All the parts of one world, and the few rules that they share. Users and plugins never see it. */
export class Kernel {
  readonly store = new Store();
  readonly tables = new TableScope(this.store);
  readonly wiring = new Wiring(this.store);
  readonly state = new State(this.tables);
  readonly events = new Events();
  readonly crew = new Crew(this.store, () => {
    this.setup = { ...this.setup, threads: 1 };
  });

  readonly names = new Map<string, Entry>();
  readonly bodies: Roster<Body> = new Roster(this, "body", Body);
  readonly colliders: Roster<Collider> = new Roster(this, "collider", Collider);
  readonly joints: Roster<Joint> = new Roster(this, "joint", Joint);
  readonly objects: Roster<WorldObject> = new Roster(this, "object", WorldObject);

  readonly shapes = new ShapeStore(this.state, this.tables, this.wiring.lazy(SHAPE_TYPES));
  readonly candidates = new QueryGate(this.state, this.tables, () => this.wiring.seats.query.instance as Query);
  readonly placement = new Placement(this.state, this.shapes, this.wiring.lazy(SHAPE_TYPES), this.candidates);
  readonly contacts = new ContactRecord(this.state, this.shapes, this.tables, (contact) => this.announceEnd(contact));
  readonly activity = new Activity(this.state, (type, row) => this.announce(type, row, aboutBody));
  readonly integrator: Integrator = { advance: (motion, h) => this.wiring.plugin("integrator").advance(motion, h) };
  readonly dynamics = new MoverDynamics(this.state, () => this.wiring.plugin("integrator"));

  readonly colliderEditor: ColliderEditor = new ColliderEditor(this);
  readonly bodyEditor: BodyEditor = new BodyEditor(this);
  readonly jointEditor: JointEditor = new JointEditor(this);
  readonly objectEditor: ObjectEditor = new ObjectEditor(this);
  readonly searches: Searches = new Searches(this);
  readonly pipeline: Pipeline = new Pipeline(this);
  readonly receipts = new Receipts();

  setup: Setup;
  /** The time that `advance` has yet to simulate (s). */
  remainder = 0;
  /** No snapshot of this world holds an entry with a higher id. */
  lastSavedId = 0;
  /** Counts the comings and goings of entries. */
  turnover = 0;
  /** Until an entry has had extras, a snapshot need not look for them. */
  usesExtras = false;
  /** Within `step`, listeners included. */
  stepping = false;
  /** Within `step`, listeners excluded. */
  simulating = false;
  /** The callback that is running while the world must not change. */
  busy: "a contact hook" | "a query's filter" | "the solver" | undefined;
  disposed = false;

  constructor(
    readonly catalog: Catalog,
    layers: readonly ConfigLayer[],
  ) {
    const { wiring } = this;
    const { setup, settings } = resolveSetup(catalog, undefined, layers);
    this.setup = setup;
    Object.assign(this.state.settings, settings);
    wiring.provide(MEMORY, this.store);
    wiring.provide(THREADS, this.crew);
    wiring.provide(STATE, this.state);
    wiring.provide(SHAPE_LIBRARY, this.shapes);
    wiring.provide(CONTACT_RECORD, this.contacts);
    wiring.provide(CANDIDATES, this.candidates);
    wiring.provide(DYNAMICS, this.dynamics);
    wiring.provide(SYSTEM_HOST, this.objectEditor);
    wiring.provide(INTEGRATOR, this.integrator);
    wiring.provide(NARROW_PHASE, {
      collide: () => wiring.plugin("narrowPhase").collide(),
      timeOfImpact: (a, b, target, limit) => wiring.plugin("narrowPhase").timeOfImpact(a, b, target, limit),
    });
    this.adopt(setup);
    wiring.install(catalog.kits);
  }

  configure(layer: ConfigLayer): void {
    const { setup, settings } = resolveSetup(this.catalog, this.setup, [layer]);
    this.adopt(setup);
    const before: Settings = { ...this.state.settings };
    const { gravity, sleep } = Object.assign(this.state.settings, settings);
    if (sleep !== before.sleep || gravity.some((part, axis) => part !== before.gravity[axis])) this.activity.wakeAll();
  }

  private adopt(setup: Setup): void {
    this.crew.check(setup.threads);
    this.wiring.seat(setup);
    this.crew.resize(setup.threads);
    this.setup = setup;
  }

  get plugins(): Iterable<Plugin> {
    return knownPlugins(this.setup.plugins, this.catalog);
  }

  systemNamed(type: string, path: string): SystemPlugin {
    return findPlugin(this.plugins, "system", type, path) as SystemPlugin;
  }

  takeId(): number {
    return ++this.state.clock.columns.lastId[0];
  }

  /** Takes back the id of an entry that was refused, unless a later one has been given out. */
  returnId(id: number): void {
    const { lastId } = this.state.clock.columns;
    if (lastId[0] === id) lastId[0]--;
  }

  /** `claimed` collects the names of one description, which are not in the world yet. */
  checkName(name: string | undefined, path: string, claimed?: Set<string>): void {
    if (name === undefined) return;
    if (this.names.has(name) || claimed?.has(name)) {
      throw new TrunnionError("duplicate-name", pathTo(path, "name"), `${quote(name)} is the name of another entry`);
    }
    claimed?.add(name);
  }

  checkEditable(): void {
    if (this.busy) throw new TrunnionError("busy", "", `the world cannot be changed from within ${this.busy}`);
  }

  /** For calls that need the world whole: between steps, or in a listener. */
  checkAtRest(): void {
    this.checkEditable();
    if (this.simulating) throw new TrunnionError("busy", "", "this cannot be done in the middle of a step");
  }

  checkSearchable(): void {
    if (this.busy && this.busy !== "a contact hook") {
      throw new TrunnionError("busy", "", `the world cannot be queried from within ${this.busy}`);
    }
  }

  /**
   * Queues an event about a row. One that arises between steps is kept even if unheard, as a listener may come before the
   * next. `make` is handed the row, so that a frequent event which nobody hears need not even cost a closure.
   */
  announce(type: string, row: number, make: (kernel: Kernel, row: number) => unknown): void {
    if (!this.simulating || this.events.isHeard(type)) this.events.enqueue(type, make(this, row));
  }

  announceEnd(contact: number): void {
    const isTrigger = this.state.contacts.columns.flags[contact] & ContactFlag.trigger;
    this.announce(isTrigger ? "triggerExit" : "contactEnd", contact, pairOf);
  }

  dispose(): void {
    this.disposed = true;
    this.crew.resize(1);
    this.events.dispose();
    for (const roster of [this.bodies, this.colliders, this.joints, this.objects]) roster.clear();
  }
}
