import type { Columns, SystemHost, TableLayout, TableOf, Tables } from "@trunnion/core";
import { defineTable, f32, f64, i32, RowPool, u32 } from "@trunnion/core";
import type { PointSettings } from "../schema.js";
import { DISTANCES, POINTS } from "../tables.js";
import { Descriptions } from "./descriptions.js";
import { Ranges } from "./ranges.js";

const OBJECTS = defineTable({
  name: "objects",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    /** One more than the point that is being dragged, or zero. */
    dragged: i32(),
    target: f64(3),
  },
});

/** Points that only copy another, as the split vertices of a mesh do. */
const FOLLOWERS = defineTable({ name: "followers", role: "state", columns: { point: i32(), leader: i32() } });

/** An anchor is in its body's frame. */
const TIES = defineTable({ name: "ties", role: "state", columns: { point: i32(), body: i32(), anchor: f64(3) } });

/** How each vertex of a visible mesh hangs on the points. */
const SKIN = defineTable({ name: "skin", role: "state", columns: { points: i32(4), weights: f32(8) } });

/** All the tables of one system's objects. */
export class Store<D extends PointSettings = PointSettings> {
  readonly objects: TableOf<typeof OBJECTS>;
  readonly descriptions: Descriptions<D>;
  readonly points: Ranges<typeof POINTS.columns>;
  readonly distances: Ranges<typeof DISTANCES.columns>;
  readonly followers: Ranges<typeof FOLLOWERS.columns>;
  readonly ties: Ranges<typeof TIES.columns>;
  readonly skin: Ranges<typeof SKIN.columns>;
  private readonly pool: RowPool;
  private readonly owned: Pick<Ranges<Columns>, "free">[] = [];
  private listed: number[] | undefined;

  constructor(
    private readonly tables: Tables,
    private readonly name: string,
    host: SystemHost,
  ) {
    this.objects = tables.create({ ...OBJECTS, name: `${name}.${OBJECTS.name}` });
    this.pool = new RowPool(tables, this.objects);
    this.descriptions = new Descriptions(tables, name, host);
    this.points = this.ranges(POINTS);
    this.distances = this.ranges(DISTANCES);
    this.followers = this.ranges(FOLLOWERS);
    this.ties = this.ranges(TIES);
    this.skin = this.ranges(SKIN);
  }

  /** The rows in use, in order of creation. */
  get rows(): readonly number[] {
    if (this.listed) return this.listed;
    const { id } = this.objects.columns;
    const rows = Array.from({ length: this.objects.count }, (_, row) => row);
    this.listed = rows.filter((row) => id[row] !== 0).sort((a, b) => id[a] - id[b]);
    return this.listed;
  }

  ranges<C extends Columns>(layout: TableLayout<C>): Ranges<C> {
    const ranges = new Ranges(this.tables, this.name, layout);
    this.owned.push(ranges);
    return ranges;
  }

  take(id: number): number {
    const row = this.pool.take();
    this.objects.columns.id[row] = id;
    this.listed = undefined;
    return row;
  }

  release(row: number): void {
    for (const ranges of this.owned) ranges.free(row);
    this.descriptions.free(row);
    this.pool.release(row);
    this.listed = undefined;
  }

  restored(): void {
    this.descriptions.forget();
    this.listed = undefined;
  }

  massOf(row: number): number {
    return this.points.view(row, "mass").reduce((sum, mass) => sum + mass, 0);
  }

  leaderOf(row: number, point: number): number {
    const place = this.followers.view(row, "point").indexOf(point);
    return place < 0 ? point : this.followers.view(row, "leader")[place];
  }

  /** Brings the followers to their leaders. */
  follow(row: number): void {
    const { point, leader } = this.followers.columns;
    const { position, velocity } = this.points.columns;
    const first = this.points.start(row);
    for (let i = this.followers.start(row), end = i + this.followers.count(row); i < end; i++) {
      for (let axis = 0; axis < 3; axis++) {
        position[3 * (first + point[i]) + axis] = position[3 * (first + leader[i]) + axis];
        velocity[3 * (first + point[i]) + axis] = velocity[3 * (first + leader[i]) + axis];
      }
    }
  }
}
