import { NONE, parse, pathTo, TrunnionError, vec3 } from "@trunnion/core";
import { anatomyOf, type HumanoidPart } from "./anatomy.js";
import type { BoneDescription } from "./description.js";
import type { Pose } from "./poses.js";
import { skeleton as skeletonSchema } from "./schema.js";
import { Skeleton } from "./skeleton.js";

/** What the bone of each part of a limb is commonly called, once its side is taken off. */
const LIMB_NAMES = {
  UpperArm: /^(upper)?arm$/,
  LowerArm: /^(fore|lower)arm$/,
  Hand: /^(hand|wrist)$/,
  UpperLeg: /^(up(per)?leg|thigh)$/,
  LowerLeg: /^((lower)?leg|shin|calf)$/,
  Foot: /^(foot|ankle)$/,
};

const PREFIX = /^(.*[:|]|mixamorig\d*|def|bip\d*|j_bip_(c_)?|cc_base)/i;

/** A name's side, if it has one, and the letters of the rest. */
function split(name: string): [side: string | undefined, rest: string] {
  const bare = name.replace(PREFIX, "");
  const mark = /left|right/i.exec(bare) ?? /(?<![a-z])[lr](?![a-z])/i.exec(bare) ?? /(?<=[a-z])[LR]$/.exec(bare);
  const rest = mark ? bare.slice(0, mark.index) + bare.slice(mark.index + mark[0].length) : bare;
  return [mark?.[0][0].toLowerCase(), rest.toLowerCase().replace(/[^a-z\d]/g, "")];
}

/**
 * Gives a human skeleton at rest the bodies, masses and joints of the ready humanoid, sized to it. All other bones
 * follow. Limbs and the head are found by their usual names, and the trunk by its place between them. `names` gives the
 * bones of any parts that are called otherwise.
 */
export function fitHumanoid(
  bones: readonly BoneDescription[],
  names: Partial<Record<HumanoidPart, string>> = {},
): BoneDescription[] {
  const skeleton = new Skeleton(parse(skeletonSchema, bones, "bones"), "bones");
  const world = skeleton.toWorld(skeleton.bones);
  const words = bones.map(({ name }) => split(name));
  const found = {} as Record<HumanoidPart, number>;
  const take = (part: HumanoidPart, guess: number | undefined): void => {
    const [name, path] = [names[part], pathTo("names", part)];
    const bone = name === undefined ? guess : skeleton.find(name, path);
    if (bone === undefined || Object.values(found).includes(bone)) {
      throw new TrunnionError("invalid-value", path, "no bone of its own was found; give the name of one");
    }
    found[part] = bone;
  };
  const called = (side: string | undefined, pattern: RegExp): number | undefined =>
    skeleton.order.find((bone) => words[bone][0] === side && pattern.test(words[bone][1]));
  for (const side of ["left", "right"] as const) {
    for (const [part, pattern] of Object.entries(LIMB_NAMES))
      take((side + part) as HumanoidPart, called(side[0], pattern));
  }
  take("head", called(undefined, /^head$/));

  const above = (bone: number): number[] => {
    const parent = skeleton.parents[bone];
    return parent === NONE ? [] : [parent, ...above(parent)];
  };
  const shared = (a: number, b: number): number[] => above(a).filter((bone) => above(b).includes(bone));
  const trunk = shared(found.leftUpperArm, found.rightUpperArm);
  take("hips", shared(found.leftUpperLeg, found.leftUpperArm)[0]);
  const back = trunk.slice(0, Math.max(trunk.indexOf(found.hips), 0)).reverse();
  const far = (bone: number): number => vec3.length(vec3.sub(world[bone].position, world[found.hips].position));
  const nearest = (among: number[], share: number): number | undefined =>
    among.sort((a, b) => Math.abs(far(a) - share * far(found.head)) - Math.abs(far(b) - share * far(found.head)))[0];
  take("chest", nearest(back.slice(1), 0.42));
  take("spine", nearest(back.slice(0, back.indexOf(found.chest)), 0.15));

  const entries = Object.entries(found) as [HumanoidPart, number][];
  const parts = anatomyOf(
    Object.fromEntries(entries.map(([part, bone]) => [part, world[bone]])) as Record<HumanoidPart, Pose>,
  );
  const partOf = new Map(entries.map(([part, bone]) => [bone, parts[part]]));
  return bones.map((bone, index) => ({
    ...(partOf.get(index) ?? { body: Boolean(bone.capsules || bone.joint || bone.mass) }),
    ...bone,
  }));
}
