import { posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { read, type Workspace, workspaces } from "./workspaces.js";

/** A workspace imports only from the layers before its own. Kits, and hosts, may also import one another. */
const LAYERS = [
  /^core$/,
  /^plugins\/kits\//,
  /^plugins\/(integrators|broad-phases|narrow-phases|solvers|queries|systems)\//,
  /^plugins\/standard$/,
  /^plugins\/hosts\//,
  ...["scenes", "suite", "lab", "playground", "cli", "bench"].map((name) => new RegExp(`^conformance/${name}$`)),
];
const [KITS, HOSTS] = [1, 4];

const layerOf = ({ folder }: Workspace) => LAYERS.findIndex((layer) => layer.test(folder));
const named = (name: string) => workspaces.find((workspace) => workspace.name === name);
const root = JSON.parse(read("package.json"));
const published = Object.keys({ ...root.dependencies, ...root.peerDependencies });
/** The page is bundled with its libraries, so users need not install them. */
const isBundled = (file: string, name: string) =>
  file.startsWith("conformance/playground/src/page/") && name in root.devDependencies;

function faultOf(from: Workspace, file: string, specifier: string): string | undefined {
  const layer = layerOf(from);
  const isAssembly = file.startsWith(`${from.folder}/assembly/`);
  if (specifier.startsWith(".")) {
    return posix.join(posix.dirname(file), specifier).startsWith(`${from.folder}/`) ? undefined : "leaves its package";
  }
  if (specifier.startsWith("node:")) return layer < HOSTS ? "would not run in a browser" : undefined;
  if (isAssembly && specifier === "layout") return undefined;
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  const target = named(name);
  if (target && layerOf(target) > layer) return "points down";
  if (target && layerOf(target) === layer && ![KITS, HOSTS].includes(layer)) return "is another plugin";
  if (target && name !== specifier && !isAssembly) return "is not the public entry";
  if (!from.declared.includes(name) && target !== from) return "is not in its package.json";
  return target || published.includes(name) || isBundled(file, name) ? undefined : "is not in the root's package.json";
}

test("every workspace has a place in the layout", () => {
  expect(workspaces.filter((workspace) => layerOf(workspace) < 0).map(({ folder }) => folder)).toEqual([]);
});

test("imports point upward, and are declared", () => {
  const faults = workspaces.flatMap((workspace) =>
    workspace.sources.flatMap((file) =>
      ts.preProcessFile(read(file)).importedFiles.flatMap(({ fileName }) => {
        const fault = faultOf(workspace, file, fileName);
        return fault ? `${file}: "${fileName}" ${fault}` : [];
      }),
    ),
  );
  expect(faults).toEqual([]);
});

test("no workspace depends on itself through others", () => {
  for (const { name, declared } of workspaces) {
    const reached = new Set(declared);
    for (const other of reached) for (const next of named(other)?.declared ?? []) reached.add(next);
    expect([...reached]).not.toContain(name);
  }
});

test.each([
  ["@trunnion/core", "@trunnion/shapes", "points down"],
  ["@trunnion/bvh", "@trunnion/gjk", "is another plugin"],
  ["@trunnion/bvh", "@trunnion/core/src/di.js", "is not the public entry"],
  ["@trunnion/bvh", "../../../../core/src/di.js", "leaves its package"],
  ["@trunnion/bvh", "commander", "is not in its package.json"],
  ["@trunnion/bvh", "node:fs", "would not run in a browser"],
])("%s may not import %s", (name, specifier, fault) => {
  const from = named(name) as Workspace;
  expect(faultOf(from, `${from.folder}/src/index.ts`, specifier)).toBe(fault);
});
