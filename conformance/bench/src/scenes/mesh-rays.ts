import { type Vec3, vec3 } from "@trunnion/core";
import { times } from "@trunnion/scenes";
import { type Course, gridMesh, scene } from "./build.js";
import { none } from "./checks.js";
import { Random } from "./random.js";
import { hills } from "./terrain.js";

const REACH = 50;

/** They are steep enough to meet the ground within their reach, and well inside its rim. */
function createRays(): { origin: Vec3; direction: Vec3 }[] {
  const random = new Random(9);
  return times(10_000, () => ({
    origin: [random.between(-35, 35), random.between(3, 10), random.between(-35, 35)],
    direction: vec3.unit([random.between(-1, 1), -random.between(0.5, 1), random.between(-1, 1)]),
  }));
}

/** 10,000 closest-hit rays in each step, at hills of 131,072 triangles. */
export const meshRays: Course = {
  warmup: 20,
  steps: 40,
  generate(scale) {
    const cells = Math.ceil(256 * Math.sqrt(scale));
    return scene([gridMesh(cells, 128 / cells, hills)]);
  },
  eachStep(simulation) {
    const rays = createRays();
    return () => {
      for (const { origin, direction } of rays) simulation.raycast(origin, direction, REACH);
    };
  },
  check(simulation) {
    const wrong = createRays().filter(({ origin, direction }) => {
      const [x, y, z] = vec3.addScaled(origin, direction, simulation.raycast(origin, direction, REACH) ?? NaN);
      return !(Math.abs(y - hills(x, z)) <= 0.02);
    });
    return [none("rays that end over 2 cm from the hills", wrong)];
  },
};
