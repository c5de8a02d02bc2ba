import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Plugin, quote, TrunnionError } from "@trunnion/core";
import { reasonOf } from "./job.js";
import { BUILT_IN_NAMES, type Metric } from "./metrics.js";

/** Users' plugins and metrics, each a module's URL or a value. */
export interface Sources {
  readonly plugins: readonly (URL | Plugin)[];
  readonly metrics: readonly (URL | Metric)[];
}

/** The same, loaded. */
export interface Outside {
  readonly plugins: readonly Plugin[];
  readonly metrics: readonly Metric[];
  /** As in a job's `needs`. */
  readonly digests: Readonly<Record<string, string>>;
}

export const keyOf = (entry: Plugin | Metric): string => `${"slot" in entry ? entry.slot : "metric"}:${entry.name}`;

const KINDS = {
  plugin: (entry: Partial<Plugin>): boolean => typeof entry.slot === "string",
  metric: (entry: Partial<Metric>): boolean => typeof entry.start === "function",
};

async function load<Entry>(source: URL | Entry, kind: keyof typeof KINDS): Promise<[Entry, digest: string][]> {
  const refusal = (reason: string): TrunnionError =>
    new TrunnionError("invalid-plugin", source instanceof URL ? source.href : `${kind}s`, reason);
  let [exported, digest]: [unknown, string] = [source, "a value"];
  if (source instanceof URL) {
    try {
      digest = createHash("sha256").update(readFileSync(source)).digest("hex").slice(0, 12);
      exported = (await import(source.href)).default;
    } catch (error) {
      throw refusal(`cannot be loaded: ${reasonOf(error)}`);
    }
  }
  return [exported].flat().map((entry) => {
    if (typeof Object(entry).name === "string" && KINDS[kind](Object(entry))) return [entry as Entry, digest];
    throw refusal(`expected a ${kind} or a list of them${source instanceof URL ? " as its default export" : ""}`);
  });
}

export async function loadOutside(sources: Sources): Promise<Outside> {
  const plugins = (await Promise.all(sources.plugins.map((source) => load<Plugin>(source, "plugin")))).flat();
  const metrics = (await Promise.all(sources.metrics.map((source) => load<Metric>(source, "metric")))).flat();
  const names = [...BUILT_IN_NAMES];
  for (const [{ name, summary }] of metrics) {
    if (names.includes(name) || name in {})
      throw new TrunnionError("duplicate-name", "metrics", `${quote(name)} is taken`);
    if (![undefined, "peak", "mean", "last"].includes(summary)) {
      const reason = `the summary of ${quote(name)} must be "peak", "mean" or "last", not ${quote(summary)}`;
      throw new TrunnionError("invalid-value", "metrics", reason);
    }
    names.push(name);
  }
  return {
    plugins: plugins.map(([plugin]) => plugin),
    metrics: metrics.map(([metric]) => metric),
    digests: Object.fromEntries([...plugins, ...metrics].map(([entry, digest]) => [keyOf(entry), digest])),
  };
}
