import { token } from "../di.js";
import type { Table } from "../memory/table.js";

/** A WebAssembly module over the world's tables, as each thread needs it to make an instance of its own. */
export interface ThreadedModule<Exports = unknown> {
  /** The calling thread's exports, bound to where the tables now are. */
  readonly calls: Exports;
  /** The module, built to import a shared memory. Instances of one module give the same array. */
  readonly sharedCode: Uint8Array;
  /** A thread binds the table at place `i` by calling the export `bindTable(i, header)`. */
  readonly tables: readonly Table[];
}

/** An export that works on [begin, end). `thread` is below `Threads.count`, and picks its scratch. */
export type RangeTask = (begin: number, end: number, thread: number, a: number, b: number, c: number) => void;

/** Runs WebAssembly over ranges, on all of the world's threads. */
export interface Threads {
  /** The number of threads, the calling one included. It may change between steps. */
  readonly count: number;
  /**
   * Calls the export `task`, a {@link RangeTask}, on pieces of [begin, end) that have at least `grain` items, and returns
   * when all are done. The result must not depend on where the range is cut or on which thread takes a piece, so a
   * piece writes only what belongs to its items. Other threads see the tables, but not the module's globals.
   */
  run<Exports>(
    module: ThreadedModule<Exports>,
    task: keyof Exports & string,
    begin: number,
    end: number,
    grain: number,
    a?: number,
    b?: number,
    c?: number,
  ): void;
  /**
   * The same as `run`, but it may return while the workers are still at it, so that the calling thread can do something
   * else meanwhile. That must write nothing that the task reads, and touch nothing that it writes.
   */
  readonly start: Threads["run"];
  /** Helps with a job that was started, and returns when it is done. The next job, and any table that moves, do so too. */
  finish(): void;
}

/** The world's {@link Threads}. */
export const THREADS = token<Threads>("threads");
