// Every entry of the installed package loads and exports something, and every module has its types beside it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
for (const subpath of Object.keys(require("trunnion/package.json").exports)) {
  const entry = subpath.replace(".", "trunnion");
  const isJson = entry.endsWith(".json");
  assert.notDeepEqual(Object.keys(isJson ? require(entry) : await import(entry)), [], `${entry} is empty`);
  assert.ok(isJson || existsSync(require.resolve(entry).replace(/\.js$/, ".d.ts")), `${entry} has no types`);
}
