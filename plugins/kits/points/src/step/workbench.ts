import type { Services, State, TableOf } from "@trunnion/core";
import { CANDIDATES, PUSH_OUT_SPEED, SHAPE_LIBRARY, STATE, SYSTEM_HOST, TABLES } from "@trunnion/core";
import { POINT_FIELDS, type PointFields } from "../fields.js";
import { Stop } from "../layout.js";
import type { Store } from "../storage/store.js";
import type { NEIGHBOURHOODS, NEIGHBOURS, POINT_CONTACTS, POINT_HITS, WORK } from "../tables.js";
import type { TIPS } from "../tip-table.js";
import type { PointSurface, Workbench } from "../workbench.js";
import { BodyCopies } from "./body-copies.js";
import { Holds } from "./holds.js";
import { createMachine, type Machine } from "./machine.js";
import { Obstacles } from "./obstacles.js";
import { ShapeCopies } from "./shape-copies.js";
import { Tips } from "./tips.js";

/** The first query reaches this far beyond the points' paths, so that few steps need a second (m). */
const QUERY_MARGIN = 0.05;

/** With a radius much below this, rounding could put a point behind a triangle (m). */
const LEAST_RADIUS = 1e-4;

/** The origin lies on a grid of this size (m), so that it seldom moves and the same place rounds the same way. */
const ORIGIN_GRID = 0.25;

/** `e^x - 1` from below, by its series. */
const growth = (x: number): number => x * (1 + (x / 2) * (1 + x / 3));

export class Bench implements Workbench {
  readonly work: TableOf<typeof WORK>;
  readonly contacts: TableOf<typeof POINT_CONTACTS>;
  readonly neighbourhoods: TableOf<typeof NEIGHBOURHOODS>;
  readonly neighbours: TableOf<typeof NEIGHBOURS>;
  readonly hits: TableOf<typeof POINT_HITS>;
  readonly tips: TableOf<typeof TIPS>;
  readonly origin = new Float64Array(3);
  h = 0;
  windy = false;
  private readonly machine: Machine;
  private readonly state: State;
  private readonly fields: PointFields;
  private readonly bodies: BodyCopies;
  private readonly obstacles: Obstacles;
  private readonly holds: Holds;
  private readonly tipLister: Tips;
  private rows: readonly number[] = [];
  /** By the object's row: its first working point. */
  private readonly bases: number[] = [];
  private margin = 0;

  constructor(
    services: Services,
    private readonly store: Store,
    private readonly surfaceOf: (row: number) => PointSurface,
  ) {
    const machine = createMachine(services.resolve(TABLES), store);
    const shapes = new ShapeCopies(machine, services.resolve(SHAPE_LIBRARY));
    this.machine = machine;
    this.work = machine.work;
    this.contacts = machine.contacts;
    this.neighbourhoods = machine.neighbourhoods;
    this.neighbours = machine.neighbours;
    this.hits = machine.hits;
    this.state = services.resolve(STATE);
    this.fields = services.resolve(POINT_FIELDS);
    this.bodies = new BodyCopies(machine, this.state, services.resolve(SYSTEM_HOST));
    this.obstacles = new Obstacles(machine, this.state, services.resolve(CANDIDATES), shapes, this.bodies);
    this.tips = machine.tips;
    this.tipLister = new Tips(machine, this.state, services.resolve(SHAPE_LIBRARY), this.bodies);
    this.holds = new Holds(machine, store, this.state, this.bodies);
  }

  get burden(): number {
    return this.bodies.burden;
  }

  beforeBodies(): void {
    this.bodies.remember();
  }

  beginStep(): void {
    this.obstacles.beginStep();
  }

  open(rows: readonly number[], substeps: number): void {
    const total = this.begin(rows, substeps);
    this.work.count = 0;
    this.work.reserve(total);
    this.work.count = total;
    this.machine.module.calls.loadPoints();
    this.windy = false;
    if (this.fields.active) for (const row of rows) this.feelFields(row);
    this.holds.load(rows);
    this.obstacles.cover(this.margin);
  }

  extend(count: number): void {
    const { work, spans } = this.machine;
    const first = work.count;
    work.resize(first + count);
    for (let point = first; point < work.count; point++) work.columns.ball[4 * point + 3] = -1;
    spans.columns.end[spans.layout.stride.end * (spans.count - 1)] = work.count;
  }

  slide(first: number): void {
    this.machine.module.calls.slide(first);
  }

  listTips(spacing: number): void {
    this.tipLister.list(spacing);
  }

  placeTips(): void {
    this.machine.module.calls.placeTips();
  }

  solveTips(): void {
    this.machine.module.calls.solveTips();
  }

  base(row: number): number {
    return this.bases[row];
  }

  predict(): void {
    this.holds.steer();
    this.machine.module.calls.predict();
  }

  solveDistances(row: number, again = false): void {
    const first = this.store.distances.start(row);
    const end = first + this.store.distances.count(row);
    this.machine.module.calls.solveDistances(first, end, this.bases[row], 1 / (this.h * this.h), again);
  }

  collide(): void {
    this.persist("collide");
  }

  measure(): void {
    this.machine.module.calls.measure();
  }

  survey(): void {
    this.persist("survey");
  }

  press(): void {
    this.machine.module.calls.press();
  }

  findNeighbours(radius: number, most: number, once = false): void {
    const { buckets, neighbourhoods, neighbours, job, module } = this.machine;
    const { count } = this.work;
    buckets.resize(Math.max(64, 2 << (32 - Math.clz32(count))) + 1);
    neighbourhoods.resize(count);
    neighbours.count = 0;
    job.columns.resume[0] = 0;
    module.calls.sortPoints(radius);
    while (module.calls.listNeighbours(radius, most, once) !== Stop.done) {
      neighbours.reserve(neighbours.capacity + most + 4);
    }
  }

  finish(): void {
    this.machine.module.calls.finish();
  }

  close(): void {
    const { spans } = this.machine;
    const last = this.rows[spans.count - 1];
    spans.columns.end[spans.layout.stride.end * (spans.count - 1)] = this.bases[last] + this.store.points.count(last);
    this.machine.module.calls.storePoints();
    this.bodies.handBack();
    for (const row of this.rows) {
      this.holds.snap(row);
      this.store.follow(row);
    }
  }

  depart(row: number): void {
    const { departures } = this.machine;
    departures.count = 0;
    departures.reserve(this.store.points.count(row));
    departures.count = this.store.points.count(row);
    departures.columns.position.set(this.store.points.view(row, "position"));
  }

  sweep(row: number): void {
    const { module, hits, ties } = this.machine;
    const count = this.begin([row], 1);
    hits.count = ties.count = 0;
    hits.reserve(count);
    module.calls.boundPaths();
    module.calls.beginSubstep();
    this.obstacles.cover(this.margin);
    if (this.machine.obstacles.count === 0) return;
    this.persist("sweep");
    this.bodies.handBack();
  }

  /** Runs a loop over the points, and mends whatever stops it. */
  private persist(task: "collide" | "survey" | "sweep"): void {
    const { job, module, contacts } = this.machine;
    job.columns.resume[0] = 0;
    for (let stop = module.calls[task](); stop !== Stop.done; stop = module.calls[task]()) {
      if (stop === Stop.full) {
        contacts.reserve(contacts.capacity + 1);
      } else {
        this.margin *= 2;
        this.obstacles.cover(this.margin);
      }
    }
  }

  /** Sets up the job and its spans, and returns the number of points. */
  private begin(rows: readonly number[], substeps: number): number {
    const { job, spans } = this.machine;
    const { points } = this.store;
    this.rows = rows;
    this.h = this.state.settings.dt / substeps;
    this.margin = QUERY_MARGIN;
    spans.resize(rows.length);
    const middle = points.start(rows[0]) + (points.count(rows[0]) >> 1);
    for (let axis = 0; axis < 3; axis++) {
      const place = points.count(rows[0]) > 0 ? points.columns.position[3 * middle + axis] : 0;
      this.origin[axis] = ORIGIN_GRID * Math.round(place / ORIGIN_GRID);
    }
    job.columns.origin.set(this.origin);
    job.columns.h[0] = this.h;
    job.columns.liftSpeed[0] = PUSH_OUT_SPEED;
    job.columns.substeps[0] = substeps;
    job.columns.substep[0] = 0;
    this.bodies.clear();
    this.obstacles.clear();
    let total = 0;
    for (let span = 0; span < rows.length; span++) total = this.fillSpan(span, rows[span], total);
    return total;
  }

  private fillSpan(span: number, row: number, base: number): number {
    const { spans, job } = this.machine;
    const { points, descriptions } = this.store;
    const { damping, friction, gravityScale, group, mask } = descriptions.get(row);
    const { radius, sense = 0, restitution = 0, liftSpeed = Infinity } = this.surfaceOf(row);
    const own = spans.columns;
    const at = spans.layout.stride.begin * span;
    for (let axis = 0; axis < 3; axis++) own.acceleration[at + axis] = gravityScale * this.state.settings.gravity[axis];
    own.acceleration[at + 3] = 1 / (1 + growth(damping * this.h));
    own.begin[at] = this.bases[row] = base;
    own.end[at] = base + points.count(row);
    own.first[at] = points.start(row);
    own.radius[at] = Math.max(radius, LEAST_RADIUS);
    own.sense[at] = Math.max(own.radius[at], sense);
    own.friction[at] = friction;
    own.restitution[at] = restitution;
    job.columns.liftSpeed[0] = Math.min(job.columns.liftSpeed[0], liftSpeed);
    own.group[at] = group;
    own.mask[at] = mask;
    this.margin = Math.max(this.margin, QUERY_MARGIN + 2 * own.sense[at]);
    return own.end[at];
  }

  /** Fields are sampled once in a step. Whatever slows a point does so implicitly, and so never throws it back. */
  private feelFields(row: number): void {
    const { points } = this.store;
    const { area = 0, areaPerMass = 0, loose } = this.surfaceOf(row);
    const [velocity, mass] = [points.view(row, "velocity"), points.view(row, "mass")];
    const slowed = this.store.massOf(row) / (loose ? mass.length : 1);
    const sample = this.fields.sample(points.view(row, "position"), velocity, slowed);
    const { acceleration, wind } = this.work.columns;
    for (let point = 0, at = 4 * this.bases[row]; point < sample.count; point++, at += 4) {
      const density = sample.density[point];
      let squared = 0;
      for (let i = 3 * point; i < 3 * point + 3; i++) {
        squared += (sample.wind[i] - velocity[i]) * (sample.wind[i] - velocity[i]);
      }
      const blown = mass[point] > 0 ? (density * (area / mass[point] + areaPerMass) * Math.sqrt(squared)) / 2 : 0;
      const keep = 1 / (1 + (blown + sample.resistance[point]) * this.h);
      for (let axis = 0; axis < 3; axis++) {
        wind[at + axis] = sample.wind[3 * point + axis];
        const pull = acceleration[at + axis] + sample.acceleration[3 * point + axis] + blown * wind[at + axis];
        acceleration[at + axis] = keep * pull;
      }
      wind[at + 3] = density;
      acceleration[at + 3] *= keep;
      this.windy ||= density > 0;
    }
  }
}
