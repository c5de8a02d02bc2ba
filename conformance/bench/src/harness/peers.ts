import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { PEERS } from "./paths.js";

/** A file of an installed peer, such as `cannon-es/dist/cannon-es.js`. */
export const peerFile = (path: string): URL => new URL(`node_modules/${path}`, PEERS);

/** Imports such a file. The peers are absent when the source is type-checked, so the caller declares what it uses. */
export const importPeer = <Module>(path: string): Promise<Module> => import(peerFile(path).href);

const readJson = (url: URL): Record<string, unknown> => (existsSync(url) ? JSON.parse(readFileSync(url, "utf8")) : {});

/** The version of each peer's package. */
export const peerVersions = (): Record<string, string> =>
  readJson(new URL("package.json", PEERS)).dependencies as Record<string, string>;

/** Installs the peers, unless those versions are there. */
export function installPeers(): void {
  const wanted = Object.entries(peerVersions());
  if (wanted.every(([name, version]) => readJson(peerFile(`${name}/package.json`)).version === version)) return;
  console.error("Installing the peers...");
  execSync("npm install --no-package-lock --ignore-scripts --no-audit --no-fund", {
    cwd: PEERS,
    stdio: ["ignore", process.stderr, process.stderr],
  });
}
