/** The distance between words that different threads write, so that they lie in different cache lines. */
const LINE = 16;

export const MOST_PIECES = 256;
const MOST_TABLES = 128;

/** The 32-bit words of the board on which the calling thread posts a job. */
export const BOARD = {
  /** The number of the present job, above 0. Negative tells the workers to leave. */
  job: 0,
  begin: 1,
  end: 2,
  pieces: 3,
  /** The address of the module's length, which its code follows. */
  code: 4,
  /** The place of the task among the module's exports. */
  task: 5,
  /** Changes whenever the tables or their addresses do. */
  binding: 6,
  tableCount: 7,
  /** Three 64-bit arguments. */
  values: 8,
  done: LINE,
  sleepers: 2 * LINE,
  failed: 2 * LINE + 1,
  headers: 3 * LINE,
  /** A piece is open while its word holds the job's number. */
  claims: 3 * LINE + MOST_TABLES,
  claimStride: LINE,
  size: 3 * LINE + MOST_TABLES + LINE * MOST_PIECES,
} as const;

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
export function serve({ memory, board, words, thread, threads }: Assignment): void {
  type Exports = Record<string, (...values: number[]) => void>;
  // About a millisecond: the gaps within a step are shorter, and waking from a wait is slow.
  const SPINS = 100_000;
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
      // Until a piece is claimed the board may move on to a later job, but then no claim succeeds.
      const code = board[words.code];
      const pieces = board[words.pieces];
      let instance = instances.get(code);
      if (!instance) {
        const bytes = new Uint8Array(memory.buffer, code + 4, new Int32Array(memory.buffer, code, 1)[0]).slice();
        const exports = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } }).exports as Exports;
        instance = { exports, tasks: Object.values(exports), binding: 0 };
        instances.set(code, instance);
      }
      // Backwards from the end of its share until it meets another thread, so that the shares differ little from job to job.
      let finished = 0;
      for (let piece = Math.floor(((thread + 1) * pieces) / threads) - 1; piece >= 0; piece--, finished++) {
        if (Atomics.compareExchange(board, words.claims + piece * words.claimStride, seen, 0) !== seen) break;
        if (instance.binding !== board[words.binding]) {
          for (let i = 0; i < board[words.tableCount]; i++) instance.exports.bindTable(i, board[words.headers + i]);
          instance.binding = board[words.binding];
        }
        const begin = board[words.begin];
        const size = board[words.end] - begin;
        const from = begin + Math.floor((size * piece) / pieces);
        const to = begin + Math.floor((size * (piece + 1)) / pieces);
        instance.tasks[board[words.task]](from, to, thread, values[0], values[1], values[2]);
      }
      if (finished > 0) Atomics.add(board, words.done, finished);
    }
  } catch (error) {
    Atomics.store(board, words.failed, 1);
    throw error;
  }
}
