import { fields, parse, type QuatLike, quat, type Vec3, type Vec3Like, vec3 } from "@trunnion/core";
import * as v from "valibot";
import { anatomyOf, type HumanoidPart } from "./anatomy.js";
import type { BoneDescription } from "./description.js";
import type { Pose } from "./poses.js";

/** The size and the place of the ready humanoid. */
export interface HumanoidOptions {
  /** m. [1.8] */
  height?: number;
  /** Of the ground between its feet. [the origin] */
  position?: Vec3Like;
  /** Without it, it stands along +Y and faces +Z. */
  rotation?: QuatLike;
}

const HEIGHT = 1.8;

const optionsSchema = v.strictObject({
  height: v.optional(fields.between(0.01, 1000), HEIGHT),
  position: v.optional(fields.vector, [0, 0, 0]),
  rotation: v.optional(fields.rotation, [0, 0, 0, 1]),
});

type Line = readonly (readonly [name: string, x: number, y: number, z: number])[];

const BACK: Line = [
  ["hips", 0, 0.98, 0],
  ["spine", 0, 1.07, 0],
  ["chest", 0, 1.23, 0],
  ["neck", 0, 1.52, 0],
  ["head", 0, 1.61, 0],
];
const ARM: Line = [
  ["Shoulder", 0.04, 1.46, 0],
  ["UpperArm", 0.2, 1.46, 0],
  ["LowerArm", 0.5, 1.46, 0],
  ["Hand", 0.76, 1.46, 0],
];
const LEG: Line = [
  ["UpperLeg", 0.095, 0.94, 0],
  ["LowerLeg", 0.095, 0.51, 0],
  ["Foot", 0.095, 0.08, 0],
  ["Toes", 0.095, 0.03, 0.14],
];

/** A human with level arms: 21 bones, of which 16 have bodies. At a height of 1.8 m it weighs 75 kg. */
export function humanoidBones(options: HumanoidOptions = {}): BoneDescription[] {
  const { height, position, rotation } = parse(optionsSchema, options, "");
  const rest: Record<string, Pose> = {};
  const bones: { name: string; parent?: string; position: Vec3 }[] = [];
  const grow = (line: Line, root?: string, side = "", out = 1): void => {
    let parent = root;
    for (const [part, x, y, z] of line) {
      const name = side + part;
      // Adding 0 turns -0, which JSON cannot hold, into 0.
      const place = vec3.add(vec3.scale([out * x, y, z], height / HEIGHT), [0, 0, 0]);
      rest[name] = { position: place, rotation: [0, 0, 0, 1] };
      bones.push(
        parent ? { name, parent, position: vec3.sub(place, rest[parent].position) } : { name, position: place },
      );
      parent = name;
    }
  };
  grow(BACK);
  for (const [line, root] of [
    [ARM, "chest"],
    [LEG, "hips"],
  ] as const) {
    grow(line, root, "left");
    grow(line, root, "right", -1);
  }
  const parts = anatomyOf(rest as Record<HumanoidPart, Pose>);
  const root = { position: vec3.add(position, quat.rotate(rotation, bones[0].position)), rotation };
  return bones.map((bone) => ({
    ...bone,
    ...(bone.parent ? { rotation: [0, 0, 0, 1] } : root),
    ...(parts[bone.name as HumanoidPart] ?? { body: false }),
  }));
}
