/**
 * Ropes, hair and chains of bones.
 * @module strand
 */
export type { StrandDescription, StrandFields, StrandSettings } from "./description.js";
export { strand } from "./strand.js";
