import { collisionKits } from "@trunnion/collision";
import type {
  Body,
  Candidates,
  ObjectEntry,
  ShapeLibrary,
  ShapeTests,
  State,
  System,
  SystemHost,
  SystemPlugin,
  Tables,
  Vec3,
} from "@trunnion/core";
import {
  BodyFlag,
  CANDIDATES,
  defineSystem,
  inject,
  injectable,
  NONE,
  parse,
  quat,
  RowPool,
  readVector,
  SHAPE_LIBRARY,
  SHAPE_TESTS,
  STATE,
  SYSTEM_HOST,
  TABLES,
  vec3,
  WORLD_BODY,
} from "@trunnion/core";
import type { Convex } from "@trunnion/shapes";
import type { CharacterDescription, CharacterFields, Parsed } from "./description.js";
import { check, SHAPES, schema, size, speed, TOP_SPEED, velocity } from "./description.js";
import { figureOf, prepare, rotationOf } from "./figure.js";
import { samples } from "./samples.js";
import { Stepper } from "./stepper.js";
import { CHARACTERS, type CharacterTable, NUMBERS, Status } from "./storage.js";

const RESHAPING: readonly string[] = ["radius", "height", "shape", "points"];

/** Ground that is slower than this is at rest but for a solver's noise, and must be let fall asleep (m/s). */
const TREMOR = 0.001;

@injectable()
class Characters implements System<Parsed, CharacterFields> {
  private readonly table: CharacterTable;
  private readonly pool: RowPool;
  private readonly stepper: Stepper;

  constructor(
    @inject(TABLES) tables: Tables,
    @inject(STATE) private readonly state: State,
    @inject(SYSTEM_HOST) private readonly host: SystemHost,
    @inject(SHAPE_LIBRARY) library: ShapeLibrary,
    @inject(CANDIDATES) candidates: Candidates,
    @inject(SHAPE_TESTS) tests: ShapeTests,
  ) {
    this.table = tables.create(CHARACTERS);
    this.pool = new RowPool(tables, this.table);
    this.stepper = new Stepper(state, host, this.table, library, candidates, tests);
  }

  /** The solver would drive a kinematic body through anything, so there it only keeps pace with its ground. */
  beforeStep(): void {
    const { body, carry } = this.table.columns;
    for (let row = 0; row < this.table.count; row++) {
      if (!this.isActive(row)) continue;
      this.noticeMove(row);
      const { velocity, flags } = this.state.bodies.columns;
      if (!(flags[body[row]] & BodyFlag.awake)) continue;
      const moves = Math.abs(carry[3 * row]) + Math.abs(carry[3 * row + 1]) + Math.abs(carry[3 * row + 2]) > TREMOR;
      for (let k = 0; k < 6; k++) velocity[6 * body[row] + k] = moves && k < 3 ? carry[3 * row + k] : 0;
    }
  }

  afterStep(dt: number): void {
    for (let row = 0; row < this.table.count; row++) if (this.isActive(row)) this.stepper.step(row, dt);
  }

  add(description: Parsed, id: number, path: string): number {
    check(description, path);
    const { position, up, heading, group, mask } = description;
    const colliders = [{ ...figureOf(description, path), group, mask }];
    const rotation = rotationOf(up, heading);
    const body = this.host.bodyRow(
      this.host.addBody({ type: "kinematic", position, rotation, colliders }, id, path),
      "",
    );
    this.host.link(WORLD_BODY, body, id);
    const row = this.pool.take();
    const { columns } = this.table;
    columns.id[row] = id;
    columns.body[row] = body;
    this.store(row, description);
    this.notePlace(row);
    columns.fall.set(description.airVelocity, 3 * row);
    return row;
  }

  change(row: number, description: Parsed, field: string): void {
    const given = field === "points" && description.points ? { ...description, shape: "hull" as const } : description;
    check(given, "", field);
    if (RESHAPING.includes(field)) this.reshape(row, given);
    this.noticeMove(row);
    this.store(row, given);
    const body = this.bodyOf(row);
    if (field === "group" || field === "mask") body.colliders[0][field] = given[field];
    if (field === "airVelocity") this.launch(row, given.airVelocity, false);
    if (field === "position") {
      body.position = given.position;
      this.notePlace(row);
    }
    // A new heading is taken up at the next step, so that a character can be turned in every one at little cost.
    this.table.columns.pose.set(rotationOf(given.up, given.heading), 7 * row + 3);
    if (field === "up") body.rotation = quat.read(this.table.columns.pose, 7 * row + 3);
    if (field === "up") this.launch(row, given.airVelocity, false);
    if (field === "up" || RESHAPING.includes(field)) this.table.columns.status[row] |= Status.placed;
  }

  remove(row: number): void {
    this.stepper.forget(row);
    this.pool.release(row);
  }

  describe(row: number): Parsed {
    const { columns } = this.table;
    const body = this.bodyOf(row);
    const [collider] = body.colliders;
    const shape = SHAPES[columns.shape[row]];
    const hull = shape === "hull" ? (collider?.shape as { points?: Vec3[] }) : undefined;
    const airborne = vec3.add(vec3.read(columns.fall, 3 * row), vec3.read(columns.carry, 3 * row));
    return {
      ...(Object.fromEntries(NUMBERS.map((key) => [key, columns[key][row]])) as Pick<Parsed, (typeof NUMBERS)[number]>),
      position: body.position,
      up: vec3.read(columns.up, 3 * row),
      shape,
      points: hull?.points,
      group: collider?.group ?? 1,
      mask: collider?.mask ?? 0,
      walk: vec3.read(columns.walk, 3 * row),
      airVelocity: columns.status[row] & Status.grounded ? [0, 0, 0] : airborne,
    };
  }

  handle(entry: ObjectEntry): Partial<CharacterFields> {
    const { host, state, stepper } = this;
    const { columns } = this.table;
    const body = (): Body => this.bodyOf(entry.row);
    const grounded = (): boolean => (columns.status[entry.row] & Status.grounded) !== 0;
    const place = (position: unknown): void => this.assign(entry.edit(), "position", position);
    return {
      get position(): Vec3 {
        return body().position;
      },
      set position(value) {
        place(value);
      },
      get body() {
        return body();
      },
      get velocity() {
        return body().velocity;
      },
      get grounded() {
        return grounded();
      },
      get ground() {
        const ground = columns.groundBody[entry.row];
        const present = state.bodies.columns.id[ground] === columns.groundId[entry.row];
        return grounded() && present ? host.body(ground) : undefined;
      },
      get groundNormal() {
        return grounded() ? vec3.read(columns.groundNormal, 3 * entry.row) : undefined;
      },
      get hits() {
        const { row } = entry;
        return Array.from({ length: columns.hitCount[row] }, (_, i) => stepper.contacts.read(row, i) ?? []).flat();
      },
      move: (value) => {
        // Another system may steer it during a step.
        const { row } = entry;
        const walk = readVector(value, "velocity");
        // The schema is some fifty times slower, and is needed only to refuse.
        if (vec3.length(walk) > TOP_SPEED) parse(velocity, value, "velocity");
        for (let k = 0; k < 3; k++) columns.walk[3 * row + k] = walk[k];
      },
      jump: (value) => this.jump(entry.edit(), parse(speed, value, "speed")),
      resize: (value) => this.resize(entry.edit(), parse(size, value, "height")),
    };
  }

  private assign(row: number, field: string, value: unknown): void {
    this.change(row, parse(schema, { ...this.describe(row), [field]: value }, ""), field);
  }

  private jump(row: number, speed: number): boolean {
    this.noticeMove(row);
    const { status, up } = this.table.columns;
    const stands = status[row] & Status.grounded || (status[row] & Status.placed && this.stepper.hasGround(row));
    if (stands && speed > 0) this.launch(row, vec3.scale(vec3.read(up, 3 * row), speed), true);
    return Boolean(stands);
  }

  private launch(row: number, velocity: Vec3, carried: boolean): void {
    const { status, fall, carry } = this.table.columns;
    if (status[row] & Status.grounded && vec3.length(velocity) === 0 && !carried) status[row] |= Status.placed;
    status[row] &= ~Status.grounded;
    fall.set(velocity, 3 * row);
    if (!carried) carry.fill(0, 3 * row, 3 * row + 3);
  }

  private resize(row: number, height: number): boolean {
    const before = this.table.columns.height[row];
    if (height === before) return true;
    const description = { ...this.describe(row), height };
    check(description, "");
    this.noticeMove(row);
    if (height > before && this.isActive(row)) {
      const figure = figureOf(description, "");
      if (!this.stepper.fits(row, prepare(figure, "") as Convex, figure.position, height)) return false;
    }
    this.reshape(row, description);
    this.table.columns.height[row] = height;
    return true;
  }

  private reshape(row: number, description: Parsed): void {
    const { shape, scale, position } = figureOf(description, "");
    const [collider] = this.bodyOf(row).colliders;
    // A round shape would refuse the scale of the hull before it.
    if (shape.type !== "hull") collider.scale = scale;
    Object.assign(collider, { shape, scale, position });
  }

  private store(row: number, description: Parsed): void {
    const { columns } = this.table;
    for (const key of NUMBERS) columns[key][row] = description[key];
    columns.shape[row] = SHAPES.indexOf(description.shape);
    columns.up.set(description.up, 3 * row);
    columns.walk.set(description.walk, 3 * row);
  }

  /** Assigning the position of its body is the same as assigning its own. */
  private noticeMove(row: number): void {
    const { pose, body } = this.table.columns;
    const { position } = this.state.bodies.columns;
    for (let k = 0; k < 3; k++) if (pose[7 * row + k] !== position[3 * body[row] + k]) this.notePlace(row);
  }

  private notePlace(row: number): void {
    const { pose, status, up, heading, hitCount } = this.table.columns;
    pose.set([...this.bodyOf(row).position, ...rotationOf(vec3.read(up, 3 * row), heading[row])], 7 * row);
    this.launch(row, [0, 0, 0], false);
    status[row] = Status.placed;
    hitCount[row] = 0;
  }

  /** A character rests while its body is disabled, or has been made something else. */
  private isActive(row: number): boolean {
    const { id, body } = this.table.columns;
    const { flags, firstCollider } = this.state.bodies.columns;
    const kind = flags[body[row]] & (BodyFlag.kinematic | BodyFlag.disabled | BodyFlag.diverged);
    return id[row] !== 0 && kind === BodyFlag.kinematic && firstCollider[body[row]] !== NONE;
  }

  private bodyOf(row: number): Body {
    return this.host.body(this.table.columns.body[row]) as Body;
  }
}

/** The system for objects of the type `character`. */
export const character: SystemPlugin<CharacterDescription, unknown, CharacterFields> = defineSystem<
  CharacterDescription,
  Parsed,
  CharacterFields
>({
  name: "character",
  description: "A kinematic capsule, box or hull that walks, climbs steps, jumps and rides platforms.",
  kits: collisionKits,
  events: ["characterHit"],
  schema,
  samples,
  useClass: Characters,
});
