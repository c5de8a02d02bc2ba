import { fork } from "node:child_process";
import { CHILD } from "./paths.js";

/** A call of a module's export. */
export interface Call {
  readonly module: string;
  readonly name: string;
  readonly args: readonly unknown[];
  /** More flags for Node. */
  readonly flags: readonly string[];
}

/** What the process sends back. */
export type Answer = { readonly value: unknown } | { readonly error: string };

const KEPT_OF_ERRORS = 300;

/** Makes a call in a new process, which is ended after `seconds`. */
export function callAlone(call: Call, seconds: number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const child = fork(CHILD, {
      execArgv: ["--expose-gc", ...call.flags],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      serialization: "advanced",
      timeout: Math.ceil(1000 * seconds),
      killSignal: "SIGKILL",
    });
    let answer: Answer | undefined;
    let errors = "";
    child.stderr?.on("data", (text) => {
      errors = (errors + text).slice(-KEPT_OF_ERRORS);
    });
    child.on("message", (message) => {
      answer = message as Answer;
    });
    child.on("error", reject);
    child.on("close", (code, signal) => {
      if (answer && "value" in answer) resolve(answer.value);
      else if (answer) reject(new Error(answer.error));
      else reject(new Error(child.killed ? `no answer in ${seconds} s` : `exit ${code ?? signal}: ${errors.trim()}`));
    });
    child.send(call);
  });
}
