import type { ObjectEntry, Sample, Services, State, System, SystemHost, SystemPlugin, TableOf } from "@trunnion/core";
import {
  defineSystem,
  defineTable,
  fields,
  i32,
  LIMITS,
  parse,
  pathTo,
  quat,
  RowPool,
  SHAPE_LIBRARY,
  STATE,
  SYSTEM_HOST,
  TABLES,
  u32,
  vec3,
  WORLD_BODY,
} from "@trunnion/core";
import { copyOf, Descriptions } from "@trunnion/points";
import { Blows } from "./blows.js";
import { type Sound, type SoundDescription, type SoundFields, schema } from "./description.js";
import { Models } from "./models.js";
import type { ModalModel } from "./modes/model.js";
import { frequenciesOf, Resonator } from "./resonator.js";
import { Tape } from "./tape.js";

const SOUNDS = defineTable({
  name: "sounds",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    body: i32(),
  },
});

const sampleRates = fields.between(1, 1e6);
const impulses = fields.boundedVector(1e12);
const points = fields.boundedVector(LIMITS.distance);

class Sounds implements System<Sound, SoundFields> {
  private readonly state: State;
  private readonly host: SystemHost;
  private readonly table: TableOf<typeof SOUNDS>;
  private readonly pool: RowPool;
  private readonly descriptions: Descriptions<Sound>;
  private readonly models: Models;
  private readonly tape: Tape;
  private readonly blows: Blows;
  private stepStart = 0;

  constructor(services: Services) {
    const tables = services.resolve(TABLES);
    this.state = services.resolve(STATE);
    this.host = services.resolve(SYSTEM_HOST);
    this.table = tables.create(SOUNDS);
    this.pool = new RowPool(tables, this.table);
    this.descriptions = new Descriptions(tables, "sound", this.host);
    this.models = new Models(this.state, services.resolve(SHAPE_LIBRARY));
    this.tape = new Tape(
      tables,
      (row, ...past) => new Resonator(this.modelOf(row), this.descriptions.get(row), ...past),
    );
    this.blows = new Blows(this.state);
  }

  add(sound: Sound, id: number, path: string): number {
    const body = this.check(sound, path);
    const row = this.pool.take();
    this.table.columns.id[row] = id;
    this.store(row, sound, body);
    this.host.link(WORLD_BODY, body, id);
    this.tape.reset(row, this.now, sound.ringing);
    return row;
  }

  change(row: number, sound: Sound, field: string): void {
    const isReshaped = field === "body" || field === "resolution";
    const body = isReshaped ? this.check(sound, "") : this.table.columns.body[row];
    if (body !== this.table.columns.body[row]) {
      this.host.unlink(this.table.columns.id[row]);
      this.host.link(WORLD_BODY, body, this.table.columns.id[row]);
    }
    this.store(row, sound, body);
    if (field === "ringing") this.tape.reset(row, this.now, sound.ringing);
  }

  remove(row: number): void {
    this.tape.free(row);
    this.descriptions.free(row);
    this.pool.release(row);
  }

  describe(row: number): Sound {
    return { ...copyOf(this.descriptions.get(row)), ringing: this.tape.peek(row, this.now) };
  }

  handle(entry: ObjectEntry): Partial<SoundFields> {
    const system = this;
    return {
      get frequencies(): Float64Array {
        return frequenciesOf(system.modelOf(entry.row), system.descriptions.get(entry.row));
      },
      render: (sampleRate) => this.tape.render(entry.edit(), this.now, parse(sampleRates, sampleRate, "sampleRate")),
      strike: (impulse, point) => {
        const row = entry.edit();
        const body = this.table.columns.body[row];
        const { position, rotation } = this.state.bodies.columns;
        const turn = quat.read(rotation, 4 * body);
        const blow = quat.unrotate(turn, parse(impulses, impulse, "impulse"));
        const place = quat.unrotate(turn, vec3.sub(parse(points, point, "point"), vec3.read(position, 3 * body)));
        this.tape.record(row, this.now, this.tape.isLying(row), blow, place);
      },
    };
  }

  beforeStep(): void {
    this.stepStart = this.now;
    this.blows.remember();
  }

  afterStep(dt: number): void {
    const { table, tape, blows } = this;
    for (let row = 0; row < table.count; row++) {
      if (table.columns.id[row] === 0) continue;
      blows.search(table.columns.body[row], this.descriptions.get(row).threshold, dt);
      const wasLying = tape.isLying(row);
      for (const { delay, impulse, point } of blows.found)
        tape.record(row, this.stepStart + delay, wasLying, impulse, point);
      // A body that bounces off rings on freely.
      const lies = blows.touches && (wasLying || blows.found.length === 0);
      if (lies !== wasLying) tape.record(row, this.now, lies);
    }
  }

  restored(): void {
    this.descriptions.forget();
  }

  private get now(): number {
    return this.state.clock.columns.time[0];
  }

  /** Returns the body's row. */
  private check(sound: Sound, path: string): number {
    const body = this.host.bodyRow(sound.body, pathTo(path, "body"));
    this.models.gridOf(body, sound, path);
    return body;
  }

  private store(row: number, sound: Sound, body: number): void {
    this.table.columns.body[row] = body;
    this.descriptions.set(row, { ...sound, body: this.host.body(body) ?? sound.body, ringing: undefined });
  }

  private modelOf(row: number): ModalModel {
    return this.models.of(this.table.columns.body[row], this.descriptions.get(row), this.table.count);
  }
}

/** A ball falls on a slab. */
const samples = (): Sample[] => [
  {
    bodies: [
      { name: "slab", type: "static", colliders: [{ shape: { type: "box", halfExtents: [0.5, 0.05, 0.5] } }] },
      { position: [0.2, 0.2, 0.1], velocity: [0, -1, 0], colliders: [{ shape: { type: "sphere", radius: 0.1 } }] },
    ],
    objects: [
      {
        type: "sound",
        body: "slab",
        material: { youngsModulus: 1e10, poissonRatio: 0.3, density: 600, damping: 2 },
        modes: 2,
        resolution: 1,
      },
    ],
  },
];

/** The system for objects of the type `sound`. */
export const sound: SystemPlugin<SoundDescription, unknown, SoundFields> = defineSystem<
  SoundDescription,
  Sound,
  SoundFields
>({
  name: "sound",
  description: "Makes a body ring when it is struck, in the modes of its shape and material.",
  schema,
  useFactory: (services) => new Sounds(services),
  samples,
});
