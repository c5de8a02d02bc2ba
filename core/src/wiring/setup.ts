import { pathTo, TrunnionError } from "../errors.js";
import { isRecord } from "../input/extras.js";
import { quote, suggest } from "../input/suggest.js";
import type { Settings } from "../state/state.js";
import { type Config, type ConfigLayer, type ResolvedConfig, readConfig } from "./config.js";
import { type OptionValues, parseOptions } from "./options.js";
import { API_VERSION, type Kit, type Plugin, SLOTS, type Slot, type SlotPlugin } from "./plugin.js";

/** What an entry point knows by name. */
export interface Catalog {
  /** A search stops at its first match, so a lazy list makes only what is asked for. It is gone through many times. */
  readonly plugins?: Iterable<Plugin>;
  readonly presets?: Readonly<Record<string, Config>>;
  /** The preset of a config that names none. */
  readonly defaultPreset?: string;
  /** Kits that every world has, whatever its plugins ask for. */
  readonly kits?: readonly Kit[];
}

export interface Choice {
  readonly plugin: SlotPlugin;
  readonly options: OptionValues;
}

/** The plugins that a world runs on. */
export interface Setup {
  readonly preset: string | undefined;
  readonly slots: Readonly<Record<Slot, Choice>>;
  /** `undefined` leaves it to the solver. */
  readonly substeps: number | undefined;
  readonly threads: number;
  /** The outside plugins that it has met, latest first. */
  readonly plugins: readonly Plugin[];
}

interface Wish {
  readonly use: unknown;
  readonly options: Record<string, unknown>;
  readonly path: string;
}

const MOST_NESTED_PRESETS = 16;

export function checkPlugin(value: unknown, path: string): Plugin {
  const refuse = (reason: string): never => {
    throw new TrunnionError("invalid-plugin", path, reason);
  };
  if (!isRecord(value) || typeof value.name !== "string") return refuse(`expected a plugin, got ${quote(value)}`);
  const { name, slot, apiVersion, useClass, useFactory } = value;
  const slots = [...SLOTS, "system"];
  if (!slots.includes(slot as string)) refuse(`${quote(name)} has no slot ${quote(slot)}${suggest(slot, slots)}`);
  if (apiVersion !== API_VERSION) refuse(`${quote(name)} has apiVersion ${quote(apiVersion)}, not ${API_VERSION}`);
  if (typeof (useClass ?? useFactory) !== "function") refuse(`${quote(name)} has neither useClass nor useFactory`);
  if (slot === "system" && !isRecord(value.schema)) refuse(`the system ${quote(name)} has no schema`);
  return value as unknown as Plugin;
}

/** Outside plugins first, so that they shadow the catalog's. */
export function* knownPlugins(outside: readonly Plugin[], catalog: Catalog): Generator<Plugin> {
  yield* outside;
  yield* catalog.plugins ?? [];
}

export function findPlugin(known: Iterable<Plugin>, slot: Plugin["slot"], name: string, path: string): Plugin {
  const names: string[] = [];
  for (const plugin of known) {
    if (plugin.slot !== slot) continue;
    if (plugin.name === name) return plugin;
    names.push(plugin.name);
  }
  throw new TrunnionError("unknown-name", path, `no ${slot} is named ${quote(name)}${suggest(name, names.sort())}`);
}

function includes(known: Iterable<Plugin>, wanted: Plugin): boolean {
  for (const plugin of known) if (plugin === wanted) return true;
  return false;
}

/** Merges configs. Names are looked up at the end, so that a choice that is overridden need not be known. */
class Merger {
  preset: string | undefined;
  wishes: Partial<Record<Slot, Wish>> = {};
  substeps: number | undefined;
  threads = 1;
  plugins: Plugin[] = [];
  readonly settings: Partial<Settings> = {};

  constructor(private readonly catalog: Catalog) {}

  merge(layer: ConfigLayer, depth = 0): void {
    if (layer.preset !== undefined) this.startFrom(layer.preset, pathTo(layer.path, "preset"), depth);
    for (const [index, plugin] of (layer.plugins ?? []).entries()) {
      this.meet(checkPlugin(plugin, pathTo(pathTo(layer.path, "plugins"), index)));
    }
    for (const slot of SLOTS) {
      const choice = layer[slot];
      if (choice !== undefined) this.wish(slot, choice, pathTo(layer.path, slot));
    }
    this.substeps = layer.substeps ?? this.substeps;
    this.threads = layer.threads ?? this.threads;
    // Adding zero turns -0 into 0, which is all that JSON can keep.
    if (layer.gravity) this.settings.gravity = [layer.gravity[0] + 0, layer.gravity[1] + 0, layer.gravity[2] + 0];
    if (layer.dt !== undefined) this.settings.dt = layer.dt;
    if (layer.sleep !== undefined) this.settings.sleep = layer.sleep;
  }

  startFrom(preset: string | Record<string, unknown>, path: string, depth: number): void {
    const { presets = {} } = this.catalog;
    if (typeof preset === "string" && !Object.hasOwn(presets, preset)) {
      const reason = `no preset is named ${quote(preset)}${suggest(preset, Object.keys(presets))}`;
      throw new TrunnionError("unknown-name", path, reason);
    }
    if (depth > MOST_NESTED_PRESETS) throw new TrunnionError("limit", path, "presets are nested too deeply");
    this.wishes = {};
    this.substeps = undefined;
    this.merge(readConfig(typeof preset === "string" ? presets[preset] : preset, path), depth + 1);
    this.preset = typeof preset === "string" ? preset : undefined;
  }

  resolve(slot: Slot): Choice {
    const wish = this.wishes[slot];
    if (wish?.use === undefined) throw new TrunnionError("invalid-value", slot, "needs a plugin or a preset");
    const { use, path } = wish;
    const known = (): Iterable<Plugin> => knownPlugins(this.plugins, this.catalog);
    const plugin = typeof use === "string" ? findPlugin(known(), slot, use, path) : checkPlugin(use, path);
    if (plugin.slot !== slot) {
      throw new TrunnionError("invalid-plugin", path, `${quote(plugin.name)} is for the slot ${plugin.slot}`);
    }
    if (!includes(known(), plugin)) this.meet(plugin);
    return { plugin, options: parseOptions(plugin.options ?? {}, wish.options, path) };
  }

  private meet(plugin: Plugin): void {
    this.plugins = [plugin, ...this.plugins.filter(({ slot, name }) => slot !== plugin.slot || name !== plugin.name)];
  }

  private wish(slot: Slot, choice: string | Record<string, unknown>, path: string): void {
    const { use, ...options } = typeof choice === "string" || "slot" in choice ? { use: choice } : choice;
    const before = this.wishes[slot];
    this.wishes[slot] =
      use === undefined
        ? { use: before?.use, options: { ...before?.options, ...options }, path }
        : { use, options, path };
    if (slot === "solver" && use !== undefined) this.substeps = undefined;
  }
}

/** The setup and the settings that `layers` make of `base`, or else of the catalog's default. Changes nothing. */
export function resolveSetup(
  catalog: Catalog,
  base: Setup | undefined,
  layers: readonly ConfigLayer[],
): { setup: Setup; settings: Partial<Settings> } {
  const merger = new Merger(catalog);
  if (base) {
    const { preset, substeps, threads, plugins } = base;
    Object.assign(merger, { preset, substeps, threads, plugins: [...plugins] });
    for (const slot of SLOTS) {
      merger.wishes[slot] = { use: base.slots[slot].plugin, options: base.slots[slot].options, path: slot };
    }
  } else if (catalog.defaultPreset) merger.startFrom(catalog.defaultPreset, "preset", 0);
  for (const [index, layer] of layers.entries()) {
    const overridden = layers.slice(index + 1).some((later) => later.preset !== undefined);
    merger.merge(overridden ? { ...layer, preset: undefined } : layer);
  }
  const slots = Object.fromEntries(SLOTS.map((slot) => [slot, merger.resolve(slot)])) as Setup["slots"];
  const { preset, substeps, threads, plugins, settings } = merger;
  return { setup: { preset, slots, substeps, threads, plugins }, settings };
}

export function substepsOf(setup: Setup): number {
  return setup.substeps ?? setup.slots.solver.plugin.substeps ?? 1;
}

export function describeSetup(setup: Setup, settings: Settings): ResolvedConfig {
  const slots = SLOTS.map((slot) => [slot, { use: setup.slots[slot].plugin.name, ...setup.slots[slot].options }]);
  return {
    ...(setup.preset === undefined ? {} : { preset: setup.preset }),
    ...Object.fromEntries(slots),
    substeps: substepsOf(setup),
    threads: setup.threads,
    ...settings,
    gravity: [...settings.gravity],
  };
}
