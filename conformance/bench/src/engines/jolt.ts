import type { Vec3 } from "@trunnion/core";
import { importPeer } from "../harness/peers.js";
import type { Shape } from "../scenes/build.js";
import type * as types from "./jolt-types.js";
import { type BodyPlan, DENSITY, DT, FRICTION, GRAVITY, type JointPlan, peer } from "./plan.js";
import type { Simulation } from "./simulation.js";

/** Object layers, each with a broad-phase tree of its own. */
export const [STILL, MOVING] = [0, 1];
const MEGABYTE = 2 ** 20;

const { default: start } = await importPeer<{ default(): Promise<types.Jolt> }>(
  "jolt-physics/dist/jolt-physics.multithread.wasm.js",
);
/** Jolt, started. It ships SIMD only in its multithreaded build, which is given no workers here. */
export const J = await start();

const fromVector = (v: types.Vector): Vec3 => [v.GetX(), v.GetY(), v.GetZ()];

/** Each contact takes about 500 bytes of scratch memory, whose size is a field that the bindings leave out. */
function enlargeScratchMemory(settings: object): void {
  const first = J.getPointer(settings) / 4;
  const field = J.HEAPU32.subarray(first, first + 8).indexOf(10 * MEGABYTE);
  if (field < 0) throw new Error("the layout of JoltSettings has changed");
  J.HEAPU32[first + field] = 32 * MEGABYTE;
}

/** An empty world, whose buffers fit the build's heap of 128 MB. */
export function createInterface(bodyCount: number): types.Interface {
  const pairs = new J.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STILL, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new J.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STILL, MOVING]) layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
  const settings = new J.JoltSettings();
  enlargeScratchMemory(settings);
  Object.assign(settings, {
    mMaxWorkerThreads: 0,
    mMaxBodies: Math.max(settings.mMaxBodies, bodyCount),
    mMaxContactConstraints: Math.max(settings.mMaxContactConstraints, Math.min(6 * bodyCount, 40_000)),
    mObjectLayerPairFilter: pairs,
    mBroadPhaseLayerInterface: layers,
    mObjectVsBroadPhaseLayerFilter: new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2),
  });
  return new J.JoltInterface(settings);
}

function describeShape(shape: Shape): types.ShapeSettings {
  switch (shape.type) {
    case "sphere":
      return new J.SphereShapeSettings(shape.radius);
    case "box":
      return new J.BoxShapeSettings(new J.Vec3(...shape.halfExtents));
    case "cylinder":
      return new J.CylinderShapeSettings(shape.halfHeight, shape.radius);
    case "capsule":
      return new J.CapsuleShapeSettings(shape.halfHeight, shape.radius);
    case "hull": {
      const settings = new J.ConvexHullShapeSettings();
      for (const point of shape.points) settings.mPoints.push_back(new J.Vec3(...point));
      return settings;
    }
    case "mesh": {
      const { vertices, indices } = shape;
      const [points, faces] = [new J.VertexList(), new J.IndexedTriangleList()];
      for (let i = 0; i < vertices.length; i += 3) points.push_back(new J.Float3(...vertices.slice(i, i + 3)));
      for (let i = 0; i < indices.length; i += 3) faces.push_back(new J.IndexedTriangle(...indices.slice(i, i + 3), 0));
      return new J.MeshShapeSettings(points, faces, new J.PhysicsMaterialList());
    }
  }
}

function createShape(shape: Shape): object {
  const settings = describeShape(shape);
  if (shape.type !== "mesh") settings.mDensity = DENSITY;
  const result = settings.Create();
  if (result.HasError()) throw new Error(result.GetError().c_str());
  return result.Get();
}

function addBody(bodies: types.BodyInterface, body: BodyPlan, shape: object, sleep: boolean): types.Body {
  const settings = new J.BodyCreationSettings();
  settings.SetShape(shape);
  settings.mPosition.Set(...body.position);
  settings.mRotation.Set(...body.rotation);
  settings.mLinearVelocity.Set(...body.velocity);
  settings.mAngularVelocity.Set(...body.angularVelocity);
  Object.assign(settings, {
    mMotionType: body.moves ? J.EMotionType_Dynamic : J.EMotionType_Static,
    mObjectLayer: body.moves ? MOVING : STILL,
    mFriction: FRICTION,
    mLinearDamping: 0,
    mAngularDamping: 0,
    mAllowSleeping: sleep,
  });
  const made = bodies.CreateBody(settings);
  J.destroy(settings);
  bodies.AddBody(made.GetID(), body.moves ? J.EActivation_Activate : J.EActivation_DontActivate);
  return made;
}

function describeJoint(joint: JointPlan): types.ConstraintSettings {
  const { anchor, axis, normal } = joint;
  const fill = <S extends types.ConstraintSettings>(settings: S, bothSides: Record<string, Vec3>, rest?: object): S => {
    for (const [name, vector] of Object.entries(bothSides)) {
      for (const side of [1, 2] as const) settings[`m${name}${side}`].Set(...vector);
    }
    return Object.assign(settings, rest);
  };
  if (joint.type === "spherical") return fill(new J.PointConstraintSettings(), { Point: anchor });
  if (joint.type === "revolute") {
    const [mLimitsMin, mLimitsMax] = joint.limits;
    const frame = { Point: anchor, HingeAxis: axis, NormalAxis: normal };
    return fill(new J.HingeConstraintSettings(), frame, { mLimitsMin, mLimitsMax });
  }
  const [mTwistMinAngle, mTwistMaxAngle] = joint.twist;
  return fill(
    new J.SwingTwistConstraintSettings(),
    { Position: anchor, TwistAxis: axis, PlaneAxis: normal },
    { mNormalHalfConeAngle: joint.swing, mPlaneHalfConeAngle: joint.swing, mTwistMinAngle, mTwistMaxAngle },
  );
}

function addJoints(system: types.System, bodies: readonly types.Body[], joints: readonly JointPlan[]): void {
  if (joints.length === 0) return;
  // Jointed bodies collide in Jolt unless a group filter says otherwise.
  const table = new J.GroupFilterTable(bodies.length);
  for (const joint of joints) {
    const settings = describeJoint(joint);
    system.AddConstraint(settings.Create(bodies[joint.a], bodies[joint.b]));
    J.destroy(settings);
    table.DisableCollision(joint.a, joint.b);
    for (const index of [joint.a, joint.b]) {
      const group = bodies[index].GetCollisionGroup();
      group.SetGroupFilter(table);
      group.SetGroupID(0);
      group.SetSubGroupID(index);
    }
  }
}

function createRaycast(system: types.System): Simulation["raycast"] {
  const query = system.GetNarrowPhaseQuery();
  const ray = new J.RRayCast();
  const { mOrigin, mDirection } = ray;
  const settings = new J.RayCastSettings();
  const collector = new J.CastRayClosestHitCollisionCollector();
  const hit = collector.mHit;
  const [trees, layers] = [new J.BroadPhaseLayerFilter(), new J.ObjectLayerFilter()];
  const [bodies, shapes] = [new J.BodyFilter(), new J.ShapeFilter()];
  return (origin, direction, reach) => {
    mOrigin.Set(origin[0], origin[1], origin[2]);
    mDirection.Set(direction[0] * reach, direction[1] * reach, direction[2] * reach);
    collector.Reset();
    query.CastRay(ray, settings, collector, trees, layers, bodies, shapes);
    return collector.HadHit() ? hit.mFraction * reach : null;
  };
}

export const engine = peer((plan) => {
  const jolt = createInterface(plan.bodies.length);
  const system = jolt.GetPhysicsSystem();
  system.SetGravity(new J.Vec3(...GRAVITY));
  const shapes = plan.shapes.map(createShape);
  const made = plan.bodies.map((body) =>
    addBody(system.GetBodyInterfaceNoLock(), body, shapes[body.shape], plan.sleep),
  );
  addJoints(system, made, plan.joints);
  system.OptimizeBroadPhase();
  return {
    step: () => jolt.Step(DT, 1),
    state: (index) => ({
      position: fromVector(made[index].GetPosition()),
      rotation: [...fromVector(made[index].GetRotation()), made[index].GetRotation().GetW()],
      velocity: fromVector(made[index].GetLinearVelocity()),
    }),
    raycast: createRaycast(system),
  };
});
