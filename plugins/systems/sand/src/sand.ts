import type { Drawing, RangeTask, Sample, Services, SystemPlugin, TableOf, Threads, Vec3 } from "@trunnion/core";
import { defineSystem, TABLES, THREADS, vec3 } from "@trunnion/core";
import { type BulkMaterial, type BulkRegion, BulkSystem, hashedUniform } from "@trunnion/particles";
import { type PointSurface, pointFieldKit } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { type Sand, type SandDescription, type SandFields, schema } from "./description.js";
import { LAST_SERIAL, layout, SERIALS } from "./layout.js";
import { grainFriction, grainPull } from "./material.js";
import { DIAMETER, pack } from "./packing.js";
import { WASM } from "./wasm.gen.js";

/** Grains for each thread, at least. */
const GRAIN = 256;

/** With stiffness k and a dashpot c, the densest packing is stable while `(k h² + 2 c h) / m` is under about 0.6. */
const COURANT = 0.5;
/** c over √(k m). Two grains then part at about half the speed at which they met. */
const DAMPING = 0.3;

/** The spring across a contact is this much as stiff as that along it. */
const SHEAR = 0.5;

/** An overlap that is excused fades by this many diameters in a second. */
const FADING = 0.5;

/** The pull of cohesion falls to nothing across a gap of this many diameters, as that of a bridge of water does. */
const BRIDGE = 0.1;

/** A grain is all but still below this times √(g diameter). */
const STILL = 0.3;

/** The greatest rate at which it is then slowed, over the angular frequency of a grain on one spring. */
const CALMING_RATE = 0.05;

const MATERIAL: BulkMaterial = {
  courant: COURANT,
  leastRate: 0,
  strain: 0.015,
  reach: 1.35,
  mostNeighbours: 32,
  travel: 1,
  blocks: true,
};

const SHADES = [0xd9b779, 0xcfa968, 0xe3c68f, 0xc29a5b];

type Exports = Record<"recall" | "remember" | "pressGrains", RangeTask>;

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

/** The discrete element method (Cundall and Strack 1979), for equal balls that do not turn. */
class Sands extends BulkSystem<Sand, SandFields> {
  private readonly serials = this.population.enrol(this.ranges(SERIALS));
  private readonly touches = this.population.enrol(this.ranges(tables.touches));
  private readonly lastSerial: TableOf<typeof LAST_SERIAL>;
  private readonly grains: TableOf<typeof tables.grains>;
  private readonly fours: TableOf<typeof tables.fours>;
  private readonly job: TableOf<typeof tables.job>;
  private readonly module: SimdInstance<Exports>;
  private readonly threads: Threads;
  /** Whether `fours` holds the open objects' contacts. */
  private isListed = false;

  constructor(services: Services) {
    super("sand", services, ["frictionAngle", "cohesion"]);
    const owner = services.resolve(TABLES);
    this.threads = services.resolve(THREADS);
    this.lastSerial = owner.create(LAST_SERIAL);
    this.grains = owner.create(tables.grains);
    this.fours = owner.create(tables.fours);
    this.job = owner.create(tables.job);
    this.job.push();
    const { work, contacts, neighbourhoods, neighbours } = this.bench;
    const { grains, fours, job } = this;
    this.module = instantiate(owner, {
      work,
      contacts,
      neighbourhoods,
      neighbours,
      touches: this.touches.table,
      grains,
      fours,
      job,
    });
  }

  protected surface(row: number): PointSurface {
    return { radius: (DIAMETER * this.settings(row).spacing) / 2 };
  }

  protected override outline(row: number): Omit<Drawing, "vertices"> {
    // A grain that has no number yet takes the shade of its place in the list.
    const shadeOf = (serial: number, i: number): number => SHADES[Math.floor(4 * hashedUniform(0, serial || i, 0))];
    return { ...super.outline(row), color: this.serials.view(row, "serial").map(shadeOf) };
  }

  protected override arrange(positions: Float64Array, counts: Vec3, region: BulkRegion<Vec3>, spacing: number): void {
    pack(positions, counts, region, spacing);
  }

  protected material(): BulkMaterial {
    return MATERIAL;
  }

  protected begin(rows: readonly number[], soundSpeed: number): void {
    const { spacing, density, frictionAngle, cohesion } = this.settings(rows[0]);
    const { h, work } = this.bench;
    this.lastSerial.resize(1);
    this.grains.resize(work.count);
    this.listRows(this.touches, rows, this.grains.columns.touch);
    for (const row of rows) this.grains.columns.serial.set(this.numbered(row), this.bench.base(row));
    this.grains.columns.outside.set(work.columns.acceleration.subarray(0, 4 * work.count));
    this.isListed = false;
    const job = this.job.columns;
    const diameter = DIAMETER * spacing;
    const frequency = soundSpeed / spacing;
    const reach = diameter * (cohesion > 0 ? 1 + BRIDGE : 1);
    const pull = grainPull(cohesion, frictionAngle) / (density * spacing * frequency * frequency);
    job.diameter[0] = diameter;
    job.squaredReach[0] = reach * reach;
    job.fading[0] = FADING * diameter * h;
    job.shear[0] = SHEAR * h;
    job.stiffness[0] = frequency * frequency;
    job.lag[0] = DAMPING / frequency;
    job.stillSpeed[0] = STILL * Math.sqrt(vec3.length(this.state.settings.gravity) * diameter);
    job.calmingRate[0] = CALMING_RATE * frequency;
    job.friction[0] = grainFriction(frictionAngle);
    // A greater pull than the substeps can bear would crush the grains into each other.
    job.pull[0] = Math.min(pull, (BRIDGE * diameter) / 2);
    job.bridge[0] = job.pull[0] / (BRIDGE * diameter);
  }

  protected substep(searched: boolean): void {
    const { bench } = this;
    if (searched) {
      if (this.isListed) this.run("remember");
      this.fours.resize((bench.neighbours.count >> 2) + bench.work.count + 1);
      this.run("recall");
      this.isListed = true;
    }
    this.run("pressGrains");
    bench.predict();
    bench.collide();
    bench.finish();
  }

  protected end(): number {
    this.run("remember");
    const { overlaps } = this.grains.columns;
    let [sum, count] = [0, 0];
    for (let at = 0; at < 2 * this.grains.count; at += 2) {
      sum += overlaps[at];
      count += overlaps[at + 1];
    }
    // A few grains that collide in flight are no sign of a load.
    return sum / Math.max(count, this.grains.count) / this.job.columns.diameter[0];
  }

  /** An object's serial numbers, once its new grains, which are the last, have theirs. */
  private numbered(row: number): Int32Array {
    const serials = this.serials.view(row, "serial");
    const { serial: last } = this.lastSerial.columns;
    for (let i = serials.length - 1; i >= 0 && serials[i] === 0; i--) {
      last[0] = (last[0] % 0x7fff_ffff) + 1;
      serials[i] = last[0];
    }
    return serials;
  }

  private run(task: keyof Exports): void {
    this.threads.run(this.module, task, 0, this.bench.work.count, GRAIN);
  }
}

/** A damp block slumps under a crate, below a spout and beside a drain. */
const samples = (): Sample[] => [
  {
    bodies: [
      { type: "static", colliders: [{ shape: { type: "plane" } }] },
      { position: [0.1, 0.3, 0.1], colliders: [{ shape: { type: "box", halfExtents: [0.05, 0.05, 0.05] } }] },
    ],
    objects: [
      {
        type: "sand",
        region: { min: [0, 0, 0], max: [0.2, 0.2, 0.15] },
        cohesion: 20,
        sources: [{ position: [0.3, 0.3, 0.1], velocity: [-0.5, -1, 0], radius: 0.04 }],
        drains: [{ min: [-1, -1, -1], max: [0, 1, 1] }],
      },
    ],
  },
];

/** The system for objects of the type `sand`. */
export const sand: SystemPlugin<SandDescription, unknown, SandFields> = defineSystem<SandDescription, Sand, SandFields>(
  {
    name: "sand",
    description: "Grains with friction and cohesion, by the discrete element method (Cundall and Strack 1979).",
    schema,
    kits: [pointFieldKit],
    useFactory: (services) => new Sands(services),
    samples,
  },
);
