// Bundles the workspaces into the published package. Without `eager` the declarations fail to build, and
// `onlyBundle` fails on a package that is missing from "dependencies".

/** What every world of the `game` preset needs. */
const GAME = /\/plugins\/(kits\/(simd|trees|shapes|collision|joints)|\w+[\w-]*\/(bvh|hybrid|soft-step|tree|euler))\//;
/** What only the other solvers and integrators need of those packages. */
const BESIDE_GAME = /\/(joints\/src\/(rows|positions|islands|integrator-traits)|euler\/src\/(?!semi|index))/;
/** Node takes longer to import these than to start the rest, and only small parts of them are used. */
const INLINED = ["valibot", "fastest-levenshtein"];

const isDeclaration = (path) => /\.d\.[cm]?ts$/.test(path);

/**
 * A user's bundler cannot tell that defining a plugin has no effect, but drops a whole file that nothing imports. So
 * each plugin has a file of its own, but for those of `game`, since every file adds to Node's start.
 */
function fileOf(module) {
  const path = module.replaceAll("\\", "/");
  if (isDeclaration(path)) return null;
  if (path.includes("/core/src/") || INLINED.some((name) => path.includes(`/node_modules/${name}/`))) return "kernel";
  if (GAME.test(path) && !BESIDE_GAME.test(path)) return "game";
  if (path.endsWith("/standard/src/game.ts")) return "game";
  const [, kind, name] = /\/plugins\/(?!hosts|standard)([\w-]+)\/([\w-]+)\/src\//.exec(path) ?? [];
  return kind ? `${kind}-${name}` : null;
}

/**
 * These imports go through the "imports" of package.json. It gives a Node that can require a module the quicker loaders
 * in `loaders`, and gives bundlers and all others plain imports.
 */
const LOADERS = { tsyringe: "#tsyringe", "reflect-metadata": "#tsyringe", "./load-plugins.js": "#plugins" };

const throughLoaders = {
  name: "loaders",
  resolveId: {
    order: "pre",
    handler: (name, importer = "") =>
      Object.hasOwn(LOADERS, name) && !isDeclaration(importer) ? { id: LOADERS[name], external: true } : null,
  },
};

export default {
  cwd: `${import.meta.dirname}/..`,
  outDir: ".dist",
  platform: "neutral",
  // The default resolver would take the types that packing a workspace once left in its `dist`.
  dts: { eager: true, resolver: "tsc" },
  sourcemap: true,
  entry: {
    index: "plugins/standard/src/index.ts",
    core: "core/src/index.ts",
    kits: "plugins/standard/src/kits.ts",
    plugins: "plugins/standard/src/plugins.ts",
    gltf: "plugins/hosts/gltf/src/index.ts",
    stage: "plugins/hosts/stage/src/index.ts",
    three: "plugins/hosts/three/src/index.ts",
    conformance: "conformance/suite/src/index.ts",
    "conformance-worker": "conformance/suite/src/conformance-worker.ts",
    lab: "conformance/lab/src/index.ts",
    "lab-worker": "conformance/lab/src/lab-worker.ts",
    cli: "conformance/cli/src/index.ts",
  },
  // `trunnion new` reads its templates from beside the bundle.
  copy: [
    ".config/loaders",
    "conformance/cli/src/commands/templates",
    ...INLINED.map((name) => ({ from: `node_modules/${name}/LICENSE.md`, to: `.dist/licences/${name}` })),
  ],
  plugins: [throughLoaders],
  deps: {
    neverBundle: [/^node:/],
    alwaysBundle: (name, importer = "") => INLINED.includes(name) && !isDeclaration(importer),
    onlyBundle: INLINED,
  },
  outputOptions: {
    codeSplitting: { groups: [{ name: fileOf }], includeDependenciesRecursively: false },
    comments: { legal: true, annotation: true, jsdoc: false },
  },
  inputOptions: {
    // Importing a plugin does nothing, so a package's index need not pull in the files that go unused.
    treeshake: { moduleSideEffects: (id) => !/\/plugins\/[\w-]+\/[\w-]+\/src\//.test(id.replaceAll("\\", "/")) },
    preserveEntrySignatures: "allow-extension",
    resolve: { conditionNames: ["trunnion-source", "import", "default"], mainFields: ["module", "main"] },
  },
};
