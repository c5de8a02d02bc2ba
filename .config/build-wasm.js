// Compiles `assembly/index.ts` of every workspace that has one (or of those named) into its `src/wasm.gen.ts`.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { LIMITS } from "@trunnion/core";
import { CODE_OFFSET } from "@trunnion/simd";
import { Piscina } from "piscina";
import { accessorsOf } from "./wasm-accessors.js";
import { ROOT, sourcesOf } from "./wasm-sources.js";

/** Compiled modules, by the digest of what they were made from. */
const CACHE = join(ROOT, "node_modules/.cache/trunnion");
const TOOLS = [
  ".config/simd-operators.js",
  ".config/compile-wasm.js",
  ".config/wasm-registers.js",
  ".config/wasm-order.js",
  ".config/wasm-text.js",
  "node_modules/assemblyscript/package.json",
];

// `--names` keeps function names, for a profiler.
const { values, positionals } = parseArgs({ allowPositionals: true, options: { names: { type: "boolean" } } });
const keepNames = values.names ?? false;
const flags = [
  ...["--runtime", "stub", "--enable", "simd", "--importMemory", "--noExportMemory", "--noAssert"],
  ...["--use", "abort=", "--initialMemory", "1", "--maximumMemory", String(LIMITS.memory / 65_536)],
  // This one is about a v128 in the signature of any exported function, though only those of the entry reach JavaScript.
  ...["--disableWarning", "112"],
];

// The workers run without this script's TypeScript loader, under which the compiler takes ten times as long to import.
const compilers = new Piscina({
  filename: new URL("compile-wasm.js", import.meta.url).href,
  execArgv: [],
  minThreads: 0,
  maxThreads: Math.min(availableParallelism(), 4),
});

async function build(workspace) {
  const { layout } = await import(pathToFileURL(join(ROOT, workspace, "src/layout.ts")).href);
  writeFileSync(join(ROOT, workspace, "assembly/layout.gen.ts"), accessorsOf(layout));
  const hash = createHash("sha256").update(`${flags} ${keepNames}`);
  for (const text of [...TOOLS.map((tool) => readFileSync(join(ROOT, tool))), ...sourcesOf(workspace)])
    hash.update(text);
  const cached = join(CACHE, `${hash.digest("hex")}.wasm`);
  if (!existsSync(cached)) {
    const transform = ["--transform", join(ROOT, TOOLS[0])];
    const { code, warnings } = await compilers.run({ workspace, flags: [...flags, ...transform], keepNames });
    process.stderr.write(warnings);
    writeFileSync(cached, code);
  }
  // A character for each byte. Base64 would hide two thirds of the repeats from gzip.
  const text = Array.from(readFileSync(cached), (byte) => String.fromCharCode((byte + CODE_OFFSET) & 255)).join("");
  writeFileSync(join(ROOT, workspace, "src/wasm.gen.ts"), `export const WASM: string = ${JSON.stringify(text)};\n`);
}

const workspaces = Object.keys(JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")).packages)
  .filter((path) => path.startsWith("plugins/") && existsSync(join(ROOT, path, "assembly/index.ts")))
  .filter((path) => positionals.length === 0 || positionals.some((name) => path.endsWith(`/${name}`)));
mkdirSync(CACHE, { recursive: true });
// A layout may import a kit, whose entry imports that kit's own module.
for (const file of workspaces.map((workspace) => join(ROOT, workspace, "src/wasm.gen.ts"))) {
  if (!existsSync(file)) writeFileSync(file, 'export const WASM: string = "";\n');
}
await Promise.all(workspaces.map(build));
