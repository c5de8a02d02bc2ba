import type { Vec3 } from "@trunnion/core";
import { type BulkRegion, hashedUniform } from "@trunnion/particles";

/** A grain's diameter in spacings. Grains then fill 57% of a volume, as rough balls do that have been poured. */
export const DIAMETER = 1.03;

/** Grains are shifted by up to this many spacings, and then pushed apart in so many sweeps. */
const SHAKE = 0.45;
const SWEEPS = 24;
/** Each push is this share of an overlap. Above a half, it speeds the sweeps up. */
const PUSH = 0.7;

/** The 13 cells round one that come after it. */
const LATER = Array.from({ length: 13 }, (_, i) => [1, 3, 9].map((stride) => (Math.floor((i + 14) / stride) % 3) - 1));

/** Pushes apart the pairs of grains whose cells are an offset apart. */
function separate(positions: Float64Array, [nx, ny, nz]: Vec3, [dx, dy, dz]: number[], diameter: number): void {
  const step = 3 * (dx + nx * (dy + ny * dz));
  for (let k = 0; k < nz - dz; k++) {
    for (let j = Math.max(0, -dy); j < Math.min(ny, ny - dy); j++) {
      const row = nx * (j + ny * k);
      for (let a = 3 * (row + Math.max(0, -dx)), end = 3 * (row + Math.min(nx, nx - dx)); a < end; a += 3) {
        const x = positions[a + step] - positions[a];
        const y = positions[a + step + 1] - positions[a + 1];
        const z = positions[a + step + 2] - positions[a + 2];
        const square = x * x + y * y + z * z;
        if (square >= diameter * diameter || square === 0) continue;
        const share = PUSH * (diameter / Math.sqrt(square) - 1);
        positions[a] -= share * x;
        positions[a + 1] -= share * y;
        positions[a + 2] -= share * z;
        positions[a + step] += share * x;
        positions[a + step + 1] += share * y;
        positions[a + step + 2] += share * z;
      }
    }
  }
}

/** Turns a lattice into a random packing of its region. Balls on a lattice would stand in columns. */
export function pack(positions: Float64Array, counts: Vec3, { min, max }: BulkRegion<Vec3>, spacing: number): void {
  const diameter = DIAMETER * spacing;
  for (let i = 0; i < positions.length; i++) positions[i] += SHAKE * spacing * (2 * hashedUniform(0, i, 0) - 1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const offset of LATER) separate(positions, counts, offset, diameter);
    for (let axis = 0; axis < 3; axis++) {
      const margin = Math.min(diameter, max[axis] - min[axis]) / 2;
      const [low, high] = [min[axis] + margin, max[axis] - margin];
      for (let i = axis; i < positions.length; i += 3) positions[i] = Math.min(Math.max(positions[i], low), high);
    }
  }
}
