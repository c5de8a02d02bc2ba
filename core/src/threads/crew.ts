import { TrunnionError } from "../errors.js";
import type { Store } from "../memory/store.js";
import type { RangeTask, ThreadedModule, Threads } from "../slots/threads.js";
import { BOARD, claim, MOST_UNITS, open } from "./board.js";
import { checkWorkers, employ } from "./workers.js";

/** A worker that has held a piece this long is taken for dead: a blocked thread cannot hear of a crash (ms). */
const PATIENCE = 10_000;
const SPINS_PER_LOOK = 0x1_0000;
const LAST_JOB = 0x3fff_ffff;

/** The workers of one world. They refer to nothing of the world but its memory, so it can be collected. */
class Shift {
  readonly board = new Int32Array(new SharedArrayBuffer(4 * BOARD.size));
  readonly values = new Float64Array(this.board.buffer, 4 * BOARD.values, 3);
  death: string | undefined;
  private readonly releases: (() => void)[] = [];

  constructor(memory: WebAssembly.Memory, threads: number) {
    for (let thread = 1; thread < threads; thread++) {
      const assignment = { memory, board: this.board, words: BOARD, thread, threads };
      this.releases.push(employ(assignment, (cause) => (this.death ??= cause)));
    }
  }

  end(): void {
    Atomics.store(this.board, BOARD.job, -1);
    Atomics.notify(this.board, BOARD.job);
    for (const release of this.releases.splice(0)) release();
  }
}

const abandoned = new FinalizationRegistry<Shift>((shift) => shift.end());

/**
 * A world's threads. The calling thread posts a job and claims its pieces like any other, so a worker that is late or
 * descheduled delays nothing but the piece that it holds.
 */
export class Crew implements Threads {
  count = 1;
  private shift: Shift | undefined;
  private job = 0;
  /** The task of a job that is posted and not yet finished. */
  private work: RangeTask | undefined;
  private bound: ThreadedModule | undefined;
  private boundEpoch = -1;
  /** Where each module's code lies in the world's memory, and the names of its exports. */
  private readonly published = new Map<Uint8Array, { address: number; tasks: string[] }>();
  private tasks: string[] = [];

  constructor(
    private readonly store: Store,
    private readonly onDeath: () => void,
  ) {
    store.beforeMove = () => this.finish();
  }

  /** Refuses, with the reason, a number of threads that cannot be had. */
  check(threads: number): void {
    checkWorkers(threads - this.count);
  }

  resize(threads: number): void {
    if (threads === this.count) return;
    this.finish();
    this.shift?.end();
    abandoned.unregister(this);
    this.shift = undefined;
    this.bound = undefined;
    this.count = threads;
    if (threads === 1) return;
    this.store.share();
    this.shift = new Shift(this.store.heap.memory, threads);
    abandoned.register(this, this.shift, this);
  }

  /** Throws if a worker has died, and goes on without workers. Between steps that loses nothing. */
  checkAlive(): void {
    if (this.shift?.death) this.fail(this.shift.death);
  }

  run<Exports>(
    module: ThreadedModule<Exports>,
    task: keyof Exports & string,
    begin: number,
    end: number,
    grain: number,
    a = 0,
    b = 0,
    c = 0,
  ): void {
    // With nothing else to do, the calling thread would only wait for a worker that took the one piece.
    this.start(module, task, begin, end, end - begin < 2 * grain ? 2 * grain : grain, a, b, c);
    this.finish();
  }

  start<Exports>(
    module: ThreadedModule<Exports>,
    task: keyof Exports & string,
    begin: number,
    end: number,
    grain: number,
    a = 0,
    b = 0,
    c = 0,
  ): void {
    this.finish();
    const { shift, count } = this;
    const size = end - begin;
    const work = module.calls[task] as RangeTask;
    if (!shift || size < grain) {
      if (size > 0) work(begin, end, 0, a, b, c);
      return;
    }
    const { board, values } = shift;
    const units = Math.min(Math.floor(size / grain), MOST_UNITS);
    if (module !== this.bound || this.store.epoch !== this.boundEpoch) this.bind(module, board);
    this.work = work;
    this.job = (this.job % LAST_JOB) + 1;
    board[BOARD.begin] = begin;
    board[BOARD.end] = end;
    board[BOARD.units] = units;
    board[BOARD.task] = this.tasks.indexOf(task);
    board[BOARD.done] = 0;
    values[0] = a;
    values[1] = b;
    values[2] = c;
    open(board, units, count);
    Atomics.store(board, BOARD.job, this.job);
    if (Atomics.load(board, BOARD.sleepers) > 0) Atomics.notify(board, BOARD.job);
  }

  finish(): void {
    const { work, shift, count } = this;
    if (!work || !shift) return;
    this.work = undefined;
    const { board, values } = shift;
    const begin = board[BOARD.begin];
    const size = board[BOARD.end] - begin;
    const units = board[BOARD.units];
    let others = units;
    for (let piece = claim(board, BOARD, 0, count); piece !== 0; piece = claim(board, BOARD, 0, count)) {
      const from = begin + Math.floor((size * (piece & 0xffff)) / units);
      work(from, begin + Math.floor((size * (piece >> 16)) / units), 0, values[0], values[1], values[2]);
      others -= (piece >> 16) - (piece & 0xffff);
    }
    this.awaitUnits(board, others);
  }

  private awaitUnits(board: Int32Array, units: number): void {
    let deadline = 0;
    for (let spins = 1; Atomics.load(board, BOARD.done) < units; spins++) {
      if (spins % SPINS_PER_LOOK !== 0) continue;
      deadline ||= performance.now() + PATIENCE;
      if (Atomics.load(board, BOARD.failed)) this.fail("its task threw, and this step is incomplete");
      if (performance.now() > deadline) this.fail("it gave no answer, and this step is incomplete");
    }
  }

  private fail(cause: string): never {
    this.resize(1);
    this.onDeath();
    throw new TrunnionError(
      "worker-died",
      "threads",
      `a worker has died (${cause}); the world goes on with one thread`,
    );
  }

  private bind(module: ThreadedModule, board: Int32Array): void {
    const { heap } = this.store;
    const { sharedCode, tables } = module;
    let published = this.published.get(sharedCode);
    if (!published) {
      // This may grow the memory, which spoils no view now that it is shared.
      published = { address: heap.allocate(4 + sharedCode.length), tasks: Object.keys(module.calls as object) };
      heap.words[published.address / 4] = sharedCode.length;
      heap.bytes.set(sharedCode, published.address + 4);
      this.published.set(sharedCode, published);
    }
    this.tasks = published.tasks;
    this.bound = module;
    this.boundEpoch = this.store.epoch;
    Atomics.store(board, BOARD.code, published.address);
    board[BOARD.binding]++;
    board[BOARD.tableCount] = tables.length;
    for (let i = 0; i < tables.length; i++) board[BOARD.headers + i] = tables[i].header;
  }
}
