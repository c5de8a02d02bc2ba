// Prints the workspaces that are named and all those that they depend on, one to a line.
import { readFileSync } from "node:fs";

const names = new Set(process.argv.slice(2));
for (const name of names) {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
  for (const dependency of Object.keys({ ...dependencies, ...peerDependencies })) {
    if (dependency.startsWith("@trunnion/")) names.add(dependency);
  }
  console.log(name);
}
