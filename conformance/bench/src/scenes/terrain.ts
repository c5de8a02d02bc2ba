import { times } from "@trunnion/scenes";
import {
  body,
  box,
  type Course,
  capsule,
  cylinder,
  gridCell,
  gridMesh,
  type Height,
  type Shape,
  scene,
  sphere,
} from "./build.js";
import { aboveFloor } from "./checks.js";
import { Random } from "./random.js";

export const hills: Height = (x, z) => 1.5 * Math.sin(x / 5) * Math.cos(z / 7);

/** A square of `across` by `across` bodies, `spacing` apart, falls on hills whose triangles are `cell` wide. */
function tumble(shapes: readonly Shape[], across: number, spacing: number, cell: number): Course {
  return {
    generate(scale) {
      const side = Math.max(2, Math.round(across * Math.sqrt(scale)));
      const random = new Random(11);
      const falling = times(side * side, (index) => {
        const [x, z] = gridCell(index, side, spacing);
        const y = hills(x, z) + random.between(spacing - 1.5, spacing + 0.5);
        return body(shapes[index % shapes.length], [x, y, z], { rotation: random.rotation() });
      });
      return scene([gridMesh((Math.ceil(side * spacing) + 28) / cell, cell, hills), ...falling]);
    },
    check: (simulation, made) => [aboveFloor(simulation, made, hills)],
  };
}

/** 1,600 spheres, boxes and capsules tumbling down the hills of a mesh of 32,768 triangles. */
export const terrain = tumble([sphere(0.4), box(0.35), capsule(0.25, 0.35)], 40, 2.5, 1);

/** 1,024 drums and discs do. */
export const cylinderTerrain = tumble([cylinder(0.35, 0.3), cylinder(0.45, 0.15)], 32, 2.5, 1);

/** 256 shapes that are each over about a hundred triangles. */
export const fineTerrain = tumble([box(0.9, 0.3, 0.7), sphere(0.9), capsule(0.4, 0.7)], 16, 3, 0.25);
