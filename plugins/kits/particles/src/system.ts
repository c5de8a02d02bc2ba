import type { Columns, ObjectEntry, Services, Vec3 } from "@trunnion/core";
import { defineTable, f64, i32, vec3 } from "@trunnion/core";
import { POINT_LIMITS, type PointPlan, PointSystem, type Ranges } from "@trunnion/points";
import { batchesOf, pathBox } from "./batches.js";
import { BULK_LIMITS, type BulkHandle, type BulkRegion, type BulkSettings } from "./description.js";
import { checkSizes, countsOf, latticeOf } from "./lattice.js";
import { drained, pour } from "./openings.js";
import { meanHead, nextSoundSpeed, type Speeds, speedsOf } from "./pace.js";
import { Population } from "./population.js";

/** One row for each object. */
const PACE = defineTable({
  name: "pace",
  role: "state",
  columns: {
    /** m/s. Zero until it has had a step with points. */
    soundSpeed: f64(),
    strain: f64(),
    elapsed: f64(),
    substeps: i32(),
  },
});

/** A point of a region is left out if it is nearer than this many spacings to a collider. */
const BURIED = 0.2;

/** Objects are stepped together once their paths come within twice this many spacings. */
const MEETING = 1.5;

/** What the stepping needs to know of an object's material. Lengths are in spacings. */
export interface BulkMaterial {
  /** The distance that sound may go in a substep. */
  readonly courant: number;
  /** The substeps in a second that it needs, however soft it is. */
  readonly leastRate: number;
  /** The mean strain that is allowed. */
  readonly strain: number;
  /** The distance within which points are neighbours. */
  readonly reach: number;
  readonly mostNeighbours: number;
  /** How far a point may go between searches for neighbours. */
  readonly travel: number;
  /** Whether points in front of a source stop it. If not, it pushes them away. */
  readonly blocks: boolean;
}

/**
 * The base of a system whose points stand for equal volumes and press on each other. It fills regions, runs sources and
 * drains, chooses the stiffness and the substeps, and keeps the lists of neighbours fresh.
 */
export abstract class BulkSystem<D extends BulkSettings, Fields> extends PointSystem<D, Fields> {
  protected readonly population: Population = new Population(this.points);
  readonly #pace = this.ranges(PACE);
  readonly #traits: readonly string[];

  /**
   * `traits` and `looks` name the system's own fields, which are only read during a step or in drawing. Objects meet
   * each other if they are the same stuff, with the same traits.
   */
  constructor(name: string, services: Services, traits: readonly string[], looks: readonly string[] = []) {
    super(name, services, {
      reshaping: ["region", "spacing"],
      tuning: [...traits, ...looks, "sources", "drains", "maxPoints", "substeps"],
    });
    this.#traits = [...traits, "spacing", "density", "substeps"];
  }

  /** It is asked at every step. */
  protected abstract material(row: number): BulkMaterial;

  /** Called once some objects of the same stuff are open on the bench. */
  protected abstract begin(rows: readonly number[], soundSpeed: number): void;

  /** One substep. `searched` says that the lists of neighbours are new. */
  protected abstract substep(searched: boolean): void;

  /** Called before the bench is closed. Returns the mean strain. */
  protected abstract end(): number;

  /** May move the points of a region from the middles of its cells, of which there are `counts` along each axis. */
  protected arrange(_positions: Float64Array, _counts: Vec3, _region: BulkRegion<Vec3>, _spacing: number): void {}

  /** Writes the row that each working point has in an enrolled table. */
  protected listRows(table: Pick<Ranges<Columns>, "start" | "end">, rows: readonly number[], out: Int32Array): void {
    let point = 0;
    for (const row of rows) for (let at = table.start(row), end = table.end(row); at < end; at++) out[point++] = at;
  }

  override add(description: D, id: number, path: string): number {
    const row = super.add(description, id, path);
    if (!description.positions) this.#carve(row);
    return row;
  }

  override change(row: number, description: D, field: string): void {
    if (field === "sources") checkSizes(description, "");
    super.change(row, description, field);
    if (field === "region" || field === "spacing") this.#carve(row);
  }

  protected plan(description: D, path: string): PointPlan {
    checkSizes(description, path);
    const { region, spacing } = description;
    let positions = description.positions ?? new Float64Array();
    if (region && !description.positions) {
      const counts = countsOf(region, spacing);
      positions = latticeOf(region, counts);
      this.arrange(positions, counts, region, spacing);
    }
    return { positions, masses: new Float64Array(positions.length / 3).fill(massOf(description)) };
  }

  protected override build(row: number): void {
    const at = this.#pace.reset(row, 1);
    this.#pace.columns.elapsed[at] = this.settings(row).elapsed;
    this.population.reset(row);
  }

  protected override progress(row: number): Partial<D> {
    return { elapsed: this.#pace.view(row, "elapsed")[0] } as Partial<D>;
  }

  protected override members(entry: ObjectEntry): Partial<Fields> {
    const pace = this.#pace;
    const members: Partial<BulkHandle> = {
      get substepsTaken(): number {
        return pace.view(entry.row, "substeps")[0];
      },
      get strain(): number {
        return pace.view(entry.row, "strain")[0];
      },
    };
    return members as Partial<Fields>;
  }

  protected step(dt: number): void {
    const { points } = this;
    const kindOf = (row: number): string => this.#traits.map((trait) => this.settings(row)[trait as keyof D]).join();
    const boxOf = (row: number): number[] =>
      pathBox(points.view(row, "position"), points.view(row, "velocity"), dt, MEETING * this.settings(row).spacing);
    const filled = this.rows.filter((row) => points.count(row) > 0);
    for (const rows of batchesOf(filled, kindOf, boxOf)) this.#advance(rows, dt);
    for (const row of this.rows) {
      this.population.remove(row, drained(this.settings(row).drains, points.view(row, "position")));
      this.#pour(row, dt);
    }
  }

  #advance(rows: readonly number[], dt: number): void {
    const { bench } = this;
    const material = this.material(rows[0]);
    const { spacing } = this.settings(rows[0]);
    const speeds = speedsOf(rows.map((row) => this.points.view(row, "velocity")));
    const [soundSpeed, substeps] = this.#choosePace(rows, material, speeds, dt);
    const travel = (speeds.spread + vec3.length(this.state.settings.gravity) * dt) * dt;
    const searches = Math.max(1, Math.min(Math.ceil(travel / (material.travel * spacing)), Math.ceil(substeps / 2)));
    const interval = Math.ceil(substeps / searches);
    bench.open(rows, substeps);
    this.begin(rows, soundSpeed);
    for (let substep = 0; substep < substeps; substep++) {
      const searched = substep % interval === 0;
      if (searched) this.#search(material, spacing, (Math.min(interval, substeps - substep) * bench.h) / 2);
      this.substep(searched);
    }
    const strain = this.end();
    bench.close();
    const { columns } = this.#pace;
    for (const at of rows.map((row) => this.#pace.start(row))) {
      columns.soundSpeed[at] = soundSpeed;
      columns.substeps[at] = substeps;
      columns.strain[at] = Number.isFinite(strain) ? strain : 0;
    }
  }

  #choosePace(rows: readonly number[], material: BulkMaterial, speeds: Speeds, dt: number): [number, number] {
    const { spacing, substeps: given } = this.settings(rows[0]);
    const { soundSpeed, strain } = this.#pace.columns;
    let wanted = 0;
    for (const row of rows) {
      const at = this.#pace.start(row);
      const weight = vec3.scale(this.state.settings.gravity, this.settings(row).gravityScale);
      const present =
        soundSpeed[at] || Math.sqrt(meanHead(this.points.view(row, "position"), weight) / material.strain);
      wanted = Math.max(wanted, nextSoundSpeed(present, strain[at] / material.strain, speeds, dt));
    }
    const stride = material.courant * spacing;
    const rate = Math.min(Math.max(wanted / stride, material.leastRate), BULK_LIMITS.substepRate);
    const substeps = given ?? Math.min(Math.ceil(rate * dt), POINT_LIMITS.substeps);
    const allowed = (stride * substeps) / dt;
    return [given ? allowed : Math.min(wanted, allowed), substeps];
  }

  /** Finds the neighbours that the points will have `lead` seconds on, in the middle of the time that the lists serve. */
  #search({ reach, mostNeighbours }: BulkMaterial, spacing: number, lead: number): void {
    const { work } = this.bench;
    const { position, previous, velocity } = work.columns;
    const end = 4 * work.count;
    previous.set(position.subarray(0, end));
    for (let i = 0; i < end; i++) position[i] += lead * velocity[i];
    this.bench.findNeighbours(reach * spacing, mostNeighbours);
    work.columns.position.set(work.columns.previous.subarray(0, end));
  }

  #pour(row: number, dt: number): void {
    const { blocks } = this.material(row);
    const settings = this.settings(row);
    const elapsed = this.#pace.view(row, "elapsed");
    const times = [elapsed[0], elapsed[0] + dt];
    elapsed[0] = times[1];
    const blockers = blocks ? this.points.view(row, "position") : new Float64Array();
    const { positions, velocities } = pour(settings, times, settings.maxPoints - this.points.count(row), blockers);
    const first = this.population.append(row, positions.length / 3, massOf(settings));
    this.points.view(row, "position").set(positions, 3 * first);
    this.points.view(row, "velocity").set(velocities, 3 * first);
  }

  /** Removes the points that lie in colliders. The bench is never closed, so nothing moves. */
  #carve(row: number): void {
    const { bench } = this;
    if (this.points.count(row) === 0) return;
    bench.open([row], POINT_LIMITS.substeps);
    bench.predict();
    bench.survey();
    const { contacts } = bench.work.columns;
    const { nearest } = bench.contacts.columns;
    const stride = bench.contacts.layout.stride.nearest;
    const least = BURIED * this.settings(row).spacing;
    const doomed: number[] = [];
    for (let point = 0; point < bench.work.count; point++) {
      let contact = contacts[2 * point];
      while (contact < contacts[2 * point + 1] && nearest[stride * contact + 3] >= least) contact++;
      if (contact < contacts[2 * point + 1]) doomed.push(point);
    }
    this.population.remove(row, doomed);
  }
}

const massOf = ({ density, spacing }: BulkSettings): number => density * spacing * spacing * spacing;
