import ts from "typescript";
import { expect, test } from "vitest";
import { read, workspaces } from "./workspaces.js";

/** The members of `Math` whose results the language fixes. It leaves the last bits of the others to the engine. */
const EXACT = /^(abs|min|max|sign|sqrt|floor|ceil|round|trunc|fround|imul|clz32|[A-Z\d_]+)$/;
const POWERS = [ts.SyntaxKind.AsteriskAsteriskToken, ts.SyntaxKind.AsteriskAsteriskEqualsToken];

/** Only the kernel may read the clock, for `world.stats`. */
function faultsIn(file: string, text: string): string[] {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const clocks = file.startsWith("core/") ? ["Date"] : ["Date", "performance"];
  const isFault = (node: ts.Node) => {
    if (!ts.isIdentifier(node)) return POWERS.includes(node.kind);
    if (node.text !== "Math") return clocks.includes(node.text);
    return !(ts.isPropertyAccessExpression(node.parent) && EXACT.test(node.parent.name.text));
  };
  const faults: string[] = [];
  const visit = (node: ts.Node) => {
    if (isFault(node)) {
      faults.push(
        `${file}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${node.parent.getText()}`,
      );
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return faults;
}

test("code that decides a simulation uses nothing that differs between JavaScript engines", () => {
  const files = workspaces
    .filter(({ folder }) => /^(core|plugins|conformance\/scenes)/.test(folder))
    .flatMap(({ sources }) => sources)
    .filter((file) => !file.includes("/assembly/"));
  expect(files).toContain("core/src/index.ts");
  expect(files.flatMap((file) => faultsIn(file, read(file)))).toEqual([]);
});

test.each([
  "Math.sin(x)",
  "Math.hypot(x, y)",
  "Math.random()",
  "x ** 3",
  "x **= 3",
  "const { exp } = Math",
  "Date.now()",
])("%s is found", (code) => expect(faultsIn("plugins/x.ts", code)).toHaveLength(1));
