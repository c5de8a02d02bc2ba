import { times } from "@trunnion/scenes";
import type { BenchBody, Course, Shape } from "./build.js";
import { body, box, capsule, cylinder, fixed, gridCell, ground, scene, sphere } from "./build.js";
import { aboveFloor, movers, none } from "./checks.js";
import { volume } from "./geometry.js";
import { Random } from "./random.js";

const SPACING = 1.1;
const LAYERS = 10;

/** A floor, and four walls round the square |x|, |z| ≤ half. */
function bin(half: number, height: number): BenchBody[] {
  const wall = (x: number, z: number): BenchBody =>
    fixed(box(x ? 1 : half, height / 2, z ? 1 : half), [x * (half + 1), height / 2, z * (half + 1)]);
  return [ground(half + 2), wall(1, 0), wall(-1, 0), wall(0, 1), wall(0, -1)];
}

/** `count` bodies fall into a bin. Each of `shapes` lies within 0.5 m of its middle. */
function pile(shapes: readonly Shape[], count: number): Course {
  return {
    generate(scale) {
      const total = Math.max(1, Math.round(count * scale));
      const side = Math.ceil(Math.sqrt(total / LAYERS));
      const random = new Random(7);
      const falling = times(total, (index) => {
        const [x, z] = gridCell(index, side, SPACING).map((centre) => centre + random.between(-0.05, 0.05));
        const y = 0.6 + SPACING * Math.floor(index / side ** 2);
        return body(shapes[Math.floor(random.between(0, shapes.length))], [x, y, z], { rotation: random.rotation() });
      });
      return scene([...bin((side * SPACING) / 2, 2 * LAYERS), ...falling]);
    },
    // A pile is wrong if it is too flat (bodies overlap) or too tall (it never fell, or burst).
    check(simulation, made) {
      const volumes = shapes.map(volume);
      const bodies = movers(simulation, made);
      const half = made.bodies[1].position[0] - 1;
      const solid = bodies.reduce((sum, { start }) => sum + volumes[shapes.indexOf(start.colliders[0].shape)], 0);
      const meanHeight = bodies.reduce((sum, { position }) => sum + position[1], 0) / bodies.length;
      const share = solid / (4 * half * half * 2 * meanHeight);
      const outside = bodies.filter(({ position: [x, , z] }) => Math.max(Math.abs(x), Math.abs(z)) > half);
      return [
        aboveFloor(simulation, made),
        none("bodies outside the bin", outside),
        { what: "solid share of the pile", value: share, limit: 0.75 },
        { what: "empty share of the pile", value: 1 - share, limit: 0.7 },
      ];
    },
  };
}

function hulls(kinds: number, fewestPoints: number): Shape[] {
  const random = new Random(3);
  return times(kinds, (kind) => {
    const [a, b, c] = [0.5, random.between(0.35, 0.5), random.between(0.35, 0.5)];
    const directions = times(fewestPoints + kind, () => random.direction());
    return { type: "hull", points: directions.map(([x, y, z]) => [a * x, b * y, c * z]) };
  });
}

/** 3,000 spheres, boxes and capsules. */
export const mixedPile = pile([sphere(0.4), box(0.28), capsule(0.25, 0.25)], 3000);

/** 1,000 convex hulls of 17 kinds, of 16 to 32 points on an ellipsoid. */
export const hullPile = pile(hulls(17, 16), 1000);

/** 600 hulls of 4 kinds, of about 80 points. */
export const rockPile = pile(hulls(4, 78), 600);

/** 1,000 drums, discs and rods. */
export const cylinderPile = pile([cylinder(0.35, 0.3), cylinder(0.45, 0.15), cylinder(0.2, 0.45)], 1000);
