import { LIMITS } from "../constants.js";
import { TrunnionError } from "../errors.js";
import { fields, parse } from "../input/schema.js";
import { type Assignment, claim, serve } from "./board.js";

/** A page's workers that have started and serve no world. They start only while the page is idle, so they are kept. */
const idle: Worker[] = [];

/** Asked for and not imported, so that a bundler for the browser finds nothing of Node here. */
const nodeThreads = () => globalThis.process?.getBuiltinModule?.("node:worker_threads");

const unavailable = (reason: string): TrunnionError => new TrunnionError("unsupported", "threads", reason);

function checkPage(): void {
  if (typeof Worker === "undefined") throw unavailable("this runtime has no workers (Node has them from 20.16 on)");
  if (globalThis.crossOriginIsolated) return;
  throw unavailable(
    "the page is not cross-origin isolated; serve it with the headers Cross-Origin-Opener-Policy: same-origin " +
      "and Cross-Origin-Embedder-Policy: require-corp",
  );
}

function startInPage(url: string): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(url);
    worker.onmessage = () => resolve(worker);
    worker.onerror = () => reject(unavailable("a worker failed to start; does the page's CSP allow worker-src blob:?"));
  });
}

/**
 * Starts the workers for one world of `threads` threads. A page must await it before it makes that world. In Node it
 * does nothing, as workers start there with no set-up.
 */
export async function startThreads(threads: number): Promise<void> {
  const wanted = parse(fields.integer(1, LIMITS.threads), threads, "threads") - 1;
  if (nodeThreads() || idle.length >= wanted) return;
  checkPage();
  const source = `onmessage = (event) => (${serve})(event.data, ${claim}); postMessage("ready");`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  try {
    idle.push(...(await Promise.all(Array.from({ length: wanted - idle.length }, () => startInPage(url)))));
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** Refuses, with the reason, if `workers` more workers cannot be had now. */
export function checkWorkers(workers: number): void {
  if (workers <= 0 || nodeThreads()) return;
  checkPage();
  if (idle.length < workers) throw unavailable("in a page, await startThreads(threads) before making each such world");
}

/** Sets a worker to serve. Gives a function to call once it has been told to leave. */
export function employ(assignment: Assignment, onDeath: (cause: string) => void): () => void {
  const node = nodeThreads();
  if (node) {
    const source = `(${serve})(process.getBuiltinModule("node:worker_threads").workerData, ${claim})`;
    const worker = new node.Worker(source, { eval: true, workerData: assignment, execArgv: [] });
    worker.on("error", (error) => onDeath(String(error)));
    worker.on("exit", () => onDeath("it was ended"));
    worker.unref();
    return () => {};
  }
  const worker = idle.pop() as Worker;
  worker.onerror = (event) => onDeath(event.message);
  worker.postMessage(assignment);
  return () => idle.push(worker);
}
