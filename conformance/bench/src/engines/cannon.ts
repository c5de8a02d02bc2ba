// cannon-es has no capsule (a cylinder and two spheres stand in) and no hinge limits, and only its spheres collide
// with meshes.
import { quat, type Vec3 } from "@trunnion/core";
import { importPeer } from "../harness/peers.js";
import type { Shape } from "../scenes/build.js";
import { hullTriangles, volume, X, ZERO } from "../scenes/geometry.js";
import { type BodyPlan, DENSITY, DT, FRICTION, GRAVITY, type JointPlan, peer } from "./plan.js";
import { fromXyz, fromXyzw, type Xyzw } from "./simulation.js";

type Make<T = object> = new (...args: unknown[]) => T;
type Vector = Xyzw & { set(...components: number[]): void };
type Body = Record<"position" | "quaternion" | "velocity" | "angularVelocity", Vector> & {
  aabbNeedsUpdate: boolean;
  addShape(shape: object, offset: Vector): void;
  updateInertiaWorld(force: boolean): void;
};
type World = Record<"addBody" | "addConstraint" | "addContactMaterial", (entry: object) => void> & {
  step(dt: number): void;
  raycastClosest(from: Vector, to: Vector, options: object, result: object): boolean;
};
type Shapes = "Sphere" | "Box" | "Cylinder" | "ConvexPolyhedron" | "Trimesh";
type Cannon = Record<
  Shapes | `${string}${"Constraint" | "Material"}` | "SAPBroadphase" | "ObjectCollisionMatrix",
  Make
> & {
  Vec3: Make<Vector>;
  World: Make<World>;
  Body: Make<Body>;
  RaycastResult: Make<{ distance: number }>;
};

const C = await importPeer<Cannon>("cannon-es/dist/cannon-es.js");

const vector = (v: Vec3): Vector => new C.Vec3(...v);

/** Gives a function that makes the parts of a shape, with their offsets. Bodies cannot share a part. */
function partsOf(shape: Shape): () => [object, Vec3][] {
  switch (shape.type) {
    case "sphere":
      return () => [[new C.Sphere(shape.radius), ZERO]];
    case "box":
      return () => [[new C.Box(vector(shape.halfExtents)), ZERO]];
    case "cylinder":
      return () => [[new C.Cylinder(shape.radius, shape.radius, 2 * shape.halfHeight), ZERO]];
    case "capsule":
      return () => [
        [new C.Cylinder(shape.radius, shape.radius, 2 * shape.halfHeight), ZERO],
        [new C.Sphere(shape.radius), [0, -shape.halfHeight, 0]],
        [new C.Sphere(shape.radius), [0, shape.halfHeight, 0]],
      ];
    case "hull": {
      const faces = hullTriangles(shape.points);
      return () => [[new C.ConvexPolyhedron({ vertices: shape.points.map(vector), faces }), ZERO]];
    }
    case "mesh":
      return () => [[new C.Trimesh(shape.vertices, shape.indices), ZERO]];
  }
}

function createBody(body: BodyPlan, parts: [object, Vec3][], mass: number, material: object): Body {
  const made = new C.Body({ mass: body.moves ? mass : 0, material, linearDamping: 0, angularDamping: 0 });
  // Shapes go on before the pose, because inertia is taken from the bounding box at that moment.
  for (const [part, offset] of parts) made.addShape(part, vector(offset));
  made.position.set(...body.position);
  made.quaternion.set(...body.rotation);
  made.velocity.set(...body.velocity);
  made.angularVelocity.set(...body.angularVelocity);
  made.aabbNeedsUpdate = true;
  made.updateInertiaWorld(true);
  return made;
}

function createJoint(a: Body, b: Body, joint: JointPlan): object {
  const [pivotA, pivotB] = [joint.frameA, joint.frameB].map(({ position }) => vector(position));
  const [axisA, axisB] = [joint.frameA, joint.frameB].map(({ rotation }) => vector(quat.rotate(rotation, X)));
  const frames = { pivotA, pivotB, axisA, axisB };
  if (joint.type === "spherical") return new C.PointToPointConstraint(a, pivotA, b, pivotB);
  if (joint.type === "revolute") return new C.HingeConstraint(a, b, frames);
  const twistAngle = (joint.twist[1] - joint.twist[0]) / 2;
  return new C.ConeTwistConstraint(a, b, { ...frames, angle: joint.swing, twistAngle });
}

export const engine = peer((plan) => {
  const world = new C.World({ gravity: vector(GRAVITY), allowSleep: plan.sleep });
  // The default broad phase and collision matrices grow with the square of the number of bodies.
  Object.assign(world, {
    broadphase: new C.SAPBroadphase(world),
    collisionMatrix: new C.ObjectCollisionMatrix(),
    collisionMatrixPrevious: new C.ObjectCollisionMatrix(),
  });
  const material = new C.Material();
  world.addContactMaterial(new C.ContactMaterial(material, material, { friction: FRICTION, restitution: 0 }));
  const [parts, volumes] = [plan.shapes.map(partsOf), plan.shapes.map(volume)];
  const made = plan.bodies.map((body) =>
    createBody(body, parts[body.shape](), DENSITY * volumes[body.shape], material),
  );
  for (const body of made) world.addBody(body);
  for (const joint of plan.joints) {
    world.addConstraint(Object.assign(createJoint(made[joint.a], made[joint.b], joint), { collideConnected: false }));
  }

  const [from, to, result] = [vector(ZERO), vector(ZERO), new C.RaycastResult()];
  return {
    step: () => world.step(DT),
    state: (index) => ({
      position: fromXyz(made[index].position),
      rotation: fromXyzw(made[index].quaternion),
      velocity: fromXyz(made[index].velocity),
    }),
    raycast(origin, direction, reach) {
      from.set(origin[0], origin[1], origin[2]);
      to.set(origin[0] + direction[0] * reach, origin[1] + direction[1] * reach, origin[2] + direction[2] * reach);
      return world.raycastClosest(from, to, {}, result) ? result.distance : null;
    },
  };
});
