import type { Table, TableOf, Tables } from "@trunnion/core";
import type { POINTS, Ranges, Workbench } from "@trunnion/points";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import type { Frames } from "./frames.js";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

type ProbeTask = (first: number, end: number, firstBeam: number) => void;

interface Exports {
  loadBeams(first: number, end: number, firstPoint: number, h: number): void;
  pullBeams(first: number): void;
  storeForces(first: number, end: number, substeps: number): boolean;
  loadNodes(firstPoint: number): void;
  accelerateNodes(): void;
  placeNodes(h: number): void;
  followNodes(): void;
  storeNodes(firstPoint: number, x: number, y: number, z: number): void;
  loadProbes: ProbeTask;
  placeProbes: ProbeTask;
  weighProbes: ProbeTask;
  pushFromProbes(first: number, end: number, firstBeam: number, h: number): void;
}

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

function zeroed(table: Pick<Table, "count" | "resize">, count: number): void {
  table.count = 0;
  table.resize(count);
}

/** Steps one lattice at a time, by semi-implicit Euler. */
export class LatticeSolver {
  private readonly quads: TableOf<typeof tables.quads>;
  private readonly nodes: TableOf<typeof tables.nodes>;
  private readonly touches: TableOf<typeof tables.touches>;
  private readonly module: SimdInstance<Exports>;

  constructor(
    owner: Tables,
    private readonly bench: Workbench,
    private readonly points: Ranges<typeof POINTS.columns>,
    private readonly frames: Frames,
  ) {
    this.quads = owner.create(tables.quads);
    this.nodes = owner.create(tables.nodes);
    this.touches = owner.create(tables.touches);
    const { quads, nodes, touches } = this;
    const stored = { points: points.table, beams: frames.beams.table, probes: frames.probes.table };
    this.module = instantiate(owner, { ...stored, work: bench.work, quads, nodes, touches });
  }

  /** Returns whether a beam has snapped. */
  step(row: number, substeps: number): boolean {
    const { bench, module, points } = this;
    const { beams, probes } = this.frames;
    const [first, end, firstProbe, endProbe] = [beams.start(row), beams.end(row), probes.start(row), probes.end(row)];
    bench.open([row], substeps);
    bench.extend(probes.count(row));
    zeroed(this.quads, Math.ceil(beams.count(row) / 4));
    zeroed(this.nodes, points.count(row));
    zeroed(this.touches, probes.count(row));
    module.calls.loadNodes(points.start(row));
    module.calls.loadBeams(first, end, points.start(row), bench.h);
    module.calls.loadProbes(firstProbe, endProbe, first);
    for (let substep = 0; substep < substeps; substep++) {
      module.calls.pullBeams(first);
      module.calls.accelerateNodes();
      bench.predict();
      module.calls.placeNodes(bench.h);
      bench.collide();
      if (endProbe > firstProbe) {
        // The nodes have collided first, or they would be pushed out twice over.
        module.calls.placeProbes(firstProbe, endProbe, first);
        bench.slide(this.nodes.count);
        module.calls.weighProbes(firstProbe, endProbe, first);
        bench.collide();
        module.calls.pushFromProbes(firstProbe, endProbe, first, bench.h);
      }
      bench.finish();
      module.calls.followNodes();
    }
    module.calls.storeNodes(points.start(row), bench.origin[0], bench.origin[1], bench.origin[2]);
    bench.close();
    return module.calls.storeForces(first, end, substeps);
  }
}
