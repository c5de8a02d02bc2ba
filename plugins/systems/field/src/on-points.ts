import type { FieldSample } from "@trunnion/points";
import type { Field } from "./description.js";

/** Adds what a built-in kind of field does to one point of a sample. The laws are those for bodies. */
export function actOnPoint(field: Exclude<Field, { kind: "function" }>, sample: FieldSample, point: number): void {
  const { position, velocity: v, acceleration } = sample;
  const i = 3 * point;
  if (field.kind === "wind") {
    for (let axis = 0; axis < 3; axis++) sample.wind[i + axis] += field.velocity[axis];
    sample.density[point] = Math.max(sample.density[point], field.density);
  } else if (field.kind === "drag") {
    const speed = Math.sqrt(v[i] * v[i] + v[i + 1] * v[i + 1] + v[i + 2] * v[i + 2]);
    sample.resistance[point] += (field.linear + field.quadratic * speed) / sample.mass;
  } else {
    const rx = position[i] - field.position[0];
    const ry = position[i + 1] - field.position[1];
    const rz = position[i + 2] - field.position[2];
    const isVortex = field.kind === "vortex";
    const x = isVortex ? field.axis[1] * rz - field.axis[2] * ry : -rx;
    const y = isVortex ? field.axis[2] * rx - field.axis[0] * rz : -ry;
    const z = isVortex ? field.axis[0] * ry - field.axis[1] * rx : -rz;
    const squared = Math.max(x * x + y * y + z * z, field.radius * field.radius);
    const scale = field.strength / (isVortex ? squared : squared * Math.sqrt(squared));
    acceleration[i] += scale * x;
    acceleration[i + 1] += scale * y;
    acceleration[i + 2] += scale * z;
  }
}
