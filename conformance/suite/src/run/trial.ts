import type { Claims, Config, Kit, OptionValues, Plugin, Scene, World } from "@trunnion/core";
import { loadScene } from "@trunnion/standard";
import type { Trial } from "../check.js";

/** Several checks compare with the same plain run, or measure the same cases. */
const remembered = new WeakMap<Plugin, Map<string, unknown>>();

export class LiveTrial implements Trial {
  readonly claims: Claims;
  readonly choice: Config;
  case: unknown;
  remark: string | undefined;

  constructor(
    readonly plugin: Plugin,
    private readonly options: OptionValues,
    readonly seed: number,
    readonly limit: number,
    readonly timeLimit: number,
  ) {
    this.claims = plugin.claims ?? {};
    this.choice = this.choose(plugin);
  }

  load(scene: Scene, config?: Config, kits?: readonly Kit[]): World {
    const { plugin } = this;
    const named = plugin.slot === "system" ? {} : { [plugin.slot]: { use: plugin.name, ...this.options } };
    this.case = { ...scene, config: { preset: "reference", ...named, ...config } };
    const choice = kits ? this.choose({ ...plugin, kits: [...(plugin.kits ?? []), ...kits] }) : this.choice;
    return loadScene(scene, { preset: "reference", ...choice, ...config });
  }

  loadPartner(scene: Scene, config?: Config): World {
    return loadScene(scene, { preset: "reference", ...(this.plugin.slot === "system" ? this.choice : {}), ...config });
  }

  once<T>(key: string, make: () => T): T {
    const values = remembered.get(this.plugin) ?? new Map<string, unknown>();
    remembered.set(this.plugin, values);
    const fullKey = JSON.stringify([key, this.options, this.seed]);
    if (!values.has(fullKey)) values.set(fullKey, make());
    return values.get(fullKey) as T;
  }

  private choose(plugin: Plugin): Config {
    return plugin.slot === "system" ? { plugins: [plugin] } : { [plugin.slot]: { use: plugin, ...this.options } };
  }
}
