/**
 * Nodes and beams that spring, dent and break.
 * @module lattice
 */
export type {
  BeamBreak,
  LatticeBeam,
  LatticeDescription,
  LatticeFields,
  LatticeNode,
  LatticeSettings,
} from "./description.js";
export { lattice } from "./lattice.js";
