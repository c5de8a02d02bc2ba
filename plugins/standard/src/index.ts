/**
 * Trunnion, with every built-in plugin and preset known by name.
 * @module trunnion
 */
import { collisionKits } from "@trunnion/collision";
import { type Config, createEngine, type Plugin, type PluginInfo, type Scene, SLOTS, type World } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import * as builtIn from "./plugins.js";
import * as builtInPresets from "./presets.js";

export type * from "@trunnion/core";
export { inject, injectable, LIMITS, startThreads, TrunnionError } from "@trunnion/core";
export { fitBox, fitCapsule, fitKDop, fitOrientedBox, fitSphere } from "@trunnion/shapes";

/** The built-in presets, by name. */
export const presets: Readonly<Record<string, Config>> = { ...builtInPresets };

const ORDER: readonly string[] = [...SLOTS, "system"];

/** The built-in plugins as values, by slot and then by name. */
export const builtInPlugins: readonly Plugin[] = (Object.values(builtIn) as (Plugin | Config)[])
  .filter((value): value is Plugin => "slot" in value)
  .sort((a, b) => ORDER.indexOf(a.slot) - ORDER.indexOf(b.slot) || (a.name < b.name ? -1 : 1));

const engine = createEngine({
  plugins: builtInPlugins,
  presets,
  defaultPreset: "game",
  kits: [...collisionKits, jointKit],
});

/** Makes an empty world. */
export function createWorld(config?: Config): World {
  return engine.createWorld(config);
}

/** Makes a world of a scene. `config` overrides the scene's own. */
export function loadScene(scene: Scene, config?: Config): World {
  return engine.loadScene(scene, config);
}

/** The built-in plugins, by slot and then by name. */
export function listPlugins(): PluginInfo[] {
  return engine.listPlugins();
}
