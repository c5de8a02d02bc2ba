import { LIMITS } from "../constants.js";

/** The distance between words that different threads write, so that they lie in different cache lines. */
const LINE = 16;

export const MOST_UNITS = 0x7fff;
const MOST_TABLES = 128;

/** The 32-bit words of the board on which the calling thread posts a job. */
export const BOARD = {
  /** The number of the present job, above 0. Negative tells the workers to leave. */
  job: 0,
  begin: 1,
  end: 2,
  /** The range is cut into this many equal units, and a piece is a run of them. */
  units: 3,
  /** The address of the module's length, which its code follows. */
  code: 4,
  /** The place of the task among the module's exports. */
  task: 5,
  /** Changes whenever the tables or their addresses do. */
  binding: 6,
  tableCount: 7,
  /** Three 64-bit arguments. */
  values: 8,
  /** The number of units that workers have finished. */
  done: LINE,
  sleepers: 2 * LINE,
  failed: 2 * LINE + 1,
  headers: 3 * LINE,
  /** The units that are still open, as a span for each two threads. */
  spans: 3 * LINE + MOST_TABLES,
  spanStride: LINE,
  size: 3 * LINE + MOST_TABLES + (LINE * LIMITS.threads) / 2,
} as const;

/** Lets the threads claim a job's units. All else of the job must be on the board. */
export function open(board: Int32Array, units: number, threads: number): void {
  for (let thread = 0, word = BOARD.spans; thread < threads; thread += 2, word += BOARD.spanStride) {
    const first = Math.floor((units * thread) / threads);
    const end = Math.floor((units * Math.min(thread + 2, threads)) / threads);
    Atomics.store(board, word, first | (end << 16));
  }
}

/**
 * Takes a piece of the job, as a span: the first unit in the low 16 bits, and the end in the high. Gives 0 if none is left.
 *
 * Two threads eat into a span from its two ends, so that their shares differ little from job to job and stay in their
 * caches. Pieces shrink with what is left, so that the two finish together. A thread that is done helps with other spans.
 * Workers get this as text, like `serve`.
 */
export function claim(board: Int32Array, words: typeof BOARD, thread: number, threads: number): number {
  const spans = (threads + 1) >> 1;
  for (let tried = 0; tried < spans; ) {
    const word = words.spans + (((thread >> 1) + tried) % spans) * words.spanStride;
    const span = Atomics.load(board, word);
    const first = span & 0xffff;
    const end = span >> 16;
    if (first === end) {
      tried++;
      continue;
    }
    const taken = (end - first + 3) >> 2;
    const front = thread % 2 === 0;
    const cut = front ? first + taken : end - taken;
    const lower = first | (cut << 16);
    const upper = cut | (end << 16);
    if (Atomics.compareExchange(board, word, span, front ? upper : lower) === span) return front ? lower : upper;
  }
  return 0;
}

/** What a worker is sent. */
export interface Assignment {
  readonly memory: WebAssembly.Memory;
  readonly board: Int32Array;
  readonly words: typeof BOARD;
  readonly thread: number;
  readonly threads: number;
}

/**
 * A worker's whole life in one world. It is sent as text, so it uses nothing from outside itself and declares no
 * function, which a bundler might wrap in a helper of its own.
 */
export function serve({ memory, board, words, thread, threads }: Assignment, take: typeof claim): void {
  type Exports = Record<string, (...values: number[]) => void>;
  // About 150 µs, which bridges the gaps between a solver's substeps. In longer ones the core is better left to other work,
  // such as V8's compiler, which would otherwise take turns with the calling thread.
  const SPINS = 15_000;
  const values = new Float64Array(board.buffer, 4 * words.values, 3);
  const instances = new Map<number, { exports: Exports; tasks: Exports[string][]; binding: number }>();
  try {
    for (let seen = 0; ; ) {
      for (let spins = 0; Atomics.load(board, words.job) === seen; spins++) {
        if (spins < SPINS) continue;
        Atomics.add(board, words.sleepers, 1);
        Atomics.wait(board, words.job, seen);
        Atomics.sub(board, words.sleepers, 1);
      }
      seen = Atomics.load(board, words.job);
      if (seen < 0) return;
      // The board is sure to stand still only while a piece is held. The first round holds none, so that the calling
      // thread never waits for the compiler.
      let finished = 0;
      let piece = 0;
      do {
        const code = board[words.code];
        let instance = instances.get(code);
        if (!instance) {
          const bytes = new Uint8Array(memory.buffer, code + 4, new Int32Array(memory.buffer, code, 1)[0]).slice();
          const exports = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } })
            .exports as Exports;
          instance = { exports, tasks: Object.values(exports), binding: 0 };
          instances.set(code, instance);
        }
        if (piece !== 0) {
          if (instance.binding !== board[words.binding]) {
            for (let i = 0; i < board[words.tableCount]; i++) instance.exports.bindTable(i, board[words.headers + i]);
            instance.binding = board[words.binding];
          }
          const begin = board[words.begin];
          const size = board[words.end] - begin;
          const from = begin + Math.floor((size * (piece & 0xffff)) / board[words.units]);
          const to = begin + Math.floor((size * (piece >> 16)) / board[words.units]);
          instance.tasks[board[words.task]](from, to, thread, values[0], values[1], values[2]);
          finished += (piece >> 16) - (piece & 0xffff);
        }
        piece = take(board, words, thread, threads);
      } while (piece !== 0);
      if (finished > 0) Atomics.add(board, words.done, finished);
    }
  } catch (error) {
    Atomics.store(board, words.failed, 1);
    throw error;
  }
}
