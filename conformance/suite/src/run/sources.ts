import { type Plugin, quote, suggest, TrunnionError } from "@trunnion/core";
import { builtInPlugins } from "@trunnion/standard";
import { KINDS } from "../check.js";

/** Where a worker finds plugins: under a built-in name, or in the default export of the module at a URL. */
export type Source = { readonly name: string } | { readonly url: string };

/** Asks only what the choice of checks needs. Any other fault is for a check to report. */
export function isPlugin(value: unknown): value is Plugin {
  const { slot, name } = Object(value) as Plugin;
  return KINDS.includes(slot) && typeof name === "string";
}

/** The built-in plugins of a name, or of `slot:name` where two slots share one. */
export function builtInNamed(wanted: string): Plugin[] {
  const found = [...builtInPlugins].filter(({ slot, name }) => wanted === name || wanted === `${slot}:${name}`);
  if (found.length > 0) return found;
  const names = [...builtInPlugins].map(({ name }) => name);
  throw new TrunnionError("unknown-name", "", `no built-in plugin is named ${quote(wanted)}${suggest(wanted, names)}`);
}

export async function loadSource(source: Source): Promise<Plugin[]> {
  if ("name" in source) return builtInNamed(source.name);
  const plugins: unknown[] = [(await import(source.url)).default].flat();
  if (plugins.length > 0 && plugins.every(isPlugin)) return plugins;
  throw new Error("its default export must be a plugin or a list of plugins");
}
