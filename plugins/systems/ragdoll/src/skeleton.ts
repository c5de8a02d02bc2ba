import { NONE, pathTo, quote, suggest, TrunnionError } from "@trunnion/core";
import { type Pose, poseAt, poseOut, WORLD } from "./poses.js";
import type { Bone, ParsedPose } from "./schema.js";

/** The tree of some bones, which go by their places in the list that was given. */
export class Skeleton {
  readonly parents: number[];
  readonly children: number[][];
  /** Parents before their children, and otherwise as given. */
  readonly order: number[] = [];
  private readonly places = new Map<string, number>();

  /** Refuses, under `path`, names that repeat or are unknown, and a bone that is its own ancestor. */
  constructor(
    readonly bones: readonly Bone[],
    path: string,
  ) {
    const field = (bone: number, key: string): string => pathTo(pathTo(path, bone), key);
    for (const [bone, { name }] of bones.entries()) {
      if (this.places.has(name)) {
        throw new TrunnionError("invalid-value", field(bone, "name"), `another bone is named ${quote(name)}`);
      }
      this.places.set(name, bone);
    }
    this.parents = bones.map(({ parent }, bone) =>
      typeof parent === "string" ? this.find(parent, field(bone, "parent")) : NONE,
    );
    this.children = bones.map(() => []);
    const listed = new Set([NONE]);
    for (const [bone, parent] of this.parents.entries()) {
      this.children[parent]?.push(bone);
      const line: number[] = [];
      for (let above = bone; !listed.has(above); above = this.parents[above]) {
        if (line.push(above) <= bones.length) continue;
        throw new TrunnionError("invalid-value", field(above, "parent"), "makes the bone its own ancestor");
      }
      for (const next of line.reverse()) listed.add(next);
      this.order.push(...line);
    }
  }

  find(name: string, path: string): number {
    const bone = this.places.get(name);
    if (bone !== undefined) return bone;
    const reason = `no bone is named ${quote(name)}${suggest(name, [...this.places.keys()])}`;
    throw new TrunnionError("unknown-name", path, reason);
  }

  toWorld(local: readonly Pose[]): Pose[] {
    const world = [...local];
    for (const bone of this.order) world[bone] = poseOut(world[this.parents[bone]] ?? WORLD, local[bone]);
    return world;
  }

  /** `base` with what a user's pose says put over it. */
  merge(base: readonly Pose[], given: ParsedPose | undefined, path: string): Pose[] {
    const count = base.length;
    if (given instanceof Float64Array) {
      if (given.length === 7 * count) return base.map((_, bone) => poseAt(given, bone));
      throw new TrunnionError("invalid-value", path, `expected ${7 * count} numbers, got ${given.length}`);
    }
    const merged = [...base];
    for (const [index, { name, position, rotation }] of (given ?? []).entries()) {
      const here = pathTo(path, index);
      const bone = name === undefined ? index : this.find(name, pathTo(here, "name"));
      if (bone >= count) throw new TrunnionError("invalid-value", here, `is beyond the ${count} bones`);
      merged[bone] = { position: position ?? base[bone].position, rotation: rotation ?? base[bone].rotation };
    }
    return merged;
  }
}
