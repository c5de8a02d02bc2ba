import { PAIR_COLLIDER, type PairCollider } from "@trunnion/collision";
import {
  inject,
  injectable,
  type NarrowPhase,
  OPTIONS,
  type OptionSchema,
  type OptionValues,
  SHAPE_LIBRARY,
  type ShapeLibrary,
  STATE,
  type State,
  TABLES,
  type TableOf,
  type Tables,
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
  prepare(recycleDistance: number): void;
  collideRange(begin: number, end: number): number;
  collideOne(contact: number): number;
  adopt(contact: number): void;
}

type Layouts = typeof layout.tables;

const instantiate = defineModule<Layouts, Calls>(WASM, layout);

/** Runs the WebAssembly over the active contacts, then finishes, in their order, those that it had to leave. */
@injectable()
export class Hybrid implements NarrowPhase {
  private readonly copies: ShapeCopies;
  private readonly own: {
    readonly [Name in "memories" | "anchors" | "deferred" | "workspace"]: TableOf<Layouts[Name]>;
  };
  private readonly module: SimdInstance<Calls>;
  private readonly recycleDistance: number;

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(TABLES) tables: Tables,
    @inject(SHAPE_LIBRARY) library: ShapeLibrary,
    @inject(PAIR_COLLIDER) private readonly kit: PairCollider,
    @inject(OPTIONS) { recycle, recycleDistance }: OptionValues<typeof options>,
  ) {
    const { bodies, colliders, contacts, manifolds, activeContacts } = state;
    this.recycleDistance = recycle ? recycleDistance : 0;
    this.copies = new ShapeCopies(tables, library);
    this.own = {
      memories: tables.create(layout.tables.memories),
      anchors: tables.create(layout.tables.anchors),
      deferred: tables.create(layout.tables.deferred),
      workspace: tables.create(layout.tables.workspace),
    };
    this.module = instantiate(tables, {
      ...{ bodies, colliders, contacts, manifolds, activeContacts },
      ...this.own,
      ...this.copies.polyhedra.tables,
      shapes: this.copies.shapes,
    });
  }

  collide(): void {
    const { count } = this.state.activeContacts;
    if (count === 0) return;
    const { deferred, workspace } = this.own;
    this.copies.synchronize();
    this.sizeCaches();
    deferred.resize(0);
    deferred.reserve(count);
    workspace.resize(this.module.calls.workspaceBytes());
    this.module.calls.prepare(this.recycleDistance);
    deferred.count = this.module.calls.collideRange(0, count);
    for (let i = 0; i < deferred.count; i++) this.finish(deferred.columns.contact[i]);
  }

  timeOfImpact(colliderA: number, colliderB: number, target: number, limit: number): number {
    return this.kit.timeOfImpact(colliderA, colliderB, target, limit);
  }

  private finish(contact: number): void {
    let outcome = this.module.calls.collideOne(contact);
    if (outcome === Outcome.needsShapes) {
      const { contacts, colliders } = this.state;
      this.copies.require(colliders.columns.shape[contacts.columns.colliderA[contact]]);
      this.copies.require(colliders.columns.shape[contacts.columns.colliderB[contact]]);
      outcome = this.module.calls.collideOne(contact);
    }
    if (outcome === Outcome.done) return;
    this.kit.collide(contact);
    this.sizeCaches();
    this.module.calls.adopt(contact);
  }

  private sizeCaches(): void {
    const { contacts, manifolds } = this.state;
    const { memories, anchors } = this.own;
    if (memories.count < contacts.count) memories.resize(contacts.count);
    if (anchors.count < manifolds.count) anchors.resize(manifolds.count);
  }
}
