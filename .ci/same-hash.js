// Bundles hash-everything.js as a web app would, and checks that Node, Bun and Chromium print the same.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { build } from "tsdown";

const TIMEOUT = 600_000;
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

const [folder, bunPath, chromiumPath] = process.argv.slice(2);
const outDir = join(folder, "bundle");
const script = join(outDir, "hash-everything.iife.js");

await build({
  config: false,
  entry: join(import.meta.dirname, "hash-everything.js"),
  outDir,
  format: "iife",
  platform: "browser",
  dts: false,
  logLevel: "error",
  deps: { alwaysBundle: () => true },
  inputOptions: { resolve: { conditionNames: ["trunnion-source", "browser", "module", "import", "default"] } },
});

const runWith = (program, ...flags) =>
  execFileSync(program, [...flags, script], { encoding: "utf8", timeout: TIMEOUT }).trim();

async function runInChromium() {
  const browser = await chromium.launch({ executablePath: chromiumPath, args: QUIET });
  try {
    const page = await browser.newPage();
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    const output = page.waitForEvent("console", { timeout: TIMEOUT });
    const [message] = await Promise.race([failure, Promise.all([output, page.addScriptTag({ path: script })])]);
    return message.text();
  } finally {
    await browser.close();
  }
}

const hashes = {
  node: runWith(process.execPath, "--expose-gc"),
  bun: runWith(bunPath),
  chromium: await runInChromium(),
};
for (const [engine, line] of Object.entries(hashes)) console.log(`${engine.padEnd(9)}${line}`);
assert.match(hashes.node, /^game [\da-f]+ [\da-f]+, /);
assert.equal(new Set(Object.values(hashes)).size, 1, "the engines disagree");
