import { defineTable, f32, i32 } from "@trunnion/core";

/** The corners, edges and round ends of the colliders nearby, as balls that a system keeps out of its faces. */
export const TIPS = defineTable({
  name: "tips",
  role: "scratch",
  packed: true,
  columns: {
    /** Away from the collider, of any length. It is zero for a round one. */
    outwards: f32(4),
    /** The system writes the unit normal of a face that the tip may touch, and the weights of the place on it. */
    normal: f32(4),
    weights: f32(4),
    /** The impulse that it has had in this substep, times the substep (kg m). */
    push: f32(4),
    /** From the centre of mass, and `outwards`, in the body's axes. */
    arm: f32(4),
    localOutwards: f32(4),
    /** The working point that stands for it. */
    point: i32(),
    body: i32(),
    /** The system writes that face's working points too, and the friction between the two. */
    face: i32(3),
    faceFriction: f32(),
    radius: f32(),
    friction: f32(),
    group: i32(),
    mask: i32(),
  },
});
