import type { Drawing, ObjectEntry, Services, SystemPlugin, TableOf, Vec3 } from "@trunnion/core";
import {
  BodyFlag,
  defineSystem,
  defineTable,
  f64,
  Layer,
  readNumber,
  readVector,
  SHAPE_LIBRARY,
  TABLES,
} from "@trunnion/core";
import { type GridContents, GridSystem } from "@trunnion/grids";
import { type Basin, basinOf, eachCell, interpolate, type Pond, surfaceAt } from "./basin.js";
import { Beds } from "./bed.js";
import { Coupling } from "./coupling.js";
import { schema, type Water, type WaterDescription, type WaterFields } from "./description.js";
import { drawWater } from "./drawing.js";
import { Floats } from "./floats.js";
import { layout } from "./layout.js";
import { samples } from "./samples.js";
import { Waves } from "./waves.js";

/** Enough for 2048 cells along each axis, which take about 250 MB. */
const MOST_CELLS = 4_500_000;
/** The height of the ghost cells (m). */
const WALL = 1e9;
const COLUMNS = ["height", "bed", "u", "v", "displaced"] as const;

/**
 * By an object's row, the part of its mean level that bodies have lately raised (m). They are not yet taken to stand
 * that much deeper, or a barge in a dock would answer its own rise a little late, and bob for ever.
 */
const RISES = defineTable({ name: "water.rises", role: "state", columns: { recent: f64() } });
/** A rise stays recent for this many times `√(depth / g)`, which is longer than anything afloat takes to answer. */
const MEMORY = 3;

/** An object that is loaded, with the colliders that move in it and the level at which its water would rest. */
interface Survey {
  readonly pond: Pond;
  readonly moving: number[];
  readonly level: number;
  readonly wet: number;
  readonly gravity: Vec3;
}

/** For each part of a quantity, the axis across whose faces it lies. */
const partsOf = (quantity: string): (number | undefined)[] => (quantity === "heights" ? [undefined] : [0, 1]);

class Waters extends GridSystem<Water, Basin, typeof layout.tables.cells.columns, WaterFields> {
  private readonly waves: Waves;
  private readonly beds: Beds;
  private readonly coupling: Coupling;
  private readonly floats: Floats;
  private readonly rises: TableOf<typeof RISES>;

  constructor(services: Services) {
    const quantities = ["heights", "velocities"];
    super(services, { name: "water", schema, quantities, cells: layout.tables.cells, mostCells: MOST_CELLS });
    this.waves = new Waves(services, this.cells.table);
    this.beds = new Beds(this.state, services.resolve(SHAPE_LIBRARY));
    this.coupling = new Coupling(this.state, services.resolve(SHAPE_LIBRARY));
    this.floats = new Floats(this.state, this.host);
    this.rises = services.resolve(TABLES).create(RISES);
  }

  beforeStep(dt: number): void {
    const { waves, coupling, floats } = this;
    floats.clear();
    for (const row of this.rows) {
      const { pond, moving, level, wet, gravity } = this.open(row);
      const { swimmers, rise } = coupling.displace(pond, moving, level, gravity, true);
      const { recent } = this.rises.columns;
      const forgotten = (dt * Math.sqrt(gravity[1] / pond.basin.depth)) / MEMORY;
      recent[row] = (recent[row] + rise / Math.max(wet, 1)) / (1 + forgotten);
      coupling.load(pond, swimmers, gravity, dt, floats);
      waves.advance(pond.basin, pond.settings, gravity, dt);
    }
    floats.stir();
  }

  addForces(force: Float64Array, h: number): void {
    this.floats.addForces(force, h);
  }

  override change(row: number, description: Water, field: string): void {
    const before = this.movingIn(row);
    super.change(row, description, field);
    this.wake(before);
  }

  override remove(row: number): void {
    this.wake(this.movingIn(row));
    super.remove(row);
  }

  draw(row: number): Drawing[] {
    return drawWater(this.pondOf(row));
  }

  protected plan(settings: Water): Basin {
    return basinOf(settings);
  }

  protected lengthOf({ cells: [x, z] }: Basin, quantity: string): number {
    return quantity === "heights" ? x * z : 2 * x * z + x + z;
  }

  protected tabulate(
    basin: Basin,
    quantity: string,
    rule: (x: number, z: number) => unknown,
    path: string,
  ): Float64Array {
    return this.gather(basin, quantity, (faces, _, x, z) =>
      faces === undefined
        ? readNumber(rule(x, z), `${path}()`)
        : readVector(rule(x, z), `${path}()`)[basin.axes[faces]],
    );
  }

  /** Dry land above the still surface reads as 0, so that it leaves no water behind in a scene without it. */
  protected read(row: number, quantity: string): Float64Array {
    const { basin, height, bed, u, v } = this.pondOf(row);
    const heightOf = (cell: number): number => (height[cell] > bed[cell] ? height[cell] : Math.min(bed[cell], 0));
    return this.gather(basin, quantity, (faces, cell) =>
      faces === undefined ? heightOf(cell) : (faces ? v : u)[cell],
    );
  }

  protected write(row: number, contents: GridContents, fresh: boolean): void {
    this.rises.resize(Math.max(this.rises.count, row + 1));
    if (fresh) this.rises.clear(row);
    const { basin, height, bed, u, v } = this.pondOf(row);
    if (fresh) {
      height.fill(WALL);
      bed.fill(WALL);
      eachCell(basin, (cell) => {
        height[cell] = 0;
        bed[cell] = -basin.depth;
      });
    }
    for (const [quantity, numbers] of Object.entries(contents)) {
      let at = 0;
      for (const faces of partsOf(quantity)) {
        const put = (cell: number): void => {
          const value = numbers?.[at++] ?? 0;
          if (faces === undefined) height[cell] = Math.max(value, bed[cell]);
          else if (bed[cell] < WALL && bed[cell - (faces ? basin.stride : 1)] < WALL) (faces ? v : u)[cell] = value;
        };
        eachCell(basin, put, faces);
      }
    }
    const { pond, moving, level, gravity } = this.open(row);
    // The water is poured round the bodies that are there, so they make no splash.
    if (fresh) this.coupling.displace(pond, moving, level, gravity, false);
    this.wake(moving);
  }

  protected members(entry: ObjectEntry): Partial<WaterFields> {
    const pond = (): Pond => this.pondOf(entry.row);
    const placeOf = (x: number, z: number): number[] => [readNumber(x, "x"), readNumber(z, "z")];
    return {
      get cells() {
        return [...pond().basin.cells] as [number, number];
      },
      get volume() {
        const { basin, height, bed, displaced } = pond();
        let sum = 0;
        eachCell(basin, (cell) => (sum += height[cell] - bed[cell] - displaced[cell]));
        return sum * basin.spacing[0] * basin.spacing[1];
      },
      heightAt(x, z) {
        const own = pond();
        return own.basin.top + own.basin.sense * surfaceAt(own, placeOf(x, z));
      },
      depthAt(x, z) {
        const { basin, height, bed } = pond();
        return interpolate(basin, placeOf(x, z), (cell) => Math.max(0, height[cell] - bed[cell]));
      },
      velocityAt(x, z) {
        const { basin, u, v } = pond();
        const velocity: Vec3 = [0, 0, 0];
        for (const [k, values] of [u, v].entries()) {
          velocity[basin.axes[k]] = interpolate(basin, placeOf(x, z), (cell) => values[cell], undefined, k);
        }
        return velocity;
      },
    };
  }

  /** Loads an object, brings its bed up to date and finds the colliders that move in it. May move tables. */
  private open(row: number): Survey {
    const basin = this.planOf(row);
    const g = this.state.settings.gravity;
    const down = -basin.sense * g[basin.vertical];
    const land = this.collidersIn(row, this.boxOf(row, 0), Layer.fixed);
    this.beds.update(this.pondOf(row), land);
    this.waves.load(basin, this.cells.start(row));
    const { wet, level: mean, crest } = this.waves.survey();
    const level = this.settings(row).open ? 0 : mean - this.rises.columns.recent[row];
    const moving = this.collidersIn(row, this.boxOf(row, crest), Layer.moving);
    const gravity: Vec3 = down > 0 ? [g[basin.axes[0]], down, g[basin.axes[1]]] : [0, 0, 0];
    return { pond: this.pondOf(row), moving, level, wet, gravity };
  }

  /** As `open` finds them, but it changes no state. */
  private movingIn(row: number): number[] {
    this.waves.load(this.planOf(row), this.cells.start(row));
    return this.collidersIn(row, this.boxOf(row, this.waves.survey().crest), Layer.moving);
  }

  /** The region, with its top raised. */
  private boxOf(row: number, raise: number): Float64Array {
    const { vertical, sense } = this.planOf(row);
    const { min, max } = this.settings(row).region;
    const box = Float64Array.of(...min, ...max);
    box[sense > 0 ? 3 + vertical : vertical] += sense * raise;
    return box;
  }

  private wake(colliders: readonly number[]): void {
    for (const collider of colliders) {
      const body = this.state.colliders.columns.body[collider];
      if (this.state.bodies.columns.flags[body] & BodyFlag.dynamic) this.host.wake(body);
    }
  }

  private pondOf(row: number): Pond {
    const [height, bed, u, v, displaced] = COLUMNS.map((name) => this.cells.view(row, name));
    return { settings: this.settings(row), basin: this.planOf(row), height, bed, u, v, displaced };
  }

  private gather(
    basin: Basin,
    quantity: string,
    take: (faces: number | undefined, cell: number, x: number, z: number) => number,
  ): Float64Array {
    const numbers = new Float64Array(this.lengthOf(basin, quantity));
    let at = 0;
    for (const faces of partsOf(quantity))
      eachCell(basin, (cell, x, z) => (numbers[at++] = take(faces, cell, x, z)), faces);
    return numbers;
  }
}

/** The system for objects of the type `water`. */
export const water: SystemPlugin<WaterDescription, unknown, WaterFields> = defineSystem<
  WaterDescription,
  Water,
  WaterFields
>({
  name: "water",
  description: "A pond or a sea as a height field, in which bodies float and make waves.",
  schema,
  samples,
  useFactory: (services) => new Waters(services),
});
