/**
 * Point masses that are born, fly and die.
 * @module emitter
 */
export type {
  EmitterBurst,
  EmitterDescription,
  EmitterFields,
  EmitterFlow,
  EmitterSettings,
  StuckPoints,
} from "./description.js";
export { emitter } from "./emitter.js";
