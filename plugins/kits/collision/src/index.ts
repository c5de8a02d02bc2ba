/**
 * What narrow phases share: GJK and EPA, clipping, contacts with triangles, overlaps, sweeps, seams and continuous
 * collision. A narrow phase of one's own needs only an {@link AxisFinder}.
 * @module collision
 */
export { BodyPoint } from "./body-point.js";
export { Caster } from "./caster.js";
export { Axis, type AxisFinder } from "./convex/axis.js";
export { Gjk } from "./convex/gjk.js";
export { Part, PartKind } from "./convex/part.js";
export { Frame } from "./frame.js";
export { collisionKits } from "./kits.js";
export { createPairCollider, PAIR_COLLIDER, type PairCollider } from "./pair-collider.js";
export { Vector } from "./vector.js";
