import { type ObjectDescription, quat, vec3, type World } from "@trunnion/core";
import { canonical } from "../input/plain.js";
import type { ParsedField } from "../input/schema.js";
import { type Definition, settle } from "../plan/definition.js";
import type { Pose } from "../pose.js";

/** The kinds of field that have a centre. */
const CENTRED = ["attractor", "vortex"];

/** An effector's field at a frame, in world space. A region goes along with the effector, and does not turn. */
export function fieldAt({ field, settings }: Definition, frame: number, pose: Pose): ObjectDescription {
  const {
    position = [0, 0, 0],
    axis,
    velocity,
    region,
    ...rest
  } = settle({ field }, settings, frame).field as ParsedField;
  return {
    ...rest,
    type: "field",
    ...(CENTRED.includes(rest.kind) && { position: vec3.add(pose.position, quat.rotate(pose.rotation, position)) }),
    ...(axis && { axis: quat.rotate(pose.rotation, axis) }),
    ...(velocity && { velocity: quat.rotate(pose.rotation, velocity) }),
    ...(region && { region: { min: vec3.add(region.min, pose.position), max: vec3.add(region.max, pose.position) } }),
  };
}

/** Makes the field of a name be as described, or be gone. Assigning wakes bodies, so what is right is left alone. */
export function placeField(world: World, name: string, description: ObjectDescription | undefined): void {
  if (!world.has(name)) {
    if (description) world.addObject({ ...description, name });
  } else if (description) {
    const field = world.object(name);
    for (const [setting, value] of Object.entries(description)) {
      const isUnit = setting === "axis" && vec3.length(vec3.sub(field.axis as number[], value as number[])) < 1e-12;
      if (!isUnit && canonical(field[setting]) !== canonical(value)) field[setting] = value;
    }
  } else world.removeObject(name);
}
