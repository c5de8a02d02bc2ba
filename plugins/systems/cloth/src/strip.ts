import type { BodyDescription, JointDescription, Quat, Vec3Like } from "@trunnion/core";
import { fields, parse, quat, TrunnionError, vec3 } from "@trunnion/core";
import * as v from "valibot";

/** A strip of boxes, hinged edge to edge. */
export interface StripDescription {
  /** Its bodies are named `name-0`, `name-1` and so on. */
  name: string;
  /** The middle of the edge that it hangs by. */
  from: Vec3Like;
  /** The middle of the far edge. */
  to: Vec3Like;
  /** A vector across it, as long as it is wide. */
  width: Vec3Like;
  /** [8] */
  segments?: number;
  /** [0.02] */
  thickness?: number;
  /** kg/m². [2] */
  density?: number;
  /** The name of the body that it hangs on. [the world] */
  parent?: string;
  /** How far each joint may bend or twist (rad). [1] */
  bend?: number;
  /** The linear and angular damping of its bodies (1/s). [0.5] */
  damping?: number;
}

const schema = v.strictObject({
  name: v.string(),
  from: fields.vector,
  to: fields.vector,
  width: fields.vector,
  segments: v.optional(fields.integer(1, 10_000), 8),
  thickness: v.optional(fields.size, 0.02),
  density: v.optional(fields.positive, 2),
  parent: v.optional(v.string()),
  bend: v.optional(fields.between(0, 3), 1),
  damping: v.optional(fields.nonNegative, 0.5),
});

/** The least rotation from one unit vector to another. `pivot` is square to both if they are opposite. */
function turnBetween(from: number[], to: number[], pivot: number[]): Quat {
  const w = 1 + vec3.dot(from, to);
  return w > 1e-9 ? quat.unit([...vec3.cross(from, to), w]) : quat.read([...pivot, 0]);
}

/** Cheap cloth of rigid bodies: a sash, a banner or a flap. Add the bodies and then the joints to a world or a scene. */
export function rigidStrip(description: StripDescription): { bodies: BodyDescription[]; joints: JointDescription[] } {
  const { name, from, to, width, segments, thickness, density, parent, bend, damping } = parse(schema, description, "");
  const length = vec3.length(vec3.sub(to, from)) / segments;
  if (length === 0) throw new TrunnionError("invalid-value", "to", "must differ from `from`");
  const along = vec3.unit(vec3.sub(to, from));
  const across = vec3.addScaled(width, along, -vec3.dot(width, along));
  const breadth = vec3.length(across);
  if (!(breadth > 1e-9 * vec3.length(width)))
    throw new TrunnionError("invalid-value", "width", "must point across the strip");
  const pitch = turnBetween([1, 0, 0], along, [0, 1, 0]);
  const rotation = quat.multiply(turnBetween(quat.rotate(pitch, [0, 0, 1]), vec3.unit(across), along), pitch);
  const places = Array.from({ length: segments }, (_, index) => index);
  return {
    bodies: places.map((index) => ({
      name: `${name}-${index}`,
      position: vec3.addScaled(from, along, (index + 0.5) * length),
      rotation,
      mass: density * length * breadth,
      linearDamping: damping,
      angularDamping: damping,
      colliders: [{ shape: { type: "box", halfExtents: [length / 2, thickness / 2, breadth / 2] } }],
    })),
    joints: places.map((index) => ({
      type: "cone-twist",
      a: index > 0 ? `${name}-${index - 1}` : parent,
      b: `${name}-${index}`,
      anchor: vec3.addScaled(from, along, index * length),
      axis: along,
      swing: bend,
      twist: [-bend / 4, bend / 4],
    })),
  };
}
