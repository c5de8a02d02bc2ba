/**
 * What the built-in plugins share, for outside ones to build on.
 * @module kits
 */
export * from "@trunnion/collision";
export * from "@trunnion/elasticity";
export * from "@trunnion/fracture";
export * from "@trunnion/grids";
export * from "@trunnion/joints";
export * from "@trunnion/particles";
export * from "@trunnion/points";
export * from "@trunnion/shapes";
export * from "@trunnion/simd";
export * from "@trunnion/trees";
