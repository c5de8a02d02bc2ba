import type { Plugin, Scene } from "@trunnion/core";
import type { Example } from "@trunnion/scenes";
import { chain, dominoes, pile, type StageDescription, wreckingBall } from "@trunnion/stage";
import type { SiteSetup } from "../../site.js";

/** An example, or a file made to look like one. */
export interface Source extends Pick<Example, "name" | "description" | "camera" | "follow" | "controls"> {
  scene(): Scene | StageDescription;
}

export const sourceOfFile = (name: string, scene: Scene | StageDescription): Source => ({
  name,
  description: "",
  scene: () => scene,
});

/** The templates, as stages to start from. */
export const TEMPLATES: readonly Source[] = [
  {
    name: "stage-wrecking-ball",
    description: "A stage: the ball is let go at frame 20.",
    scene: () => wreckingBall({ frame: 20 }),
  },
  { name: "stage-dominoes", description: "A stage: dominoes along a path.", scene: () => dominoes() },
  { name: "stage-chain", description: "A stage: a chain on a hook.", scene: () => chain() },
  { name: "stage-pile", description: "A stage: boxes and stones fall into a heap.", scene: () => pile() },
];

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
