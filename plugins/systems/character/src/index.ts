/**
 * A kinematic character controller: it walks, climbs steps, jumps, pushes and rides platforms.
 * @module character
 */
export { character } from "./character.js";
export type { CharacterDescription, CharacterFields, CharacterHit, CharacterShape } from "./description.js";
