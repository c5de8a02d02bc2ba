import { type Config, SLOTS } from "@trunnion/core";
import type { Command } from "commander";
import { collect, readFlagNumber } from "./arguments.js";
import { importPlugins } from "./plugin-modules.js";

/** The config flags that take a name. */
export const NAMES = ["preset", ...SLOTS] as const;
/** Those that take a number. */
export const NUMBERS = ["substeps", "dt", "threads"] as const;

/** The config flags as typed. They stay text, so that a command may take a list of values in each. */
export type ConfigFlags = { readonly [Key in (typeof NAMES | typeof NUMBERS)[number]]?: string } & {
  readonly set?: readonly string[];
  readonly plugin?: readonly string[];
};

/** The flag of a config key, such as `--broad-phase`. */
export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** Adds the flags that override a scene's config. */
export function addConfigFlags(command: Command): Command {
  return command
    .optionsGroup("Config (overrides the scene's; `trunnion list` gives the names):")
    .option("--preset <name>", "a plugin for each slot, chosen to work together")
    .option("--integrator <name>", "moves bodies under smooth forces")
    .option("--broad-phase <name>", "finds the pairs that may touch")
    .option("--narrow-phase <name>", "finds the contact points of a pair")
    .option("--solver <name>", "keeps contacts and joints")
    .option("--query <name>", "culls for ray casts and other queries")
    .option("--substeps <count>", "solver steps within one step")
    .option("--dt <seconds>", "the length of a step, such as 0.01 or 1/240")
    .option("--threads <count>", "threads that share a step")
    .option(
      "--set <key=value>",
      "a setting (sleep=false), an option of a slot (solver.iterations=8) or a field of every object of a type " +
        "(spring.damping=2); may be repeated",
      collect,
    )
    .option("--plugin <module>", "a file, folder or package that exports outside plugins; may be repeated", collect);
}

/** The config that the flags give, but for `--set`, which needs the scene. */
export async function configOf(flags: ConfigFlags): Promise<Config> {
  const config: Record<string, unknown> = {};
  for (const key of NAMES) if (flags[key] !== undefined) config[key] = flags[key];
  for (const key of NUMBERS) if (flags[key] !== undefined) config[key] = readFlagNumber(flags[key], flagOf(key));
  if (flags.plugin) config.plugins = await importPlugins(flags.plugin);
  return config as Config;
}
