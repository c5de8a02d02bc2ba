import { jointNet } from "./joint-net.js";
import { hullPile, mixedPile } from "./piles.js";
import { manyPyramids, pyramid } from "./pyramids.js";
import { ragdolls } from "./ragdolls.js";
import { raycasts } from "./raycasts.js";
import { sleepingCity } from "./sleeping-city.js";
import { terrain } from "./terrain.js";

/** The scenes that the engines race on. */
export const scenes = {
  pyramid,
  "many-pyramids": manyPyramids,
  "mixed-pile": mixedPile,
  "hull-pile": hullPile,
  terrain,
  ragdolls,
  "joint-net": jointNet,
  "sleeping-city": sleepingCity,
  raycasts,
};

export type SceneName = keyof typeof scenes;
export const SCENES = Object.keys(scenes) as SceneName[];
