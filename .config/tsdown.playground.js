// Bundles the playground's page with all its libraries, so that it runs where none of them is installed.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Writes the licence of each bundled package into one file. */
const licenses = {
  name: "licenses",
  generateBundle() {
    const folders = [...this.getModuleIds()].flatMap(
      (id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? [],
    );
    const texts = [...new Set(folders)]
      .sort()
      .filter(existsSync)
      .flatMap((folder) =>
        readdirSync(folder)
          .filter((name) => /^licen[cs]e/i.test(name))
          .map((name) => `# ${folder.split(/node_modules./).at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`),
      );
    this.emitFile({ type: "asset", fileName: "LICENSES.txt", source: texts.join("\n\n") });
  },
};

export default {
  cwd: `${import.meta.dirname}/..`,
  outDir: ".dist/playground",
  platform: "browser",
  target: "es2022",
  dts: false,
  minify: true,
  report: false,
  entry: {
    main: "conformance/playground/src/page/main.ts",
    // What an outside plugin may import, and must share with the page.
    trunnion: "plugins/standard/src/index.ts",
    core: "core/src/index.ts",
    kits: "plugins/standard/src/kits.ts",
    plugins: "plugins/standard/src/plugins.ts",
    valibot: "node_modules/valibot/dist/index.mjs",
  },
  copy: [
    "conformance/playground/public/*",
    "node_modules/lil-gui/dist/lil-gui.css",
    "node_modules/uplot/dist/uPlot.min.css",
  ],
  plugins: [licenses],
  deps: { neverBundle: [/^node:/], alwaysBundle: (id) => !id.startsWith("node:"), onlyBundle: false },
  inputOptions: { resolve: { conditionNames: ["trunnion-source", "browser", "module", "import", "default"] } },
};
