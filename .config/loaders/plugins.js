import * as plugins from "../plugins.js";

export const loadPlugins = () => plugins;
