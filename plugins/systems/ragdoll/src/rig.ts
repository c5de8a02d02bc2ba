import { NONE, pathTo, quat, type Vec3, vec3 } from "@trunnion/core";
import { type Capsule, fleshOut, volumeOf } from "./flesh.js";
import { type Pose, pointOut } from "./poses.js";
import { BALL, type Bone } from "./schema.js";
import { Skeleton } from "./skeleton.js";
import { directionOf, SLIDES, type Socket, socketOf, TURNS } from "./sockets.js";

const DENSITY = 1000;

/** A joint may have to bear the whole ragdoll, as a knee does. Its motor is sized for this share of that. */
const BEARING = 0.15;

/** What a root is pinned by. */
const FREE: Socket = {
  terms: { type: "generic", linear: ["free", "free", "free"], angular: ["free", "free", "free"] },
  outer: [0, 0, 0, 1],
  inner: [0, 0, 0, 1],
  axes: SLIDES + TURNS,
};

/** A bone that has a body. */
export interface Limb {
  readonly bone: number;
  /** The nearest limb above it, or `NONE`. */
  readonly parent: number;
  readonly capsules: readonly Capsule[];
  readonly socket: Socket;
  mass: number;
  /** Of it and all below it, about its joint and as if stretched out: kg, kg m and kg m². */
  load: number;
  moment: number;
  inertia: number;
}

/** All that follows from a list of bones. */
export class Rig {
  readonly skeleton: Skeleton;
  /** In the world. */
  readonly rest: Pose[];
  /** Parents first. */
  readonly limbs: Limb[] = [];
  /** For each bone, its limb or `NONE`. */
  readonly limbOf: number[];

  /** Refuses what is wrong with the bones, under `path`. */
  constructor(bones: readonly Bone[], mass: number | undefined, path: string) {
    this.skeleton = new Skeleton(bones, path);
    const { order, parents } = this.skeleton;
    this.rest = this.skeleton.toWorld(bones);
    this.limbOf = bones.map(() => NONE);
    const flesh = fleshOut(this.skeleton, this.rest, path);
    const carrier: number[] = [];
    for (const bone of order) {
      const parent = carrier[parents[bone]] ?? NONE;
      const own = flesh[bone];
      carrier[bone] = own ? this.limbs.length : parent;
      if (!own) continue;
      const { joint = BALL, position, rotation } = bones[bone];
      const along = directionOf(own.reach, quat.unrotate(rotation, position));
      const socket = parent === NONE ? FREE : socketOf(joint, along, pathTo(pathTo(path, bone), "joint"));
      const mass = bones[bone].mass ?? DENSITY * volumeOf(own.capsules);
      this.limbOf[bone] = this.limbs.length;
      this.limbs.push({ bone, parent, capsules: own.capsules, socket, mass, load: 0, moment: 0, inertia: 0 });
    }
    this.weigh(mass);
  }

  private weigh(given: number | undefined): void {
    const { limbs, rest } = this;
    const sum = limbs.reduce((total, { mass }) => total + mass, 0);
    const total = given ?? sum;
    for (const limb of [...limbs].reverse()) {
      const { capsules, bone } = limb;
      const middles = capsules.map(({ from, to }) => vec3.scale(vec3.add(from, to), 0.5 / capsules.length));
      const center: Vec3 = pointOut(rest[bone], middles.reduce(vec3.add));
      const size = Math.max(...capsules.map(({ from, to, radius }) => vec3.length(vec3.sub(to, from)) + 2 * radius));
      limb.mass *= total / sum;
      let arm = 0;
      for (let from = center, above = limb; above; from = rest[above.bone].position, above = limbs[above.parent]) {
        arm += vec3.length(vec3.sub(from, rest[above.bone].position));
        above.load += limb.mass;
        above.moment += limb.mass * Math.max(arm, size / 4);
        above.inertia += limb.mass * (arm * arm + (size * size) / 12);
      }
      limb.inertia = Math.max(limb.inertia, BEARING * total * size * size);
    }
  }
}
