// Bundles the workspaces into the published package. Without `eager` the declarations fail to build, and
// `onlyBundle: []` fails on a package that is missing from "dependencies".
export default {
  cwd: `${import.meta.dirname}/..`,
  outDir: ".dist",
  platform: "neutral",
  dts: { eager: true },
  sourcemap: true,
  entry: {
    index: "plugins/standard/src/index.ts",
    core: "core/src/index.ts",
    kits: "plugins/standard/src/kits.ts",
    plugins: "plugins/standard/src/plugins.ts",
    gltf: "plugins/hosts/gltf/src/index.ts",
    three: "plugins/hosts/three/src/index.ts",
    conformance: "conformance/suite/src/index.ts",
    "conformance-worker": "conformance/suite/src/conformance-worker.ts",
    lab: "conformance/lab/src/index.ts",
    "lab-worker": "conformance/lab/src/lab-worker.ts",
    cli: "conformance/cli/src/index.ts",
  },
  // `trunnion new` reads its templates from beside the bundle.
  copy: ["conformance/cli/src/commands/templates"],
  deps: { neverBundle: [/^node:/], onlyBundle: [] },
  inputOptions: { resolve: { conditionNames: ["trunnion-source", "import", "default"] } },
};
