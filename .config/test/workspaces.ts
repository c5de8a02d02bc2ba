import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

/** Paths are from the root, with forward slashes. */
export const filesUnder = (folder: string): string[] =>
  readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter(({ name }) => !["node_modules", "dist", "api"].includes(name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`) : `${folder}/${entry.name}`));

const files = ["core", "plugins", "conformance"].flatMap(filesUnder);

export const workspaces = files
  .filter((path) => /^(core|plugins\/standard|plugins\/[^/]+\/[^/]+|conformance\/[^/]+)\/package\.json$/.test(path))
  .map((path) => {
    const folder = path.replace("/package.json", "");
    const { name, dependencies, peerDependencies } = JSON.parse(read(path));
    const isSource = (file: string) =>
      (file.startsWith(`${folder}/src/`) || file.startsWith(`${folder}/assembly/`)) && /(?<!\.gen)\.ts$/.test(file);
    const declared = Object.keys({ ...dependencies, ...peerDependencies });
    return { name: name as string, folder, declared, sources: files.filter(isSource) };
  });

export type Workspace = (typeof workspaces)[number];
