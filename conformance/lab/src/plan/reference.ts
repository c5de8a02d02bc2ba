import { type Config, LIMITS, type Plugin, type ResolvedConfig } from "@trunnion/core";
import { resolveConfig, type Variant } from "./variants.js";

/** How many times shorter than the shortest of the runs its steps are, and at least its substeps. */
export const FINER = { steps: 8, substeps: 4 };

/** Variants that differ in their objects' fields or in gravity simulate different things, so each group has its own. */
export function groupByPhysics(variants: readonly Variant[]): Variant[][] {
  const groups: Variant[][] = [];
  for (const variant of variants) {
    const isAlike = ([{ scene, config }]: Variant[]): boolean =>
      scene === variant.scene && String(config.gravity) === String(variant.config.gravity);
    const group = groups.find(isAlike);
    if (group) group.push(variant);
    else groups.push([variant]);
  }
  return groups;
}

/** The scene's own plugins, which favour no run, with an integrator of order 4 and much shorter steps. */
export function finerConfig(group: readonly Variant[], plugins: readonly Plugin[], overrides: Config): ResolvedConfig {
  const [{ scene, config }] = group;
  const dt = overrides.dt ?? Math.min(...group.map(({ config }) => config.dt)) / FINER.steps;
  const h = Math.min(...group.map(({ config }) => config.dt / config.substeps)) / FINER.substeps;
  const wish = { integrator: "rk4", gravity: config.gravity, sleep: false, threads: 1, dt, ...overrides };
  const own = resolveConfig(scene, plugins, wish);
  const substeps = Math.min(Math.max(own.substeps, Math.ceil(dt / h - 1e-9)), LIMITS.substeps);
  return { ...own, substeps: overrides.substeps ?? substeps };
}
