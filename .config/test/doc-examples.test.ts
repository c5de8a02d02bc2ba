import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";
import { filesUnder, ROOT, read } from "./workspaces.js";

// Each TypeScript example of the manual is a whole program. It is compiled and run in a project that has the package.

const pages = ["README.md", ...filesUnder("docs").filter((path) => /(?<!\.api)\.md$/.test(path))];
const examples = pages.flatMap((page) => {
  const text = read(page);
  return [...text.matchAll(/^```ts\r?\n(.*?)^```/gms)].map((match) => {
    const line = text.slice(0, match.index).split("\n").length;
    return { place: `${page}:${line}`, name: `${page.replaceAll("/", "-")}-${line}`, code: match[1] };
  });
});

let project: string;
let program: ts.Program;

beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "trunnion-docs-"));
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/trunnion"), "junction");
  for (const name of ["valibot", "three", "@types"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name), "junction");
  }
  for (const { name, code } of examples) writeFileSync(join(project, `${name}.mts`), code);
  program = ts.createProgram(
    examples.map(({ name }) => join(project, `${name}.mts`)),
    {
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.NodeNext,
      strict: true,
      experimentalDecorators: true,
      skipLibCheck: true,
      typeRoots: [join(ROOT, "node_modules/@types")],
      types: ["node"],
    },
  );
  program.emit();
}, 120_000);

afterAll(() => rmSync(project, { recursive: true }));

test("the README has an example", () => {
  expect(examples[0].place).toMatch(/^README/);
});

test.each(examples)("$place compiles and runs", ({ name }) => {
  const diagnostics = ts.getPreEmitDiagnostics(program, program.getSourceFile(join(project, `${name}.mts`)));
  expect(diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
  const { status, stderr } = spawnSync(process.execPath, [`${name}.mjs`], {
    cwd: project,
    encoding: "utf8",
    timeout: 60_000,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});
