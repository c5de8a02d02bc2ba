// Node would spend longer reading the plugins that a game never uses than starting the game.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

export const loadPlugins = () => require("../plugins.js");
