import { type Vec3, vec3 } from "@trunnion/core";
import { times } from "@trunnion/scenes";
import { type BenchScene, box, type Course, capsule, fixed, gridCell, scene, sphere } from "./build.js";
import { exactRaycast } from "./geometry.js";
import { Random } from "./random.js";

const SHAPES = [sphere(0.9), box(0.7, 0.5, 0.6), capsule(0.5, 0.6)];
const SPACING = 4;
const REACH = 50;
const CHECKED_RAYS = 300;

function cellCentre(index: number, count: number): Vec3 {
  const side = Math.ceil(Math.cbrt(count));
  const [x, z] = gridCell(index, side, SPACING);
  return [x, SPACING * Math.floor(index / side ** 2), z];
}

/** Two for each shape. They start on the corners of cells, which no shape reaches. */
function createRays({ bodies: { length } }: BenchScene): { origin: Vec3; direction: Vec3 }[] {
  const random = new Random(9);
  return times(2 * length, () => ({
    origin: vec3.addScaled(cellCentre(Math.floor(random.between(0, length)), length), [1, 1, 1], SPACING / 2),
    direction: random.direction(),
  }));
}

/** 10,000 closest-hit rays of 50 m in each step, through 5,000 static spheres, boxes and capsules. */
export const raycasts: Course = {
  warmup: 20,
  steps: 40,
  generate(scale) {
    const count = Math.max(8, Math.round(5000 * scale));
    const random = new Random(5);
    const place = (index: number): Vec3 => vec3.add(cellCentre(index, count), random.within(1));
    return scene(times(count, (i) => fixed(SHAPES[i % SHAPES.length], place(i), { rotation: random.rotation() })));
  },
  eachStep(simulation, made) {
    const rays = createRays(made);
    const hits = new Float64Array(rays.length);
    return () => {
      for (let i = 0; i < rays.length; i++)
        hits[i] = simulation.raycast(rays[i].origin, rays[i].direction, REACH) ?? -1;
    };
  },
  check(simulation, made) {
    const rays = createRays(made).slice(0, CHECKED_RAYS);
    const wrong = rays.filter(({ origin, direction }) => {
      const exact = exactRaycast(made, origin, direction, REACH) ?? -1;
      return !(Math.abs((simulation.raycast(origin, direction, REACH) ?? -1) - exact) <= 0.02);
    });
    return [{ what: "share of rays over 2 cm from the exact answer", value: wrong.length / rays.length, limit: 0.02 }];
  },
};
