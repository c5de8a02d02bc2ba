import { bridges } from "./bridges.js";
import { jointNet } from "./joint-net.js";
import { meshRays } from "./mesh-rays.js";
import { cylinderPile, hullPile, mixedPile, rockPile } from "./piles.js";
import { manyPyramids, pyramid } from "./pyramids.js";
import { ragdolls } from "./ragdolls.js";
import { rain } from "./rain.js";
import { raycasts } from "./raycasts.js";
import { sleepingCity } from "./sleeping-city.js";
import { cylinderTerrain, fineTerrain, terrain } from "./terrain.js";

const main = {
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

/** Other shapes and other loads, chosen for being the hardest on Trunnion. */
const further = {
  "cylinder-pile": cylinderPile,
  "cylinder-terrain": cylinderTerrain,
  "rock-pile": rockPile,
  "fine-terrain": fineTerrain,
  bridges,
  rain,
  "mesh-rays": meshRays,
};

/** The scenes that the engines race on. */
export const scenes = { ...main, ...further };

export type SceneName = keyof typeof scenes;
export const SCENES = Object.keys(main) as SceneName[];
export const FURTHER_SCENES = Object.keys(further) as SceneName[];
