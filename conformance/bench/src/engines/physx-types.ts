// The part of PhysX's bindings that the benchmarks use.
import type { Xyz, Xyzw } from "./simulation.js";

type Make<T = object> = new (...args: unknown[]) => T;
type Setters = Record<`set${string}`, (...args: unknown[]) => void>;

export type Collider = Setters;
export type Joint = Setters;

export type Actor = Setters & {
  attachShape(shape: Collider): void;
  getGlobalPose(): { p: Xyz; q: Xyzw };
  getLinearVelocity(): Xyz;
};

export interface World {
  addActor(actor: Actor): void;
  simulate(dt: number): void;
  fetchResults(block: boolean): void;
  raycast(origin: Xyz, direction: Xyz, reach: number, buffer: object, flags: object): boolean;
}

export interface HitBuffer {
  block: { distance: number };
  getTouches(): object;
  getMaxNbTouches(): number;
}

type Physics = Record<"createRigidStatic" | "createRigidDynamic", (pose: object) => Actor> & {
  createMaterial(staticFriction: number, friction: number, restitution: number): object;
  createShape(geometry: object, material: object, exclusive: boolean): Collider;
  createScene(settings: object): World;
};

type Factories = "CreateFoundation" | `Create${"Convex" | "Triangle"}Mesh` | `Default${string}`;

type TopLevel = Record<Factories, (...args: unknown[]) => object> &
  Record<`${"Spherical" | "Revolute" | "D6"}JointCreate`, (...args: unknown[]) => Joint> & {
    PHYSICS_VERSION: number;
    CreatePhysics(version: number, foundation: object, tolerances: object): Physics;
  };

type Opaque =
  | `${string}${"Geometry" | "Desc" | "Flags" | "Data"}`
  | `Default${"Allocator" | "ErrorCallback"}`
  | `Joint${"AngularLimitPair" | "LimitCone"}`
  | "TolerancesScale"
  | "CookingParams"
  | "Transform"
  | "Quat";

export type PhysX = Record<`Px${Opaque}`, Make> &
  Record<`Px${string}Enum`, Record<string, number>> & {
    HEAPU8: Uint8Array<ArrayBuffer>;
    HEAPU32: Uint32Array;
    _webidl_malloc(bytes: number): number;
    getPointer(value: object): number;
    PxVec3: Make<Xyz>;
    PxRaycastBuffer10: Make<HitBuffer>;
    PxTopLevelFunctions: { prototype: TopLevel };
    PxRigidBodyExt: { prototype: { updateMassAndInertia(actor: Actor, density: number): void } };
  };
