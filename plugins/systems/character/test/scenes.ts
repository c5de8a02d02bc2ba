import { createWorld } from "trunnion";

export const DT = 1 / 60;
export const turn = (axis, angle) => [...axis.map((x) => x * Math.sin(angle / 2)), Math.cos(angle / 2)];
export const distance = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));

export function run(world, seconds, each?) {
  for (let step = Math.round(seconds / DT); step > 0; step--) {
    world.step();
    each?.();
  }
}

/** A box as a mesh of twelve triangles. */
const boxMesh = ([x, y, z]) => ({
  type: "mesh",
  vertices: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z]),
  indices: [1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1],
});

/** A floor at y = 0 with a character on it. `block` adds boxes, as meshes if `mesh` is set. */
export function stage({ mesh = false, floor = true, config = {}, ...description } = {}) {
  const world = createWorld(config);
  const block = (halfExtents, position, rest = {}) =>
    world.addBody({
      type: "static",
      position,
      colliders: [{ shape: mesh ? boxMesh(halfExtents) : { type: "box", halfExtents } }],
      ...rest,
    });
  /** A slab whose top rises along X by `angle` through the point `at`. */
  const ramp = (angle, at = [1, 0, 0], length = 10) =>
    block([length, 0.5, 10], [at[0] + 0.5 * Math.sin(angle), at[1] - 0.5 * Math.cos(angle), at[2]], {
      rotation: turn([0, 0, 1], angle),
    });
  if (floor) block([40, 0.5, 40], [0, -0.5, 0]);
  const hero = world.addObject({ type: "character", name: "hero", ...description });
  return { world, hero, block, ramp };
}
