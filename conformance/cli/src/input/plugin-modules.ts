import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Plugin, TrunnionError } from "@trunnion/core";

/** As an `import` in a file of `folder` would. Node's own `import.meta.resolve` only starts from the caller's file. */
async function resolvePackage(name: string, folder: string): Promise<string> {
  const resolver = await import("import-meta-resolve");
  return resolver.resolve(name, pathToFileURL(join(folder, "/")).href);
}

async function resolveFolder(folder: string): Promise<string> {
  const manifest = join(folder, "package.json");
  const { name, exports } = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")) : ({} as never);
  // A package's `exports` apply only when it is imported by name, which it may do itself.
  if (name && exports) return resolvePackage(name, folder);
  return pathToFileURL(createRequire(manifest).resolve(join(folder, "/"))).href;
}

/** The URL of a module that is given as a file, a folder or a package, from the working directory. */
export async function resolveModule(module: string): Promise<string> {
  const path = resolve(module);
  const found = statSync(path, { throwIfNoEntry: false });
  if (found) return found.isDirectory() ? resolveFolder(path) : pathToFileURL(path).href;
  return resolvePackage(module, process.cwd());
}

const isPlugin = (value: unknown): value is Plugin =>
  typeof value === "object" && value !== null && "slot" in value && "name" in value;

async function importModule(module: string): Promise<Plugin[]> {
  const refusal = (reason: string): TrunnionError => new TrunnionError("invalid-plugin", `--plugin ${module}`, reason);
  const exported: { default?: unknown } = await resolveModule(module)
    .then((url) => import(url))
    .catch((error: unknown) => {
      throw refusal(`cannot be loaded: ${String(error instanceof Error ? error.message : error).split("\n")[0]}`);
    });
  const plugins = [exported.default].flat();
  if (!plugins.every(isPlugin)) throw refusal("its default export must be a plugin or a list of plugins");
  return plugins;
}

/** The plugins that some modules export by default, in order. */
export async function importPlugins(modules: readonly string[]): Promise<Plugin[]> {
  return (await Promise.all(modules.map(importModule))).flat();
}
