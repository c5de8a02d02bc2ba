import { type ColliderDescription, NONE, pathTo, quat, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { turnFromX } from "@trunnion/joints";
import { type Pose, pointIn } from "./poses.js";
import { MOST } from "./schema.js";
import type { Skeleton } from "./skeleton.js";

/** A bone that is shorter than this share of the longest has no body of its own, as a finger has none. */
const SHORT = 0.15;

/** A capsule's radius is this share of its length, but no less than the second share of the longest bone. */
const GIRTH = 0.18;
const LEAST_GIRTH = 0.11;

/** Stands for the longest bone where none has a length (m). */
const SOME_LENGTH = 1;

export interface Capsule {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly radius: number;
}

/** The shape of one bone's body, in its frame. */
export interface Flesh {
  readonly capsules: readonly Capsule[];
  /** From the bone's origin towards its end, or zero. */
  readonly reach: Vec3;
}

/** Decides which bones have bodies, and shapes those. `rest` is in the world. */
export function fleshOut(skeleton: Skeleton, rest: readonly Pose[], path: string): (Flesh | undefined)[] {
  const { bones, children, order } = skeleton;
  const lengths = children.map((own) => Math.max(0, ...own.map((child) => vec3.length(bones[child].position))));
  const longest = Math.max(...lengths.filter((_, bone) => bones[bone].body !== false), 0) || SOME_LENGTH;
  const solid = chooseBodies(skeleton, (bone) => lengths[bone] >= SHORT * longest, path);

  // Where each branch of bones without bodies leads: to the next bodies, or else to its furthest bone.
  const ends: number[][] = [];
  const endsOf = (bone: number): number[] => children[bone].flatMap((child) => ends[child]);
  for (const bone of [...order].reverse()) {
    const below = endsOf(bone);
    const bodies = below.filter((end) => solid[end]);
    const far = (end: number): number => vec3.length(pointIn(rest[bone], rest[end].position));
    const furthest = below.reduce((best, end) => (far(end) > far(best) ? end : best), bone);
    ends[bone] = solid[bone] ? [bone] : bodies.length > 0 ? bodies : [furthest];
  }

  const flesh: (Flesh | undefined)[] = bones.map(() => undefined);
  for (const bone of order.filter((bone) => solid[bone]).reverse()) {
    const tips = endsOf(bone).map((end) => pointIn(rest[bone], rest[end].position));
    const girths = endsOf(bone).map((end) => flesh[end]?.capsules[0].radius ?? 0);
    // A trunk is as thick as its branches together, as Leonardo saw in trees. A thin one could not hold them.
    const trunk = Math.min(Math.sqrt(girths.reduce((sum, r) => sum + r * r, 0)), 2 * Math.max(0, ...girths));
    const capsules =
      bones[bone].capsules ?? capsulesTo(tips, Math.max(LEAST_GIRTH * longest, Math.min(trunk, longest / 3), 1e-5));
    const points = tips.length > 0 ? tips : capsules.map(({ from, to }) => vec3.add(from, to));
    const sum = points.reduce(vec3.add, [0, 0, 0]);
    flesh[bone] = { capsules, reach: vec3.length(sum) > 1e-6 * longest ? sum : [0, 0, 0] };
  }
  return flesh;
}

function chooseBodies(skeleton: Skeleton, isLong: (bone: number) => boolean, path: string): boolean[] {
  const { bones, parents, children, order } = skeleton;
  const solid: boolean[] = [];
  const carried: boolean[] = [];
  for (const bone of order) {
    const { body, capsules, mass, joint } = bones[bone];
    const isTop = parents[bone] === NONE || !carried[parents[bone]];
    // Branches would fall apart without a body where they meet, and a line of bones without any would not fall.
    const needed = isTop && children[bone].length !== 1 && (children[bone].length > 1 || !solid.includes(true));
    solid[bone] = body ?? Boolean(capsules || mass || joint || needed || isLong(bone));
    carried[bone] = solid[bone] || !isTop;
    if (solid[bone] || !(capsules || mass || joint)) continue;
    const reason = "is false, and the bone has capsules, a mass or a joint";
    throw new TrunnionError("invalid-value", pathTo(pathTo(path, bone), "body"), reason);
  }
  const count = solid.filter(Boolean).length;
  if (count === 0) throw new TrunnionError("invalid-value", path, "no bone has a body");
  if (count > MOST.bodies) throw new TrunnionError("limit", path, `has ${count} bodies; the limit is ${MOST.bodies}`);
  return solid;
}

/** Capsules stop half a radius short of their joints, so that a limb can fold without meeting the next but one. */
function capsulesTo(tips: Vec3[], leastRadius: number): Capsule[] {
  const furthest = [...tips].sort((a, b) => vec3.length(b) - vec3.length(a)).slice(0, MOST.capsules);
  return (furthest.length > 0 ? furthest : [[0, 0, 0]]).map((tip) => {
    const length = vec3.length(tip);
    const radius = Math.max(GIRTH * length, leastRadius);
    const inset = length > radius ? radius / (2 * length) : 0.5;
    return { from: vec3.scale(tip, inset), to: vec3.scale(tip, 1 - inset), radius };
  });
}

/** A bone's capsules mostly share an end, so the caps of only one count. */
export function volumeOf(capsules: readonly Capsule[]): number {
  const lengthOf = ({ from, to, radius }: Capsule, index: number): number =>
    vec3.length(vec3.sub(to, from)) + (index === 0 ? (4 / 3) * radius : 0);
  return capsules.reduce((sum, each, index) => sum + Math.PI * each.radius * each.radius * lengthOf(each, index), 0);
}

export function colliderOf({ from, to, radius }: Capsule): ColliderDescription {
  const line = vec3.sub(to, from);
  const halfHeight = vec3.length(line) / 2;
  const position = vec3.addScaled(from, line, 0.5);
  if (halfHeight < 1e-6) return { shape: { type: "sphere", radius }, position };
  const rotation = quat.multiply(turnFromX(vec3.unit(line)), [0, 0, -Math.SQRT1_2, Math.SQRT1_2]);
  return { shape: { type: "capsule", radius, halfHeight }, position, rotation };
}
