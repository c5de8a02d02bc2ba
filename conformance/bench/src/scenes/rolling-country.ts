import type { Vec3 } from "@trunnion/core";
import { times } from "@trunnion/scenes";
import { type BenchBody, gridCell, gridMesh, type Height } from "./build.js";

/** A mesh of 1 m cells, and places on it for characters or vehicles. */
export interface Country {
  readonly ground: BenchBody;
  readonly vertices: number[];
  readonly indices: number[];
  readonly places: Vec3[];
}

/** `count` places, `spacing` apart and `lift` above the ground, with `margin` of mesh round them. */
export function country(count: number, spacing: number, margin: number, height: Height, lift: number): Country {
  const side = Math.ceil(Math.sqrt(count));
  const ground = gridMesh(Math.ceil(side * spacing + 2 * margin), 1, height);
  const { vertices, indices } = ground.colliders[0].shape as Pick<Country, "vertices" | "indices">;
  const places = times(count, (index): Vec3 => {
    const [x, z] = gridCell(index, side, spacing);
    return [x, height(x, z) + lift, z];
  });
  return { ground, vertices, indices, places };
}
