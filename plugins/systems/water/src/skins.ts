import { cos, sin } from "@trunnion/core";
import { type Geometry, type Triangles, trianglesOf } from "@trunnion/shapes";

/** The closed surface of a shape, in its frame, anticlockwise as seen from outside. */
export type Skin = Triangles;

/** Round a shape, and from the pole to the equator of a ball. */
const SIDES = 20;
const RINGS = 6;

const known = new WeakMap<Geometry, Skin>();

function volumeOf({ vertices: p, indices }: Skin): number {
  let sum = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
    sum += p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]);
    sum += p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]) + p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
  }
  return sum / 6;
}

/** Turns a profile of radii and heights, from the bottom up, about Y. It is widened to have the true volume. */
function lathe(profile: readonly (readonly number[])[], volume: number): Skin {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const [ring, [radius, y]] of profile.entries()) {
    for (let side = 0; side < SIDES; side++) {
      vertices.push(radius * cos((2 * Math.PI * side) / SIDES), y, radius * sin((2 * Math.PI * side) / SIDES));
      const [a, b] = [ring * SIDES + side, ring * SIDES + ((side + 1) % SIDES)];
      if (ring === 0) continue;
      // The diagonals alternate, so that the skin has no twist for the water to turn it by.
      const [first, second] = side % 2 ? [a, b - SIDES] : [b, a - SIDES];
      if (radius > 0) indices.push(second, a, b);
      if (profile[ring - 1][0] > 0) indices.push(a - SIDES, first, b - SIDES);
    }
  }
  const skin = { vertices: Float64Array.from(vertices), indices: Uint32Array.from(indices) };
  const widening = Math.sqrt(volume / volumeOf(skin));
  return {
    vertices: skin.vertices.map((value, at) => (at % 3 === 1 ? value : value * widening)),
    indices: skin.indices,
  };
}

function capsuleProfile(radius: number, halfHeight: number): number[][] {
  const angles = Array.from({ length: RINGS + 1 }, (_, ring) => (ring * Math.PI) / (2 * RINGS));
  const lower = angles.map((angle) => [radius * sin(angle), -halfHeight - radius * cos(angle)]);
  const upper = lower.map(([out, y]) => [out, -y]).reverse();
  return [...lower, ...upper.slice(halfHeight > 0 ? 0 : 1)];
}

function outwards(skin: Skin): Skin {
  if (volumeOf(skin) < 0) skin.indices.reverse();
  return skin;
}

function build(shape: Exclude<Geometry, { type: "plane" }>): Skin {
  if (shape.type === "box" || shape.type === "hull") return trianglesOf(shape);
  if (shape.type === "sphere") return lathe(capsuleProfile(shape.radius, 0), shape.volume);
  if (!("radius" in shape)) return outwards(trianglesOf(shape));
  const { radius, halfHeight: half } = shape;
  if (shape.type === "capsule") return lathe(capsuleProfile(radius, half), shape.volume);
  const rims = shape.type === "cone" ? [-half] : [-half, half];
  return lathe([[0, -half], ...rims.map((y) => [radius, y]), [0, half]], shape.volume);
}

/** `undefined` for a shape that encloses nothing, or everything. */
export function skinOf(shape: Geometry): Skin | undefined {
  if (shape.type === "plane" || !(shape.volume > 0)) return undefined;
  if (!known.has(shape)) known.set(shape, build(shape));
  return known.get(shape);
}
