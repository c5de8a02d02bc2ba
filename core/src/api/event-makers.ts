import type { Kernel } from "../kernel.js";
import { vec3 } from "../math/vector.js";
import type { WorldEvents } from "./events.js";

/** The event of a body that sleeps, wakes or diverges. */
export function aboutBody(kernel: Kernel, row: number): WorldEvents["sleep"] {
  return { body: kernel.bodies.at(row) };
}

/** The event of a joint that breaks, with the loads that broke it. */
export function aboutBreak(kernel: Kernel, row: number): WorldEvents["jointBreak"] {
  const { force, torque } = kernel.state.joints.columns;
  const joint = kernel.joints.at(row);
  return { joint, a: joint.a, b: joint.b, force: vec3.read(force, 3 * row), torque: vec3.read(torque, 3 * row) };
}
