import { readdirSync } from "node:fs";

/** Once bundled, shared code lies directly in `dist`, and a benchmark's own code one folder below. */
const BUNDLE = new URL(import.meta.url.replace(/\/dist\/(benchmarks\/)?[^/]*$/, "/dist/"));

export const CHILD = new URL("child.js", BUNDLE);
export const PEERS = new URL("../peers/", BUNDLE);
/** The package as it ships. */
export const BUILT = new URL("../../../.dist/", BUNDLE);

export const benchmarkUrl = (name: string): string => new URL(`benchmarks/${name}.js`, BUNDLE).href;

/** Each file of `src/benchmarks` is one. */
export const benchmarkNames = (): string[] =>
  readdirSync(new URL("benchmarks", BUNDLE)).map((file) => file.replace(/\.js$/, ""));
