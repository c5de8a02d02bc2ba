import type { Plugin } from "trunnion/core";
import { rTree } from "./broad-phase.js";
import { magnet } from "./magnet.js";

export { magnet, rTree };

/** What `--plugin` and `trunnion conform` load. */
export default [rTree, magnet] as Plugin[];
