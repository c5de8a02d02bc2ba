import { times } from "@trunnion/scenes";
import { body, box, type Course, capsule, gridCell, gridMesh, type Height, scene, sphere } from "./build.js";
import { aboveFloor } from "./checks.js";
import { Random } from "./random.js";

const SHAPES = [sphere(0.4), box(0.35), capsule(0.25, 0.35)];
const SPACING = 2.5;

export const hills: Height = (x, z) => 1.5 * Math.sin(x / 5) * Math.cos(z / 7);

/** 1,600 spheres, boxes and capsules tumbling down the hills of a mesh of 32,768 triangles. */
export const terrain: Course = {
  generate(scale) {
    const side = Math.max(2, Math.round(40 * Math.sqrt(scale)));
    const random = new Random(11);
    const falling = times(side * side, (index) => {
      const [x, z] = gridCell(index, side, SPACING);
      const y = hills(x, z) + random.between(1, 3);
      return body(SHAPES[index % SHAPES.length], [x, y, z], { rotation: random.rotation() });
    });
    return scene([gridMesh(Math.ceil(side * SPACING) + 28, 1, hills), ...falling]);
  },
  check: (simulation, made) => [aboveFloor(simulation, made, hills)],
};
