// The part of Jolt's bindings that the benchmarks use.

type Make<T = object> = new (...args: unknown[]) => T;
type Calls<Name extends string, Result = void> = Record<Name, (...args: unknown[]) => Result>;

export type Vector = Calls<"GetX" | "GetY" | "GetZ" | "GetW", number> & Calls<"Set">;

export type Body = Calls<"GetPosition" | "GetRotation" | "GetLinearVelocity", Vector> & {
  GetID(): object;
  GetCollisionGroup(): Calls<"SetGroupFilter" | "SetGroupID" | "SetSubGroupID">;
};

export type BodyInterface = Calls<"AddBody"> & Calls<"CreateBody", Body>;

export type System = Calls<"SetGravity" | "AddConstraint" | "OptimizeBroadPhase"> & {
  GetBodyInterfaceNoLock(): BodyInterface;
  GetNarrowPhaseQuery(): Calls<"CastRay">;
};

export interface ShapeSettings {
  mDensity: number;
  mConvexRadius: number;
  mPoints: Calls<"push_back">;
  Create(): { HasError(): boolean; GetError(): { c_str(): string }; Get(): object };
}

export type ConstraintSettings = Calls<"Create", object> & Record<`m${string}${1 | 2}`, Vector>;

export type Interface = Calls<"Step"> & { GetPhysicsSystem(): System };

export type Jolt = Record<
  `${"Sphere" | "Box" | "Capsule" | "Cylinder" | "ConvexHull" | "Mesh"}ShapeSettings`,
  Make<ShapeSettings>
> &
  Record<`${"Point" | "Hinge" | "SwingTwist"}ConstraintSettings`, Make<ConstraintSettings>> &
  Record<`${"BroadPhaseLayer" | "ObjectLayer" | "Body" | "Shape"}Filter`, Make> &
  Record<"Vec3" | "Float3" | "IndexedTriangle" | "PhysicsMaterialList" | "BroadPhaseLayer" | "RayCastSettings", Make> &
  Record<"VertexList" | "IndexedTriangleList", Make<Calls<"push_back">>> &
  Record<`EMotionType_${"Dynamic" | "Static"}` | `EActivation_${"Activate" | "DontActivate"}`, number> & {
    HEAPU32: Uint32Array;
    getPointer(value: object): number;
    destroy(value: object): void;
    JoltSettings: Make<{ mMaxBodies: number; mMaxContactConstraints: number }>;
    JoltInterface: Make<Interface>;
    ObjectLayerPairFilterTable: Make<Calls<"EnableCollision">>;
    BroadPhaseLayerInterfaceTable: Make<Calls<"MapObjectToBroadPhaseLayer">>;
    ObjectVsBroadPhaseLayerFilterTable: Make;
    GroupFilterTable: Make<Calls<"DisableCollision">>;
    BodyCreationSettings: Make<
      Calls<"SetShape"> & Record<"mPosition" | "mRotation" | "mLinearVelocity" | "mAngularVelocity", Vector>
    >;
    RRayCast: Make<Record<"mOrigin" | "mDirection", Vector>>;
    CastRayClosestHitCollisionCollector: Make<{ mHit: { mFraction: number }; Reset(): void; HadHit(): boolean }>;
  };
