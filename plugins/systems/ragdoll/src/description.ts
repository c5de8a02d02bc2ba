import type { Body, Joint, Quat, QuatLike, Range, Vec3, Vec3Like } from "@trunnion/core";

/** What moves a ragdoll: its target alone, physics alone, or physics with motors that chase the target. */
export type RagdollMode = "animated" | "dynamic" | "powered";

/**
 * How a bone's body is joined to the nearest one above it. Axes are in the bone's frame, and angles count from the
 * pose at rest.
 */
export type BoneJoint =
  | {
      /** A shoulder or a hip. */
      type: "ball";
      /** The middle of the cone that the bone stays in. [along the bone] */
      axis?: Vec3Like;
      /** The cone's half angle. [0.8] */
      swing?: number;
      /** [±0.5] */
      twist?: Range;
    }
  | {
      /** An elbow or a knee. */
      type: "hinge";
      axis: Vec3Like;
      /** [0 to 2.4] */
      limits?: Range;
    }
  | {
      /** The top of the neck, or a forearm. */
      type: "pivot";
      /** [along the bone] */
      axis?: Vec3Like;
      /** [±1.2] */
      limits?: Range;
    }
  | {
      /** A wrist bends two ways and does not twist. A saddle, as at the thumb's base, also twists a little. */
      type: "condyloid" | "saddle";
      axis: Vec3Like;
      /** About `axis`. [±0.8] */
      limits?: Range;
      /** About the bone's direction × `axis`. [±0.4] */
      sideLimits?: Range;
      /** [none, or ±0.3 for a saddle] */
      twist?: Range;
    }
  | {
      /** Slides on a plane and does not turn, as the small bones of a foot do. */
      type: "gliding";
      /** The plane's normal. [along the bone] */
      axis?: Vec3Like;
      /** How far it slides each way (m). [0.01] */
      slide?: number;
    };

/** A part of a bone's body, in the bone's frame. With both ends in one place it is a ball. */
export interface BoneCapsule {
  /** [the bone's origin] */
  from?: Vec3Like;
  /** [the bone's origin] */
  to?: Vec3Like;
  radius: number;
}

/** A bone at rest. */
export interface BoneDescription {
  name: string;
  /** The name of another bone. */
  parent?: string | null;
  /** In the parent's frame, or in the world without one. [zero] */
  position?: Vec3Like;
  /** [none] */
  rotation?: QuatLike;
  /** Whether it has a body. [if it has a field below, or a child that is not very near] */
  body?: boolean;
  /** [one towards each child] */
  capsules?: readonly BoneCapsule[];
  /** kg. [as water] */
  mass?: number;
  /** [a ball] */
  joint?: BoneJoint;
  /** Scales its motor. [1] */
  strength?: number;
}

/** Where a bone is: in its parent's frame, or in the world without one. */
export interface BonePose {
  name: string;
  position: Vec3;
  rotation: Quat;
}

/**
 * A pose for some or all bones. Entries go by their names, or else in the order of the bones, and what they leave out
 * stays as it is. It may also be seven numbers for each bone: position, then rotation.
 */
export type PoseLike = readonly { name?: string; position?: Vec3Like; rotation?: QuatLike }[] | ArrayLike<number>;

/** The settings of a ragdoll. */
export interface RagdollSettings {
  /** [`dynamic`] */
  mode: RagdollMode;
  /** The share of physics in `pose`. At 0 it is `target`. [1] */
  blend: number;
  /** Scales all motors. [1] */
  strength: number;
  /** How strongly a powered ragdoll's root is pulled to its target, by a force from outside. [0] */
  pin: number;
  /** The friction in each joint, as a share of the torque of its limb held level on Earth. [0.05] */
  jointFriction: number;
  /** Of all bodies together (kg). [the sum of the bones'] */
  mass?: number;
  /** Of its colliders. [0.6] */
  friction: number;
  /** [1] */
  group: number;
  /** [all] */
  mask: number;
}

/** A skeleton with bodies. */
export interface RagdollDescription extends Partial<RagdollSettings> {
  /** [the ready humanoid] */
  bones?: readonly BoneDescription[];
  /** Where it starts. [at `target`] */
  pose?: PoseLike;
  /** Where the animation has it. [at `pose`, or else at rest] */
  target?: PoseLike;
  /** Of the whole. [zero, or what `velocities` give] */
  velocity?: Vec3Like;
  /** Six numbers for each body: its velocity, then its angular velocity. [zero] */
  velocities?: ArrayLike<number>;
}

/** One bone of a ragdoll. */
export interface RagdollBone {
  readonly body: Body | undefined;
  /** To the body above it. */
  readonly joint: Joint | undefined;
  /** In the world, with `blend` applied. */
  readonly position: Vec3;
  readonly rotation: Quat;
  strength: number;
}

/** What the handle of a ragdoll has. */
export interface RagdollFields extends RagdollSettings {
  /** Assigning them makes new bodies. It keeps its pose only if the names, parents and poses at rest are the same. */
  bones: readonly BoneDescription[];
  /** The mix of `target` and physics. Assigning it puts the bodies there at once. */
  get pose(): BonePose[];
  set pose(pose: PoseLike);
  get target(): BonePose[];
  set target(target: PoseLike);
  /** Of the centre of mass. Assigning it changes every body's alike. */
  get velocity(): Vec3;
  set velocity(velocity: Vec3Like);
  get velocities(): Float64Array;
  set velocities(velocities: ArrayLike<number>);
  /** Parents before children. */
  readonly bodies: Body[];
  /** The centre of mass, in the world. */
  readonly position: Vec3;
  /** Whether all of its bodies sleep. */
  readonly sleeping: boolean;
  /** The bone of a name. */
  bone(name: string): RagdollBone;
  /** Gives `pose` as seven numbers for each bone, `alpha` of the way through the last step [1]. */
  readPose(alpha?: number): Float64Array;
}
