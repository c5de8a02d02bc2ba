import type { Drawing, ObjectEntry, Services, SystemPlugin, TableOf, Vec3, Vec3Like } from "@trunnion/core";
import { defineSystem, defineTable, f64, readNumber, readVector, SHAPE_LIBRARY, TABLES, vec3 } from "@trunnion/core";
import { type GridContents, GridSystem } from "@trunnion/grids";
import { type FieldSample, POINT_FIELDS, pointFieldKit } from "@trunnion/points";
import { type Smoke, type SmokeDescription, type SmokeFields, schema } from "./description.js";
import { drawSmoke } from "./drawing.js";
import { contains, countsOf, eachValue, type Grid, gridOf, interpolate } from "./grid.js";
import { CARRIED, layout } from "./layout.js";
import { Machine } from "./machine.js";
import { Obstacles } from "./obstacles.js";
import { PressureSolver } from "./pressure.js";
import { samples } from "./samples.js";
import { type Air, closeBorders, stepAir } from "./stepper.js";

/** Enough for 160 cells along each axis, which take about 450 MB. */
const MOST_CELLS = 4_500_000;

/** The places in `CARRIED` of the parts of each quantity. */
const PARTS: Readonly<Record<string, readonly number[]>> = { velocities: [0, 1, 2], densities: [3], temperatures: [4] };

/** By an object's row, the iterations and the residual of its last solve. */
const SOLVES = defineTable({ name: "smoke.solves", role: "state", columns: { report: f64(2) } });

class Smokes extends GridSystem<Smoke, Grid, typeof layout.tables.air.columns, SmokeFields> {
  private readonly machine: Machine;
  private readonly pressure: PressureSolver;
  private readonly obstacles: Obstacles;
  private readonly solves: TableOf<typeof SOLVES>;
  /** The generation of the machine's scratch for which the pressure equation was last built. */
  private assembled = 0;

  constructor(services: Services) {
    const [quantities, unsigned] = [Object.keys(PARTS), ["densities"]];
    super(services, { name: "smoke", schema, quantities, unsigned, cells: layout.tables.air, mostCells: MOST_CELLS });
    this.solves = services.resolve(TABLES).create(SOLVES);
    this.machine = new Machine(services, this.cells.table);
    this.pressure = new PressureSolver(this.machine);
    this.obstacles = new Obstacles(this.machine, this.state, services.resolve(SHAPE_LIBRARY));
    const isActive = (): boolean => this.rows.some((row) => this.settings(row).airDensity > 0);
    services.resolve(POINT_FIELDS).add({ name: "smoke", isActive, sample: (points) => this.blow(points) });
  }

  afterStep(dt: number): void {
    const { machine, pressure } = this;
    for (const row of this.rows) {
      const grid = this.planOf(row);
      const colliders = this.collidersIn(row, Float64Array.of(...grid.min, ...grid.max));
      machine.load(grid, this.cells.start(row));
      if (this.obstacles.list(grid, colliders) || this.assembled !== machine.generation) pressure.assemble();
      this.assembled = machine.generation;
      const report = stepAir(machine, pressure, this.airOf(row), this.state.settings.gravity, dt);
      this.solves.columns.report.set(report, 2 * row);
    }
  }

  draw(row: number): Drawing[] {
    return drawSmoke(this.planOf(row), this.cells.view(row, "density"), this.state.settings.gravity);
  }

  protected plan(settings: Smoke, path: string): Grid {
    return gridOf(settings, path);
  }

  protected lengthOf(grid: Grid, quantity: string): number {
    return PARTS[quantity].reduce((sum, field) => sum + countsOf(grid, field).reduce((all, count) => all * count), 0);
  }

  protected tabulate(grid: Grid, quantity: string, rule: (point: Vec3) => unknown, path: string): Float64Array {
    return this.gather(grid, quantity, (field, _, point) => {
      const value = rule(vec3.read(point));
      return field < 3 ? readVector(value, `${path}()`)[field] : readNumber(value, `${path}()`);
    });
  }

  protected read(row: number, quantity: string): Float64Array {
    const { grid, fields } = this.airOf(row);
    return this.gather(grid, quantity, (field, cell) => fields[field][cell]);
  }

  protected write(row: number, contents: GridContents, fresh: boolean): void {
    this.solves.resize(Math.max(this.solves.count, row + 1));
    if (fresh) this.solves.clear(row);
    this.machine.load(this.planOf(row), this.cells.start(row));
    const air = this.airOf(row);
    for (const [quantity, numbers] of Object.entries(contents)) {
      let at = 0;
      for (const field of PARTS[quantity]) {
        const values = air.fields[field].fill(0);
        if (numbers) eachValue(air.grid, field, (cell) => (values[cell] = numbers[at++]));
      }
    }
    if ("velocities" in contents) this.cells.view(row, "pressure").fill(0);
    closeBorders(this.machine, air);
  }

  protected members(entry: ObjectEntry): Partial<SmokeFields> {
    const valueAt = (field: number, given: Vec3Like): number => {
      const [grid, point] = [this.planOf(entry.row), readVector(given, "point")];
      return contains(grid, point, 0)
        ? interpolate(grid, this.cells.view(entry.row, CARRIED[field]), field, point, 0)
        : 0;
    };
    const cells = (): Vec3 => vec3.read(this.planOf(entry.row).cells);
    const report = (at: number): number => this.solves.columns.report[2 * entry.row + at];
    return {
      get cells() {
        return cells();
      },
      get solve() {
        return { iterations: report(0), residual: report(1) };
      },
      velocityAt: (point) => [valueAt(0, point), valueAt(1, point), valueAt(2, point)],
      densityAt: (point) => valueAt(3, point),
      temperatureAt: (point) => valueAt(4, point),
    };
  }

  private airOf(row: number): Air {
    const fields = CARRIED.map((name) => this.cells.view(row, name));
    return { settings: this.settings(row), grid: this.planOf(row), fields };
  }

  private gather(
    grid: Grid,
    quantity: string,
    take: (field: number, cell: number, point: Vec3) => number,
  ): Float64Array {
    const numbers = new Float64Array(this.lengthOf(grid, quantity));
    let at = 0;
    for (const field of PARTS[quantity])
      eachValue(grid, field, (cell, point) => (numbers[at++] = take(field, cell, point)));
    return numbers;
  }

  private blow({ count, position, wind, density }: FieldSample): void {
    for (const row of this.rows) {
      const { settings, grid, fields } = this.airOf(row);
      for (let point = 0; point < count && settings.airDensity > 0; point++) {
        if (!contains(grid, position, 3 * point)) continue;
        for (let axis = 0; axis < 3; axis++)
          wind[3 * point + axis] += interpolate(grid, fields[axis], axis, position, 3 * point);
        density[point] = Math.max(density[point], settings.airDensity);
      }
    }
  }
}

/** The system for objects of the type `smoke`. */
export const smoke: SystemPlugin<SmokeDescription, unknown, SmokeFields> = defineSystem<
  SmokeDescription,
  Smoke,
  SmokeFields
>({
  name: "smoke",
  description: "Incompressible air on a grid, which carries heat and smoke round bodies and blows on points.",
  schema,
  samples,
  kits: [pointFieldKit],
  useFactory: (services) => new Smokes(services),
});
