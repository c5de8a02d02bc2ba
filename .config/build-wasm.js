// Compiles `assembly/index.ts` of every workspace that has one (or of those named) into its `src/wasm.gen.ts`.
// Sources import "layout" for their package's generated accessors, and "@trunnion/KIT/FILE" for a kit's assembly.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import asc from "assemblyscript/asc";
import { accessorsOf } from "./wasm-accessors.js";

const ROOT = resolve(import.meta.dirname, "..");
const FLAGS = [
  ...["-O3", "--runtime", "stub", "--enable", "simd", "--importMemory", "--noExportMemory", "--noAssert"],
  ...["--use", "abort=", "--initialMemory", "1", "--transform", join(import.meta.dirname, "simd-operators.js")],
  // This one is about a v128 in the signature of any exported function, though only those of the entry reach JavaScript.
  ...["--disableWarning", "112"],
];

function readSource(workspace, path) {
  if (!existsSync(path)) return null;
  const from = (target) => `from "./${relative(dirname(path), join(ROOT, target)).replaceAll("\\", "/")}"`;
  return readFileSync(path, "utf8")
    .replaceAll("/* @inline */", "@inline") // Biome cannot parse a decorator on a function.
    .replaceAll('from "layout"', from(`${workspace}/assembly/layout.gen`))
    .replace(/from "@trunnion\/([\w-]+)\/([\w-]+)"/g, (_, kit, file) => from(`plugins/kits/${kit}/assembly/${file}`));
}

async function build(workspace, keepNames) {
  const { layout } = await import(pathToFileURL(join(ROOT, workspace, "src/layout.ts")).href);
  writeFileSync(join(ROOT, workspace, "assembly/layout.gen.ts"), accessorsOf(layout));
  const files = {};
  const entry = `${workspace}/assembly/index.ts`;
  const outputs = ["-o", "module.wasm", "-t", "module.wat", ...(keepNames ? ["--debug"] : [])];
  const { error } = await asc.main([entry, "--baseDir", ROOT, ...outputs, ...FLAGS], {
    stderr: process.stderr,
    readFile: (name, base) => readSource(workspace, resolve(base, name)),
    writeFile: (name, contents) => {
      files[name] = contents;
    },
  });
  if (error) throw new Error(`${workspace}: ${error.message}`);
  // Modules share one memory, so whatever one put at a fixed address would overwrite a table or another module.
  if (/^ \(data |memory\.grow/m.test(files["module.wat"])) throw new Error(`${workspace} has static data or a heap`);
  const base64 = Buffer.from(files["module.wasm"]).toString("base64");
  writeFileSync(join(ROOT, workspace, "src/wasm.gen.ts"), `export const WASM: string = "${base64}";\n`);
}

// `--names` keeps function names, for a profiler.
const { values, positionals } = parseArgs({ allowPositionals: true, options: { names: { type: "boolean" } } });
const workspaces = Object.keys(JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")).packages)
  .filter((path) => path.startsWith("plugins/") && existsSync(join(ROOT, path, "assembly/index.ts")))
  .filter((path) => positionals.length === 0 || positionals.some((name) => path.endsWith(`/${name}`)));
for (const workspace of workspaces) await build(workspace, values.names);
