import { fields, type OptionValues, parse, quote, suggest, TrunnionError } from "@trunnion/core";
import * as v from "valibot";
import type { Check, Kind } from "../check.js";
import { CHECKS } from "../checks/index.js";
import type { Identity } from "./execute.js";

/** How the suite is run. */
export interface CheckSettings {
  /** The ids of the checks to run, or their beginnings, such as `solver/joint`. [all] */
  checks?: readonly string[];
  /** Options for the plugins, in place of their defaults. */
  options?: OptionValues;
  /** Chooses the random cases. [1] */
  seed?: number;
  /** The seconds that one check may take. After an overrun the next gets a fifth, and after two in a row a thirtieth. [30] */
  timeLimit?: number;
}

export const settingFields = {
  checks: v.optional(v.array(v.string()), [""]),
  options: v.optional(v.record(v.string(), v.union([v.number(), v.boolean(), v.string()])), {}),
  seed: v.optional(fields.integer(0, 0x7fff_ffff), 1),
  timeLimit: v.optional(fields.between(0.01, 86_400), 30),
};

export const readSettings = (settings: CheckSettings): Required<CheckSettings> =>
  parse(v.strictObject(settingFields), settings, "");

/** The time for a check after some overruns in a row. A plugin that never returns would else cost the limit for each. */
export const timeAfter = (overruns: number, timeLimit: number): number => timeLimit / [1, 5, 30][Math.min(overruns, 2)];

/** A mistyped option is the caller's mistake, and would otherwise fail every check. */
export function checkOptionNames({ name, options = {} }: Identity, given: OptionValues): void {
  const unknown = Object.keys(given).find((option) => !Object.hasOwn(options, option));
  if (unknown === undefined) return;
  const reason = `${quote(name)} has no option ${quote(unknown)}${suggest(unknown, Object.keys(options))}`;
  throw new TrunnionError("unknown-key", "options", reason);
}

/** The checks for one kind of plugin whose ids begin with one of `prefixes`. */
export function selectChecks(kind: Kind, prefixes: readonly string[]): Check[] {
  const ids = CHECKS.map(({ id }) => id);
  const unknown = prefixes.find((prefix) => !ids.some((id) => id.startsWith(prefix)));
  if (unknown !== undefined) {
    throw new TrunnionError("unknown-name", "checks", `no check is named ${quote(unknown)}${suggest(unknown, ids)}`);
  }
  return CHECKS.filter(({ id, kinds }) => kinds.includes(kind) && prefixes.some((prefix) => id.startsWith(prefix)));
}
