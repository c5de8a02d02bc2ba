import type { Vec3 } from "@trunnion/core";
import type { Country } from "../scenes/rolling-country.js";
import type { Bound } from "./bound.js";
import { createInterface, J, STILL } from "./jolt.js";
import { FRICTION, GRAVITY } from "./plan.js";

/** Jolt, untyped. */
export const B = J as unknown as Bound;

export const vectorOf = (v: Bound): Vec3 => [Number(v.GetX()), Number(v.GetY()), Number(v.GetZ())];

/** A world of the static mesh, with room for a body at each place. */
export function joltOn({ vertices, indices, places }: Country): { jolt: Bound; system: Bound } {
  const jolt = createInterface(places.length + 1) as unknown as Bound;
  const system = jolt.GetPhysicsSystem();
  system.SetGravity(new B.Vec3(...GRAVITY));
  const [points, faces] = [new B.VertexList(), new B.IndexedTriangleList()];
  for (let i = 0; i < vertices.length; i += 3) points.push_back(new B.Float3(...vertices.slice(i, i + 3)));
  for (let i = 0; i < indices.length; i += 3) faces.push_back(new B.IndexedTriangle(...indices.slice(i, i + 3), 0));
  const shape = new B.MeshShapeSettings(points, faces, new B.PhysicsMaterialList()).Create().Get();
  const pose = [new B.RVec3(0, 0, 0), new B.Quat(0, 0, 0, 1)];
  const settings = Object.assign(new B.BodyCreationSettings(shape, ...pose, B.EMotionType_Static, STILL), {
    mFriction: FRICTION,
  });
  system.GetBodyInterface().CreateAndAddBody(settings, B.EActivation_DontActivate);
  return { jolt, system };
}
