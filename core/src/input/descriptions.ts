import type { Body } from "../api/body.js";
import type { Joint } from "../api/joint.js";
import type { Config } from "../wiring/config.js";

/** A vector as users give it: an array, a typed array or `{x, y, z}`. */
export type Vec3Like = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
/** A rotation as users give it: x, y, z, w. Any length but 0 will do. */
export type QuatLike =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/** What every entry of a scene may have. */
export interface Labels {
  /** Unique in the world. */
  name?: string;
  /** Any JSON. It is saved and never hashed. */
  extras?: unknown;
}

/** What a collider, or a triangle of one, is like to touch. */
export interface SurfaceMaterial {
  /** [0.5] */
  friction?: number;
  /** Holds surfaces that do not slip. [`friction`] */
  staticFriction?: number;
  /** Resists rolling with a torque of this times the radius times the normal force. [0] */
  rollingFriction?: number;
  /** From 0 to 1. [0] */
  restitution?: number;
}

/** Materials of single triangles. What a material leaves out comes from the collider. */
export interface TriangleMaterials {
  materials?: readonly SurfaceMaterial[];
  /** For each triangle, a place in `materials`. A heightfield has two triangles a cell, row by row. */
  triangleMaterials?: ArrayLike<number>;
}

/** A shape. Round ones lie along Y, and a cone's tip is at +Y. A plane is the half-space y ≤ 0. */
export type ShapeDescription =
  | { type: "sphere"; radius: number }
  | { type: "box"; halfExtents: Vec3Like }
  | { type: "capsule" | "cylinder" | "cone"; radius: number; halfHeight: number }
  | { type: "hull"; points: readonly Vec3Like[] }
  | ({ type: "mesh"; vertices: ArrayLike<number>; indices?: ArrayLike<number> } & TriangleMaterials)
  | ({
      type: "heightfield";
      rows: number;
      columns: number;
      heights: ArrayLike<number>;
      cellSize: ArrayLike<number>;
    } & TriangleMaterials)
  | { type: "plane" };

/**
 * The ways to make one coefficient of two. Where two colliders name different ones, the earlier here wins.
 * `weak-average` is the average that yields to every other rule, as that of a glTF material without a rule does.
 */
export const COMBINE_RULES = ["average", "minimum", "maximum", "multiply", "geometric", "weak-average"] as const;
/** One of {@link COMBINE_RULES}. */
export type CombineRule = (typeof COMBINE_RULES)[number];

/** A shape fixed in a body. */
export interface ColliderDescription extends Labels, SurfaceMaterial {
  shape: ShapeDescription;
  /** In the body's frame. */
  position?: Vec3Like;
  rotation?: QuatLike;
  /** Along the shape's own axes. [1] */
  scale?: number | Vec3Like;
  /** kg/m³. [1000] */
  density?: number;
  /** [`geometric`, unless the other collider names a rule] */
  frictionCombine?: CombineRule;
  /** [`maximum`, unless the other collider names a rule] */
  restitutionCombine?: CombineRule;
  /** Reports overlaps, and has no mass and no force. [false] */
  trigger?: boolean;
  /** 32 bits. [1] */
  group?: number;
  /** The groups that it accepts. Each side must accept the other. [all] */
  mask?: number;
}

/** Whether forces move a body, only its own velocity does, or nothing does. */
export type BodyType = "dynamic" | "kinematic" | "static";

/** The world axes along and about which a body cannot move. */
export interface Lock {
  translation?: readonly boolean[];
  rotation?: readonly boolean[];
}

/** A rigid body. */
export interface BodyDescription extends Labels {
  /** [`dynamic`] */
  type?: BodyType;
  /** Of the body's origin. */
  position?: Vec3Like;
  rotation?: QuatLike;
  /** Of the centre of mass. */
  velocity?: Vec3Like;
  /** In world axes. */
  angularVelocity?: Vec3Like;
  /** 1/s. [0] */
  linearDamping?: number;
  /** 1/s. [0] */
  angularDamping?: number;
  /** [1] */
  gravityScale?: number;
  /** Overrides the colliders' densities. Inertia scales with it. A body with no volume has 1 kg. */
  mass?: number;
  /** In the body's frame. */
  centerOfMass?: Vec3Like;
  /** xx, yy, zz, xy, xz, yz about the centre of mass, in the body's axes. */
  inertia?: ArrayLike<number>;
  lock?: Lock;
  /** [true] */
  enabled?: boolean;
  /** Also sweeps it against moving bodies. Static ones always stop a fast body. [false] */
  ccd?: boolean;
  colliders?: readonly ColliderDescription[];
}

/** A body, by name or by handle. */
export type BodyReference = string | Body;

/** A joint's frame in a body. X lies along the joint's axis. */
export interface Frame {
  position?: Vec3Like;
  rotation?: QuatLike;
}

/** Holds a speed, or pulls towards a target like a spring. On an angle, forces are torques. */
export type MotorDescription =
  | { velocity: number; maxForce?: number }
  | { target: number; stiffness: number; damping?: number; velocity?: number; maxForce?: number };

/** Turns a ball joint towards a rotation of frame b in frame a, or spins it about the axes of frame a. */
export type RotationMotorDescription =
  | MotorDescription
  | { velocity: Vec3Like; maxForce?: number }
  | { target: QuatLike; stiffness: number; damping?: number; maxForce?: number };

/** The least and the greatest value. */
export type Range = ArrayLike<number>;

/** One axis of a `generic` joint. */
export type AxisDescription = "free" | "locked" | { limits?: Range; motor?: MotorDescription };

/** What every joint may have. */
export interface JointBase extends Labels {
  /** Whether its bodies collide with each other. [false] */
  collide?: boolean;
  /** N. [unbreakable] */
  breakForce?: number;
  /** N m. [unbreakable] */
  breakTorque?: number;
}

/** The two sides of a joint. */
export interface JointBodies {
  /** [the world] */
  a?: BodyReference;
  b: BodyReference;
  /** With `frameB`, in place of anchors and an axis. The joint's zero is where the frames coincide. */
  frameA?: Frame;
  frameB?: Frame;
}

/** What resists a joint that moves. */
export interface JointResistance {
  /** N s/m or N m s/rad. [0] */
  damping?: number;
  /** N or N m. [0] */
  friction?: number;
}

/** A joint's point and direction, in world space at the time of its creation. */
export interface JointPlace extends JointBodies {
  /** [the origin of b] */
  anchor?: Vec3Like;
  /** Required of a revolute, prismatic or cone-twist joint that has no frames. [world X] */
  axis?: Vec3Like;
}

/** A joint that can turn about its axis. */
export interface JointTurns {
  /** Says which turn it is on: the angle starts at the value nearest to this that the frames allow. [0] */
  angle?: number;
}

/** A joint. Angles and offsets count from the pose at its creation, b relative to a. */
export type JointDescription = JointBase &
  (
    | ({ type: "weld" } & JointPlace)
    | ({ type: "spherical"; motor?: RotationMotorDescription } & JointPlace & JointResistance & JointTurns)
    | ({ type: "revolute"; limits?: Range; motor?: MotorDescription } & JointPlace & JointResistance & JointTurns)
    | ({ type: "prismatic"; limits?: Range; motor?: MotorDescription } & JointPlace & JointResistance)
    | ({ type: "cone-twist"; swing: number; twist: Range; motor?: RotationMotorDescription } & JointPlace &
        JointResistance &
        JointTurns)
    | ({ type: "generic"; linear?: readonly AxisDescription[]; angular?: readonly AxisDescription[] } & JointPlace &
        JointResistance &
        JointTurns)
    | ({
        type: "distance" | "rope";
        anchorA?: Vec3Like;
        anchorB?: Vec3Like;
        length?: number;
        limits?: Range;
        motor?: MotorDescription;
      } & JointBodies &
        JointResistance)
    | ({ type: "grab"; target?: Vec3Like; stiffness?: number; damping?: number; maxForce?: number } & JointPlace)
    | { type: "gear"; jointA: string | Joint; jointB: string | Joint; ratio: number; phase?: number }
  );

/** Anything that a system simulates. `type` names the system, which defines the other fields. */
export interface ObjectDescription extends Labels {
  type: string;
  [field: string]: unknown;
}

/** A scene file, version 1. */
export interface Scene {
  $schema?: string;
  version: 1;
  /** m/s². [0, -9.81, 0] */
  gravity?: Vec3Like;
  /** The length of a step (s). [1/60] */
  dt?: number;
  /** Whether bodies at rest fall asleep. [true] */
  sleep?: boolean;
  config?: Config;
  bodies?: readonly BodyDescription[];
  joints?: readonly JointDescription[];
  objects?: readonly ObjectDescription[];
}
