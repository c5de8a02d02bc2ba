// Writes what each entry of the built package exports into docs/surface. With --check, fails if that would change a file.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const ROOT = join(import.meta.dirname, "..");
const isCheck = process.argv.includes("--check");
const packageJsonFullPath = join(ROOT, "package.json");
const { exports } = JSON.parse(readFileSync(packageJsonFullPath, "utf8"));
const entries = Object.values(exports)
  .filter((path) => path.endsWith(".js"))
  .map((path) => join(ROOT, path.replace(/\.js$/, ".d.ts")));
const reportTempFolder = mkdtempSync(join(tmpdir(), "trunnion-surface-"));
const none = { logLevel: "none" };

const configs = entries.map((entry) =>
  ExtractorConfig.prepare({
    packageJsonFullPath,
    configObject: {
      projectFolder: ROOT,
      mainEntryPointFilePath: entry,
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: { compilerOptions: { module: "nodenext", strict: true, types: ["node"] }, files: entries },
      },
      apiReport: {
        enabled: true,
        reportFileName: basename(entry, ".d.ts"),
        reportFolder: join(ROOT, "docs/surface"),
        reportTempFolder,
      },
      messages: { extractorMessageReporting: { default: none }, tsdocMessageReporting: { default: none } },
    },
  }),
);

const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: entries });
const results = configs.map((config) => Extractor.invoke(config, { compilerState, localBuild: !isCheck }));
rmSync(reportTempFolder, { recursive: true });
if (results.some(({ succeeded }) => !succeeded)) {
  console.error("The public surface has changed. If that is meant, run `npm run docs:surface` and commit its report.");
  process.exit(1);
}
