// Geometry from descriptions and support functions alone. It shares no code with the kits that narrow phases use.
import { type Quat, quat, type ShapeDescription, type Vec3, vec3 } from "@trunnion/core";

/** A shape at a pose. A mesh must be convex, and a plane or a heightfield can only be the ground. */
export interface Placed {
  readonly shape: ShapeDescription;
  readonly position: Vec3;
  readonly rotation: Quat;
}

export const UPRIGHT: Quat = [0, 0, 0, 1];
export const UP: Vec3 = [0, 1, 0];

export const place = (shape: ShapeDescription, position: Vec3 = [0, 0, 0], rotation = UPRIGHT): Placed => ({
  shape,
  position,
  rotation,
});

export const opposite = (v: Vec3): Vec3 => vec3.scale(v, -1);

function ownReach(shape: ShapeDescription, direction: Vec3): number {
  const [x, y, z] = direction;
  const radial = Math.sqrt(x * x + z * z);
  let most = -Infinity;
  switch (shape.type) {
    case "sphere":
      return shape.radius;
    case "capsule":
      return shape.radius + shape.halfHeight * Math.abs(y);
    case "cylinder":
      return shape.radius * radial + shape.halfHeight * Math.abs(y);
    case "cone":
      return Math.max(shape.halfHeight * y, shape.radius * radial - shape.halfHeight * y);
    case "box":
      return vec3.dot(shape.halfExtents as Vec3, [Math.abs(x), Math.abs(y), Math.abs(z)]);
    case "hull":
      for (const point of shape.points as Vec3[]) most = Math.max(most, vec3.dot(point, direction));
      return most;
    case "mesh":
      for (let i = 0; i < shape.vertices.length; i += 3) {
        most = Math.max(most, vec3.dot(vec3.read(shape.vertices, i), direction));
      }
      return most;
    default:
      return 0;
  }
}

/** How far a shape reaches along a unit vector. */
export const reach = ({ shape, position, rotation }: Placed, direction: Vec3): number =>
  ownReach(shape, quat.unrotate(rotation, direction)) + vec3.dot(position, direction);

/** The point that reaches furthest, which is the gradient of the reach. */
export function extremePoint(placed: Placed, direction: Vec3): Vec3 {
  const nudge = 1e-6;
  const slope = (axis: Vec3): number => {
    const [ahead, behind] = [nudge, -nudge].map((step) => vec3.addScaled(direction, axis, step));
    const scaled = (v: Vec3): number => vec3.length(v) * reach(placed, vec3.unit(v));
    return (scaled(ahead) - scaled(behind)) / (2 * nudge);
  };
  return [slope([1, 0, 0]), slope([0, 1, 0]), slope([0, 0, 1])];
}

/** The gap between two shapes as seen along a direction from a to b. The greatest is their signed distance. */
export const gapAlong = (a: Placed, b: Placed, direction: Vec3): number =>
  -reach(b, opposite(direction)) - reach(a, direction);

/** Moves b along a direction until that gap is `gap`. */
export const setDown = (a: Placed, b: Placed, direction: Vec3, gap: number): Placed => ({
  ...b,
  position: vec3.addScaled(b.position, direction, gap - gapAlong(a, b, direction)),
});

const SPREAD = 64;

/** A Fibonacci lattice on the sphere. */
const DIRECTIONS = Array.from({ length: SPREAD }, (_, i): Vec3 => {
  const [y, angle] = [1 - (2 * i + 1) / SPREAD, i * Math.PI * (3 - Math.sqrt(5))];
  return [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
});

/** The direction of the greatest gap, by ever smaller steps from `start` or from the best of the whole sphere. */
export function bestDirection(a: Placed, b: Placed, refinements = 120, start?: Vec3): Vec3 {
  let [best, greatest] = start ? [start, gapAlong(a, b, start)] : [UP, -Infinity];
  for (let i = start ? 0 : -SPREAD; i < refinements; i++) {
    const step = (start ? 0.1 : 0.4) * 0.002 ** (i / refinements);
    const tried = i < 0 ? DIRECTIONS[i + SPREAD] : vec3.unit(vec3.addScaled(best, DIRECTIONS[(27 * i) % SPREAD], step));
    const gap = gapAlong(a, b, tried);
    if (gap > greatest) [best, greatest] = [tried, gap];
  }
  return best;
}

/** A lower bound of the distance from a shape to a point. */
export function outside(placed: Placed, point: Vec3, hint: Vec3): number {
  const dot = place({ type: "sphere", radius: 0 }, point);
  return Math.max(gapAlong(placed, dot, hint), gapAlong(placed, dot, bestDirection(placed, dot, 30)));
}

/** The same pose after the whole scene is turned and then moved. */
export const carried = (placed: Placed, turn: Quat, by: Vec3): Placed => ({
  shape: placed.shape,
  position: vec3.add(by, quat.rotate(turn, placed.position)),
  rotation: quat.multiply(turn, placed.rotation),
});
