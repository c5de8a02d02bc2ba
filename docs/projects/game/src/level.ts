import { type BufferGeometry, PlaneGeometry } from "three";
import type { Body, World } from "trunnion/core";
import { destructible } from "trunnion/plugins";
import { colliderFromGeometry } from "trunnion/three";

/** Hills on both sides of a level road along Z. */
export const groundAt = (x: number, z: number): number =>
  Math.min(Math.max(Math.abs(x) - 6, 0) / 10, 1) * (1.5 + 1.5 * Math.sin(x / 4) * Math.cos(z / 5));

function hills(): BufferGeometry {
  const geometry = new PlaneGeometry(120, 120, 80, 80).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, groundAt(position.getX(i), position.getZ(i)));
  return geometry;
}

const COINS = [
  [0, -3],
  [3, -26],
  [-12, -8],
  [15, -18],
  [-18, -30],
];

/** Builds the ground and a wall across the road, and gives the coins. */
export function buildLevel(world: World): Body[] {
  world.addBody({ type: "static", colliders: [colliderFromGeometry(hills(), "mesh")], extras: { color: "#7fae6b" } });
  const wall = world.addBody({
    position: [3, 1, -16],
    colliders: [{ shape: { type: "box", halfExtents: [3, 1, 0.15] }, density: 300 }],
    extras: { color: "#c9744f" },
  });
  world.addObject(destructible, { name: "wall", body: wall, pieces: 40, seed: 1 });
  return COINS.map(([x, z]) =>
    world.addBody({
      type: "static",
      position: [x, groundAt(x, z) + 1, z],
      colliders: [{ shape: { type: "sphere", radius: 0.5 }, trigger: true }],
      extras: { color: "#ffcf33", opacity: 1 },
    }),
  );
}
