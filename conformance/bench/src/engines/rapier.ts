import type { Vec3 } from "@trunnion/core";
import { importPeer } from "../harness/peers.js";
import type { Shape } from "../scenes/build.js";
import { X, ZERO } from "../scenes/geometry.js";
import { angularRanges, type BodyPlan, DENSITY, DT, FRICTION, GRAVITY, type JointPlan, peer } from "./plan.js";
import { fromXyz, fromXyzw, toXyz, toXyzw, type Xyz, type Xyzw } from "./simulation.js";

interface BodyDesc {
  setTranslation(...position: Vec3): this;
  setRotation(rotation: Xyzw): this;
  setLinvel(...velocity: Vec3): this;
  setAngvel(velocity: Xyz): this;
  setCanSleep(can: boolean): this;
}
interface ColliderDesc {
  setFriction(friction: number): this;
  setDensity(density: number): this;
}
type Body = Record<"translation" | "linvel", () => Xyz> & { rotation(): Xyzw };
type Joint = Record<"setLocalFrame1" | "setLocalFrame2", (position: Xyz, rotation: Xyzw) => void> & {
  handle: number;
  setContactsEnabled(enabled: boolean): void;
};
type World = Record<(typeof STEP_PARTS)[number], unknown> & {
  timestep: number;
  physicsPipeline: { step(...parts: unknown[]): void };
  impulseJoints: { raw: { jointSetLimits(joint: number, axis: number, low: number, high: number): void } };
  createRigidBody(description: BodyDesc): Body;
  createCollider(description: ColliderDesc, body: Body): void;
  createImpulseJoint(data: object, a: Body, b: Body, wake: boolean): Joint;
  castRay(ray: object, reach: number, solid: boolean): { timeOfImpact: number } | null;
};
interface Rapier {
  init(): Promise<void>;
  World: new (gravity: Xyz) => World;
  Ray: new (origin: Xyz, direction: Xyz) => { origin: Xyz; dir: Xyz };
  RigidBodyDesc: Record<"dynamic" | "fixed", () => BodyDesc>;
  ColliderDesc: Record<"ball" | "cuboid" | "capsule" | "cylinder", (...sizes: number[]) => ColliderDesc> & {
    convexHull(points: Float32Array): ColliderDesc;
    trimesh(vertices: Float32Array, indices: Uint32Array): ColliderDesc;
  };
  JointData: Record<"spherical" | "revolute", (...vectors: Xyz[]) => object>;
  JointAxis: Record<"AngX" | "AngY" | "AngZ", number>;
}

/** `world.step()` hands these to the pipeline, and then makes a walk over every entry that only soft bodies need. */
const STEP_PARTS = [
  "gravity",
  "integrationParameters",
  "islands",
  "broadPhase",
  "narrowPhase",
  "bodies",
  "colliders",
  "softBodies",
  "impulseJoints",
  "multibodyJoints",
  "ccdSolver",
] as const;

/** Rapier's SIMD build, started. */
export const { default: R } = await importPeer<{ default: Rapier }>("@dimforge/rapier3d-simd-compat/dist/rapier.mjs");
await R.init();

function describeCollider(shape: Shape): ColliderDesc {
  switch (shape.type) {
    case "sphere":
      return R.ColliderDesc.ball(shape.radius);
    case "box":
      return R.ColliderDesc.cuboid(...shape.halfExtents);
    case "cylinder":
      return R.ColliderDesc.cylinder(shape.halfHeight, shape.radius);
    case "capsule":
      return R.ColliderDesc.capsule(shape.halfHeight, shape.radius);
    case "hull":
      return R.ColliderDesc.convexHull(new Float32Array(shape.points.flat()));
    case "mesh":
      return R.ColliderDesc.trimesh(new Float32Array(shape.vertices), new Uint32Array(shape.indices));
  }
}

function describeBody(body: BodyPlan, sleep: boolean): BodyDesc {
  return R.RigidBodyDesc[body.moves ? "dynamic" : "fixed"]()
    .setTranslation(...body.position)
    .setRotation(toXyzw(body.rotation))
    .setLinvel(...body.velocity)
    .setAngvel(toXyz(body.angularVelocity))
    .setCanSleep(sleep);
}

function addJoint(world: World, bodies: readonly Body[], joint: JointPlan): void {
  const [a, b] = [toXyz(joint.frameA.position), toXyz(joint.frameB.position)];
  const isHinge = joint.type === "revolute";
  const data = isHinge ? R.JointData.revolute(a, b, toXyz(X)) : R.JointData.spherical(a, b);
  const made = world.createImpulseJoint(data, bodies[joint.a], bodies[joint.b], true);
  made.setLocalFrame1(a, toXyzw(joint.frameA.rotation));
  made.setLocalFrame2(b, toXyzw(joint.frameB.rotation));
  made.setContactsEnabled(false);
  const { AngX, AngY, AngZ } = R.JointAxis;
  for (const [index, axis] of (isHinge ? [AngX] : [AngX, AngY, AngZ]).entries()) {
    const range = angularRanges(joint)[index];
    if (range) world.impulseJoints.raw.jointSetLimits(made.handle, axis, ...range);
  }
}

export const engine = peer(({ sleep, shapes, bodies, joints }) => {
  const world = new R.World(toXyz(GRAVITY));
  world.timestep = DT;
  const colliders = shapes.map((shape) => describeCollider(shape).setFriction(FRICTION).setDensity(DENSITY));
  const made = bodies.map((body) => {
    const rigid = world.createRigidBody(describeBody(body, sleep));
    world.createCollider(colliders[body.shape], rigid);
    return rigid;
  });
  for (const joint of joints) addJoint(world, made, joint);
  const parts = STEP_PARTS.map((part) => world[part]);
  const ray = new R.Ray(toXyz(ZERO), toXyz(ZERO));
  return {
    step: () => world.physicsPipeline.step(...parts),
    state: (index) => ({
      position: fromXyz(made[index].translation()),
      rotation: fromXyzw(made[index].rotation()),
      velocity: fromXyz(made[index].linvel()),
    }),
    raycast(origin, direction, reach) {
      ray.origin = toXyz(origin);
      ray.dir = toXyz(direction);
      return world.castRay(ray, reach, true)?.timeOfImpact ?? null;
    },
  };
});
