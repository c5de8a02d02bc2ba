// PhysX with its default solver: PGS, with 4 position iterations and 1 velocity iteration.
import { readFileSync } from "node:fs";
import { quat, type Vec3 } from "@trunnion/core";
import { importPeer, peerFile } from "../harness/peers.js";
import type { Shape } from "../scenes/build.js";
import { type Pose, Z, ZERO } from "../scenes/geometry.js";
import type { Actor, Collider, HitBuffer, PhysX, World } from "./physx-types.js";
import { type BodyPlan, DENSITY, DT, FRICTION, GRAVITY, type JointPlan, peer } from "./plan.js";
import { fromXyz, fromXyzw, type Simulation, type Xyz } from "./simulation.js";

const FILE = "physx-js-webidl/physx-js-webidl";
const { default: start } = await importPeer<{ default(options: object): Promise<PhysX> }>(`${FILE}.mjs`);

/** The package is built for browsers only, so the globals look like a browser's while its loader starts. */
function startAsInBrowser(wasmBinary: Uint8Array): Promise<PhysX> {
  const { process } = globalThis;
  Object.assign(globalThis, { process: undefined, window: globalThis });
  try {
    return start({ wasmBinary });
  } finally {
    globalThis.process = process;
    Reflect.deleteProperty(globalThis, "window");
  }
}

const P = await startAsInBrowser(readFileSync(peerFile(`${FILE}.wasm`)));
const top = P.PxTopLevelFunctions.prototype;
const tolerances = new P.PxTolerancesScale();
const foundation = top.CreateFoundation(
  top.PHYSICS_VERSION,
  new P.PxDefaultAllocator(),
  new P.PxDefaultErrorCallback(),
);
const physics = top.CreatePhysics(top.PHYSICS_VERSION, foundation, tolerances);
const cooking = new P.PxCookingParams(tolerances);

const vector = (v: Vec3): Xyz => new P.PxVec3(...v);
const transform = (pose: Pose): object => new P.PxTransform(vector(pose.position), new P.PxQuat(...pose.rotation));

function triples(values: Float32Array | Uint32Array): object {
  const data = P._webidl_malloc(values.byteLength);
  P.HEAPU8.set(new Uint8Array(values.buffer), data);
  return Object.assign(new P.PxBoundedData(), { count: values.length / 3, stride: 12, data });
}

function createGeometry(shape: Shape): object {
  switch (shape.type) {
    case "sphere":
      return new P.PxSphereGeometry(shape.radius);
    case "box":
      return new P.PxBoxGeometry(...shape.halfExtents);
    case "cylinder":
      throw new Error("PhysX has no cylinder");
    case "capsule":
      return new P.PxCapsuleGeometry(shape.radius, shape.halfHeight);
    case "hull": {
      const flags = new P.PxConvexFlags(P.PxConvexFlagEnum.eCOMPUTE_CONVEX);
      const points = triples(new Float32Array(shape.points.flat()));
      const hull = Object.assign(new P.PxConvexMeshDesc(), { points, flags });
      return new P.PxConvexMeshGeometry(top.CreateConvexMesh(cooking, hull));
    }
    case "mesh": {
      const [points, triangles] = [new Float32Array(shape.vertices), new Uint32Array(shape.indices)].map(triples);
      const mesh = Object.assign(new P.PxTriangleMeshDesc(), { points, triangles });
      return new P.PxTriangleMeshGeometry(top.CreateTriangleMesh(cooking, mesh));
    }
  }
}

function createShape(shape: Shape): Collider {
  const made = physics.createShape(createGeometry(shape), physics.createMaterial(FRICTION, FRICTION, 0), false);
  made.setSimulationFilterData(new P.PxFilterData(1, 1, 0, 0));
  // Capsules lie along X in PhysX.
  const rotation = quat.fromAxisAngle(Z, Math.PI / 2);
  if (shape.type === "capsule") made.setLocalPose(transform({ position: ZERO, rotation }));
  return made;
}

function createActor(body: BodyPlan, shape: Collider, sleep: boolean): Actor {
  const actor = physics[body.moves ? "createRigidDynamic" : "createRigidStatic"](transform(body));
  actor.attachShape(shape);
  if (!body.moves) return actor;
  P.PxRigidBodyExt.prototype.updateMassAndInertia(actor, DENSITY);
  actor.setLinearDamping(0);
  actor.setAngularDamping(0);
  actor.setLinearVelocity(vector(body.velocity));
  actor.setAngularVelocity(vector(body.angularVelocity));
  if (!sleep) actor.setSleepThreshold(0);
  return actor;
}

function addJoint(actors: readonly Actor[], joint: JointPlan): void {
  const sides = [physics, actors[joint.a], transform(joint.frameA), actors[joint.b], transform(joint.frameB)];
  if (joint.type === "spherical") {
    top.SphericalJointCreate(...sides);
  } else if (joint.type === "revolute") {
    const made = top.RevoluteJointCreate(...sides);
    made.setLimit(new P.PxJointAngularLimitPair(...joint.limits));
    made.setRevoluteJointFlag(P.PxRevoluteJointFlagEnum.eLIMIT_ENABLED, true);
  } else {
    const made = top.D6JointCreate(...sides);
    for (const axis of ["eTWIST", "eSWING1", "eSWING2"])
      made.setMotion(P.PxD6AxisEnum[axis], P.PxD6MotionEnum.eLIMITED);
    made.setTwistLimit(new P.PxJointAngularLimitPair(...joint.twist));
    made.setSwingLimit(new P.PxJointLimitCone(joint.swing, joint.swing));
  }
}

/** Every buffer in the bindings collects all shapes on the ray. With a capacity of 0 it takes the closest only. */
function createClosestHitBuffer(): HitBuffer {
  const buffer = new P.PxRaycastBuffer10();
  const touchesField = P.HEAPU32.indexOf(P.getPointer(buffer.getTouches()), P.getPointer(buffer) / 4);
  P.HEAPU32[touchesField + 1] = 0;
  if (buffer.getMaxNbTouches() !== 0) throw new Error("the layout of PxRaycastBuffer10 has changed");
  return buffer;
}

function createRaycast(world: World): Simulation["raycast"] {
  const [from, along] = [vector(ZERO), vector(ZERO)];
  const buffer = createClosestHitBuffer();
  const hit = buffer.block;
  const distanceOnly = new P.PxHitFlags(0);
  return (origin, direction, reach) => {
    [from.x, from.y, from.z] = origin;
    [along.x, along.y, along.z] = direction;
    return world.raycast(from, along, reach, buffer, distanceOnly) ? hit.distance : null;
  };
}

export const engine = peer((plan) => {
  const settings = Object.assign(new P.PxSceneDesc(tolerances), {
    gravity: vector(GRAVITY),
    cpuDispatcher: top.DefaultCpuDispatcherCreate(0),
    filterShader: top.DefaultFilterShader(),
  });
  const world = physics.createScene(settings);
  const shapes = plan.shapes.map(createShape);
  const actors = plan.bodies.map((body) => createActor(body, shapes[body.shape], plan.sleep));
  for (const actor of actors) world.addActor(actor);
  for (const joint of plan.joints) addJoint(actors, joint);
  return {
    step() {
      world.simulate(DT);
      world.fetchResults(true);
    },
    state(index) {
      const { p, q } = actors[index].getGlobalPose();
      const [position, rotation] = [fromXyz(p), fromXyzw(q)];
      return {
        position,
        rotation,
        velocity: plan.bodies[index].moves ? fromXyz(actors[index].getLinearVelocity()) : ZERO,
      };
    },
    raycast: createRaycast(world),
  };
});
