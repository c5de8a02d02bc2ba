import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { quote, SLOTS, suggest, TrunnionError } from "@trunnion/core";
import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { printJson, printLine } from "../output/print.js";

const KINDS: readonly string[] = [...SLOTS, "system"];

/** Good as the name of a package, in a string of JavaScript and on a command line. */
const PLAIN_NAME = /^[a-z0-9][a-z0-9-]{0,99}$/;

const TEST = `import { test } from "node:test";
import { testConformance } from "trunnion/conformance";
import plugin from "./index.js";

// One test for each rule of the slot, and for each of the plugin's claims. vitest's \`test\` works too.
testConformance(plugin, test);
`;

const hyphenated = (kind: string): string => kind.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** A slot may be spelt as in a config or as in a flag. */
function readKind(text: string): string {
  const kind = KINDS.find((each) => text === each || text === hyphenated(each));
  if (kind) return kind;
  const reason = `expected one of ${KINDS.join(", ")}, got ${quote(text)}${suggest(text, KINDS)}`;
  throw new TrunnionError("invalid-value", "SLOT", reason);
}

function readName(folder: string, given: string | undefined): string {
  const words =
    basename(resolve(folder))
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const name = given ?? words.join("-");
  if (PLAIN_NAME.test(name)) return name;
  const reason = `the plugin needs a name of 1 to 100 small letters, digits and hyphens, got ${quote(name)}`;
  throw new TrunnionError("invalid-value", "--name", reason);
}

function packageOf(kind: string, name: string): object {
  return {
    name: name.startsWith("trunnion-") ? name : `trunnion-${name}`,
    version: "0.1.0",
    description: `A Trunnion ${hyphenated(kind).replace("-", " ")}.`,
    type: "module",
    exports: "./index.js",
    files: ["index.js"],
    scripts: { test: "node --test" },
    ...(kind === "system" && { dependencies: { valibot: "^1.6.0" } }),
    // The engine is that of the project round the plugin, so npm must not fetch another.
    peerDependencies: { trunnion: `^${manifest.version}` },
    peerDependenciesMeta: { trunnion: { optional: true } },
  };
}

function readmeOf(kind: string, name: string): string {
  const use =
    kind === "system"
      ? `const world = createWorld({ plugins: [plugin] });\nworld.addObject({ type: "${name}", body: world.addBody({ mass: 1 }), thrust: [0, 20, 0] });`
      : `const world = createWorld({ ${kind}: plugin });`;
  return `# ${name}

A Trunnion ${hyphenated(kind).replace("-", " ")}. It needs \`trunnion\`, installed here (\`npm install --save-dev\` with its
tarball or its Git URL) or in a project round this folder.

\`\`\`sh
npm install
npm test
npx --no trunnion conform .
npx --no trunnion run drop --plugin .${kind === "system" ? "" : ` --${hyphenated(kind)} ${name}`}
\`\`\`

\`\`\`js
import { createWorld } from "trunnion";
import plugin from "./index.js";

${use}
world.step();
\`\`\`
`;
}

function filesOf(kind: string, name: string): Record<string, string> {
  const template = readFileSync(new URL(`./templates/${kind}.js`, import.meta.url), "utf8");
  return {
    "package.json": `${JSON.stringify(packageOf(kind, name), undefined, 2)}\n`,
    "index.js": template.replaceAll("PLUGIN_NAME", name),
    "index.test.js": TEST,
    "README.md": readmeOf(kind, name),
  };
}

/** Looks for every file before it writes any, so that a refusal leaves nothing behind. */
function writeAll(folder: string, files: Record<string, string>): void {
  try {
    const taken = Object.keys(files).filter((file) => lstatSync(join(folder, file), { throwIfNoEntry: false }));
    if (taken.length > 0) throw new Error(`already has ${taken.join(", ")}, so nothing was written`);
    mkdirSync(folder, { recursive: true });
    for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text, { flag: "wx" });
  } catch (error) {
    throw new TrunnionError("invalid-value", folder, (error as Error).message);
  }
}

function create(slotText: string, folder: string, flags: { name?: string; json?: boolean }): void {
  const slot = readKind(slotText);
  const name = readName(folder, flags.name);
  const files = filesOf(slot, name);
  writeAll(folder, files);
  if (flags.json) printJson({ slot, name, directory: resolve(folder), files: Object.keys(files) });
  else {
    printLine(`Wrote the ${slot} ${quote(name)} to ${folder}: ${Object.keys(files).join(", ")}.`);
    printLine("There, run `npm install` and `npm test`.");
  }
}

/** Adds `trunnion new`. */
export function addNew(program: Command): void {
  program
    .command("new")
    .description("write a working plugin package to start from")
    .argument("<slot>", KINDS.join(", "))
    .argument("<dir>", "the folder to write to; no file in it is overwritten")
    .option("--name <name>", "the plugin's name (default: that of the folder)")
    .option("--json", "print one JSON document")
    .action(create);
}
