import { NONE, TrunnionError } from "@trunnion/core";
import type { BoneDescription, RagdollFields } from "@trunnion/ragdoll";
import { type Bone, Matrix4, type Object3D, Quaternion, type SkinnedMesh, Vector3 } from "three";
import { poseMatrix } from "./poses.js";

const matrix = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();
const UNSCALED = new Vector3(1, 1, 1);

/** The bones of a mesh as a tree of frames without scale, which is what a ragdoll has. */
class Armature {
  readonly bones: readonly Bone[];
  /** The nearest ancestor of each that is one of them, or `NONE`. */
  readonly parents: number[];
  /** Parents first. */
  readonly order: number[];
  /** In the world. */
  private readonly frames: Matrix4[];

  constructor(mesh: SkinnedMesh) {
    if (!mesh?.skeleton) throw new TrunnionError("invalid-value", "mesh", "expected a SkinnedMesh with a skeleton");
    this.bones = [...mesh.skeleton.bones];
    const places = new Map<Object3D, number>(this.bones.map((bone, index) => [bone, index]));
    const above = ({ parent }: Object3D): number => (parent ? (places.get(parent) ?? above(parent)) : NONE);
    this.parents = this.bones.map(above);
    const depthOf = (index: number): number => (index === NONE ? 0 : 1 + depthOf(this.parents[index]));
    const depths = this.parents.map(depthOf);
    this.order = [...depths.keys()].sort((a, b) => depths[a] - depths[b]);
    this.frames = this.bones.map(() => new Matrix4());
  }

  /** Seven numbers for each bone: its pose in its parent's frame, in the world's units. */
  read(): Float64Array {
    const pose = new Float64Array(7 * this.bones.length);
    for (const index of this.order) {
      this.bones[index].updateWorldMatrix(true, false);
      this.bones[index].matrixWorld.decompose(position, rotation, scale);
      this.frames[index].compose(position, rotation.normalize(), UNSCALED);
      if (this.parents[index] !== NONE) {
        matrix.copy(this.frames[this.parents[index]]).invert().multiply(this.frames[index]);
        matrix.decompose(position, rotation, scale);
      }
      position.toArray(pose, 7 * index);
      rotation.toArray(pose, 7 * index + 3);
    }
    return pose;
  }

  write(pose: Float64Array): void {
    for (const index of this.order) {
      const bone = this.bones[index];
      const frame = poseMatrix(pose, 7 * index, this.frames[index]);
      if (this.parents[index] !== NONE) frame.premultiply(this.frames[this.parents[index]]);
      bone.parent?.updateWorldMatrix(true, false);
      if (bone.parent) matrix.copy(bone.parent.matrixWorld).invert().multiply(frame);
      else matrix.copy(frame);
      matrix.decompose(bone.position, bone.quaternion, scale);
      bone.updateMatrix();
    }
  }
}

/**
 * The bones of a mesh as they are now, for a ragdoll to take as its pose at rest. Scales are worked into the lengths,
 * and a name that is empty or repeats gets a number.
 */
export function bonesFromMesh(mesh: SkinnedMesh): BoneDescription[] {
  const armature = new Armature(mesh);
  const pose = armature.read();
  const taken = new Set([""]);
  const names = armature.bones.map(({ name }, index) => {
    let unique = name;
    while (taken.has(unique)) unique += `#${index}`;
    taken.add(unique);
    return unique;
  });
  return names.map((name, index) => ({
    name,
    parent: names[armature.parents[index]],
    position: position.fromArray(pose, 7 * index).toArray(),
    rotation: rotation.fromArray(pose, 7 * index + 3).toArray(),
  }));
}

/** Passes poses between a `SkinnedMesh` and a ragdoll that was made of `bonesFromMesh`, in their order. */
export class RagdollSync {
  readonly #armature: Armature;
  readonly #ragdoll: RagdollFields & { readonly removed: boolean };
  /** Each bone as the animation left it, and as `update` did. */
  readonly #memory: Record<"animated" | "written", { position: Vector3; quaternion: Quaternion }>[];

  /** It turns off the mesh's culling, since three.js would look for a fallen mesh where it stood. */
  constructor(mesh: SkinnedMesh, ragdoll: RagdollFields & { readonly removed: boolean }) {
    this.#armature = new Armature(mesh);
    this.#ragdoll = ragdoll;
    const { bones } = this.#armature;
    if (ragdoll.bones.length !== bones.length) {
      const reason = `has ${ragdoll.bones.length} bones, and the mesh has ${bones.length}`;
      throw new TrunnionError("invalid-value", "ragdoll", reason);
    }
    const copyOf = (bone: Bone) => ({ position: bone.position.clone(), quaternion: bone.quaternion.clone() });
    this.#memory = bones.map((bone) => ({ animated: copyOf(bone), written: copyOf(bone) }));
    mesh.frustumCulled = false;
  }

  /** Makes the pose that the animation has given the bones the ragdoll's `target`. */
  capture(): void {
    if (this.#ragdoll.removed) return;
    // A mixer leaves alone what it has no track for, or what has not changed. That must not feed physics back in.
    for (const [index, bone] of this.#armature.bones.entries()) {
      const { animated, written } = this.#memory[index];
      if (bone.position.equals(written.position)) bone.position.copy(animated.position);
      if (bone.quaternion.equals(written.quaternion)) bone.quaternion.copy(animated.quaternion);
      animated.position.copy(bone.position);
      animated.quaternion.copy(bone.quaternion);
    }
    this.#ragdoll.target = this.#armature.read();
  }

  /** Puts the bones at the ragdoll's `pose`. `alpha` is what `world.advance` returned; 1 is the present pose. */
  update(alpha = 1): void {
    if (this.#ragdoll.removed) return;
    this.#armature.write(this.#ragdoll.readPose(alpha));
    for (const [index, bone] of this.#armature.bones.entries()) {
      this.#memory[index].written.position.copy(bone.position);
      this.#memory[index].written.quaternion.copy(bone.quaternion);
    }
  }
}
