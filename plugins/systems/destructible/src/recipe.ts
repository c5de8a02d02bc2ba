import type { Body } from "@trunnion/core";
import { pathTo, TrunnionError } from "@trunnion/core";
import { type FracturePart, fractureFields } from "@trunnion/fracture";
import { solidsOf } from "./bodies.js";
import { type Parsed, pick, type Recipe, SETTING_FIELDS, type Settings, textOf } from "./schema.js";
import type { Storage } from "./storage.js";

/** A part has at least this share of the greatest density, since any chunk may have to move by itself. */
const LIGHTEST = 1e-3;

/** `solids` are lists of parts. */
function floorDensities(solids: readonly FracturePart[][]): void {
  const parts = solids.flat();
  const densest = parts.reduce((most, { density = 0 }) => Math.max(most, density), 0);
  for (const part of parts) part.density = Math.max(part.density ?? 0, LIGHTEST * densest) || 1;
}

export function recipeOf(description: Parsed, body: Body): Recipe {
  const { solid, pieces, voxels, state } = description;
  const isOfColliders = !solid && typeof pieces === "number" && !voxels?.counts;
  const colliders = (): FracturePart[] =>
    solidsOf(body).map(({ shape, position, rotation, scale, density }) => ({
      shape,
      position,
      rotation,
      scale,
      density,
    }));
  const parts = isOfColliders ? (state?.solid ?? colliders()) : (solid ?? []);
  // Chunks are cut from just what a snapshot would bring back.
  const recipe = JSON.parse(textOf({ solid: parts, options: pick(description, fractureFields), isOfColliders }));
  floorDensities(typeof pieces === "number" ? [recipe.solid] : recipe.options.pieces);
  return recipe;
}

/** Cuts a recipe. A refusal names the field under `path`, which is `body` if the fault is in its colliders. */
export function cutRecipe(storage: Storage, recipe: Recipe, path: string): ReturnType<Storage["prepare"]> {
  try {
    return storage.prepare(recipe);
  } catch (error) {
    if (!(error instanceof TrunnionError)) throw error;
    const field = recipe.isOfColliders && error.path.startsWith("solid") ? "body" : error.path;
    throw new TrunnionError(error.code, pathTo(path, field), error.reason);
  }
}

export function settingsOf(description: Parsed, path: string): Settings {
  const settings = pick(description, SETTING_FIELDS) as unknown as Settings;
  const levels = (description.levels?.length ?? 0) + 1;
  for (const field of ["strength", "threshold"] as const) {
    const values = settings[field];
    if (typeof values === "number" || values.length === levels) continue;
    const reason = `expected one number, or ${levels}: one for each of levels and one for the chunks`;
    throw new TrunnionError("invalid-value", pathTo(path, field), reason);
  }
  if ((settings.maxRadius ?? Infinity) < settings.minRadius) {
    throw new TrunnionError("invalid-value", pathTo(path, "maxRadius"), "must not be less than minRadius");
  }
  return { ...settings, materials: description.state?.materials };
}
