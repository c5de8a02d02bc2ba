/**
 * The scenes that the command line knows by name.
 * @module scenes
 */
import { bridge } from "./bridge.js";
import { cradle } from "./cradle.js";
import { dominoes } from "./dominoes.js";
import { drop } from "./drop.js";
import { everything } from "./everything.js";
import { gears } from "./gears.js";
import { orbit } from "./orbit.js";
import type { Controls, Example } from "./parts.js";
import { pyramid, stack } from "./stacks.js";
import { tHandle } from "./t-handle.js";
import { terrain } from "./terrain.js";

export { times } from "./parts.js";
export type { Controls, Example };

/** The built-in examples. */
export const examples: readonly Example[] = [
  drop,
  stack,
  pyramid,
  cradle,
  bridge,
  dominoes,
  gears,
  orbit,
  tHandle,
  terrain,
  everything,
];
