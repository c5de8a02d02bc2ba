/** Triangles that meet at an angle whose sine is below this count as coplanar (0.57°). */
const FLAT_SINE = 0.01;

/** The sides of a triangle from which one of its edges stands out. */
export const Exposed = { front: 1, back: 8, both: 9 } as const;

/**
 * The sides from which edge `k` of a triangle stands out, given the far corner, at `points[apex]`, of one other
 * triangle on that edge. Shifted left by `k`, the front's bit falls in the low three bits and the back's in the next.
 */
export function exposure(
  corners: Float64Array,
  normal: Float64Array,
  k: number,
  points: Float64Array,
  apex: number,
): number {
  const tail = 3 * k;
  const head = k === 2 ? 0 : tail + 3;
  const ex = corners[head] - corners[tail];
  const ey = corners[head + 1] - corners[tail + 1];
  const ez = corners[head + 2] - corners[tail + 2];
  const x = points[apex] - corners[tail];
  const y = points[apex + 1] - corners[tail + 1];
  const z = points[apex + 2] - corners[tail + 2];
  const nx = normal[0];
  const ny = normal[1];
  const nz = normal[2];
  // Where the apex lies round the edge, both times the edge's length.
  const up = (x * nx + y * ny + z * nz) * Math.sqrt(ex * ex + ey * ey + ez * ez);
  const beyond = x * (ey * nz - ez * ny) + y * (ez * nx - ex * nz) + z * (ex * ny - ey * nx);
  if (Math.abs(up) > FLAT_SINE * Math.abs(beyond)) return up < 0 ? Exposed.front : Exposed.back;
  return beyond > 0 ? 0 : Exposed.both;
}
