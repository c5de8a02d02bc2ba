// Bundles the benchmarks and runs them. A TypeScript loader would instead sit between each engine and its files, and be
// timed with it.
import { readdirSync } from "node:fs";
import { build } from "tsdown";

const inFolder = (folder) => readdirSync(new URL(`src/${folder}`, import.meta.url)).map((file) => `${folder}/${file}`);
const sources = ["index.ts", "child.ts", ...inFolder("benchmarks")];
/** These are measured as they ship. */
const BUILT = { "@trunnion/standard": "index.js", "@trunnion/gltf": "gltf.js", "@trunnion/stage": "stage.js" };
const useBuilt = (name) =>
  BUILT[name] && { id: new URL(`../../.dist/${BUILT[name]}`, import.meta.url).href, external: true };

await build({
  config: false,
  cwd: import.meta.dirname,
  entry: Object.fromEntries(sources.map((path) => [path.replace(/\.ts$/, ""), `src/${path}`])),
  platform: "neutral",
  dts: false,
  logLevel: "error",
  plugins: [{ name: "use-built", resolveId: { order: "pre", handler: useBuilt } }],
  deps: { neverBundle: [/^node:/], alwaysBundle: [/^@trunnion\//], onlyBundle: false },
  // A peer's process takes the kernel's arithmetic, and must not pay for starting the rest of it.
  treeshake: { moduleSideEffects: false },
  inputOptions: { resolve: { conditionNames: ["trunnion-source", "import", "default"] } },
});
await import("./dist/index.js");
