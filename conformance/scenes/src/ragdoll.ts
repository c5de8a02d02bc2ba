import { type BodyDescription, type ObjectDescription, type Quat, quat, sin, type Vec3 } from "@trunnion/core";
import { box, type Example, ground, sphere, times, turnX, turnY, turnZ } from "./parts.js";

/** The height of the ready humanoid's hips. */
const HIPS = 0.98;

const stair = (index: number): BodyDescription => ({
  type: "static",
  position: [-2, 0.1 + 0.2 * index, -1.2 - 0.15 * index],
  colliders: [box([1.2, 0.1, 2 - 0.15 * index])],
});

/** The pose of a walk on the spot, at a time. */
function walk(time: number, [x, y, z]: Vec3): { name: string; position?: Vec3; rotation?: Quat }[] {
  const limbs = (side: string, out: number): { name: string; rotation: Quat }[] => {
    const stride = 0.5 * out * sin(5 * time);
    return [
      { name: `${side}UpperLeg`, rotation: turnX(-0.15 - stride) },
      { name: `${side}LowerLeg`, rotation: turnX(0.5 + 0.45 * out * sin(5 * time + 1.8)) },
      { name: `${side}UpperArm`, rotation: quat.multiply(turnX(stride), turnZ(-1.3 * out)) },
      { name: `${side}LowerArm`, rotation: turnY(-0.6 * out) },
    ];
  };
  return [{ name: "hips", position: [x, y + HIPS + 0.02, z] }, ...limbs("left", 1), ...limbs("right", -1)];
}

const WALKERS: readonly { name: string; mode: string; place: Vec3; color: string }[] = [
  { name: "animated", mode: "animated", place: [0.6, 0, 0], color: "#4a90c0" },
  { name: "powered", mode: "powered", place: [2.2, 0, 0], color: "#5aa860" },
];

export const ragdoll: Example = {
  name: "ragdoll",
  description: "A limp ragdoll falls down stairs, an animated one kicks a ball, and a powered one is hit by another.",
  camera: { position: [1.5, 2.6, 6], target: [0, 1.1, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      ...times(8, stair),
      { position: [0.7, 0.15, 0.42], mass: 0.5, colliders: [sphere(0.15)] },
      { position: [2.3, 0.6, 5], velocity: [0, 4.8, -7], mass: 12, colliders: [sphere(0.2)] },
    ],
    objects: [
      {
        type: "ragdoll",
        name: "limp",
        pose: [{ name: "hips", position: [-2, 1.75 + HIPS, -1.5], rotation: turnX(0.4) }],
        velocity: [0, 0, 1.5],
        extras: { color: "#e8a33d" },
      },
      ...WALKERS.map(
        ({ name, mode, place, color }): ObjectDescription => ({
          ...{ type: "ragdoll", name, mode, strength: 0.2, pin: 0.3, extras: { color } },
          target: walk(0, place).map((bone) =>
            bone.rotation ? { ...bone, rotation: bone.rotation.map((x) => x + 0) } : bone,
          ),
        }),
      ),
    ],
  }),
  controls: {
    help: "Hold Space and the walkers go limp",
    apply(world, keys) {
      for (const { name, mode, place } of WALKERS.filter((walker) => world.has(walker.name))) {
        Object.assign(world.object(name), {
          target: walk(world.time, place),
          mode: keys.has("Space") ? "dynamic" : mode,
        });
      }
    },
  },
};
