import type { Services, Threads, Vec3 } from "@trunnion/core";
import { TABLES, THREADS } from "@trunnion/core";
import { type BoundTables, defineModule, type SimdInstance } from "@trunnion/simd";
import type { Basin } from "./basin.js";
import type { Water } from "./description.js";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

type Task = "survey" | "carry" | "rise" | "accelerate";
type Exports = Record<Task, unknown> & { radiate(): void };
type Tables = BoundTables<typeof layout.tables>;

/** Fewer cells than this are not worth handing to another thread. */
const GRAIN = 4096;
/** The share of the longest stable substep that is taken. */
const COURANT = 0.9;
/** Waves that would need more than this are slowed. */
const MOST_SUBSTEPS = 256;

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);

/** Steps the surfaces of a world, one at a time. */
export class Waves {
  private readonly tables: Tables;
  private readonly module: SimdInstance<Exports>;
  private readonly threads: Threads;

  constructor(services: Services, cells: Tables["cells"]) {
    const owner = services.resolve(TABLES);
    const { job, work, lines } = layout.tables;
    this.tables = { cells, job: owner.create(job), work: owner.create(work), lines: owner.create(lines) };
    this.module = instantiate(owner, this.tables);
    this.threads = services.resolve(THREADS);
  }

  /** Turns to the object whose cells start at the row `base`. May move tables. */
  load({ cells, stride, origin, size }: Basin, base: number): void {
    const { job, work, lines } = this.tables;
    job.resize(1);
    work.resize(Math.max(work.count, size));
    lines.resize(cells[1]);
    job.columns.first[0] = base + origin;
    job.columns.origin[0] = origin;
    job.columns.size.set(cells);
    job.columns.stride[0] = stride;
  }

  /** The number of wet cells, their mean height, their greatest or 0, and the greatest depth and speed. */
  survey(): { wet: number; level: number; crest: number; depth: number; speed: number } {
    const { count, columns } = this.tables.lines;
    this.run("survey", count);
    let [wet, height, crest, depth, speed] = [0, 0, 0, 0, 0];
    for (let at = 0; at < 4 * count; at++) {
      wet += columns.wet[at];
      height += columns.height[at];
      crest = Math.max(crest, columns.crest[at]);
      depth = Math.max(depth, columns.depth[at]);
      speed = Math.max(speed, columns.speed[at]);
    }
    return { wet, level: height / Math.max(wet, 1), crest, depth, speed };
  }

  /** `gravity` is along the basin's x, into its bed, and along its z. */
  advance({ cells, spacing }: Basin, settings: Water, gravity: Vec3, dt: number): void {
    const { depth, speed } = this.survey();
    // Nothing flows along an axis of one cell, however narrow that is.
    const [perX, perZ] = spacing.map((size, k) => (cells[k] > 1 || settings.open ? 1 / size : 0));
    const perCell = Math.sqrt(perX * perX + perZ * perZ);
    const damping = settings.smoothing * Math.SQRT2;
    const courant = COURANT * (Math.sqrt(1 + damping * damping) - damping);
    const crossings = Math.sqrt(gravity[1] * depth) * perCell * dt;
    const wanted = (crossings + speed * (perX + perZ) * dt) / courant;
    const substeps = Math.max(1, Math.min(Math.ceil(wanted), MOST_SUBSTEPS));
    const h = dt / Math.max(substeps, wanted);
    const job = this.tables.job.columns;
    job.pace.set(spacing.map((size) => h / size));
    job.gravity[0] = gravity[1];
    job.tilt.set([h * gravity[0], h * gravity[2]]);
    job.friction[0] = h * settings.friction;
    job.lead[0] = crossings > 0 ? (damping * dt) / (h * crossings) : 0;
    for (let substep = 0; substep < substeps; substep++) {
      this.run("carry", cells[1] + 2);
      if (settings.open) this.module.calls.radiate();
      this.run("rise", cells[1]);
      this.run("accelerate", cells[1]);
    }
  }

  private run(task: Task, lines: number): void {
    this.threads.run(this.module, task, 0, lines, Math.ceil(GRAIN / this.tables.job.columns.stride[0]));
  }
}
