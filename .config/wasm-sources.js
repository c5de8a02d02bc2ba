// Sources import "layout" for their package's generated accessors, and "@trunnion/KIT/FILE" for a kit's assembly.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "..");

/** A source file of a workspace's module as the compiler should see it, or null if there is none. */
export function readSource(workspace, path) {
  if (!existsSync(path)) return null;
  const from = (target) => `from "./${relative(dirname(path), join(ROOT, target)).replaceAll("\\", "/")}"`;
  return readFileSync(path, "utf8")
    .replaceAll("/* @inline */", "@inline") // Biome cannot parse a decorator on a function.
    .replaceAll('from "layout"', from(`${workspace}/assembly/layout.gen`))
    .replace(/from "@trunnion\/([\w-]+)\/([\w-]+)"/g, (_, kit, file) => from(`plugins/kits/${kit}/assembly/${file}`));
}

/** The text of every file that a workspace's module is made from. */
export function* sourcesOf(workspace) {
  const paths = new Set([join(ROOT, workspace, "assembly/index.ts")]);
  for (const path of paths) {
    const source = readSource(workspace, path) ?? "";
    yield source;
    for (const [, name] of source.matchAll(/from "(\.[^"]+)"/g)) paths.add(resolve(dirname(path), `${name}.ts`));
  }
}
