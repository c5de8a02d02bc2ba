import * as v from "valibot";
import { LIMITS } from "../constants.js";
import { TrunnionError } from "../errors.js";
import type { Vec3Like } from "../input/descriptions.js";
import { settingFields } from "../input/entries.js";
import { isRecord } from "../input/extras.js";
import { fields, parse, readerSchema } from "../input/schema.js";
import { quote } from "../input/suggest.js";
import type { Vec3 } from "../math/vector.js";
import type { OptionValues } from "./options.js";
import type { Plugin, Slot, SlotPlugin } from "./plugin.js";

/** A plugin by name or by value, alone or with options. Options without `use` change those of the present plugin. */
export type SlotChoice<K extends Slot = Slot> =
  string | SlotPlugin<K> | { readonly use?: string | SlotPlugin<K>; readonly [option: string]: unknown };

/**
 * What a world runs on. Configs merge by key. Naming a slot resets its options, naming a solver also `substeps`, and
 * naming a preset all five slots and `substeps`. Keys in the same config win.
 */
export interface Config {
  /** A config to start from, by name or by value. [`game`] */
  preset?: string | Config;
  integrator?: SlotChoice<"integrator">;
  broadPhase?: SlotChoice<"broadPhase">;
  narrowPhase?: SlotChoice<"narrowPhase">;
  solver?: SlotChoice<"solver">;
  query?: SlotChoice<"query">;
  /** [the solver's own choice] */
  substeps?: number;
  /** Results are the same with any number. A page must await `startThreads` first. [1] */
  threads?: number;
  /** Outside plugins, so that names can refer to them. They shadow built-in ones. */
  plugins?: readonly Plugin[];
  /** m/s². [0, -9.81, 0] */
  gravity?: Vec3Like;
  /** The length of a step (s). [1/60] */
  dt?: number;
  /** Whether bodies at rest fall asleep. [true] */
  sleep?: boolean;
}

/** A config with every choice made, as plain JSON. */
export type ResolvedConfig = Record<Slot, { use: string } & OptionValues> & {
  /** The preset that it started from, if that has a name. */
  preset?: string;
  substeps: number;
  threads: number;
  gravity: Vec3;
  dt: number;
  sleep: boolean;
};

const nameOrValue = v.optional(
  readerSchema<unknown, string | Record<string, unknown>>(
    (value, path) => {
      if (typeof value === "string" || isRecord(value)) return value;
      throw new TrunnionError("invalid-value", path, `expected a name or an object, got ${quote(value)}`);
    },
    { type: ["string", "object"] },
  ),
);

export const configFields = {
  preset: nameOrValue,
  integrator: nameOrValue,
  broadPhase: nameOrValue,
  narrowPhase: nameOrValue,
  solver: nameOrValue,
  query: nameOrValue,
  substeps: v.optional(fields.integer(1, LIMITS.substeps)),
  threads: v.optional(fields.integer(1, LIMITS.threads)),
  plugins: v.optional(v.array(v.unknown())),
  ...settingFields,
};

const configSchema = v.strictObject(configFields);

/** A config whose form has been checked, and the path by which its user knows it. */
export type ConfigLayer = v.InferOutput<typeof configSchema> & { readonly path: string };

export function readConfig(config: unknown, path: string): ConfigLayer {
  if (!isRecord(config)) {
    throw new TrunnionError("invalid-value", path || "config", `expected a config, got ${quote(config)}`);
  }
  return { ...parse(configSchema, config, path), path };
}
