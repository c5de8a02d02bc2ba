import type { Blast, Drawing, ObjectEntry, State, System, SystemHost, SystemPlugin, Tables } from "@trunnion/core";
import {
  BodyFlag,
  defineSystem,
  fields,
  inject,
  injectable,
  NONE,
  parse,
  pathTo,
  readVector,
  STATE,
  SYSTEM_HOST,
  TABLES,
  TrunnionError,
  WORLD_BODY,
} from "@trunnion/core";
import { copyOf } from "@trunnion/points";
import { shapeKit } from "@trunnion/shapes";
import { bulkOf, Mould, solidsOf } from "./bodies.js";
import { Breaker } from "./breaker.js";
import { anchoredChunks } from "./damage.js";
import { clearDebris } from "./debris.js";
import type { DestructibleDescription, DestructibleFields } from "./description.js";
import { Impacts } from "./impacts.js";
import type { Model } from "./model.js";
import { cutRecipe, recipeOf, settingsOf } from "./recipe.js";
import { samples } from "./samples.js";
import { describeState, prepareState } from "./saved.js";
import { type Parsed, SETTING_FIELDS, type Settings, schema, textOf } from "./schema.js";
import { Storage } from "./storage.js";
import { drawCracks, viewChunks, viewEdges } from "./views.js";

function checkAnchors(model: Model, settings: Settings, path: string): void {
  if (!settings.anchors?.length || anchoredChunks(model, settings, [0, 0, 0]).includes(true)) return;
  throw new TrunnionError("invalid-value", pathTo(path, "anchors"), "reach no chunk; they are in the body's own frame");
}

@injectable()
class Destructibles implements System<Parsed, DestructibleFields> {
  private readonly storage: Storage;
  private readonly breaker: Breaker;
  private readonly impacts: Impacts;

  constructor(
    @inject(TABLES) tables: Tables,
    @inject(STATE) state: State,
    @inject(SYSTEM_HOST) private readonly host: SystemHost,
  ) {
    this.storage = new Storage(tables, state, host);
    this.breaker = new Breaker(this.storage);
    this.impacts = new Impacts(this.storage, this.breaker);
  }

  add(description: Parsed, id: number, path: string): number {
    const { storage, host } = this;
    const { state } = description;
    const body = host.bodyRow(description.body, pathTo(path, "body"));
    if (storage.objectOf(body) !== NONE || storage.handleOf(body).owner) {
      throw new TrunnionError(
        "invalid-value",
        pathTo(path, "body"),
        "is destructible already, or belongs to an object",
      );
    }
    const settings = settingsOf(description, path);
    const recipe = recipeOf(description, storage.handleOf(body));
    const cut = cutRecipe(storage, recipe, path);
    checkAnchors(cut.model, settings, path);
    const resume = state && prepareState(storage, state, { model: cut.model, body, id }, pathTo(path, "state"));

    const row = storage.pool.take();
    storage.objects.columns.id[row] = id;
    storage.objects.columns.body[row] = body;
    storage.settings.set(row, settings);
    storage.install(row, recipe, cut);
    host.link(WORLD_BODY, body, id);
    if (resume) resume(row);
    else this.fitBody(row);
    this.reviewDebris(row);
    return row;
  }

  change(row: number, description: Parsed, field: string): void {
    const { storage } = this;
    const body = storage.objects.columns.body[row];
    const now = parse(schema, this.describe(row), "");
    if (field === "body") {
      if (this.host.bodyRow(description.body, field) === body) return;
      throw new TrunnionError("unsupported", field, "cannot be changed; add another destructible");
    }
    if (textOf(Reflect.get(description, field)) === textOf(Reflect.get(now, field))) return;
    const isSetting = field in SETTING_FIELDS;
    if (field === "state" || (now.state && (!isSetting || field === "anchors"))) {
      throw new TrunnionError(
        "unsupported",
        field,
        `cannot be changed${now.state ? " once the object is damaged" : ""}`,
      );
    }
    const settings = settingsOf(description, "");
    const recipe = isSetting ? undefined : recipeOf(description, storage.handleOf(body));
    const cut = recipe && cutRecipe(storage, recipe, "");
    checkAnchors(cut?.model ?? storage.model(row), settings, "");
    storage.settings.set(row, settings);
    if (recipe && cut) storage.install(row, recipe, cut);
    if (!now.state) this.fitBody(row);
    this.reviewDebris(row);
  }

  remove(row: number): void {
    this.storage.free(row);
  }

  describe(row: number): Parsed {
    const { storage } = this;
    const { solid, options, isOfColliders } = storage.recipes.get(row);
    const { materials: _, ...settings } = storage.settings.get(row);
    const isGiven = !isOfColliders && [solid].flat().length > 0;
    return {
      body: storage.handleOf(storage.objects.columns.body[row]),
      ...copyOf({ solid: isGiven ? solid : undefined, ...options, ...settings }),
      state: describeState(storage, row),
    };
  }

  handle(entry: ObjectEntry): Partial<DestructibleFields> {
    const { storage, breaker } = this;
    return {
      get bodies() {
        return storage.piecesOf(entry.row).map((piece) => storage.handleOf(piece));
      },
      get chunks() {
        return viewChunks(storage, entry.row, breaker.damage.read(entry.row));
      },
      get edges() {
        return viewEdges(storage, entry.row, breaker.damage.read(entry.row));
      },
      damage(point, amount) {
        breaker.strike(entry.edit(), readVector(point, "point"), parse(fields.nonNegative, amount, "amount"));
      },
    };
  }

  beforeStep(): void {
    this.impacts.remember();
  }

  afterStep(dt: number): void {
    const { objects, time } = this.storage;
    this.impacts.resolve(dt);
    for (let row = 0; row < objects.count; row++) {
      const expiry = objects.columns.expiry[row];
      if (expiry !== 0 && expiry <= time) clearDebris(this.storage, row);
    }
  }

  blast(body: number, blast: Blast): boolean {
    return this.breaker.blast(body, blast);
  }

  restored(): void {
    this.storage.restored();
  }

  draw(row: number): Drawing[] {
    return drawCracks(this.storage, row);
  }

  /** Has the budget looked at when the next step ends. */
  private reviewDebris(row: number): void {
    if (this.storage.settings.get(row).debris) this.storage.objects.columns.expiry[row] = -1;
  }

  /** Anchors make a dynamic body static, and one without colliders gets those of its chunks. */
  private fitBody(row: number): void {
    const { storage } = this;
    const piece = storage.objects.columns.body[row];
    const body = storage.handleOf(piece);
    if (storage.settings.get(row).anchors?.length && body.type === "dynamic") body.type = "static";
    if (solidsOf(body).length > 0) return;
    const [model, chunks] = [storage.model(row), storage.chunksOf(piece)];
    const hasMass = storage.state.bodies.columns.flags[piece] & BodyFlag.givenMass;
    const mould = new Mould(model, [{}], hasMass ? body.mass / bulkOf(model, chunks).mass : 1);
    this.host.rebuildBody(piece, { ...mould.describe(chunks, [0, 0, 0]), position: body.position });
  }
}

/** A body that is cut into chunks ahead of time, and comes apart where damage breaks the edges between them. */
export const destructible: SystemPlugin<DestructibleDescription, DestructibleDescription, DestructibleFields> =
  defineSystem({
    name: "destructible",
    description: "A body of Voronoi chunks or voxels, which comes apart where damage breaks the edges between them.",
    kits: [shapeKit],
    schema,
    events: ["crack", "fracture", "debris"],
    samples,
    useClass: Destructibles,
  });
