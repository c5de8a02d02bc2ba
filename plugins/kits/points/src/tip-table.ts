import { defineTable, f32, i32 } from "@trunnion/core";

/** The corners, edges and round ends of the colliders nearby, as balls that a system keeps out of its faces. */
export const TIPS = defineTable({
  name: "tips",
  role: "scratch",
  packed: true,
  columns: {
    /** Away from the collider, of any length. It is zero for a round one. */
    outwards: f32(4),
    /** What the system gives the tip in this substep: an impulse times the substep (kg m). */
    push: f32(4),
    /** From the centre of mass, and `outwards`, in the body's axes. */
    arm: f32(4),
    localOutwards: f32(4),
    /** The working point that stands for it. */
    point: i32(),
    body: i32(),
    mobility: f32(),
    radius: f32(),
    friction: f32(),
    group: i32(),
    mask: i32(),
  },
});
