import type { Body, State, SystemHost, TableOf, Tables, Vec3 } from "@trunnion/core";
import { BodyFlag, Digest, defineTable, f64, i32, NONE, quat, RowPool, u32, vec3 } from "@trunnion/core";
import { Descriptions, Ranges } from "@trunnion/points";
import { Model } from "./model.js";
import { type Recipe, type Settings, textOf } from "./schema.js";

/** Stands for the damage of an edge that is broken, and of an anchor that is broken or never was. */
export const BROKEN = -1;

/** How many models that no object has are kept, for the next object or rollback that wants one. */
const SPARE_MODELS = 8;

const OBJECTS = defineTable({
  name: "destructibles",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    body: i32(),
    /** Of its recipe. */
    digest: u32(2),
    /** The time at which the next of its pieces is too old, or 0. */
    expiry: f64(),
  },
});

/** By the row of the body. A row counts only while `id` is that body's, so users may remove a piece at any time. */
const PIECES = defineTable({
  name: "destructible.pieces",
  role: "state",
  columns: {
    id: u32(),
    object: i32(),
    firstChunk: i32(),
    /** The point of the whole that is at the body's origin. */
    origin: f64(3),
    /** The time at which it last broke. */
    birth: f64(),
  },
});

const CHUNKS = defineTable({
  name: "chunks",
  role: "state",
  columns: {
    /** The row and the id of the body that carries it. */
    body: i32(),
    bodyId: u32(),
    /** The next chunk of that body, in rising order. */
    next: i32(),
  },
});

/** An object has no rows here until it is first damaged. */
const EDGES = defineTable({ name: "edges", role: "state", columns: { damage: f64() } });

/** The state of all destructibles. An object goes by its row here, and a piece by the row of its body. */
export class Storage {
  readonly objects: TableOf<typeof OBJECTS>;
  readonly pieces: TableOf<typeof PIECES>;
  readonly chunks: Ranges<typeof CHUNKS.columns>;
  readonly edges: Ranges<typeof EDGES.columns>;
  readonly recipes: Descriptions<Recipe>;
  readonly settings: Descriptions<Settings>;
  readonly pool: RowPool;
  private readonly cache = new Map<string, Model>();
  private models: (Model | undefined)[] = [];

  constructor(
    tables: Tables,
    readonly state: State,
    readonly host: SystemHost,
  ) {
    this.objects = tables.create(OBJECTS);
    this.pool = new RowPool(tables, this.objects);
    this.pieces = tables.create(PIECES);
    this.chunks = new Ranges(tables, "destructible", CHUNKS);
    this.edges = new Ranges(tables, "destructible", EDGES);
    this.recipes = new Descriptions(tables, "destructible.recipes", host);
    this.settings = new Descriptions(tables, "destructible.settings", host);
  }

  get time(): number {
    return this.state.clock.columns.time[0];
  }

  model(object: number): Model {
    return this.models[object] as Model;
  }

  /** Cuts a recipe, unless that is done. The state does not change. */
  prepare(recipe: Recipe): { model: Model; digest: number[] } {
    const digest = new Digest().text(textOf(recipe)).value();
    return { model: this.cached(digest.join(), () => recipe), digest };
  }

  /** Gives an object its recipe, and makes it whole. */
  install(object: number, recipe: Recipe, { model, digest }: ReturnType<Storage["prepare"]>): void {
    this.recipes.set(object, recipe);
    this.objects.columns.digest.set(digest, 2 * object);
    this.models[object] = model;
    this.edges.free(object);
    this.chunks.reset(object, model.chunks.length);
    this.assign(this.objects.columns.body[object], object, [...model.chunks.keys()], [0, 0, 0], 0);
  }

  free(object: number): void {
    for (const piece of this.piecesOf(object)) this.pieces.clear(piece);
    for (const store of [this.chunks, this.edges, this.recipes, this.settings]) store.free(object);
    this.models[object] = undefined;
    this.pool.release(object);
  }

  restored(): void {
    this.recipes.forget();
    this.settings.forget();
    const { id, digest } = this.objects.columns;
    this.models = Array.from({ length: this.objects.count }, (_, object) => {
      const key = `${digest[2 * object]},${digest[2 * object + 1]}`;
      return id[object] === 0 ? undefined : this.cached(key, () => this.recipes.get(object));
    });
  }

  /** The object of which a body is a piece, or `NONE`. */
  objectOf(body: number): number {
    const { id, object } = this.pieces.columns;
    const isPiece = body < this.pieces.count && id[body] !== 0 && id[body] === this.state.bodies.columns.id[body];
    return isPiece ? object[body] : NONE;
  }

  /** The piece that carries a chunk, or `NONE`. */
  carrierOf(object: number, chunk: number): number {
    const { body, bodyId } = this.chunks.columns;
    const at = this.chunks.start(object) + chunk;
    return this.objectOf(body[at]) === object && this.pieces.columns.id[body[at]] === bodyId[at] ? body[at] : NONE;
  }

  /** Oldest first. */
  piecesOf(object: number): number[] {
    const { firstChunk, id } = this.pieces.columns;
    const pieces: number[] = [];
    for (let chunk = 0, count = this.chunks.count(object); chunk < count; chunk++) {
      const piece = this.carrierOf(object, chunk);
      if (piece !== NONE && firstChunk[piece] === chunk) pieces.push(piece);
    }
    return pieces.sort((a, b) => id[a] - id[b]);
  }

  chunksOf(piece: number): number[] {
    const { next } = this.chunks.columns;
    const start = this.chunks.start(this.pieces.columns.object[piece]);
    const chunks: number[] = [];
    for (let chunk = this.pieces.columns.firstChunk[piece]; chunk !== NONE; chunk = next[start + chunk])
      chunks.push(chunk);
    return chunks;
  }

  /** Whether a body is a piece with something left to break: a second chunk, or an anchor. */
  canBreak(body: number): boolean {
    const object = this.objectOf(body);
    if (object === NONE) return false;
    const second = this.chunks.columns.next[this.chunks.start(object) + this.pieces.columns.firstChunk[body]];
    return second !== NONE || this.isHeld(body);
  }

  /** Anchors hold the object's own body, unless that is dynamic. */
  isHeld(piece: number): boolean {
    const isOwn = this.objects.columns.body[this.pieces.columns.object[piece]] === piece;
    return isOwn && !(this.state.bodies.columns.flags[piece] & BodyFlag.dynamic);
  }

  /** Makes a body the piece of some chunks. May move tables. */
  assign(piece: number, object: number, chunks: readonly number[], origin: Vec3, birth: number): void {
    if (piece >= this.pieces.count) this.pieces.resize(piece + 1);
    const pieces = this.pieces.columns;
    const { body, bodyId, next } = this.chunks.columns;
    const start = this.chunks.start(object);
    pieces.id[piece] = this.state.bodies.columns.id[piece];
    pieces.object[piece] = object;
    pieces.firstChunk[piece] = chunks[0];
    pieces.birth[piece] = birth;
    for (let axis = 0; axis < 3; axis++) pieces.origin[3 * piece + axis] = origin[axis];
    for (let i = 0; i < chunks.length; i++) {
      body[start + chunks[i]] = piece;
      bodyId[start + chunks[i]] = pieces.id[piece];
      next[start + chunks[i]] = i + 1 < chunks.length ? chunks[i + 1] : NONE;
    }
  }

  handleOf(piece: number): Body {
    return this.host.body(piece) as Body;
  }

  originOf(piece: number): Vec3 {
    return vec3.read(this.pieces.columns.origin, 3 * piece);
  }

  /** Where a piece has a point of the whole. */
  toWorld(piece: number, point: Vec3): Vec3 {
    const { position, rotation } = this.state.bodies.columns;
    const turned = quat.rotate(quat.read(rotation, 4 * piece), vec3.sub(point, this.originOf(piece)));
    return vec3.add(vec3.read(position, 3 * piece), turned);
  }

  toWhole(piece: number, point: Vec3): Vec3 {
    const { position, rotation } = this.state.bodies.columns;
    const arm = vec3.sub(point, vec3.read(position, 3 * piece));
    return vec3.add(this.originOf(piece), quat.unrotate(quat.read(rotation, 4 * piece), arm));
  }

  private cached(key: string, recipe: () => Recipe): Model {
    const { cache } = this;
    const known = cache.get(key);
    if (known) return known;
    const model = new Model(recipe(), this.host);
    if (cache.size > 2 * this.pool.size + SPARE_MODELS) {
      const used = new Set(this.models);
      for (const [other, spare] of cache) if (!used.has(spare)) cache.delete(other);
    }
    cache.set(key, model);
    return model;
  }
}
