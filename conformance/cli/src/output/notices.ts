import type { Config, World } from "@trunnion/core";
import { ExitStatus } from "../exit-status.js";
import { flagOf } from "../input/config-flags.js";
import { printNotice } from "./print.js";

const LONGEST_LABEL = 32;

interface Labelled {
  readonly name?: string;
  readonly id: number;
}

/** A body that has diverged, and when. */
export interface Divergence {
  readonly body: Labelled;
  readonly time: number;
}

export function labelOf({ name, id }: Labelled): string {
  if (!name) return `#${id}`;
  return name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
}

/** For `--json`. */
export const describeDivergence = ({ body, time }: Divergence): object => ({
  name: body.name ?? null,
  id: body.id,
  time,
});

/** Names the first, and makes the command fail. */
export function reportDivergence(diverged: readonly Divergence[]): void {
  if (diverged.length === 0) return;
  const [{ body, time }] = diverged;
  const others = diverged.length > 1 ? `, and ${diverged.length - 1} more from then on` : "";
  printNotice(`error: body ${labelOf(body)} diverged at ${Number(time.toPrecision(6))} s${others}`);
  process.exitCode = ExitStatus.failed;
}

export function noteUnusedPlugins(world: World, { plugins = [] }: Config): void {
  for (const { slot, name } of plugins) {
    if (slot === "system" || plugins.some((other) => other.name === world.config[slot].use)) continue;
    printNotice(`note: the plugin "${name}" is loaded but not in use; choose it with ${flagOf(slot)} ${name}`);
  }
}
