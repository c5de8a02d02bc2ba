import { pathTo, TrunnionError } from "@trunnion/core";

interface Shape {
  readonly volume: number;
  readonly spread: number;
  readonly squaredSize: number;
}

/** A tetrahedron is a sliver if its spread times its squared size is above this. A regular one has 6. */
const SLIVER = 200;
/** Above this, rounding to 32 bits swamps its strain. It is then some 300 times as long as it is high. */
const UNWORKABLE = 1e5;
/** Slivers that hold more than this share of the volume are meant, as in a thin plate. */
const SLIVER_SHARE = 0.02;

const flatnessOf = ({ spread, squaredSize }: Shape): number => spread * squaredSize;

/**
 * The volume with which each element acts. A few slivers would set the substep of the whole, so none is allowed to be
 * stiffer than all the tetrahedra round one of its corners would be if they were sound. `volumes` are the points'.
 */
export function actingVolumes(
  tetrahedra: Float64Array,
  elements: readonly Shape[],
  volumes: Float64Array,
  path: string,
): number[] {
  let spare = SLIVER_SHARE * volumes.reduce((sum, volume) => sum + volume);
  const sorted = [...elements].sort((a, b) => b.spread - a.spread);
  const sound = sorted.find((element) => {
    spare -= Math.abs(element.volume);
    return spare < 0 || flatnessOf(element) < SLIVER;
  }) as Shape;
  if (flatnessOf(sound) > UNWORKABLE) {
    const index = elements.indexOf(sound);
    const reason = `tetrahedron ${index} is too flat, as is much of the mesh: use a finer one, or a cloth`;
    throw new TrunnionError("limit", pathTo(path, 4 * index), reason);
  }
  return elements.map((element, index) => {
    if (flatnessOf(element) > UNWORKABLE) return 0;
    const around = 4 * Math.min(...tetrahedra.subarray(4 * index, 4 * index + 4).map((point) => volumes[point]));
    return Math.min(Math.abs(element.volume), (around * sound.spread) / element.spread);
  });
}
