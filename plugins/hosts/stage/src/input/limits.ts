/** What a stage may hold. More is refused at once. */
export const STAGE_LIMITS = {
  /** With all copies. */
  objects: 200_000,
  simulations: 100,
  frames: 1_000_000,
  stepsInFrame: 10_000,
  /** Of parents above an object. */
  parents: 100,
  /** Of arrays and objects in a description. */
  nesting: 100,
  /** Of the poses in one simulation's cache, and of a cache file. */
  cacheBytes: 2_000_000_000,
} as const;
