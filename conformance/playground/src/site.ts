import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Scene } from "@trunnion/core";
import { formatSceneFile } from "@trunnion/scenes";
import type { StageDescription } from "@trunnion/stage";
import type { Choices } from "./choices.js";
import { gatherModules } from "./plugin-files.js";

/** What the page starts with, unless its address says otherwise. */
export interface SiteSetup {
  /** The name of an example, or of `file`. */
  readonly scene?: string;
  /** A scene or a stage that the page offers beside the examples. */
  readonly file?: Scene | StageDescription;
  readonly choices?: Choices;
  /** Modules whose default exports are plugins: file URLs here, and relative ones in the site's `setup.json`. */
  readonly plugins?: readonly string[];
}

/** The files that a playground has besides those of the built page, by name. */
export type Site = ReadonlyMap<string, string>;

/** The build puts the page beside the modules of the package. */
export const PAGE_FOLDER: string = fileURLToPath(new URL("playground", import.meta.url));

/** Reads the plugins' modules, and refuses one that cannot run in a browser. */
export async function createSite(setup: SiteSetup): Promise<Site> {
  const { entries, files } = await gatherModules(setup.plugins ?? []);
  return new Map([...files, ["setup.json", formatSceneFile({ ...setup, plugins: entries })]]);
}

/** Writes a site that any static server can serve, under any path. Other files in the folder are left. */
export async function writeSite(site: Site, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await cp(PAGE_FOLDER, folder, { recursive: true });
  for (const [name, text] of site) await writeFile(join(folder, name), text);
}
