import type { Plugin, Scene } from "@trunnion/core";
import type { Example } from "@trunnion/scenes";
import type { SiteSetup } from "../../site.js";

/** An example, or a file made to look like one. */
export type Source = Pick<Example, "name" | "description" | "scene" | "camera" | "follow" | "controls">;

export const sourceOfFile = (name: string, scene: Scene): Source => ({ name, description: "", scene: () => scene });

/** The plugins that the page can choose from. */
export interface Catalog {
  readonly outside: readonly Plugin[];
  /** With the built-in ones that no outside one shadows. */
  readonly all: readonly Plugin[];
}

const importFile = (name: string): Promise<Record<string, Plugin>> => import(new URL(name, document.baseURI).href);

export async function loadCatalog({ plugins = [] }: SiteSetup): Promise<Catalog> {
  const [builtIn, ...modules] = await Promise.all(["plugins.js", ...plugins].map(importFile));
  const outside = modules.flatMap((module) => module.default);
  const all = [...Object.values(builtIn), ...outside].filter((value) => "slot" in value);
  const byName = new Map(all.map((plugin) => [`${plugin.slot} ${plugin.name}`, plugin]));
  return { outside, all: [...byName.values()].sort((a, b) => a.name.localeCompare(b.name)) };
}
