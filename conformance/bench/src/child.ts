// Makes one call for its parent, and exits whatever threads an engine left running.
import type { Answer, Call } from "./harness/process.js";

process.once("message", async ({ module, name, args }: Call) => {
  let answer: Answer;
  try {
    answer = { value: await (await import(module))[name](...args) };
  } catch (error) {
    answer = { error: error instanceof Error ? error.message : String(error) };
  }
  process.send?.(answer, () => process.exit());
});
