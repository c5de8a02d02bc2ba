import type { ObjectEntry, Services, Shape, SystemPlugin } from "@trunnion/core";
import {
  defineSystem,
  defineTable,
  f64,
  INTEGRATOR,
  NONE,
  parse,
  pathTo,
  SHAPE_LIBRARY,
  TABLES,
  THREADS,
  TrunnionError,
  WORLD_BODY,
} from "@trunnion/core";
import { Population } from "@trunnion/particles";
import type { PointPlan, PointSurface } from "@trunnion/points";
import { checkIndices, checkLength, POINT_FIELDS, PointSystem, pointFieldKit } from "@trunnion/points";
import { shapeTypes } from "@trunnion/shapes";
import type { Emitter, EmitterDescription, EmitterFields, EmitterFlow } from "./description.js";
import { countSchema, schema } from "./description.js";
import { Drift } from "./drift.js";
import { BLOCK, Flight } from "./flight.js";
import { Glide } from "./glide.js";
import { GLUE, Glue } from "./glue.js";
import { Nursery } from "./nursery.js";
import { samples } from "./samples.js";
import { type Brood, SAME_TIME, schedule } from "./schedule.js";

/** One row for each emitter. */
const CLOCKS = defineTable({ name: "clocks", role: "state", columns: { elapsed: f64(), born: f64(), owed: f64() } });

/** One row for each particle. `birth` is by its emitter's clock. */
const LIVES = defineTable({ name: "lives", role: "state", columns: { birth: f64(), lifetime: f64() } });

/** Games assign these at every frame, so their accessors leave the particles alone. */
const STEERING = ["position", "rotation", "velocity", "rate"] as const;

const TUNING = [
  ...STEERING,
  ...["bursts", "lifetime", "spread", "speedSpread", "lifetimeSpread", "seed", "radius", "dragCoefficient"],
  ...["collision", "restitution", "maxPoints"],
];

interface EmitterPlan extends PointPlan {
  readonly description: Emitter;
}

class Emitters extends PointSystem<Emitter, EmitterFields, EmitterPlan> {
  private readonly population = new Population(this.points);
  private readonly clocks = this.ranges(CLOCKS);
  private readonly lives = this.population.enrol(this.ranges(LIVES));
  private readonly glue = new Glue(this.population.enrol(this.ranges(GLUE)), this.points, this.state, this.host);
  private readonly nursery: Nursery;
  private readonly flight: Flight;
  private readonly glide: Glide;
  private readonly drift: Drift;
  /** By the emitter's id. A removed emitter's stays, since `restore` may bring that emitter back. */
  private readonly functions = new Map<number, EmitterFlow>();
  /** By the emitter's row, once it has been prepared. */
  private shapes: (Shape | undefined)[] = [];

  constructor(services: Services) {
    super("emitter", services, { tuning: TUNING, tabled: ["ages", "lifetimes", "stuck"] });
    this.nursery = new Nursery(this.state, services.resolve(SHAPE_LIBRARY).rows);
    this.flight = new Flight(services.resolve(INTEGRATOR), services.resolve(POINT_FIELDS));
    this.glide = new Glide(services.resolve(TABLES), this.points.table, services.resolve(THREADS));
    this.drift = new Drift(services.resolve(POINT_FIELDS), this.host);
  }

  override add(description: Emitter, id: number, path: string): number {
    const row = super.add(this.storable(description, path), id, path);
    if (typeof description.flow === "function") this.functions.set(id, description.flow);
    return row;
  }

  override change(row: number, description: Emitter, field: string): void {
    const lostFlow = field !== "flow" && !description.flow && this.settings(row).flow;
    super.change(row, this.storable(lostFlow ? { ...description, flow: lostFlow } : description, ""), field);
    if (typeof description.flow === "function") this.functions.set(this.idOf(row), description.flow);
  }

  override restored(): void {
    super.restored();
    this.shapes = [];
  }

  protected plan(description: Emitter, path: string): EmitterPlan {
    const { positions = new Float64Array(), ages, lifetimes, stuck = [], shape, body, mass } = description;
    const count = positions.length / 3;
    checkLength(ages, count, pathTo(path, "ages"));
    checkLength(lifetimes, count, pathTo(path, "lifetimes"));
    for (const [index, group] of stuck.entries()) {
      const here = pathTo(pathTo(path, "stuck"), index);
      this.host.bodyRow(group.body, pathTo(here, "body"));
      checkIndices(group.points, count, pathTo(here, "points"));
    }
    if (shape === "body" && !body) throw new TrunnionError("invalid-value", pathTo(path, "shape"), "needs a `body`");
    prepareShape(description, pathTo(path, "shape"));
    return { positions, masses: new Float64Array(count).fill(mass), description };
  }

  protected override build(row: number, { description }: EmitterPlan): void {
    const { elapsed, born, owed, ages = [], lifetime, lifetimes = [], stuck = [], body } = description;
    const at = this.clocks.reset(row, 1);
    const { columns } = this.clocks;
    [columns.elapsed[at], columns.born[at], columns.owed[at]] = [elapsed, born, owed];
    this.population.reset(row);
    const births = ages.map((age) => elapsed - age);
    this.lives.view(row, "birth").fill(elapsed).set(births);
    this.lives.view(row, "lifetime").fill(lifetime).set(lifetimes);
    for (const group of stuck) {
      const holder = this.host.bodyRow(group.body, "");
      for (const point of group.points) this.glue.stick(row, point, holder);
    }
    if (body) this.host.link(WORLD_BODY, this.host.bodyRow(body, ""), this.idOf(row));
    this.shapes[row] = undefined;
  }

  protected surface(row: number): PointSurface {
    const { radius, restitution, collision } = this.settings(row);
    return { radius, restitution: collision === "bounce" ? restitution : 0, loose: true };
  }

  protected override progress(row: number): Partial<Emitter> {
    const [elapsed, born, owed] = (["elapsed", "born", "owed"] as const).map((name) => this.clocks.view(row, name)[0]);
    const ages = this.lives.view(row, "birth").map((birth) => elapsed - birth);
    const lifetimes = this.lives.view(row, "lifetime").slice();
    const { flow } = this.settings(row);
    return {
      ...{ elapsed, born, owed, ages, lifetimes },
      stuck: this.glue.describe(row),
      flow: flow === "function" ? this.functions.get(this.idOf(row)) : flow,
    };
  }

  protected override members(entry: ObjectEntry): Partial<EmitterFields> {
    const members: Partial<EmitterFields> = {
      burst: (count) => {
        this.giveBirth(entry.edit(), [{ count: parse(countSchema, count, "count"), age: 0, gap: 0 }]);
      },
    };
    for (const field of STEERING) {
      Object.defineProperty(members, field, {
        get: () => structuredClone(this.settings(entry.row)[field]),
        set: (value: unknown) => {
          const row = entry.edit();
          super.change(row, { ...this.settings(row), [field]: parse(schema.entries[field], value, field) }, field);
        },
      });
    }
    return members;
  }

  protected step(dt: number): void {
    for (const row of this.rows) {
      const settings = this.settings(row);
      const at = this.clocks.start(row);
      const { elapsed, owed } = this.clocks.columns;
      const [broods, rest] = schedule(settings, elapsed[at], owed[at], dt);
      owed[at] = rest;
      elapsed[at] += dt;
      this.population.remove(row, this.expired(row, 0, dt));
      const survivors = this.points.count(row);
      this.giveBirth(row, broods);
      if (this.points.count(row) === 0) continue;
      if (settings.collision !== "none") this.bench.depart(row);
      this.move(row, survivors, dt);
      const killed = settings.collision === "none" ? [] : this.collide(row);
      this.glue.follow(row);
      const doomed = new Set([...killed, ...this.expired(row, survivors, dt)]);
      this.population.remove(row, Int32Array.from(doomed).sort());
    }
  }

  /** The description with a handle for its body, and a word for its function. */
  private storable(description: Emitter, path: string): Emitter {
    const { body, flow } = description;
    const handle = body === undefined ? body : this.host.body(this.host.bodyRow(body, pathTo(path, "body")));
    return { ...description, body: handle, flow: typeof flow === "function" ? "function" : flow };
  }

  /** The particles, from `first` on, whose time is up. */
  private expired(row: number, first: number, dt: number): number[] {
    const [birth, lifetime] = [this.lives.view(row, "birth"), this.lives.view(row, "lifetime")];
    const now = this.clocks.view(row, "elapsed")[0] + SAME_TIME * dt;
    const doomed: number[] = [];
    for (let point = first; point < birth.length; point++)
      if (birth[point] + lifetime[point] <= now) doomed.push(point);
    return doomed;
  }

  /** Appends particles, each in its state at birth. */
  private giveBirth(row: number, broods: readonly Brood[]): void {
    if (broods.length === 0) return;
    const { nursery } = this;
    const settings = this.settings(row);
    this.shapes[row] ??= prepareShape(settings, "shape");
    nursery.prepare(settings, settings.body ? this.host.bodyRow(settings.body, "body") : NONE, this.shapes[row]);
    for (const { count: wanted, age, gap } of broods) {
      const count = Math.max(0, Math.min(wanted, settings.maxPoints - this.points.count(row)));
      const first = this.population.append(row, count, settings.mass);
      const [position, velocity] = [this.points.view(row, "position"), this.points.view(row, "velocity")];
      const [birth, lifetime] = [this.lives.view(row, "birth"), this.lives.view(row, "lifetime")];
      const [[now], born] = [this.clocks.view(row, "elapsed"), this.clocks.view(row, "born")];
      for (let i = 0, point = first; i < count; i++, point++) {
        const own = Math.max(0, age - i * gap);
        nursery.bear(born[0]++, own);
        position.set(nursery.position, 3 * point);
        velocity.set(nursery.velocity, 3 * point);
        birth[point] = now - own;
        lifetime[point] = nursery.lifetime;
      }
    }
  }

  /** The first `survivors` move for the whole step, and the others for as long as they have lived. */
  private move(row: number, survivors: number, dt: number): void {
    const { flow } = this.settings(row);
    const [position, velocity] = [this.points.view(row, "position"), this.points.view(row, "velocity")];
    const [birth, [now]] = [this.lives.view(row, "birth"), this.clocks.view(row, "elapsed")];
    if (flow) this.drift.prepare(flow === "function" ? (this.functions.get(this.idOf(row)) ?? lostFunction) : "wind");
    else this.flight.prepare(this.settings(row), this.state.settings.gravity);
    const advance = (first: number, end: number, age: number): void => {
      const duration = age > (1 - SAME_TIME) * dt ? dt : age;
      for (let from = 3 * first; from < 3 * end; from += BLOCK) {
        const to = Math.min(from + BLOCK, 3 * end);
        const [x, v] = [position.subarray(from, to), velocity.subarray(from, to)];
        if (flow) this.drift.advance(x, v, duration, this.state.clock.columns.time[0]);
        else if (age > 0) this.flight.advance(x, v, duration, Math.ceil((this.host.substeps * duration) / dt));
      }
    };
    for (let first = survivors, end = first; first < birth.length; first = end) {
      while (birth[end] === birth[first]) end++;
      advance(first, end, now - birth[first]);
    }
    const start = this.points.start(row);
    const glides = !flow && !this.flight.feelsFields && this.glide.measure(this.flight, dt, this.host.substeps);
    if (glides) this.glide.run(start, start + survivors);
    else advance(0, survivors, dt);
  }

  /** Returns the particles that die of it. */
  private collide(row: number): Iterable<number> {
    const { hits } = this.bench;
    const { collision } = this.settings(row);
    this.bench.sweep(row);
    const { point, collider } = hits.columns;
    if (collision === "stick") {
      const { body } = this.state.colliders.columns;
      for (let hit = 0; hit < hits.count; hit++) this.glue.stick(row, point[hit], body[collider[hit]]);
    }
    return collision === "die" ? point.slice(0, hits.count) : [];
  }
}

function prepareShape({ shape }: Readonly<Emitter>, path: string): Shape | undefined {
  return typeof shape === "object" ? shapeTypes.prepare(shapeTypes.parse(shape, path), [1, 1, 1], path) : undefined;
}

function lostFunction(): never {
  const reason = "a snapshot cannot hold an emitter's function; assign it to the restored emitter";
  throw new TrunnionError("snapshot-incomplete", "flow", reason);
}

/** The system for objects of the type `emitter`. */
export const emitter: SystemPlugin<EmitterDescription, unknown, EmitterFields> = defineSystem<
  EmitterDescription,
  Emitter,
  EmitterFields
>({
  name: "emitter",
  description:
    "Point masses that are born at a rate or in bursts, and fly under the world's integrator or with a flow.",
  schema,
  kits: [pointFieldKit],
  useFactory: (services) => new Emitters(services),
  samples,
});
