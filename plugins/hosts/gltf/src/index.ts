/**
 * Reads `.gltf` and `.glb` files with the KHR or OMI physics extensions as scenes, writes scenes as such files, and
 * bakes simulations into animations.
 * @module gltf
 */

export { type Baker, type BakerOptions, createBaker } from "./bake/baker.js";
export type { BakedBody, BakedChunk, BakedCollider, BakedObject, BakeFrame } from "./bake/frame.js";
export { type GltfOptions, type GltfScene, parseGltf, readGltf } from "./read.js";
export type { ReadOptions } from "./scene/build.js";
export type { BodyKeyframes } from "./scene/keyframes.js";
export type { GltfWarning } from "./warnings.js";
export type { GltfFormat } from "./write/draft-file.js";
export { type EncodeOptions, encodeGltf, type WrittenGltf } from "./write.js";
