import type { BodyType, CombineRule, Quat, Vec3 } from "@trunnion/core";
import type { Gltf } from "../file/format.js";
import type { SceneNode } from "../file/hierarchy.js";
import type { Warn } from "../warnings.js";

// What the physics extensions say of a node, whichever dialect says it: references followed, defaults filled in.

/** A capsule or a cylinder along Y. `height` is between the centres of its ends. */
export interface Tapered {
  readonly type: "capsule" | "cylinder";
  readonly height: number;
  readonly radiusTop: number;
  readonly radiusBottom: number;
}

/** The triangles of some of the file's meshes, their hull or the box round them. */
export interface MeshShape {
  readonly type: "hull" | "mesh" | "bounds";
  /** One mesh, or that of a node as it shows it and, if `deep`, those of its descendants. */
  readonly source: { readonly mesh: number } | { readonly node: number; readonly deep: boolean };
}

/** Its normal is +Y. It is endless along an axis that has no size. */
export interface Plane {
  readonly type: "plane";
  readonly sizeX?: number;
  readonly sizeZ?: number;
  readonly doubleSided: boolean;
}

export type Primitive =
  { readonly type: "sphere"; readonly radius: number } | { readonly type: "box"; readonly size: Vec3 } | Tapered;

export type Shape = Primitive | Plane | MeshShape;

export interface Material {
  readonly staticFriction: number;
  readonly dynamicFriction: number;
  readonly restitution: number;
  readonly frictionCombine: CombineRule;
  readonly restitutionCombine: CombineRule;
}

/** The systems that a collider is in, and those that it accepts or refuses. */
export interface Filter {
  readonly collisionSystems: readonly string[];
  readonly collideWithSystems?: readonly string[];
  readonly notCollideWithSystems?: readonly string[];
}

/** A collider or a trigger. Without a shape it only groups others. */
export interface Volume {
  readonly shape?: Shape;
  readonly material?: Material;
  readonly filter?: Filter;
  /** The nodes that a group consists of. [all its descendants] */
  readonly members?: readonly number[];
}

/** Vectors are in the node's axes. What is left out is worked out from the colliders. Masses may be infinite. */
export interface Motion {
  readonly type: BodyType;
  readonly mass?: number;
  readonly centerOfMass?: Vec3;
  readonly inertia?: { readonly moments: Vec3; readonly orientation: Quat };
  readonly linearVelocity: Vec3;
  readonly angularVelocity: Vec3;
  readonly gravityFactor: number;
}

/** Bounds one coordinate or, with several axes, their joint distance from zero. */
export interface Limit {
  readonly type: "linear" | "angular";
  readonly axes: readonly number[];
  readonly min: number;
  readonly max: number;
  /** Infinite for a hard limit. */
  readonly stiffness: number;
  readonly damping: number;
}

export interface Drive {
  readonly type: "linear" | "angular";
  readonly mode: "force" | "acceleration";
  readonly axis: number;
  readonly maxForce?: number;
  readonly positionTarget: number;
  readonly velocityTarget: number;
  readonly stiffness: number;
  readonly damping: number;
}

/** Frame A is the node that has the joint, and frame B the connected one. */
export interface Attachment {
  readonly connectedNode: number;
  readonly enableCollision: boolean;
  readonly limits: readonly Limit[];
  readonly drives: readonly Drive[];
}

export interface NodePhysics {
  readonly motion?: Motion;
  readonly collider?: Volume;
  readonly trigger?: Volume;
  readonly joint?: Attachment;
}

export type PhysicsNode = SceneNode & NodePhysics;

/** One family of extensions. */
export interface Dialect {
  /** The names of the extensions that it reads. */
  readonly extensions: readonly string[];
  /** Checks the lists at the root of a file, and gives the reader of its nodes. */
  open(json: Gltf): (node: SceneNode, warn: Warn) => NodePhysics;
}
