import * as plugins from "./plugins.js";

/** The entry `trunnion/plugins`. In the package Node reads it only at the first call: see `.config/loaders`. */
export const loadPlugins = (): typeof plugins => plugins;
