/**
 * Bodies that ring when struck, by modal analysis.
 * @module sound
 */
export type { SoundDescription, SoundFields, SoundMaterial, SoundMaterialName, SoundSettings } from "./description.js";
export { SOUND_MATERIALS } from "./description.js";
export { sound } from "./sound.js";
