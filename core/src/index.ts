/**
 * The kernel: all that a plugin imports, and a world with no plugin built in.
 * @module core
 */

export type { Body } from "./api/body.js";
export type { Collider } from "./api/collider.js";
export type { Contact } from "./api/contact-report.js";
export * from "./api/engine.js";
export type { Entry } from "./api/entry.js";
export type { ColliderPair, ContactStart, WorldEvents } from "./api/events.js";
export type { Joint } from "./api/joint.js";
export type { AnyObject, WorldObject } from "./api/object.js";
export type { NumberSink } from "./api/poses.js";
export type * from "./api/query-types.js";
export type { Stats, World } from "./api/world.js";
export * from "./constants.js";
export { inject, injectable, type Services, type Token, token } from "./di.js";
export * from "./errors.js";
export * from "./input/descriptions.js";
export { materialFields } from "./input/entries.js";
export { readDirection, readNumber, readNumbers, readRotation, readVector } from "./input/numbers.js";
export { type SceneParts, sceneSchema } from "./input/scene-schema.js";
export { fields, type JsonSchema, parse, readerSchema, type Schema } from "./input/schema.js";
export { quote, suggest } from "./input/suggest.js";
export * from "./math/functions.js";
export * from "./math/tensor.js";
export * from "./math/vector.js";
export {
  type ArrayTypes,
  type Column,
  type Columns,
  defineTable,
  f32,
  f64,
  i32,
  type NumberType,
  type Placement,
  TABLE_HEADER,
  type TableLayout,
  type TableOptions,
  type TableRole,
  u8,
  u32,
  type Views,
} from "./memory/layout.js";
export { append, defineRowList, type RowList, RowPool } from "./memory/rows.js";
export * from "./memory/scratch.js";
export { MEMORY, type Memory } from "./memory/store.js";
export * from "./memory/table.js";
export { worldInverseInertia } from "./model/mass.js";
export * from "./slots/broad-phase.js";
export * from "./slots/geometry.js";
export * from "./slots/integrator.js";
export * from "./slots/joint-types.js";
export * from "./slots/narrow-phase.js";
export * from "./slots/query.js";
export * from "./slots/solver.js";
export * from "./slots/system.js";
export * from "./slots/threads.js";
export { Digest } from "./snapshot/digest.js";
export * from "./state/bodies.js";
export * from "./state/colliders.js";
export * from "./state/contacts.js";
export * from "./state/joints.js";
export * from "./state/state.js";
export * from "./state/step-tables.js";
export type { ContactHook, PendingContact } from "./step/contact-hooks.js";
export type { StageTimes } from "./step/pipeline.js";
export { startThreads } from "./threads/workers.js";
export type { Config, ResolvedConfig, SlotChoice } from "./wiring/config.js";
export { OPTIONS, type Option, type OptionSchema, type OptionValues } from "./wiring/options.js";
export * from "./wiring/plugin.js";
export type { Catalog } from "./wiring/setup.js";
