import type {
  Body,
  BodyReference,
  Drawing,
  ObjectEntry,
  State,
  System,
  SystemHost,
  SystemPlugin,
  TableOf,
  Tables,
  Vec3,
  Vec3Like,
} from "@trunnion/core";
import {
  BodyFlag,
  defineSystem,
  defineTable,
  f64,
  fields,
  i32,
  inject,
  injectable,
  LIMITS,
  NONE,
  pathTo,
  quat,
  RowPool,
  STATE,
  SYSTEM_HOST,
  TABLES,
  TrunnionError,
  u32,
  vec3,
  WORLD_BODY,
} from "@trunnion/core";
import * as v from "valibot";
import { Anchor } from "./anchor.js";

/** A spring and a damper side by side, between a point of each of two bodies. */
export interface SpringDescription {
  /** [the world] */
  a?: BodyReference;
  b: BodyReference;
  /** In world space, at the time when it is given. [the origin of `a`] */
  anchorA?: Vec3Like;
  /** Likewise. [the origin of `b`] */
  anchorB?: Vec3Like;
  /** N/m. */
  stiffness: number;
  /** N s/m. [0] */
  damping?: number;
  /** The length at which it has no force. [the distance between the anchors] */
  length?: number;
}

/** What the handle of a spring has. Anchors read as they are now, in world space. */
export interface SpringFields {
  get a(): Body | undefined;
  set a(body: BodyReference | undefined);
  get b(): Body;
  set b(body: BodyReference);
  get anchorA(): Vec3;
  set anchorA(anchor: Vec3Like);
  get anchorB(): Vec3;
  set anchorB(anchor: Vec3Like);
  stiffness: number;
  damping: number;
  length: number;
  /** How much longer than `length` it is now. */
  readonly extension: number;
}

const schema = v.strictObject({
  a: v.optional(fields.body),
  b: fields.body,
  anchorA: v.optional(fields.vector),
  anchorB: v.optional(fields.vector),
  stiffness: fields.nonNegative,
  damping: v.optional(fields.nonNegative, 0),
  length: v.optional(fields.nonNegative),
});

type Parsed = v.InferOutput<typeof schema>;

const SPRINGS = defineTable({
  name: "springs",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    /** The rows of a and b. */
    bodies: i32(2),
    /** In the frames of a and b. */
    anchors: f64(6),
    stiffness: f64(),
    damping: f64(),
    length: f64(),
  },
});

/** The fields of each end. */
const ENDS = [
  { body: "a", anchor: "anchorA" },
  { body: "b", anchor: "anchorB" },
] as const;

interface End {
  readonly body: number;
  /** In the body's frame. */
  readonly anchor: Vec3;
}

@injectable()
class Springs implements System<Parsed, SpringFields> {
  private readonly table: TableOf<typeof SPRINGS>;
  private readonly pool: RowPool;
  private readonly a: Anchor;
  private readonly b: Anchor;
  private readonly pull = new Float64Array(3);

  constructor(
    @inject(TABLES) tables: Tables,
    @inject(STATE) private readonly state: State,
    @inject(SYSTEM_HOST) private readonly host: SystemHost,
  ) {
    this.table = tables.create(SPRINGS);
    this.pool = new RowPool(tables, this.table);
    this.a = new Anchor(state);
    this.b = new Anchor(state);
  }

  addForces(force: Float64Array): void {
    const { a, b, pull } = this;
    const { id, bodies, anchors, stiffness, damping, length } = this.table.columns;
    const { mover } = this.state.bodyMovers.columns;
    const { flags } = this.state.bodies.columns;
    for (let row = 0, end = this.table.count; row < end; row++) {
      const bodyA = bodies[2 * row];
      const bodyB = bodies[2 * row + 1];
      if (id[row] === 0 || (mover[bodyA] === NONE && mover[bodyB] === NONE)) continue;
      if ((flags[bodyA] | flags[bodyB]) & (BodyFlag.disabled | BodyFlag.diverged)) continue;
      a.locate(bodyA, anchors, 6 * row);
      b.locate(bodyB, anchors, 6 * row + 3);
      let squared = 0;
      let parting = 0;
      for (let k = 0; k < 3; k++) {
        pull[k] = b.position[k] - a.position[k];
        squared += pull[k] * pull[k];
        parting += pull[k] * (b.velocity[k] - a.velocity[k]);
      }
      // With its ends together it has no direction.
      if (squared === 0) continue;
      const distance = Math.sqrt(squared);
      const tension = stiffness[row] * (distance - length[row]) + (damping[row] * parting) / distance;
      for (let k = 0; k < 3; k++) pull[k] *= tension / distance;
      a.apply(pull, 1, force);
      b.apply(pull, -1, force);
    }
  }

  add(description: Parsed, id: number, path: string): number {
    const ends = [0, 1].map((side) => this.readEnd(description, side, path));
    checkDistinct(ends, pathTo(path, "b"));
    const row = this.pool.take();
    this.table.columns.id[row] = id;
    this.store(row, description, ends);
    this.host.link(ends[0].body, ends[1].body, id);
    this.wake(row);
    return row;
  }

  change(row: number, description: Parsed, field: string): void {
    // An anchor that was not assigned keeps its bits, which a trip through world space would round.
    const ends = ENDS.map(({ body, anchor }, side) =>
      field === body || field === anchor ? this.readEnd(description, side, "") : this.end(row, side),
    );
    checkDistinct(ends, field);
    this.wake(row);
    this.store(row, description, ends);
    if (field !== "a" && field !== "b") return;
    const id = this.table.columns.id[row];
    this.host.unlink(id);
    this.host.link(ends[0].body, ends[1].body, id);
    this.wake(row);
  }

  remove(row: number): void {
    this.wake(row);
    this.pool.release(row);
  }

  describe(row: number): Parsed {
    const { stiffness, damping, length } = this.table.columns;
    const [a, b] = [this.end(row, 0), this.end(row, 1)];
    return {
      a: this.host.body(a.body),
      b: this.host.body(b.body) as Body,
      anchorA: this.inWorld(a),
      anchorB: this.inWorld(b),
      stiffness: stiffness[row],
      damping: damping[row],
      length: length[row],
    };
  }

  handle(entry: ObjectEntry): Partial<SpringFields> {
    const extension = (): number => this.span(entry.row) - this.table.columns.length[entry.row];
    return {
      get extension(): number {
        return extension();
      },
    };
  }

  draw(row: number): Drawing {
    const vertices = Float64Array.of(...this.inWorld(this.end(row, 0)), ...this.inWorld(this.end(row, 1)));
    return { kind: "lines", vertices, indices: Uint32Array.of(0, 1) };
  }

  private readEnd(description: Parsed, side: number, path: string): End {
    const names = ENDS[side];
    const [reference, given] = [description[names.body], description[names.anchor]];
    const body = reference === undefined ? WORLD_BODY : this.host.bodyRow(reference, pathTo(path, names.body));
    if (!given) return { body, anchor: [0, 0, 0] };
    const { position, rotation } = this.state.bodies.columns;
    const anchor = quat.unrotate(quat.read(rotation, 4 * body), vec3.sub(given, vec3.read(position, 3 * body)));
    const limit = body === WORLD_BODY ? LIMITS.distance : LIMITS.largestSize;
    if (anchor.every((offset) => Math.abs(offset) <= limit)) return { body, anchor };
    throw new TrunnionError("limit", pathTo(path, names.anchor), `must be within ${limit} m of its body's origin`);
  }

  private end(row: number, side: number): End {
    const { bodies, anchors } = this.table.columns;
    return { body: bodies[2 * row + side], anchor: vec3.read(anchors, 6 * row + 3 * side) };
  }

  private inWorld({ body, anchor }: End): Vec3 {
    const { position, rotation } = this.state.bodies.columns;
    return vec3.add(vec3.read(position, 3 * body), quat.rotate(quat.read(rotation, 4 * body), anchor));
  }

  private span(row: number): number {
    return vec3.length(vec3.sub(this.inWorld(this.end(row, 1)), this.inWorld(this.end(row, 0))));
  }

  private store(row: number, description: Parsed, ends: readonly End[]): void {
    const { bodies, anchors, stiffness, damping, length } = this.table.columns;
    ends.forEach(({ body, anchor }, side) => {
      bodies[2 * row + side] = body;
      anchors.set(anchor, 6 * row + 3 * side);
    });
    stiffness[row] = description.stiffness;
    damping[row] = description.damping;
    length[row] = description.length ?? this.span(row);
  }

  private wake(row: number): void {
    for (let side = 0; side < 2; side++) {
      const body = this.table.columns.bodies[2 * row + side];
      if (this.state.bodies.columns.flags[body] & BodyFlag.dynamic) this.host.wake(body);
    }
  }
}

function checkDistinct([a, b]: readonly End[], path: string): void {
  if (a.body === b.body) throw new TrunnionError("invalid-value", path, "a spring needs two different bodies");
}

/** The system for objects of the type `spring`. */
export const spring: SystemPlugin<SpringDescription, unknown, SpringFields> = defineSystem<
  SpringDescription,
  Parsed,
  SpringFields
>({
  name: "spring",
  description: "A linear spring and damper between two bodies.",
  schema,
  samples: () => [
    {
      bodies: [{ name: "bob", position: [1, 0, 0], mass: 1 }],
      objects: [{ type: "spring", b: "bob", anchorA: [0, 1, 0], anchorB: [1, 0.1, 0], stiffness: 30, damping: 1 }],
    },
  ],
  useClass: Springs,
});
