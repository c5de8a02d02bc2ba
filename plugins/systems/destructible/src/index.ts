/**
 * Bodies that break into chunks under impacts, explosions and damage.
 * @module destructible
 */
export type * from "./description.js";
export { destructible } from "./destructible.js";
