import { runInNewContext } from "node:vm";
import type { Claims, OptionValues, Plugin } from "@trunnion/core";
import { Breach, type Check, type Kind } from "../check.js";
import type { CheckResult } from "../report.js";
import { LiveTrial } from "./trial.js";

/** What the runner needs to know of a plugin, as data that can pass between threads. */
export interface Identity {
  readonly slot: Kind;
  readonly name: string;
  readonly claims?: Claims;
  readonly options?: object;
}

/** How one check is run. */
export interface Conditions {
  readonly options: OptionValues;
  readonly seed: number;
  /** Seconds. */
  readonly timeLimit: number;
}

const STACK_LINES = 3;
const OVERRUN = "did not finish within";

/** The result of a check that has not run yet. It stands if the check is skipped. */
export function pendingResult({ slot, name, claims }: Identity, check: Check): CheckResult {
  const { id, limit, measures, claim } = check;
  const result = { slot, plugin: name, check: id, measured: null, limit, measures };
  if (claim === undefined || (claims?.[claim] ?? false) !== false) return { ...result, status: "failed" };
  return { ...result, status: "skipped", message: `does not claim ${claim}` };
}

/** Whether a check was stopped at its time limit. */
export const overran = (result: CheckResult): boolean => result.message?.startsWith(OVERRUN) ?? false;

function explain(error: unknown, timeLimit: number): string {
  if (error instanceof Breach) return error.message;
  const { code, stack } = Object(error) as { code?: unknown; stack?: unknown };
  if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return `${OVERRUN} ${Number(timeLimit.toPrecision(3))} s`;
  const frames = String(stack).match(/(?<=^ +)at .*/gm) ?? [];
  return [`threw ${String(error)}`, ...frames.slice(0, STACK_LINES)].join("\n");
}

/** Typed arrays become lists, and plugins their names. */
function asJson(value: unknown): unknown {
  const text = JSON.stringify(value, (_, part) => {
    if (ArrayBuffer.isView(part)) return Array.from(part as Float64Array);
    return part?.apiVersion && part.slot ? part.name : part;
  });
  return text && JSON.parse(text);
}

/** Runs one check on this thread. Whatever the plugin throws, and however long it runs, there is a result. */
export function execute(plugin: Plugin, check: Check, { options, seed, timeLimit }: Conditions): CheckResult {
  const pending = pendingResult(plugin, check);
  if (pending.status === "skipped") return pending;
  const trial = new LiveTrial(plugin, options, seed, check.limit, timeLimit);
  const failure = (message: string, measured: number | null = null): CheckResult => ({
    ...pending,
    measured,
    message,
    ...(trial.case === undefined ? {} : { case: asJson(trial.case) }),
  });
  try {
    // The script is only there for its timeout, which stops JavaScript and WebAssembly alike, wherever they are.
    const context = { measure: () => check.measure(trial) };
    const figure: number = runInNewContext("measure()", context, { timeout: Math.ceil(1000 * timeLimit) });
    const measured = Number.isFinite(figure) ? figure + 0 : null;
    if (measured !== null && measured <= check.limit) return { ...pending, status: "passed", measured };
    const reading = `${check.measures}: ${Number(figure.toPrecision(4))}, and the limit is ${check.limit}`;
    return failure(trial.remark ? `${reading}; ${trial.remark}` : reading, measured);
  } catch (error) {
    return failure(explain(error, timeLimit));
  }
}
