import type { Services, Threads } from "@trunnion/core";
import { TABLES, THREADS } from "@trunnion/core";
import { type BoundTables, defineModule, type SimdInstance } from "@trunnion/simd";
import { type Grid, type Lattice, latticeOf } from "./grid.js";
import { layout, Wall } from "./layout.js";
import { WASM } from "./wasm.gen.js";

type Task =
  | "trace"
  | "correct"
  | "kick"
  | "withdraw"
  | "diffuse"
  | "measureCurl"
  | "pullToCurl"
  | "confine"
  | "invert"
  | "startRelaxing"
  | "relax"
  | "restrict"
  | "prolong"
  | "applyOperator"
  | "measureOutflow"
  | "multiply"
  | "steer"
  | "descend"
  | "project";

interface Exports extends Record<Task, unknown> {
  fillGhosts(field: number, values: number): void;
  holdWalls(): void;
  entrain(): void;
  markAir(): void;
  moveSolids(): void;
  findPockets(): number;
  balance(field: number, cells: number): void;
  coarsen(level: number): void;
  total(lines: number): void;
}

type Tables = BoundTables<typeof layout.tables>;

/** Fewer cells than this are not worth handing to another thread. */
const GRAIN = 4096;

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);

/** The module, and the scratch that all smoke objects of a world take turns to use. */
export class Machine {
  readonly tables: Tables;
  /** The levels of the multigrid cycle, finest first. */
  levels: Lattice[] = [];
  /** Changes whenever the scratch is laid out anew, and so emptied. */
  generation = 0;
  private loaded = "";
  private readonly module: SimdInstance<Exports>;
  private readonly threads: Threads;

  constructor(services: Services, air: Tables["air"]) {
    const owner = services.resolve(TABLES);
    const { air: _, ...scratch } = layout.tables;
    const made = Object.entries(scratch).map(([name, table]) => [name, owner.create(table as Tables["job"]["layout"])]);
    this.tables = { ...Object.fromEntries(made), air };
    this.module = instantiate(owner, this.tables);
    this.threads = services.resolve(THREADS);
  }

  get calls(): Exports {
    return this.module.calls;
  }

  /** Turns to the object whose cells start at the row `base`. May move tables. */
  load(grid: Grid, base: number): void {
    const walls = grid.walls.map((wall) => (typeof wall === "string" ? Wall[wall] : Wall.stick));
    const fineness = grid.spacing.map((spacing) => grid.unit / spacing);
    const key = [grid.key, walls, fineness].join();
    if (key !== this.loaded) this.layOut(grid);
    this.loaded = key;
    const job = this.tables.job.columns;
    job.base[0] = base;
    job.fineness.set(fineness);
    job.wall.set(walls);
    job.wallVelocity.set(grid.walls.flatMap((wall) => (typeof wall === "string" ? [0, 0, 0] : wall.velocity)));
  }

  /** The number of lines that hold the cells of a level, or the faces of the field 2. */
  linesOf(level: number, field = 0): number {
    const { cells, stride } = this.levels[level];
    return ((cells[2] + Number(field === 2)) * stride[2]) / stride[1];
  }

  /** Runs a task over the finest level. */
  sweep(task: Task, a = 0, b = 0, c = 0): void {
    this.run(task, 0, this.linesOf(0), a, b, c);
  }

  /** Runs a task over the values of one field, which is its first argument. */
  sweepField(task: Task, field: number, b = 0, c = 0): void {
    this.run(task, 0, this.linesOf(0, field), field, b, c);
  }

  /** Runs a task over one level, which is its first argument. */
  sweepLevel(task: Task, level: number, b = 0, c = 0): void {
    this.run(task, level, this.linesOf(level), level, b, c);
  }

  /** The address of the first cell in a view that is laid out as the finest level. */
  addressOf(view: Float32Array): number {
    return view.byteOffset + this.levels[0].origin * view.BYTES_PER_ELEMENT;
  }

  private run(task: Task, level: number, lines: number, a: number, b: number, c: number): void {
    this.threads.run(this.module, task, 0, lines, Math.ceil(GRAIN / this.levels[level].stride[1]), a, b, c);
  }

  private layOut(grid: Grid): void {
    const { job, work, levels, stack, lines } = this.tables;
    this.loaded = "";
    this.generation++;
    this.levels = [grid];
    for (let { cells } = grid; Math.max(...cells) > 1; this.levels.push(latticeOf(cells))) {
      cells = [(cells[0] + 1) >> 1, (cells[1] + 1) >> 1, (cells[2] + 1) >> 1];
    }
    work.count = stack.count = 0;
    job.resize(1);
    work.resize(grid.size);
    lines.resize(this.linesOf(0));
    levels.resize(this.levels.length);
    let start = 0;
    for (const [level, { cells, stride, origin, size }] of this.levels.entries()) {
      const at = level * levels.layout.stride.size;
      levels.columns.size.set(cells, at);
      levels.columns.stride.set(stride, at);
      levels.columns.origin[at] = start + origin;
      start += size;
    }
    stack.resize(start);
  }
}
