import type { BodyDescription, Vec3 } from "@trunnion/core";
import { box, type Example, ground, round, sphere, times, turnZ } from "./parts.js";

/** What the controls use of the character's handle. */
interface Walker {
  position: Vec3;
  move(velocity: Vec3): void;
  jump(speed: number): boolean;
  resize(height: number): boolean;
}

const block = (halfExtents: Vec3, position: Vec3): BodyDescription => ({
  type: "static",
  position,
  colliders: [box(halfExtents)],
});

/** The keys that play the course when none is held: along it and back, in turns of 9 s. */
function script(time: number, [x, , z]: Vec3): Set<string> {
  const keys = new Set([time % 18 < 9 ? "KeyD" : "KeyA"]);
  if (Math.abs(z) > 0.3) keys.add(z > 0 ? "KeyW" : "KeyS");
  if (x > 8 && x < 11) keys.add("KeyC");
  if (Math.abs(x - 12) < 0.1) keys.add("Space");
  return keys;
}

export const character: Example = {
  name: "character",
  description: "A character on a course of stairs, a ramp, a low roof, crates and a turning platform.",
  camera: { position: [-3, 5, 9], target: [-3, 1, 0] },
  follow: "hero",
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      ...times(6, (i) => block([1.5 - 0.15 * i, 0.1, 1.2], [0.5 + 0.15 * i, 0.1 + 0.2 * i, 0])),
      { ...block([2.34, 0.1, 1.2], [4.23, 0.503, 0]), rotation: turnZ(-0.26) },
      { ...block([1.5, 0.1, 1.2], [4, 1, -4]), rotation: turnZ(0.95), extras: { color: "#c0604a" } },
      block([0.6, 0.1, 1.4], [9.5, 1.4, 0]),
      ...[-1.3, 1.3].map((z) => block([0.6, 0.65, 0.1], [9.5, 0.65, z])),
      {
        type: "kinematic",
        position: [15.5, 0.1, 0.6],
        angularVelocity: [0, 0.6, 0],
        colliders: [round("cylinder", 2, 0.1), box([0.15, 0.3, 0.15], { position: [1.7, 0.4, 0] })],
        extras: { color: "#4a90c0" },
      },
      ...times(
        3,
        (i): BodyDescription => ({ position: [20, 0.3 + 0.6 * i, 0.2], mass: 15, colliders: [box([0.3, 0.3, 0.3])] }),
      ),
      { position: [7.5, 0.25, 0.2], mass: 1, linearDamping: 0.5, colliders: [sphere(0.25)] },
    ],
    objects: [{ type: "character", name: "hero", position: [-3, 0, 0], walk: [3, 0, 0], extras: { color: "#e8a33d" } }],
  }),
  controls: {
    help: "W A S D walk, Shift runs, Space jumps, C crouches",
    apply(world, held) {
      if (!world.has("hero")) return;
      const hero = world.object("hero") as unknown as Walker;
      const keys = held.size > 0 ? held : script(world.time, hero.position);
      const x = Number(keys.has("KeyD")) - Number(keys.has("KeyA"));
      const z = Number(keys.has("KeyS")) - Number(keys.has("KeyW"));
      const speed = (keys.has("ShiftLeft") ? 6 : 3) * (x && z ? Math.SQRT1_2 : 1);
      hero.move([speed * x, 0, speed * z]);
      hero.resize(keys.has("KeyC") ? 1.1 : 1.8);
      if (keys.has("Space")) hero.jump(4.5);
    },
  },
};
