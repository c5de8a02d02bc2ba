import { quote, SLOTS, TrunnionError } from "@trunnion/core";
import JSON5 from "json5";
import { readFlagNumber } from "./arguments.js";
import { readValue, splitAssignment } from "./assignments.js";
import { type ConfigFlags, flagOf, NAMES, NUMBERS } from "./config-flags.js";

function words(text: string, flag: string): string[] {
  const list = text.split(",").map((word) => word.trim());
  if (list.includes("")) throw new TrunnionError("invalid-value", flag, `a value is missing in ${quote(text)}`);
  return list;
}

/** `1,2` and `[0,-1,0],[0,-2,0]` are lists of JSON values, and `pbd,xpbd` one of words. */
function values(text: string): unknown[] {
  try {
    return JSON5.parse(`[${text}]`);
  } catch {
    return words(text, "--set").map(readValue);
  }
}

/** The values that the config flags list, by setting, each once. */
export function readValueLists(flags: ConfigFlags): Record<string, unknown[]> {
  const lists = new Map<string, unknown[]>();
  for (const key of NAMES) if (flags[key] !== undefined) lists.set(key, words(flags[key], flagOf(key)));
  for (const key of NUMBERS) {
    const read = (word: string): number => readFlagNumber(word, flagOf(key));
    if (flags[key] !== undefined) lists.set(key, words(flags[key], flagOf(key)).map(read));
  }
  for (const assignment of flags.set ?? []) {
    const { target, key, text } = splitAssignment(assignment);
    const slot = SLOTS.find((name) => flagOf(name) === flagOf(target ?? ""));
    const setting = target === undefined ? key : `${slot ?? target}.${key}`;
    lists.set(setting, [...(lists.get(setting) ?? []), ...values(text)]);
  }
  return Object.fromEntries([...lists].map(([setting, list]) => [setting, [...new Set(list)]]));
}
