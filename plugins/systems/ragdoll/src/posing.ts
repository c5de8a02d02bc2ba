import { NONE, quat, type Vec3, vec3 } from "@trunnion/core";
import { mix, type Pose, poseIn, poseOut, WORLD } from "./poses.js";
import type { Store } from "./storage.js";

/** Each bone in its parent's frame: where its body is, `alpha` of the way through the last step, or at its target. */
export function physicalPose(store: Store, row: number, alpha = 1): Pose[] {
  const { skeleton, limbOf } = store.rigOf(row);
  const bodies = store.limbs.view(row, "body");
  const local = store.targetOf(row);
  const world: Pose[] = [];
  for (const bone of skeleton.order) {
    const parent = world[skeleton.parents[bone]] ?? WORLD;
    if (limbOf[bone] === NONE) world[bone] = poseOut(parent, local[bone]);
    else {
      world[bone] = bodyPose(store, bodies[limbOf[bone]], alpha);
      local[bone] = poseIn(parent, world[bone]);
    }
  }
  return local;
}

/** The same, mixed with the target bone by bone, which keeps the bones' lengths. */
export function blendedPose(store: Store, row: number, alpha = 1): Pose[] {
  const blend = store.dolls.columns.blend[row];
  const physical = physicalPose(store, row, alpha);
  return blend === 1 ? physical : store.targetOf(row).map((target, bone) => mix(target, physical[bone], blend));
}

function bodyPose({ state }: Store, body: number, alpha: number): Pose {
  const { position, center, rotation, previousCenter, previousRotation, localCenter } = state.bodies.columns;
  if (alpha === 1) return { position: vec3.read(position, 3 * body), rotation: quat.read(rotation, 4 * body) };
  const middle = mix(
    { position: vec3.read(previousCenter, 3 * body), rotation: quat.read(previousRotation, 4 * body) },
    { position: vec3.read(center, 3 * body), rotation: quat.read(rotation, 4 * body) },
    alpha,
  );
  const arm = quat.rotate(middle.rotation, vec3.read(localCenter, 3 * body));
  return { position: vec3.sub(middle.position, arm), rotation: middle.rotation };
}

/** The mean by mass of the bodies' centres or velocities. */
export function meanOf(store: Store, row: number, column: "center" | "velocity"): Vec3 {
  const bodies = store.state.bodies.columns;
  let sum: Vec3 = [0, 0, 0];
  let total = 0;
  for (const body of store.limbs.view(row, "body")) {
    sum = vec3.addScaled(sum, vec3.read(bodies[column], (column === "center" ? 3 : 6) * body), bodies.mass[body]);
    total += bodies.mass[body];
  }
  return vec3.scale(sum, 1 / total);
}
