/**
 * Ragdolls: skeletons of bodies that follow an animation, chase it with motors, or fall limp.
 * @module ragdoll
 */
export type { HumanoidPart } from "./anatomy.js";
export type {
  BoneCapsule,
  BoneDescription,
  BoneJoint,
  BonePose,
  PoseLike,
  RagdollBone,
  RagdollDescription,
  RagdollFields,
  RagdollMode,
  RagdollSettings,
} from "./description.js";
export { fitHumanoid } from "./fit-humanoid.js";
export { type HumanoidOptions, humanoidBones } from "./humanoid.js";
export { ragdoll } from "./ragdoll.js";
