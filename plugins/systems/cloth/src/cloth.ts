import type { Drawing, Services, SystemPlugin } from "@trunnion/core";
import { defineSystem, TABLES } from "@trunnion/core";
import type { PointPlan, PointSurface, Ranges } from "@trunnion/points";
import { bundle, PointSystem, pointFieldKit } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { type Cloth, type ClothDescription, type ClothFields, fabricOf, schema } from "./description.js";
import { layout } from "./layout.js";
import { Sheet } from "./sheet.js";
import { tethersOf } from "./tethers.js";
import { WASM } from "./wasm.gen.js";
import { hingesOf, threadsOf } from "./weave.js";

interface Exports {
  solveHinges(first: number, end: number, base: number, h: number, again: boolean): void;
  solveTethers(first: number, end: number, base: number): void;
  blow(first: number, end: number, base: number, h: number, drag: number, lift: number): void;
}

interface ClothPlan extends PointPlan {
  readonly sheet: Sheet;
}

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

class Cloths extends PointSystem<Cloth, ClothFields, ClothPlan> {
  private readonly triangles: Ranges<typeof tables.triangles.columns> = this.ranges(tables.triangles);
  private readonly hinges: Ranges<typeof tables.hinges.columns> = this.ranges(tables.hinges);
  private readonly tethers: Ranges<typeof tables.tethers.columns> = this.ranges(tables.tethers);
  private readonly module: SimdInstance<Exports>;

  constructor(services: Services) {
    super("cloth", services, { reshaping: ["vertices"], tuning: ["substeps", "iterations", "thickness"] });
    this.module = instantiate(services.resolve(TABLES), {
      work: this.bench.work,
      triangles: this.triangles.table,
      hinges: this.hinges.table,
      tethers: this.tethers.table,
    });
  }

  protected plan(cloth: Cloth, path: string): ClothPlan {
    const sheet = new Sheet(cloth, path);
    const fabric = fabricOf(cloth);
    return {
      sheet,
      positions: cloth.vertices,
      masses: sheet.areas.map((area) => area * fabric.density),
      leaders: sheet.leaders,
      distances: threadsOf(sheet, fabric),
      cells: { size: 3, indices: sheet.triangles },
    };
  }

  protected override build(row: number, { sheet }: ClothPlan): void {
    const cloth = this.settings(row);
    const fabric = fabricOf(cloth);
    this.triangles.reset(row, sheet.sources.length);
    this.triangles.view(row, "points").set(sheet.triangles);

    // In this order a hinge seldom waits for the one before it.
    const hinges = hingesOf(sheet, fabric);
    const order = new Set(
      bundle(
        hinges.flatMap(({ points }) => points),
        4,
        sheet.areas.length,
      ),
    );
    let at = tables.hinges.stride.rest * this.hinges.reset(row, hinges.length);
    for (const index of order) {
      const { points, weights, rest, compliance } = this.hinges.columns;
      points.set(hinges[index].points, at);
      weights.set(hinges[index].weights, at);
      rest[at] = hinges[index].rest;
      compliance[at] = hinges[index].compliance;
      at += tables.hinges.stride.rest;
    }

    const held = [...cloth.pinned, ...cloth.ties.flatMap(({ points }) => [...points])];
    const tethers = tethersOf(sheet, held, fabric.maxStretch);
    this.tethers.reset(row, tethers.length);
    for (const column of ["point", "anchor", "length"] as const) {
      this.tethers.view(row, column).set(tethers.map((tether) => tether[column]));
    }
  }

  protected surface(row: number): PointSurface {
    return { radius: this.settings(row).thickness / 2 };
  }

  protected override outline(row: number): Omit<Drawing, "vertices"> {
    return { kind: "triangles", indices: Uint32Array.from(this.triangles.view(row, "points")) };
  }

  protected step(): void {
    const { bench, module, triangles, hinges, tethers } = this;
    for (const row of this.rows) {
      const cloth = this.settings(row);
      const isXpbd = cloth.method !== "pbd";
      const { substeps = isXpbd ? 10 : 2, iterations = isXpbd ? 1 : 5 } = cloth;
      const span = (of: Pick<Ranges<never>, "start" | "count">): [number, number, number] => [
        of.start(row),
        of.start(row) + of.count(row),
        0,
      ];
      bench.open([row], substeps);
      for (let substep = 0; substep < substeps; substep++) {
        if (bench.windy) module.calls.blow(...span(triangles), bench.h, cloth.dragCoefficient, cloth.liftCoefficient);
        bench.predict();
        for (let pass = 0; pass < iterations; pass++) {
          const again = isXpbd && pass > 0;
          module.calls.solveTethers(...span(tethers));
          module.calls.solveHinges(...span(hinges), bench.h, again);
          bench.solveDistances(row, again);
          bench.collide();
        }
        bench.finish();
      }
      bench.close();
    }
  }
}

/** The system for objects of the type `cloth`. */
export const cloth: SystemPlugin<ClothDescription, unknown, ClothFields> = defineSystem<
  ClothDescription,
  Cloth,
  ClothFields
>({
  name: "cloth",
  description: "A sheet of triangles that stretches, shears and bends, by XPBD, PBD or springs.",
  schema,
  kits: [pointFieldKit],
  useFactory: (services) => new Cloths(services),
  samples: () => [
    {
      bodies: [
        {
          name: "ball",
          position: [0.2, -0.12, 0.2],
          velocity: [0, 1, 0],
          colliders: [{ shape: { type: "sphere", radius: 0.1 } }],
        },
      ],
      objects: [
        {
          type: "cloth",
          vertices: [0, 0, 0, 0.2, 0, 0, 0, 0, 0.2, 0.2, 0, 0.2],
          indices: [0, 2, 1, 1, 2, 3],
          pinned: [0],
        },
      ],
    },
  ],
});
