import { type Claims, type Config, type Kit, type Plugin, type Scene, SLOTS, type World } from "@trunnion/core";

/** One of the five slots, or `system`. */
export type Kind = Plugin["slot"];

export const KINDS: readonly Kind[] = [...SLOTS, "system"];

/** One run of one check on one plugin. */
export interface Trial {
  readonly plugin: Plugin;
  readonly claims: Claims;
  /** Puts the plugin, with the options that were asked for, into a world and changes nothing else. */
  readonly choice: Config;
  readonly seed: number;
  readonly limit: number;
  /** Seconds. */
  readonly timeLimit: number;
  /** What a failure prints: the case that is being tried. {@link load} sets it to its scene. */
  case: unknown;
  /** What a failure says besides the figure. */
  remark: string | undefined;
  /** A world of a scene on the `reference` preset with the plugin in its slot, then `config`, and any more `kits`. */
  load(scene: Scene, config?: Config, kits?: readonly Kit[]): World;
  /** The same without the plugin, unless it is a system. */
  loadPartner(scene: Scene, config?: Config): World;
  /** What `make` gave when a check of this plugin, with these options and this seed, first asked for `key`. */
  once<T>(key: string, make: () => T): T;
}

/** A written rule, and how to measure a plugin against it. */
export interface Check {
  /** Never changes its meaning within a version of the suite. */
  readonly id: string;
  readonly kinds: readonly Kind[];
  readonly rule: string;
  /** The claim that switches it on. Without one it binds every plugin of its kinds. */
  readonly claim?: string;
  /** What the figure is, with its unit. */
  readonly measures: string;
  /** A figure above this fails, and so does one that is not a number. */
  readonly limit: number;
  measure(trial: Trial): number;
}

/** Checks for the same kinds of plugin, with ids under one prefix. */
export function checksOf(prefix: string, kinds: readonly Kind[], checks: readonly Omit<Check, "kinds">[]): Check[] {
  return checks.map((check) => ({ ...check, id: `${prefix}/${check.id}`, kinds }));
}

/** Throws, which fails the check, unless something holds that its figure rests on. */
export function demand(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Breach(otherwise);
}

/** A broken rule, as opposed to an error that the plugin threw. */
export class Breach extends Error {}
