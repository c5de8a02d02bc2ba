import { createWorld } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { angularCoordinates } from "trunnion/kits";
import { humanoidBones } from "trunnion/plugins";

export const floor = { type: "static", colliders: [{ shape: { type: "plane" } }] };
export const gap = (a, b) => vec3.length(vec3.sub(a, b));
export const angleBetween = (a, b) => 2 * Math.asin(Math.min(vec3.length(quat.multiply(a, quat.inverse(b))), 1));

export function run(world, steps, each = (_step) => {}) {
  for (let step = 1; step <= steps; step++) {
    each(step);
    world.step();
  }
}

/** The humanoid with only the contract's fields, so that all else is left to the defaults. */
export const plainBones = (options?) =>
  humanoidBones(options).map(({ name, parent, position, rotation }) => ({ name, parent, position, rotation }));

const frameOf = (body, { position, rotation }) => ({
  position: vec3.add(body.position, quat.rotate(body.rotation, position)),
  rotation: quat.multiply(body.rotation, rotation),
});

/** The offset and the three angles of a joint. */
export function coordinatesOf(joint) {
  const [a, b] = [frameOf(joint.a, joint.frameA), frameOf(joint.b, joint.frameB)];
  const angles = angularCoordinates(quat.multiply(quat.inverse(a.rotation), b.rotation));
  return { offset: quat.unrotate(a.rotation, vec3.sub(b.position, a.position)), angles };
}

/** How far the worst joint has parted (m), and how far the worst is beyond a limit (rad). */
export function strain(world) {
  const beyond = (value, [least, greatest] = [0, 0]) => Math.max(least - value, value - greatest, 0);
  let [parted, bent] = [0, 0];
  for (const joint of world.joints) {
    const { offset, angles } = coordinatesOf(joint);
    const swing = Math.hypot(angles[1], angles[2]);
    const excess =
      joint.type === "generic"
        ? joint.angular.map((axis, k) => beyond(angles[k], axis.limits))
        : [beyond(angles[0], joint.twist ?? joint.limits), swing - (joint.swing ?? 0)];
    parted = Math.max(parted, vec3.length(offset));
    bent = Math.max(bent, ...excess);
  }
  return { parted, bent };
}

/** Throws a ragdoll down twelve steps, until it sleeps or 15 s have passed. */
export function throwDownStairs(config, bonesOf, seed) {
  const world = createWorld(config);
  world.addBody(floor);
  for (let step = 0; step < 12; step++) {
    const colliders = [{ shape: { type: "box", halfExtents: [3, 0.1, 1.5] } }];
    world.addBody({ type: "static", position: [0, 2.3 - 0.2 * step, 0.28 * step - 1.3], colliders });
  }
  const bones = bonesOf({ position: [0, 2.6, 0], rotation: quat.fromAxisAngle([0, 1, 0], 2.4 * seed) });
  const doll = world.addObject({ type: "ragdoll", bones, velocity: [0, 0, 2 + (seed % 3)] });
  doll.bone("chest").body.applyImpulse([0, 0, 60]);
  const worst = { parted: 0, bent: 0 };
  for (let step = 0; !doll.sleeping && step < 900; step++) {
    world.step();
    if (step > 180 && step % 10) continue;
    for (const [key, value] of Object.entries(strain(world))) worst[key] = Math.max(worst[key], value);
  }
  return { doll, time: world.time, worst, last: strain(world) };
}
