import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import type { Figure } from "../harness/bench.js";
import { BUILT } from "../harness/paths.js";
import { importPeer, peerFile } from "../harness/peers.js";

export const description =
  "gzipped size; Trunnion is bundled with its dependencies and minified, the peers are as they ship";

interface Bundler {
  build(options: object): Promise<{ outputFiles: { contents: Uint8Array }[] }>;
}

const BUNDLES = [
  {
    what: "game, through trunnion/core",
    source: 'export { loadScene } from "./core.js"; export { game } from "./plugins.js";',
    atMost: 120,
  },
  { what: "all of trunnion", source: 'export * from "./index.js";', atMost: 300 },
];

const PEER_FILES = {
  "rapier-simd": ["@dimforge/rapier3d-simd-compat/dist/rapier.mjs"],
  "jolt-simd": ["js", "wasm"].map((end) => `jolt-physics/dist/jolt-physics.multithread.wasm.${end}`),
  havok: ["_es.js", ".wasm"].map((end) => `@babylonjs/havok/lib/esm/HavokPhysics${end}`),
  physx: ["mjs", "wasm"].map((end) => `physx-js-webidl/physx-js-webidl.${end}`),
  crashcat: ["crashcat/dist/index.js"],
  cannon: ["cannon-es/dist/cannon-es.js"],
};

const kilobytes = (files: readonly Uint8Array[]): number =>
  files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0) / 1000;

export async function run(): Promise<Figure[]> {
  const { build } = await importPeer<Bundler>("esbuild/lib/main.js");
  const figures: Figure[] = [];
  for (const { what, source, atMost } of BUNDLES) {
    const stdin = { contents: source, resolveDir: fileURLToPath(BUILT) };
    const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: "esm", write: false });
    figures.push({ what, value: kilobytes(outputFiles.map(({ contents }) => contents)), unit: "kB", atMost });
  }
  for (const [what, paths] of Object.entries(PEER_FILES)) {
    figures.push({ what, value: kilobytes(paths.map((path) => readFileSync(peerFile(path)))), unit: "kB" });
  }
  return figures;
}
