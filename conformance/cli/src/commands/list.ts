import { type Option, type PluginInfo, type ResolvedConfig, SLOTS } from "@trunnion/core";
import { examples } from "@trunnion/scenes";
import { createWorld, listPlugins, presets } from "@trunnion/standard";
import type { Command } from "commander";
import { collect } from "../input/arguments.js";
import { importPlugins } from "../input/plugin-modules.js";
import { printJson } from "../output/print.js";
import { printTable } from "../output/table.js";

const KINDS: readonly string[] = [...SLOTS, "system"];
const TEXT_WIDTH = 72;

async function findPlugins(modules: readonly string[]): Promise<PluginInfo[]> {
  const outside = (await importPlugins(modules)).map(({ slot, name, description = "", claims = {}, options = {} }) => ({
    slot,
    name,
    description,
    claims,
    options,
  }));
  const isShadowed = ({ slot, name }: PluginInfo): boolean =>
    outside.some((plugin) => plugin.slot === slot && plugin.name === name);
  const plugins: PluginInfo[] = [...listPlugins().filter((plugin) => !isShadowed(plugin)), ...outside];
  return plugins.sort((a, b) => KINDS.indexOf(a.slot) - KINDS.indexOf(b.slot));
}

function describeOption([name, option]: [string, Option]): string {
  const choices = "choices" in option ? ` (${option.choices.join(", ")})` : "";
  return `- ${name}=${option.default}${choices}: ${option.description}`;
}

function describeClaim([name, value]: [string, number | boolean]): string {
  if (typeof value === "number") return `${name} ${Number(value.toPrecision(4))}`;
  return value ? name : `not ${name}`;
}

function describePlugin({ description, claims, options }: PluginInfo): string[] {
  const claimed = Object.entries(claims).map(describeClaim).join(", ");
  return [description, claimed && `Claims: ${claimed}.`, ...Object.entries(options).map(describeOption)].filter(
    Boolean,
  );
}

function describeConfig(config: ResolvedConfig): string[] {
  const choices = SLOTS.map((slot) => {
    const { use, ...options } = config[slot];
    return [`${slot}: ${use}`, ...Object.entries(options).map(([name, value]) => `${name}=${value}`)].join(" ");
  });
  return [...choices, `substeps: ${config.substeps}`];
}

async function list(flags: { json?: boolean; plugin?: string[] }): Promise<void> {
  const plugins = await findPlugins(flags.plugin ?? []);
  const configs = Object.keys(presets).map((name) => ({ name, config: createWorld({ preset: name }).config }));
  if (flags.json) {
    printJson({
      plugins,
      presets: configs,
      examples: examples.map(({ name, description }) => ({ name, description })),
    });
    return;
  }
  await printTable(
    [{ title: "slot" }, { title: "plugin" }, { title: "method, and options with their defaults", width: TEXT_WIDTH }],
    plugins.map((plugin) => [plugin.slot, plugin.name, describePlugin(plugin)]),
  );
  await printTable(
    [{ title: "preset" }, { title: "config", width: TEXT_WIDTH }],
    configs.map(({ name, config }) => [name, describeConfig(config)]),
  );
  await printTable(
    [{ title: "example" }, { title: "shows", width: TEXT_WIDTH }],
    examples.map(({ name, description }) => [name, description]),
  );
}

/** Adds `trunnion list`. */
export function addList(program: Command): void {
  program
    .command("list")
    .description("list the plugins, presets and examples")
    .option("--plugin <module>", "also list the plugins of a file, folder or package; may be repeated", collect)
    .option("--json", "print one JSON document")
    .action(list);
}
