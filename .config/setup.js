// Readies a clone for `npm start` and `npm test`: installs and builds, each only if what it comes from has changed.
// It runs before anything is installed, so it imports nothing but Node.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCES = ["core", "plugins", "conformance", ".config", "package.json", "package-lock.json", "tsconfig.json"];
const NOT_SOURCE = /^(node_modules|dist|test)$|\.gen\.ts$/;
/** The last file that a build writes, so that one cut short does not count. */
const BUILT = ".dist/scene.schema.json";

const modified = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A folder's own time counts too: it is all that shows a deleted file. */
function newest(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return modified(path);
  const names = readdirSync(join(ROOT, path)).filter((name) => !NOT_SOURCE.test(name));
  return Math.max(/\bsrc\b/.test(path) ? modified(path) : 0, ...names.map((name) => newest(join(path, name))));
}

function run(notice, command) {
  console.error(notice);
  try {
    execSync(command, { cwd: ROOT, stdio: "pipe", maxBuffer: Infinity });
  } catch ({ stdout, stderr }) {
    console.error(`${stdout}${stderr}\n\`${command}\` failed.`);
    process.exit(1);
  }
}

if (modified("package-lock.json") > modified("node_modules/.package-lock.json")) {
  run("Installing the dependencies...", "npm install --no-save --ignore-scripts --include=dev --no-audit --no-fund");
}
if (Math.max(...SOURCES.map(newest)) > modified(BUILT)) run("Building Trunnion...", "npm run build");
