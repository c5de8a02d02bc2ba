import { type Plugin, quote, TrunnionError } from "@trunnion/core";
import { CHECKS } from "./checks/index.js";
import type { CheckResult } from "./report.js";
import { execute, overran, pendingResult } from "./run/execute.js";
import { type CheckSettings, checkOptionNames, readSettings, selectChecks, timeAfter } from "./run/settings.js";
import { isPlugin } from "./run/sources.js";

/** The `test` function of vitest or of `node:test`. */
export type TestFunction = (name: string, options: { skip: boolean; timeout: number }, body: () => void) => unknown;

/** A failure in words: the rule, what was found, and the case that reproduces it. */
export function describeFailure(result: CheckResult): string[] {
  const rule = CHECKS.find(({ id }) => id === result.check)?.rule;
  return [
    `${result.slot} ${quote(result.plugin)} fails ${result.check}`,
    `  rule: ${rule}`,
    ...`found: ${result.message}`.split("\n").map((line, index) => `${index ? "    " : "  "}${line}`),
    ...(result.case === undefined ? [] : [`  case: ${JSON.stringify(result.case)}`]),
  ];
}

/**
 * Declares one test for each check of a plugin, as in `testConformance(myPlugin, test)`. They run on the test runner's
 * own thread, so coverage and breakpoints work.
 */
export function testConformance(
  plugins: Plugin | readonly Plugin[],
  test: TestFunction,
  settings: CheckSettings = {},
): void {
  const { checks, options, seed, timeLimit } = readSettings(settings);
  for (const plugin of [plugins].flat()) {
    if (!isPlugin(plugin))
      throw new TrunnionError("invalid-plugin", "plugins", `expected a plugin, got ${quote(plugin)}`);
    checkOptionNames(plugin, options);
    let overruns = 0;
    for (const check of selectChecks(plugin.slot, checks)) {
      const skip = pendingResult(plugin, check).status === "skipped";
      // The suite stops a check itself and says why, so the runner's limit only has to be longer.
      test(`${plugin.name}: ${check.id}`, { skip, timeout: 2000 * timeLimit }, () => {
        const result = execute(plugin, check, { options, seed, timeLimit: timeAfter(overruns, timeLimit) });
        overruns = overran(result) ? overruns + 1 : 0;
        if (result.status === "failed") throw new Error(describeFailure(result).join("\n"));
      });
    }
  }
}
