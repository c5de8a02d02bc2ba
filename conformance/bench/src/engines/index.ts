import type { Engine } from "./simulation.js";

/** Importing one starts it. Each runs at its default settings, on one thread. */
const modules = {
  trunnion: () => import("./trunnion.js"),
  "rapier-simd": () => import("./rapier.js"),
  "jolt-simd": () => import("./jolt.js"),
  havok: () => import("./havok.js"),
  physx: () => import("./physx.js"),
  crashcat: () => import("./crashcat.js"),
  cannon: () => import("./cannon.js"),
};

export type EngineName = keyof typeof modules;
export const ENGINES = Object.keys(modules) as EngineName[];

export const startEngine = async (name: EngineName): Promise<Engine> => (await modules[name]()).engine;
