import { readFileSync } from "node:fs";
import { type Quat, quat, type Vec3, vec3 } from "@trunnion/core";
import { importPeer, peerFile } from "../harness/peers.js";
import type { Shape } from "../scenes/build.js";
import { IDENTITY, type Pose, X, Y, ZERO } from "../scenes/geometry.js";
import { angularRanges, type BodyPlan, DENSITY, DT, FRICTION, GRAVITY, type JointPlan, peer } from "./plan.js";
import type { Simulation } from "./simulation.js";

type Id = [bigint];
type Answer<T> = [result: { value: number }, value: T];
type Enumerations =
  "Result" | "MaterialCombine" | "MotionType" | "ActivationControl" | `ConstraintAxis${"" | "LimitMode"}`;

/** Havok's raw functions. */
type Havok = Record<`HP_${string}_Create${string}`, (...args: unknown[]) => Answer<Id>> &
  Record<`HP_${string}_${"Set" | "Add" | "Step"}${string}`, (...args: unknown[]) => void> &
  Record<`HP_Body_Get${"Position" | "LinearVelocity"}`, (body: Id) => Answer<Vec3>> &
  Record<Enumerations, Record<string, object>> & {
    HEAPF32: Float32Array;
    HEAPU32: Uint32Array;
    _malloc(bytes: number): number;
    HP_Body_GetOrientation(body: Id): Answer<Quat>;
    HP_Shape_BuildMassProperties(shape: Id): Answer<object>;
    HP_World_CastRay(world: number, query: number, result: number, most: number): number;
  };

const FOLDER = "@babylonjs/havok/lib/esm";
const { default: start } = await importPeer<{ default(options: object): Promise<Havok> }>(
  `${FOLDER}/HavokPhysics_es.js`,
);
const H = await start({ wasmBinary: readFileSync(peerFile(`${FOLDER}/HavokPhysics.wasm`)) });

function ok<T>([result, value]: Answer<T>): T {
  if (result !== H.Result.RESULT_OK) throw new Error(`Havok gave the result ${result.value}`);
  return value;
}

function copyIn(heap: "HEAPF32" | "HEAPU32", values: readonly number[]): number {
  const address = H._malloc(4 * values.length);
  H[heap].set(values, address / 4);
  return address;
}

function createGeometry(shape: Shape): Answer<Id> {
  switch (shape.type) {
    case "sphere":
      return H.HP_Shape_CreateSphere(ZERO, shape.radius);
    case "box":
      return H.HP_Shape_CreateBox(ZERO, IDENTITY, vec3.scale(shape.halfExtents, 2));
    case "cylinder":
      return H.HP_Shape_CreateCylinder([0, -shape.halfHeight, 0], [0, shape.halfHeight, 0], shape.radius);
    case "capsule":
      return H.HP_Shape_CreateCapsule([0, -shape.halfHeight, 0], [0, shape.halfHeight, 0], shape.radius);
    case "hull":
      return H.HP_Shape_CreateConvexHull(copyIn("HEAPF32", shape.points.flat()), shape.points.length);
    case "mesh": {
      const [vertices, indices] = [copyIn("HEAPF32", shape.vertices), copyIn("HEAPU32", shape.indices)];
      return H.HP_Shape_CreateMesh(vertices, shape.vertices.length / 3, indices, shape.indices.length / 3);
    }
  }
}

function createShape(shape: Shape): Id {
  const made = ok(createGeometry(shape));
  H.HP_Shape_SetDensity(made, DENSITY);
  H.HP_Shape_SetMaterial(made, [FRICTION, FRICTION, 0, H.MaterialCombine.GEOMETRIC_MEAN, H.MaterialCombine.MAXIMUM]);
  return made;
}

function addBody(world: Id, body: BodyPlan, shape: Id, sleep: boolean): Id {
  const made = ok(H.HP_Body_Create());
  H.HP_Body_SetShape(made, shape);
  H.HP_Body_SetMotionType(made, body.moves ? H.MotionType.DYNAMIC : H.MotionType.STATIC);
  H.HP_Body_SetQTransform(made, [body.position, body.rotation]);
  if (body.moves) H.HP_Body_SetMassProperties(made, ok(H.HP_Shape_BuildMassProperties(shape)));
  H.HP_World_AddBody(world, made, false);
  if (!body.moves) return made;
  H.HP_Body_SetLinearDamping(made, 0);
  H.HP_Body_SetAngularDamping(made, 0);
  H.HP_Body_SetLinearVelocity(made, body.velocity);
  H.HP_Body_SetAngularVelocity(made, body.angularVelocity);
  if (!sleep) H.HP_Body_SetActivationControl(made, H.ActivationControl.ALWAYS_ACTIVE);
  return made;
}

function addJoint(bodies: readonly Id[], joint: JointPlan): void {
  const made = ok(H.HP_Constraint_Create());
  const anchor = ({ position, rotation }: Pose): Vec3[] => [
    position,
    quat.rotate(rotation, X),
    quat.rotate(rotation, Y),
  ];
  H.HP_Constraint_SetParentBody(made, bodies[joint.a]);
  H.HP_Constraint_SetChildBody(made, bodies[joint.b]);
  H.HP_Constraint_SetAnchorInParent(made, ...anchor(joint.frameA));
  H.HP_Constraint_SetAnchorInChild(made, ...anchor(joint.frameB));
  const { FREE, LOCKED, LIMITED } = H.ConstraintAxisLimitMode;
  for (const [index, range] of angularRanges(joint).entries()) {
    H.HP_Constraint_SetAxisMode(made, H.ConstraintAxis[`LINEAR_${"XYZ"[index]}`], LOCKED);
    const axis = H.ConstraintAxis[`ANGULAR_${"XYZ"[index]}`];
    const mode = !range ? FREE : range[0] === range[1] ? LOCKED : LIMITED;
    H.HP_Constraint_SetAxisMode(made, axis, mode);
    if (!range || mode === LOCKED) continue;
    H.HP_Constraint_SetAxisMinLimit(made, axis, range[0]);
    H.HP_Constraint_SetAxisMaxLimit(made, axis, range[1]);
  }
  H.HP_Constraint_SetCollisionsEnabled(made, 0);
  H.HP_Constraint_SetEnabled(made, 1);
}

/** The fast path, with the query (start, end, two filter masks, zeros) and the result (fraction first) in the heap. */
function createRaycast(world: Id): Simulation["raycast"] {
  const address = Number(world[0]);
  const query = copyIn("HEAPU32", [0, 0, 0, 0, 0, 0, 0xffffffff, 0xffffffff, 0, 0, 0, 0]);
  const result = H._malloc(256);
  return (origin, direction, reach) => {
    const floats = H.HEAPF32;
    for (let axis = 0; axis < 3; axis++) {
      floats[(query >> 2) + axis] = origin[axis];
      floats[(query >> 2) + 3 + axis] = origin[axis] + direction[axis] * reach;
    }
    return H.HP_World_CastRay(address, query, result, 1) > 0 ? H.HEAPF32[result >> 2] * reach : null;
  };
}

export const engine = peer((plan) => {
  const world = ok(H.HP_World_Create());
  H.HP_World_SetGravity(world, GRAVITY);
  H.HP_World_SetIdealStepTime(world, DT);
  const shapes = plan.shapes.map(createShape);
  const made = plan.bodies.map((body) => addBody(world, body, shapes[body.shape], plan.sleep));
  for (const joint of plan.joints) addJoint(made, joint);
  return {
    step: () => H.HP_World_Step(world, DT),
    state: (index) => ({
      position: ok(H.HP_Body_GetPosition(made[index])),
      rotation: ok(H.HP_Body_GetOrientation(made[index])),
      velocity: ok(H.HP_Body_GetLinearVelocity(made[index])),
    }),
    raycast: createRaycast(world),
  };
});
