import type { Drawing, ObjectEntry, Services, SystemPlugin } from "@trunnion/core";
import { defineSystem, parse, pathTo, TABLES, TrunnionError } from "@trunnion/core";
import { type PointPlan, type PointSurface, PointSystem, pointFieldKit } from "@trunnion/points";
import { buildHinges, buildTethers, buildTriangles } from "./build.js";
import {
  buildClothing,
  checkPose,
  checkSkin,
  fixedPoints,
  loadLeashes,
  restPose,
  skinInto,
  storePose,
} from "./clothing.js";
import { type Cloth, type ClothDescription, type ClothFields, fabricOf, poseSchema, schema } from "./description.js";
import { Loom } from "./loom.js";
import { samples } from "./samples.js";
import { SelfCollision } from "./self-collision.js";
import { Sheet } from "./sheet.js";
import { Springs } from "./springs.js";
import { findOverloads, Tears } from "./tearing.js";
import { threadsOf } from "./weave.js";

interface ClothPlan extends PointPlan {
  readonly sheet: Sheet;
  readonly threadCount: number;
}

const PASSES = {
  xpbd: { substeps: 10, iterations: 1 },
  pbd: { substeps: 2, iterations: 5 },
} as const;

/** Hinges may sit out substeps while the squared angle by which the mean one would swing meanwhile stays below this. */
const MOST_SWING = 0.25;

const MOST_SUBSTEPS = 80;
/** The strain that one thread would be left with if it bore a body alone. Many share it. */
const BORNE_STRAIN = 0.5;
/** How long a cloth keeps the substeps that a body called for (s). */
const BURDEN_MEMORY = 0.25;

const TUNING = [
  "method",
  "substeps",
  "iterations",
  "thickness",
  "dragCoefficient",
  "liftCoefficient",
  "springDamping",
  "soften",
];

class Cloths extends PointSystem<Cloth, ClothFields, ClothPlan> {
  private readonly loom: Loom;
  private readonly springs: Springs;
  private readonly selfCollision: SelfCollision;

  constructor(services: Services) {
    super("cloth", services, { reshaping: ["vertices"], tuning: TUNING });
    this.loom = new Loom(services.resolve(TABLES), this.bench, (layout) => this.ranges(layout));
    this.springs = new Springs(this.loom, this.distances);
    this.selfCollision = new SelfCollision(this.loom);
  }

  override add(cloth: Cloth, id: number, path: string): number {
    if (!cloth.skin || !cloth.pose || cloth.positions) return super.add(cloth, id, path);
    checkSkin(cloth, path);
    const positions = new Float64Array(cloth.vertices.length);
    skinInto(cloth, cloth.pose, positions);
    return super.add({ ...cloth, positions }, id, path);
  }

  override change(row: number, cloth: Cloth, field: string): void {
    if (field === "method" && cloth.method === "mass-spring") this.host.integrator(cloth.integrator, "integrator");
    super.change(row, field === "skin" && !cloth.skin ? { ...cloth, pose: undefined } : cloth, field);
  }

  protected plan(cloth: Cloth, path: string): ClothPlan {
    if (cloth.method === "mass-spring") this.host.integrator(cloth.integrator, pathTo(path, "integrator"));
    if (cloth.pose && !cloth.skin) throw needsSkin(path);
    checkSkin(cloth, path);
    const sheet = new Sheet(cloth, path);
    const fabric = fabricOf(cloth);
    const distances = threadsOf(sheet, fabric);
    return {
      sheet,
      threadCount: distances.threadCount,
      positions: cloth.vertices,
      masses: sheet.areas.map((area) => area * fabric.density),
      pinned: fixedPoints(cloth),
      leaders: sheet.leaders,
      distances,
      cells: { size: 3, indices: sheet.triangles },
    };
  }

  protected override build(row: number, { sheet, threadCount }: ClothPlan): void {
    const { loom } = this;
    const cloth = this.settings(row);
    buildTriangles(loom, row, cloth, sheet);
    buildTethers(loom, row, cloth, sheet);
    buildClothing(loom, row, cloth);
    this.selfCollision.build(row, cloth, sheet);
    const [stiffest, mean] = buildHinges(loom, row, cloth, sheet);
    const areas = sheet.areas.filter((area) => area > 0);
    const area = areas.reduce((sum, part) => sum + part) / areas.length;
    const at = loom.facts.resize(row, 1);
    loom.facts.columns.grain[at] = fabricOf(cloth).density * area * Math.sqrt(area);
    loom.facts.columns.stiffestHinge[at] = stiffest;
    loom.facts.columns.meanHinge[at] = mean;
    loom.facts.columns.threadCount[at] = threadCount;
  }

  protected surface(row: number): PointSurface {
    return { radius: this.settings(row).thickness / 2 };
  }

  protected override outline(row: number): Omit<Drawing, "vertices"> {
    return { kind: "triangles", indices: Uint32Array.from(this.loom.triangles.view(row, "points")) };
  }

  protected override progress(row: number): Partial<Cloth> {
    return { pose: this.settings(row).skin && this.loom.bones.view(row, "matrix").slice() };
  }

  protected override members(entry: ObjectEntry): Partial<ClothFields> {
    const system = this;
    return {
      get pose(): Float64Array | undefined {
        return system.progress(entry.row).pose;
      },
      set pose(value: ArrayLike<number> | undefined) {
        const row = entry.edit();
        const { skin } = system.settings(row);
        const pose = parse(poseSchema, value, "pose");
        if (pose && !skin) throw needsSkin("");
        if (pose && skin) checkPose(pose, skin.joints, "pose");
        if (skin) storePose(system.loom, row, pose ?? restPose(skin.joints));
      },
    };
  }

  protected step(dt: number): void {
    for (const row of this.rows) {
      const cloth = this.settings(row);
      this.move(row, cloth, dt);
      if (cloth.tearStrain !== undefined) this.tear(row, cloth.tearStrain);
    }
  }

  private move(row: number, cloth: Cloth, dt: number): void {
    const { bench, loom, springs } = this;
    const { module, triangles, tethers } = loom;
    const { method } = cloth;
    const integrator = method === "mass-spring" ? this.host.integrator(cloth.integrator, "integrator") : undefined;
    const substeps =
      method === "mass-spring"
        ? springs.load(row, cloth, this.points.view(row, "mass"), dt)
        : (cloth.substeps ?? this.substepsFor(row, method, dt));
    bench.open([row], substeps);
    loadLeashes(loom, row, cloth);
    const hingeEvery = this.hingeInterval(row, substeps);
    for (let substep = 0; substep < substeps; substep++) {
      if (bench.windy) {
        module.calls.blow(
          triangles.start(row),
          triangles.end(row),
          bench.h,
          cloth.dragCoefficient,
          cloth.liftCoefficient,
        );
      }
      if (integrator) springs.predict(integrator);
      else bench.predict();
      if (cloth.skin) module.calls.solveLeashes((substep + 1) / substeps);
      module.calls.solveTethers(tethers.start(row), tethers.end(row));
      if (method !== "mass-spring") this.project(row, method, substep % hingeEvery === 0 ? hingeEvery : 0);
      if (cloth.skin) module.calls.solveLeashes((substep + 1) / substeps);
      if (cloth.selfCollision) {
        bench.collide();
        this.selfCollision.solve(row, cloth, substep, substeps);
      }
      bench.collide();
      bench.finish();
    }
    bench.close();
    const burden = loom.facts.view(row, "burden");
    burden[0] = Math.max(bench.burden, burden[0] / (1 + dt / BURDEN_MEMORY));
  }

  /**
   * A pass leaves a thread the stretch T h² / m. Under a body that is heavy against the points, that would open the
   * cloth and let the body through, so the substeps rise with the force on it.
   */
  private substepsFor(row: number, method: "xpbd" | "pbd", dt: number): number {
    const { substeps, iterations } = PASSES[method];
    const { burden, grain } = this.loom.facts.columns;
    const at = this.loom.facts.start(row);
    const wanted = Math.min(MOST_SUBSTEPS, dt * Math.sqrt(burden[at] / (BORNE_STRAIN * grain[at])));
    return Math.max(substeps, Math.ceil(wanted / Math.sqrt(iterations)));
  }

  /**
   * The passes of one substep, in which the hinges act for `hingeWeight` substeps. PBD is XPBD without the forces that
   * are carried from pass to pass, so each of its passes takes a fixed share of the error and makes the cloth stiffer.
   */
  private project(row: number, method: "xpbd" | "pbd", hingeWeight: number): void {
    const { bench } = this;
    const { module, hinges } = this.loom;
    const iterations = this.settings(row).iterations ?? PASSES[method].iterations;
    for (let pass = 0; pass < iterations; pass++) {
      const again = method === "xpbd" && pass > 0;
      if (pass > 0) bench.collide();
      if (hingeWeight > 0) {
        module.calls.solveHinges(hinges.start(row), hinges.end(row), 1 / (hingeWeight * bench.h * bench.h), again);
      }
      bench.solveDistances(row, again);
    }
  }

  /** Bending is far slower than stretching, so its impulses may come every few substeps (as in r-RESPA). */
  private hingeInterval(row: number, substeps: number): number {
    if (this.settings(row).method !== "xpbd") return 1;
    const { h } = this.bench;
    const swing = this.loom.facts.view(row, "meanHinge")[0] * h * h;
    let interval = substeps;
    while (interval > 1 && (substeps % interval !== 0 || swing * interval * interval > MOST_SWING)) interval--;
    return interval;
  }

  private tear(row: number, limit: number): void {
    const [threadCount] = this.loom.facts.view(row, "threadCount");
    const positions = this.points.view(row, "position");
    const byTension = this.settings(row).method === "xpbd";
    const overloads = findOverloads(this.distances, row, threadCount, positions, limit, byTension);
    if (overloads.length === 0) return;
    const tears = new Tears(this.describe(row));
    for (const overload of overloads) tears.tear(overload);
    if (tears.splits.length === 0) return;
    this.rebuild(row, tears.result());
    for (const split of tears.splits) this.host.emit("tear", { object: this.host.object(this.idOf(row)), ...split });
  }
}

const needsSkin = (path: string): TrunnionError =>
  new TrunnionError("invalid-value", pathTo(path, "pose"), "only a cloth with a skin has a pose");

/** The system for objects of the type `cloth`. */
export const cloth: SystemPlugin<ClothDescription, unknown, ClothFields> = defineSystem<
  ClothDescription,
  Cloth,
  ClothFields
>({
  name: "cloth",
  description: "A sheet of triangles that stretches, shears, bends and tears, by XPBD, PBD or springs.",
  schema,
  events: ["tear"],
  kits: [pointFieldKit],
  useFactory: (services) => new Cloths(services),
  samples,
});
