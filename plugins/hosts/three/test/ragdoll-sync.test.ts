import {
  AnimationClip,
  AnimationMixer,
  Bone,
  Group,
  Quaternion,
  QuaternionKeyframeTrack,
  Skeleton,
  SkinnedMesh,
  Vector3,
} from "three";
import { createWorld } from "trunnion";
import { fitHumanoid, humanoidBones } from "trunnion/plugins";
import { bonesFromMesh, RagdollSync } from "trunnion/three";
import { expect, test } from "vitest";

/** A human in centimetres, under a scaled and turned parent, as exported models are. Children come first. */
function model() {
  const [parent, mesh, bones] = [new Group(), new SkinnedMesh(), new Map()];
  for (const { name, parent: above, position } of humanoidBones()) {
    const bone = Object.assign(new Bone(), { name });
    bone.position.fromArray(position).multiplyScalar(100);
    (bones.get(above) ?? mesh).add(bone);
    bones.set(name, bone);
  }
  parent.add(mesh).position.set(3, 0.05, -2);
  parent.rotateY(1).scale.setScalar(0.01);
  parent.updateMatrixWorld(true);
  mesh.bind(new Skeleton([...bones.values()].reverse()));
  const world = createWorld();
  world.addBody({ type: "static", colliders: [{ shape: { type: "plane" } }] });
  const doll = world.addObject({ type: "ragdoll", bones: fitHumanoid(bonesFromMesh(mesh)) });
  return { parent, mesh, bones, world, doll, sync: new RagdollSync(mesh, doll) };
}

const placeOf = (bone) => bone.getWorldPosition(new Vector3());

test("the bones of a scaled mesh fall with the ragdoll, and its target stays the animation's", () => {
  const { bones, world, doll, sync } = model();
  const standing = placeOf(bones.get("head"));
  doll.velocity = [1, 0, 0];
  for (let frame = 0; frame < 90; frame++) {
    sync.capture();
    world.step();
    sync.update();
  }
  expect(doll.bodies.reduce((sum, { mass }) => sum + mass, 0)).toBeCloseTo(75, 4);
  expect(placeOf(bones.get("head")).y).toBeLessThan(0.8);
  for (const [name, bone] of bones) {
    expect(placeOf(bone).distanceTo(new Vector3(...doll.bone(name).position))).toBeLessThan(1e-9);
    expect(bone.getWorldQuaternion(new Quaternion()).angleTo(new Quaternion(...doll.bone(name).rotation))).toBeLessThan(
      1e-6,
    );
  }
  doll.blend = 0;
  sync.update();
  expect(placeOf(bones.get("head")).distanceTo(standing)).toBeLessThan(1e-9);
});

test("a mixer and a moving parent drive an animated ragdoll, and a frame between steps is interpolated", () => {
  const { parent, mesh, bones, world, doll, sync } = model();
  const raised = new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), Math.PI / 2).toArray();
  const track = new QuaternionKeyframeTrack(
    "leftUpperArm.quaternion",
    [0, 0.25, 9],
    [0, 0, 0, 1, ...raised, ...raised],
  );
  const mixer = new AnimationMixer(mesh);
  mixer.clipAction(new AnimationClip("raise", 9, [track])).play();
  doll.mode = "animated";
  for (let frame = 0; frame < 30; frame++) {
    parent.position.x += 0.1;
    mixer.update(1 / 60);
    sync.capture();
    world.step();
    sync.update(0.5);
  }
  expect(doll.bone("leftHand").body.position[1]).toBeCloseTo(0.05 + 1.46 + 0.56, 4);
  expect(doll.bone("hips").body.position[0]).toBeCloseTo(6, 4);
  expect(placeOf(bones.get("hips")).x).toBeCloseTo(5.95, 4);
});

test("names that repeat are told apart, and another skeleton's ragdoll is refused", () => {
  const { mesh, world } = model();
  for (const bone of mesh.skeleton.bones) bone.name = "";
  expect(new Set(bonesFromMesh(mesh).map(({ name }) => name)).size).toBe(21);
  const other = world.addObject({ type: "ragdoll", bones: [{ name: "one" }] });
  expect(() => new RagdollSync(mesh, other)).toThrow(/has 1 bones, and the mesh has 21/);
});
