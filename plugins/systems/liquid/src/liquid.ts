import type { Drawing, ObjectEntry, RangeTask, Sample, Services, SystemPlugin, TableOf, Threads } from "@trunnion/core";
import { defineSystem, TABLES, THREADS } from "@trunnion/core";
import { type BulkMaterial, BulkSystem } from "@trunnion/particles";
import { type PointSurface, pointFieldKit } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { type Liquid, type LiquidDescription, type LiquidFields, schema } from "./description.js";
import { layout, WALL_REACH, WIDENING } from "./layout.js";
import { surfaceOf } from "./surface.js";
import { WASM } from "./wasm.gen.js";

/** Points for each thread, at least. */
const GRAIN = 256;

/** One iteration is stable while sound crosses under about 1.1 spacings in a substep. */
const COURANT = 0.95;

/** Neighbours are listed within this many spacings. One beyond would weigh under 1e-4. */
const REACH = 2.05;

/** A pass of viscosity is stable while ν t / spacing² is under about 1/6. */
const MOST_VISCOSITY = 0.1;

/** Pressure keeps points half a spacing from a wall. Contact, at this many spacings, stops those that come too fast. */
const CORE = 0.4;

/** In spacings. Its square is finite in 32 bits. */
const FAR_AWAY = [1e15, 0, 0, 0];

const EARTH_GRAVITY = 9.81;
const COLOR = 0x3a8fd6;

type Exports = Record<"listFours" | "place" | "findPressure" | "correct" | "attract" | "rub", RangeTask>;

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

const viscosityOf = ({ viscosity, eddyViscosity, spacing }: Liquid): number =>
  Math.max(viscosity, eddyViscosity * spacing * Math.sqrt(EARTH_GRAVITY * spacing));

/** Position-based fluids (Macklin and Müller 2013), with one iteration in each of many substeps. */
class Liquids extends BulkSystem<Liquid, LiquidFields> {
  private readonly parcels = this.population.enrol(this.ranges(tables.parcels));
  private readonly drops: TableOf<typeof tables.drops>;
  private readonly fours: TableOf<typeof tables.fours>;
  private readonly job: TableOf<typeof tables.job>;
  private readonly module: SimdInstance<Exports>;
  private readonly threads: Threads;
  /** Of the open objects: ν h / spacing², and the part of its sum over the substeps that has not yet been applied. */
  private viscosity = 0;
  private owed = 0;
  /** σ spacing h² / mass. */
  private tension = 0;

  constructor(services: Services) {
    super("liquid", services, ["viscosity", "eddyViscosity", "surfaceTension"], ["look"]);
    const owner = services.resolve(TABLES);
    this.threads = services.resolve(THREADS);
    this.drops = owner.create(tables.drops);
    this.fours = owner.create(tables.fours);
    this.job = owner.create(tables.job);
    this.job.push();
    const { work, contacts, neighbourhoods, neighbours } = this.bench;
    const { parcels, drops, fours, job } = this;
    this.module = instantiate(owner, {
      work,
      contacts,
      neighbourhoods,
      neighbours,
      parcels: parcels.table,
      drops,
      fours,
      job,
    });
  }

  override draw(row: number): Drawing {
    const { look, spacing } = this.settings(row);
    const positions = this.points.view(row, "position");
    if (look === "points") return { kind: "points", vertices: positions.slice(), radius: spacing / 2, color: COLOR };
    return { kind: "triangles", ...surfaceOf(positions, spacing), color: COLOR, opacity: 0.8 };
  }

  protected surface(row: number): PointSurface {
    const { spacing } = this.settings(row);
    return { radius: CORE * spacing, sense: WALL_REACH * spacing };
  }

  protected override members(entry: ObjectEntry): Partial<LiquidFields> {
    const system = this;
    const own: Partial<LiquidFields> = {
      get densities(): Float64Array {
        const { density } = system.settings(entry.row);
        return Float64Array.from(system.parcels.view(entry.row, "density"), (share) => share * density);
      },
      surfaceMesh: () => surfaceOf(this.points.view(entry.row, "position"), this.settings(entry.row).spacing),
    };
    return Object.defineProperties(super.members(entry), Object.getOwnPropertyDescriptors(own));
  }

  protected material(row: number): BulkMaterial {
    const settings = this.settings(row);
    const { spacing, surfaceTension, density } = settings;
    const ripples = Math.sqrt(surfaceTension / (density * spacing * spacing * spacing));
    const leastRate = Math.max(viscosityOf(settings) / (MOST_VISCOSITY * spacing * spacing), 8 * ripples);
    const [reach, mostNeighbours] = surfaceTension > 0 ? [WIDENING * REACH, 256] : [REACH, 96];
    return { courant: COURANT, leastRate, strain: 0.01, reach, mostNeighbours, travel: 1.5, blocks: false };
  }

  protected begin(rows: readonly number[], soundSpeed: number): void {
    const settings = this.settings(rows[0]);
    const { spacing, density, viscosity, surfaceTension } = settings;
    const { h, work } = this.bench;
    this.drops.resize(work.count + 1);
    const job = this.job.columns;
    const courant = (soundSpeed * h) / spacing;
    this.listRows(this.parcels, rows, this.drops.columns.parcel);
    job.h[0] = h;
    job.spacing[0] = spacing;
    job.stiffness[0] = courant * courant;
    job.wallViscosity[0] = (viscosity * h) / (spacing * spacing);
    for (const column of ["place", "solved"] as const) this.drops.columns[column].set(FAR_AWAY, 4 * work.count);
    this.viscosity = Math.min((viscosityOf(settings) * h) / (spacing * spacing), MOST_VISCOSITY);
    this.owed = 0;
    this.tension = (surfaceTension * h * h) / (density * spacing * spacing);
  }

  protected substep(searched: boolean): void {
    const { bench } = this;
    if (searched) {
      this.fours.resize((bench.neighbours.count >> 2) + 2 * bench.work.count + 1);
      this.run("listFours");
    }
    bench.predict();
    bench.survey();
    this.run("place");
    this.run("findPressure", Number(searched));
    this.run("correct");
    if (this.tension > 0) this.run("attract", this.tension);
    bench.press();
    bench.collide();
    bench.finish();
    this.owed += this.viscosity;
    if (this.owed + this.viscosity > MOST_VISCOSITY) this.rub();
  }

  /** Viscosity bears a longer step than pressure does, so it is applied only now and then. */
  private rub(): void {
    const { work } = this.bench;
    this.drops.columns.velocity.set(work.columns.velocity.subarray(0, 4 * work.count));
    if (this.owed > 0) this.run("rub", this.owed);
    this.owed = 0;
  }

  private run(task: keyof Exports, argument = 0): void {
    this.threads.run(this.module, task, 0, this.bench.work.count, GRAIN, argument);
  }

  protected end(): number {
    this.rub();
    const { density, excused } = this.parcels.columns;
    const rows = this.drops.columns.parcel.subarray(0, this.bench.work.count);
    let sum = 0;
    for (const row of rows) sum += Math.max(0, density[row] - 1 - excused[row]);
    return sum / rows.length;
  }
}

/** A block of liquid slumps round a crate, under a tap and beside a drain. */
const samples = (): Sample[] => [
  {
    bodies: [
      { type: "static", colliders: [{ shape: { type: "plane" } }] },
      {
        position: [0.3, 0.06, 0.05],
        mass: 0.5,
        colliders: [{ shape: { type: "box", halfExtents: [0.05, 0.05, 0.05] } }],
      },
    ],
    objects: [
      {
        type: "liquid",
        region: { min: [0, 0, 0], max: [0.2, 0.2, 0.15] },
        surfaceTension: 0.1,
        sources: [{ position: [0.1, 0.4, 0.1], velocity: [0, -1, 0], radius: 0.04 }],
        drains: [{ min: [-1, -1, -1], max: [-0.1, 1, 1] }],
      },
    ],
  },
];

/** The system for objects of the type `liquid`. */
export const liquid: SystemPlugin<LiquidDescription, unknown, LiquidFields> = defineSystem<
  LiquidDescription,
  Liquid,
  LiquidFields
>({
  name: "liquid",
  description: "Particles with pressure, viscosity and surface tension: position-based fluids in small substeps.",
  schema,
  kits: [pointFieldKit],
  useFactory: (services) => new Liquids(services),
  samples,
});
