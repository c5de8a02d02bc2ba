import { PAIR_COLLIDER, type PairCollider } from "@trunnion/collision";
import {
  CONTACT_RECORD,
  ContactFlag,
  type Contacts,
  inject,
  injectable,
  MANIFOLD_STRIDE,
  type NarrowPhase,
  NONE,
  OPTIONS,
  type OptionSchema,
  type OptionValues,
  type RangeTask,
  SHAPE_LIBRARY,
  type Shape,
  type ShapeLibrary,
  STATE,
  type State,
  TABLES,
  type Table,
  type TableOf,
  type Tables,
  THREADS,
  type Threads,
} from "@trunnion/core";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { layout, Outcome } from "./layout.js";
import { ShapeCopies } from "./shape-copies.js";
import { WASM } from "./wasm.gen.js";

export const options = {
  recycle: {
    default: true,
    description:
      "Moves the points of a contact along with its shapes, without colliding them, while they barely shift.",
  },
  recycleDistance: {
    default: 0.01,
    min: 0,
    max: 0.25,
    description:
      "How far two shapes may shift against each other before they are collided again, as a share of the thinner " +
      "one's inner radius. It is never more than half the speculative distance.",
  },
} as const satisfies OptionSchema;

/** See `assembly/index.ts`. */
interface Calls {
  workspaceBytes(): number;
  collideRange: RangeTask;
  listDeferred(): void;
  retry(contact: number, recycleDistance: number): void;
  adopt(contact: number, recycleDistance: number): void;
  sweep(collider: number, other: number, contact: number, target: number): number;
  sweptTime(): number;
  wantedBranch(): number;
}

/** The fewest contacts that are worth handing to another thread. */
const GRAIN = 64;

type Layouts = typeof layout.tables;

const instantiate = defineModule<Layouts, Calls>(WASM, layout);

/** Gives a table a row for each of another's, and as much room, so that it moves no more often. */
function follow(table: Table, leader: Table): void {
  if (table.count >= leader.count) return;
  table.reserve(leader.capacity);
  table.resize(leader.count);
}

/** Runs the WebAssembly over the active contacts, then finishes, in their order, those that it had to leave. */
@injectable()
export class Hybrid implements NarrowPhase {
  private readonly copies: ShapeCopies;
  private readonly own: {
    readonly [Name in "memories" | "anchors" | "outcomes" | "deferred" | "workspace"]: TableOf<Layouts[Name]>;
  };
  private readonly module: SimdInstance<Calls>;
  private readonly recycleDistance: number;
  /** Of the library, at the last `getReady`. */
  private readyVersion = -1;
  private anticipated = false;

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(TABLES) tables: Tables,
    @inject(SHAPE_LIBRARY) private readonly library: ShapeLibrary,
    @inject(CONTACT_RECORD) private readonly record: Contacts,
    @inject(PAIR_COLLIDER) private readonly kit: PairCollider,
    @inject(THREADS) private readonly threads: Threads,
    @inject(OPTIONS) { recycle, recycleDistance }: OptionValues<typeof options>,
  ) {
    const { bodies, colliders, contacts, manifolds, activeContacts } = state;
    this.recycleDistance = recycle ? recycleDistance : 0;
    this.copies = new ShapeCopies(tables, library);
    this.own = {
      memories: tables.create(layout.tables.memories),
      anchors: tables.create(layout.tables.anchors),
      outcomes: tables.create(layout.tables.outcomes),
      deferred: tables.create(layout.tables.deferred),
      workspace: tables.create(layout.tables.workspace),
    };
    this.module = instantiate(tables, {
      ...{ bodies, colliders, contacts, manifolds, activeContacts },
      ...this.own,
      ...this.copies.polyhedra.tables,
      ...this.copies.surfaces.tables,
      shapes: this.copies.shapes,
    });
  }

  /** The fresh contacts are left, as the kernel is about to add more of them. */
  anticipate(): void {
    const { activeContacts, moved } = this.state;
    const { count } = activeContacts;
    this.anticipated = count > 0 && moved.count > 0;
    if (!this.anticipated) return;
    this.getReady();
    this.threads.start(this.module, "collideRange", 0, count, GRAIN, this.recycleDistance, ContactFlag.fresh, 0);
  }

  collide(): void {
    const { threads, module } = this;
    const { count } = this.state.activeContacts;
    // A worker's death may have cut the last step short.
    const left = this.anticipated && threads.count > 1 ? ContactFlag.fresh : 0;
    this.anticipated = false;
    if (count === 0) return;
    const { deferred } = this.own;
    deferred.resize(0);
    deferred.reserve(count);
    this.getReady();
    threads.run(module, "collideRange", 0, count, GRAIN, this.recycleDistance, left, left);
    module.calls.listDeferred();
    for (let entry = 0; entry < deferred.count; entry++) this.finish(deferred.columns.row[entry]);
  }

  timeOfImpact(colliderA: number, colliderB: number, target: number, limit: number): number {
    const outcome = this.sweep(colliderA, colliderB, target);
    if (outcome === Outcome.clear) return Infinity;
    if (outcome === Outcome.needsKit) return this.kit.timeOfImpact(colliderA, colliderB, target, limit);
    const time = this.module.calls.sweptTime();
    return time <= limit ? time : Infinity;
  }

  /** Returns an `Outcome`. Any pair in which both shapes move is one for the kit. */
  private sweep(collider: number, other: number, target: number): number {
    const { copies, module } = this;
    const { shape } = this.state.colliders.columns;
    const own = shape[collider];
    const others = shape[other];
    if (this.library.version !== this.readyVersion) this.getReady();
    const contact = this.record.find(collider, other);
    // The answer must not depend on what has been copied so far, which a snapshot does not hold.
    while (true) {
      const outcome = module.calls.sweep(collider, other, contact, target);
      if (outcome === Outcome.needsShapes) this.require(own, others);
      else if (outcome === Outcome.needsBranch) copies.open(others, module.calls.wantedBranch());
      else return outcome;
    }
  }

  private require(shapeA: number, shapeB: number): void {
    this.copies.require(shapeA);
    this.copies.require(shapeB);
    this.sizeCaches();
  }

  /** Gives a deferred contact what it asks for, until it is done. */
  private finish(contact: number): void {
    const { columns } = this.own.outcomes;
    const { colliderA, colliderB } = this.state.contacts.columns;
    const { shape } = this.state.colliders.columns;
    const shapeA = shape[colliderA[contact]];
    const shapeB = shape[colliderB[contact]];
    const surfaceIsA = (this.library.rows[shapeA] as Shape).concave;
    for (; ; this.module.calls.retry(contact, this.recycleDistance)) {
      switch (columns.outcome[contact]) {
        case Outcome.needsShapes:
          this.require(shapeA, shapeB);
          break;
        case Outcome.needsBranch:
          this.copies.open(surfaceIsA ? shapeA : shapeB, columns.wanted[contact]);
          break;
        case Outcome.needsManifolds:
          this.record.resize(contact, columns.wanted[contact]);
          this.sizeCaches();
          break;
        case Outcome.needsTidying:
          this.record.resize(contact, columns.wanted[contact]);
          if ((this.library.rows[surfaceIsA ? shapeA : shapeB] as Shape).materials.length > 0) {
            this.writeMaterials(contact, surfaceIsA);
          }
          return;
        case Outcome.needsKit:
          this.kit.collide(contact);
          this.sizeCaches();
          this.module.calls.adopt(contact, this.recycleDistance);
          return;
        default:
          return;
      }
    }
  }

  private writeMaterials(contact: number, surfaceIsA: boolean): void {
    const { anchors } = this.own;
    const { next, pointCount } = this.state.manifolds.columns;
    let manifold = this.state.contacts.columns.manifold[contact];
    for (
      ;
      manifold !== NONE && pointCount[manifold * MANIFOLD_STRIDE] > 0;
      manifold = next[manifold * MANIFOLD_STRIDE]
    ) {
      const material = anchors.columns.material[manifold * anchors.layout.stride.material];
      this.record.setMaterials(manifold, surfaceIsA ? material : NONE, surfaceIsA ? NONE : material);
    }
  }

  private getReady(): void {
    this.copies.synchronize();
    this.sizeCaches();
    this.own.workspace.resize(this.threads.count * this.module.calls.workspaceBytes());
    this.readyVersion = this.library.version;
  }

  private sizeCaches(): void {
    const { contacts, manifolds } = this.state;
    const { memories, anchors, outcomes } = this.own;
    follow(outcomes, contacts);
    follow(memories, contacts);
    follow(anchors, manifolds);
    const { nodes, neighbourhoods } = this.copies.surfaces.tables;
    if (nodes.count > 0) follow(neighbourhoods, contacts);
  }
}
