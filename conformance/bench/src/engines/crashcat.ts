import type { Quat, Vec3 } from "@trunnion/core";
import { importPeer } from "../harness/peers.js";
import type { Shape } from "../scenes/build.js";
import { DENSITY, DT, FRICTION, GRAVITY, type JointPlan, peer } from "./plan.js";

interface Body {
  id: number;
  position: Vec3;
  quaternion: Quat;
  motionProperties: { linearVelocity: Vec3 };
  /** Here, the bodies that it is jointed to. */
  userData?: Body[];
}
type World = { broadphase: object; settings: { layers: object } };
type Creators =
  "sphere" | "box" | "capsule" | "cylinder" | "convexHull" | "triangleMesh" | "filter" | `${string}Constraint`;
type Crashcat = Record<Creators, { create(...args: object[]): object }> &
  Record<"MotionType" | "ConstraintSpace" | "CastRayStatus", Record<string, number>> &
  Record<"registerAll" | "enableCollision" | "updateWorld" | "castRay", (...args: unknown[]) => void> &
  Record<"createWorldSettings" | "createDefaultCastRaySettings", () => object> &
  Record<"addObjectLayer" | "addBroadphaseLayer", (settings: object, layer?: number) => number> & {
    createWorld(settings: object): World;
    createClosestCastRayCollector(): { reset(): void; hit: { status: number; fraction: number } };
    broadphase: { optimize(broadphase: object): void };
    rigidBody: Record<`set${"Linear" | "Angular"}Velocity`, (world: World, body: Body, velocity: Vec3) => void> & {
      create(world: World, settings: object): Body;
    };
  };

const C = await importPeer<Crashcat>("crashcat/dist/index.js");
C.registerAll();

function createShape(shape: Shape): object {
  const density = DENSITY;
  switch (shape.type) {
    case "sphere":
      return C.sphere.create({ radius: shape.radius, density });
    case "box":
      return C.box.create({ halfExtents: shape.halfExtents, density });
    case "cylinder":
      return C.cylinder.create({ radius: shape.radius, halfHeight: shape.halfHeight, density });
    case "capsule":
      return C.capsule.create({ radius: shape.radius, halfHeightOfCylinder: shape.halfHeight, density });
    case "hull":
      return C.convexHull.create({ positions: shape.points.flat(), density });
    case "mesh":
      return C.triangleMesh.create({ positions: shape.vertices, indices: shape.indices });
  }
}

function addJoint(world: World, a: Body, b: Body, joint: JointPlan): void {
  const { anchor, axis, normal } = joint;
  const pair = { bodyIdA: a.id, bodyIdB: b.id, space: C.ConstraintSpace.WORLD };
  const points = { ...pair, pointA: anchor, pointB: anchor };
  if (joint.type === "spherical") {
    C.pointConstraint.create(world, points);
  } else if (joint.type === "revolute") {
    const axes = { hingeAxisA: axis, hingeAxisB: axis, normalAxisA: normal, normalAxisB: normal };
    C.hingeConstraint.create(world, { ...points, ...axes, limitsMin: joint.limits[0], limitsMax: joint.limits[1] });
  } else {
    const axes = { twistAxis1: axis, twistAxis2: axis, planeAxis1: normal, planeAxis2: normal };
    const cone = { normalHalfConeAngle: joint.swing, planeHalfConeAngle: joint.swing };
    const twist = { twistMinAngle: joint.twist[0], twistMaxAngle: joint.twist[1] };
    C.swingTwistConstraint.create(world, { ...pair, position1: anchor, position2: anchor, ...axes, ...cone, ...twist });
  }
  a.userData = [...(a.userData ?? []), b];
  b.userData = [...(b.userData ?? []), a];
}

/** Jointed bodies collide in crashcat unless a listener says otherwise. */
const KEEP_APART = { onBodyPairValidate: (a: Body, b: Body): boolean => !a.userData?.includes(b) };

export const engine = peer((plan) => {
  const settings = Object.assign(C.createWorldSettings(), { gravity: [...GRAVITY] });
  const moving = C.addObjectLayer(settings, C.addBroadphaseLayer(settings));
  const still = C.addObjectLayer(settings, C.addBroadphaseLayer(settings));
  C.enableCollision(settings, moving, moving);
  C.enableCollision(settings, moving, still);
  const world = C.createWorld(settings);
  const shapes = plan.shapes.map(createShape);
  const made = plan.bodies.map((body) => {
    const rigid = C.rigidBody.create(world, {
      shape: shapes[body.shape],
      objectLayer: body.moves ? moving : still,
      motionType: body.moves ? C.MotionType.DYNAMIC : C.MotionType.STATIC,
      position: body.position,
      quaternion: body.rotation,
      friction: FRICTION,
      restitution: 0,
      linearDamping: 0,
      angularDamping: 0,
      allowSleeping: plan.sleep,
    });
    if (body.moves) C.rigidBody.setLinearVelocity(world, rigid, body.velocity);
    if (body.moves) C.rigidBody.setAngularVelocity(world, rigid, body.angularVelocity);
    return rigid;
  });
  for (const joint of plan.joints) addJoint(world, made[joint.a], made[joint.b], joint);
  const listener = plan.joints.length > 0 ? KEEP_APART : undefined;
  C.broadphase.optimize(world.broadphase);

  const collector = C.createClosestCastRayCollector();
  const raySettings = C.createDefaultCastRaySettings();
  const everything = C.filter.create(world.settings.layers);
  return {
    step: () => C.updateWorld(world, listener, DT),
    state: (index) => ({
      position: [...made[index].position],
      rotation: [...made[index].quaternion],
      velocity: [...made[index].motionProperties.linearVelocity],
    }),
    raycast(origin, direction, reach) {
      collector.reset();
      C.castRay(world, collector, raySettings, origin, direction, reach, everything);
      return collector.hit.status === C.CastRayStatus.COLLIDING ? collector.hit.fraction * reach : null;
    },
  };
});
