import type { Config, Plugin, PluginInfo, ResolvedConfig, Scene, Slot } from "@trunnion/core";
import { API_VERSION, quote, SLOTS, suggest, TrunnionError } from "@trunnion/core";
import { listPlugins, loadScene } from "@trunnion/standard";
import { LAB_LIMITS, type Options } from "./options.js";

/** One combination of values. */
export interface Variant {
  /** Of the settings that vary. */
  readonly values: Readonly<Record<string, unknown>>;
  /** The same object for all variants whose objects have the same fields. */
  readonly scene: Scene;
  readonly config: ResolvedConfig;
}

type Setting = readonly [key: string, value: unknown];

const isSlot = (name: string): name is Slot => SLOTS.some((slot) => slot === name);
const isOption = ([key]: Setting): boolean => key.includes(".") && isSlot(key.split(".")[0]);
const isField = (setting: Setting): boolean => setting[0].includes(".") && !isOption(setting);

/** `solver.iterations` as `solver` and `iterations`. */
const split = (key: string): [string, string] => [key.slice(0, key.indexOf(".")), key.slice(key.indexOf(".") + 1)];

/** It has every method that a slot may ask for. */
const IDLE = new Proxy({}, { get: () => () => {} });

/** A plugin that has its name and options, and runs none of its code: that is for a thread that can be stopped. */
const inert = (plugin: Plugin | PluginInfo): Plugin =>
  ({ apiVersion: API_VERSION, ...plugin, kits: [], useClass: undefined, useFactory: () => IDLE }) as unknown as Plugin;

const withInertSlots = (plugins: readonly Plugin[]): Plugin[] =>
  plugins.map((plugin) => (plugin.slot === "system" ? plugin : inert(plugin)));

/** Merges configs over a scene's own. A pairing that cannot work is left for its run to refuse. */
export function resolveConfig(scene: Scene, plugins: readonly Plugin[], ...layers: Config[]): ResolvedConfig {
  const { version, gravity, dt, sleep, config } = scene;
  const known = withInertSlots([...(listPlugins().filter(({ slot }) => slot !== "system") as Plugin[]), ...plugins]);
  const resolve = (shadows: Plugin[]): ResolvedConfig => {
    const world = loadScene({ version, gravity, dt, sleep, config }, { ...layers[0], plugins: shadows });
    for (const layer of layers.slice(1)) world.configure(layer);
    const resolved = world.config;
    world.dispose();
    return resolved;
  };
  try {
    return resolve(withInertSlots(plugins));
  } catch (error) {
    if (error instanceof TrunnionError && error.code === "unsupported") return resolve(known);
    throw error;
  }
}

function combine(vary: Options["vary"]): Setting[][] {
  const count = Object.values(vary).reduce((product, values) => product * values.length, 1);
  if (count > LAB_LIMITS.runs) {
    throw new TrunnionError("limit", "", `the values make ${count} runs; the limit is ${LAB_LIMITS.runs}`);
  }
  return Object.entries(vary).reduce<Setting[][]>(
    (combinations, [key, values]) =>
      combinations.flatMap((earlier) => values.map((value): Setting[] => [...earlier, [key, value]])),
    [[]],
  );
}

function withFields(scene: Scene, settings: readonly Setting[]): Scene {
  let { objects = [] } = scene;
  for (const [key, value] of settings) {
    const [target, field] = split(key);
    if (!objects.some(({ type }) => type === target)) {
      const hint = suggest(target, [...SLOTS, ...objects.map(({ type }) => type)]);
      const reason = `${quote(target)} is neither a slot nor the type of an object in the scene${hint}`;
      throw new TrunnionError("unknown-name", key, reason);
    }
    objects = objects.map((object) => (object.type === target ? { ...object, [field]: value } : object));
  }
  return { ...scene, objects };
}

/** Loads it once here, so that a fault in it is bad input and not a row for each run. */
function checkScene(scene: Scene, plugins: readonly Plugin[]): Scene {
  loadScene({ ...scene, config: undefined }, { plugins: plugins.filter(({ slot }) => slot === "system") }).dispose();
  return scene;
}

/** Every distinct combination. An option applies to the plugins that have it, and is refused if none does. */
export function planVariants(scene: Scene, { vary, config }: Options, plugins: readonly Plugin[]): Variant[] {
  const combinations = combine(vary);
  const scenes = new Map([["[]", checkScene(scene, plugins)]]);
  const variants = new Map<string, Variant>();
  const unused = new Map(combinations[0].filter(isOption).map(([key]) => [key, new Set<string>()]));
  for (const settings of combinations) {
    const chosen = Object.fromEntries(settings.filter(([key]) => !key.includes(".")));
    const layers: Config[] = [{ sleep: false, ...config, ...chosen }];
    const plain = resolveConfig(scene, plugins, ...layers);
    const applied = settings.filter((setting) => {
      if (!isOption(setting)) return true;
      const [slot, option] = split(setting[0]) as [Slot, string];
      const { use: _, ...options } = plain[slot];
      for (const name of Object.keys(options)) unused.get(setting[0])?.add(name);
      if (!Object.hasOwn(options, option)) return false;
      unused.delete(setting[0]);
      layers.push({ [slot]: { [option]: setting[1] } });
      return true;
    });
    const fields = JSON.stringify(settings.filter(isField));
    const own = scenes.get(fields) ?? checkScene(withFields(scene, settings.filter(isField)), plugins);
    scenes.set(fields, own);
    const values = Object.fromEntries(applied.filter(([key]) => vary[key].length > 1));
    const resolved = layers.length > 1 ? resolveConfig(scene, plugins, ...layers) : plain;
    variants.set(JSON.stringify(values), { values, scene: own, config: resolved });
  }
  for (const [key, known] of unused) {
    const [slot, option] = split(key);
    throw new TrunnionError("unknown-key", key, `no ${slot} here has this option${suggest(option, [...known])}`);
  }
  return [...variants.values()];
}
