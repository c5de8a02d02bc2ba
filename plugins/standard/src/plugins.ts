/**
 * Each built-in plugin and preset as a value. With `trunnion/core`, a bundle holds only those that it imports.
 * @module plugins
 */

export { avbd } from "@trunnion/avbd";
export { bruteForceBroadPhase } from "@trunnion/brute-force-broad-phase";
export { bruteForceQuery } from "@trunnion/brute-force-query";
export { bsp } from "@trunnion/bsp";
export { bvh } from "@trunnion/bvh";
export * from "@trunnion/character";
export * from "@trunnion/cloth";
export * from "@trunnion/destructible";
export * from "@trunnion/emitter";
export { explicitEuler, implicitEuler, semiImplicitEuler } from "@trunnion/euler";
export * from "@trunnion/field";
export * from "@trunnion/flock";
export { gjk } from "@trunnion/gjk";
export { grid } from "@trunnion/grid";
export { hybrid } from "@trunnion/hybrid";
export { impulses } from "@trunnion/impulses";
export * from "@trunnion/lattice";
export { type LcpSolver, type LcpTally, lcp } from "@trunnion/lcp";
export * from "@trunnion/liquid";
export { octree } from "@trunnion/octree";
export { pbd } from "@trunnion/pbd";
export { penalty } from "@trunnion/penalty";
export * from "@trunnion/ragdoll";
export { improvedEuler, midpoint, rk4 } from "@trunnion/runge-kutta";
export * from "@trunnion/sand";
export { sap } from "@trunnion/sap";
export { sat } from "@trunnion/sat";
export * from "@trunnion/smoke";
export * from "@trunnion/soft-body";
export { softStep } from "@trunnion/soft-step";
export * from "@trunnion/sound";
export * from "@trunnion/spring";
export * from "@trunnion/strand";
export { treeQuery } from "@trunnion/tree-query";
export * from "@trunnion/vehicle";
export { leapfrog, velocityVerlet, verlet } from "@trunnion/verlet";
export * from "@trunnion/water";
export { xpbd } from "@trunnion/xpbd";
export * from "./presets.js";
