import type { Drawing, ObjectEntry, Sample, Services, SystemPlugin } from "@trunnion/core";
import { defineSystem, parse, TABLES, WORLD_BODY } from "@trunnion/core";
import { checkLength, type PointSurface, PointSystem, pointFieldKit, type Ranges } from "@trunnion/points";
import { followPose, POSES, swingsOf } from "./bones.js";
import { poseSchema, type Strand, type StrandDescription, type StrandFields, schema } from "./description.js";
import { planStrands, type StrandPlan } from "./plan.js";
import { StrandSolver } from "./solver.js";

/** Objects that take the same substeps are stepped together while they begin within this distance of the first (m). */
const BATCH_REACH = 4;
/** Only the latest few batches are tried, which keeps the time linear. */
const BATCHES_TRIED = 8;

const TUNING = ["radius", "stretch", "dragCoefficient", "substeps", "poseStiffness"];

interface Batch {
  readonly substeps: number;
  /** Where its first point's position starts. */
  readonly at: number;
  readonly rows: number[];
}

class Strands extends PointSystem<Strand, StrandFields, StrandPlan> {
  private readonly solver: StrandSolver;
  private readonly poses: Ranges<typeof POSES.columns> = this.ranges(POSES);

  constructor(services: Services) {
    super("strand", services, { reshaping: ["vertices"], tuning: TUNING });
    this.solver = new StrandSolver(services.resolve(TABLES), this.state, this.bench, (layout) => this.ranges(layout));
  }

  override add(strand: Strand, id: number, path: string): number {
    const fits = strand.pose?.length === strand.vertices.length;
    return super.add({ ...strand, positions: strand.positions ?? (fits ? strand.pose : undefined) }, id, path);
  }

  override change(row: number, strand: Strand, field: string): void {
    super.change(row, field === "vertices" || field === "counts" ? { ...strand, frames: undefined } : strand, field);
  }

  protected plan(strand: Strand, path: string): StrandPlan {
    return planStrands(strand, path);
  }

  protected override build(row: number, plan: StrandPlan): void {
    const { pinned, ties, bending, pose } = this.settings(row);
    const holders = new Map(Array.from(pinned, (point) => [point, WORLD_BODY]));
    for (const { body, points } of ties) for (const point of points) holders.set(point, this.host.bodyRow(body, ""));
    this.solver.build(row, plan, bending, holders);
    this.poses.resize(row, 0);
    this.storePose(row, pose);
  }

  protected surface(row: number): PointSurface {
    const { radius, dragCoefficient, density } = this.settings(row);
    // The wind's force goes with length, as mass does, so the one is given by the other.
    return { radius, areaPerMass: (2 * radius * dragCoefficient) / density };
  }

  protected override outline(row: number): Omit<Drawing, "vertices"> {
    const lengths = this.solver.links.view(row, "length");
    const starts = [...lengths.keys()].filter((point) => lengths[point] > 0);
    const indices = new Uint32Array(2 * starts.length).map((_, i) => starts[i >> 1] + (i & 1));
    return { kind: "lines", indices, radius: this.settings(row).radius };
  }

  protected override progress(row: number): Partial<Strand> {
    return { frames: this.settings(row).bending > 0 ? this.solver.frames(row) : undefined, pose: this.poseOf(row) };
  }

  protected override members(entry: ObjectEntry): Partial<StrandFields> {
    const system = this;
    const { links } = this.solver;
    return {
      get pose(): Float64Array | undefined {
        return system.poseOf(entry.row);
      },
      set pose(value: ArrayLike<number> | undefined) {
        const pose = parse(poseSchema, value, "pose");
        checkLength(pose, 3 * system.points.count(entry.edit()), "pose");
        system.storePose(entry.row, pose);
      },
      get tensions(): Float64Array {
        return Float64Array.from(links.view(entry.row, "meanTension"));
      },
      get swings(): Float64Array {
        const { row } = entry;
        const pose = system.poseOf(row) ?? system.settings(row).vertices;
        return swingsOf(pose, system.points.view(row, "position"), links.view(row, "length"));
      },
    };
  }

  protected step(): void {
    const { bench, solver, poses } = this;
    for (const { rows, substeps } of this.batches()) {
      const posed = rows.filter((row) => poses.count(row) > 0);
      bench.open(rows, substeps);
      solver.open(rows, (row) => this.settings(row));
      for (let substep = 1; substep <= substeps; substep++) {
        bench.predict();
        for (const row of posed) {
          const { poseStiffness } = this.settings(row);
          followPose(
            bench,
            bench.base(row),
            poses.view(row, "last"),
            poses.view(row, "next"),
            substep / substeps,
            poseStiffness,
          );
        }
        solver.solve(substep);
        bench.collide();
        bench.finish();
      }
      bench.close();
      for (const row of posed) poses.view(row, "last").set(poses.view(row, "next"));
    }
  }

  private batches(): Batch[] {
    const { position } = this.points.columns;
    const batches: Batch[] = [];
    for (const row of this.rows) {
      const substeps = this.settings(row).substeps ?? this.solver.substepsFor(row);
      const at = 3 * this.points.start(row);
      let index = batches.length - 1;
      for (; index >= 0 && index >= batches.length - BATCHES_TRIED; index--) {
        let fits = batches[index].substeps === substeps;
        for (let axis = 0; axis < 3; axis++) {
          fits &&= Math.abs(position[at + axis] - position[batches[index].at + axis]) <= BATCH_REACH;
        }
        if (fits) break;
      }
      if (index >= Math.max(0, batches.length - BATCHES_TRIED)) batches[index].rows.push(row);
      else batches.push({ substeps, at, rows: [row] });
    }
    return batches;
  }

  private poseOf(row: number): Float64Array | undefined {
    return this.poses.count(row) > 0 ? this.poses.view(row, "next").slice() : undefined;
  }

  private storePose(row: number, pose: Float64Array = new Float64Array()): void {
    const isNew = this.poses.count(row) === 0;
    this.poses.resize(row, pose.length / 3);
    this.poses.view(row, "next").set(pose);
    if (isNew) this.poses.view(row, "last").set(pose);
  }
}

/** A rope swings a ball, on which grows a curl that falls on a slab. */
const samples = (): Sample[] => [
  {
    bodies: [
      { name: "ball", position: [0.5, 0, 0], mass: 1, colliders: [{ shape: { type: "sphere", radius: 0.1 } }] },
      { type: "static", position: [0.9, -0.2, 0], colliders: [{ shape: { type: "box", halfExtents: [0.2, 0.1, 1] } }] },
    ],
    objects: [
      { type: "strand", vertices: [0, 0, 0, 0.2, 0, 0, 0.4, 0, 0], pinned: [0], ties: [{ body: "ball", points: [2] }] },
      {
        type: "strand",
        vertices: [0.6, 0, 0, 0.7, 0, 0, 0.8, 0.05, 0, 0.85, 0.05, 0.1],
        bending: 0.001,
        ties: [{ body: "ball", points: [0, 1] }],
      },
    ],
  },
];

/** The system for objects of the type `strand`. */
export const strand: SystemPlugin<StrandDescription, unknown, StrandFields> = defineSystem<
  StrandDescription,
  Strand,
  StrandFields
>({
  name: "strand",
  description: "Ropes, hair and chains of bones: polylines whose lengths and bends are solved directly.",
  schema,
  kits: [pointFieldKit],
  useFactory: (services) => new Strands(services),
  samples,
});
