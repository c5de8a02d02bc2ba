/**
 * The types of joint, and what solvers written in TypeScript share: the errors and Jacobians of joints and contacts
 * at any trial poses, warm starts, and islands.
 * @module joints
 */

export { JointCoordinates } from "./coordinates.js";
export { IntegratorTraits } from "./integrator-traits.js";
export { ConstraintIslands } from "./islands.js";
export { ContactProjection } from "./positions/contact-projection.js";
export { Displacements } from "./positions/displacements.js";
export { JointProjection } from "./positions/joint-projection.js";
export { weighUnlocked } from "./positions/mobility.js";
export { PointRows } from "./positions/point-rows.js";
export { ConstraintRows } from "./rows/constraint-rows.js";
export { ContactPoints, tangentsInto } from "./rows/contact-points.js";
export { JointLoads } from "./rows/joint-loads.js";
export { JointRows } from "./rows/joint-rows.js";
export { ROW_MOVERS, ROW_STRIDE, RowArrays, RowKind } from "./rows/row-arrays.js";
export { splitMasses } from "./rows/split-masses.js";
export { trialRotation } from "./trial-pose.js";
export { turnFromX } from "./types/frames.js";
export { angularCoordinates } from "./types/general-form.js";
export { jointKit } from "./types/joint-types.js";
export { jointSchema, range as rangeSchema } from "./types/schema.js";
