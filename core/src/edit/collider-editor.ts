import { Collider } from "../api/collider.js";
import { NONE } from "../constants.js";
import { pathTo, TrunnionError } from "../errors.js";
import { COMBINE_RULES, type CombineRule } from "../input/descriptions.js";
import type { ParsedCollider } from "../input/entries.js";
import type { Kernel } from "../kernel.js";
import { quat, vec3 } from "../math/vector.js";
import { RowPool } from "../memory/rows.js";
import { ABSENT } from "../model/activity.js";
import { contactsOf, withFlag } from "../model/lookup.js";
import type { ShapeRecord } from "../model/shape-store.js";
import type { Shape } from "../slots/geometry.js";
import { BodyFlag } from "../state/bodies.js";
import { ColliderFlag } from "../state/colliders.js";

/** A collider's fields, but for its labels and its shape. */
export type ColliderValues = Omit<ParsedCollider, "name" | "extras" | "shape" | "scale">;

/** The fields that a body's mass depends on. */
const WEIGHTY = ["density", "position", "rotation", "trigger"] as const;

const ruleIndex = (rule: CombineRule | undefined): number => (rule ? COMBINE_RULES.indexOf(rule) : NONE);

export function checkShapeFits(shape: Shape, dynamic: boolean, path: string): void {
  if (!dynamic || shape.volume < Infinity) return;
  throw new TrunnionError("invalid-value", path, "a plane has no finite mass, so its body cannot be dynamic");
}

/** Owns the rows of `state.colliders`. Its callers have checked their input, and see to the body's mass. */
export class ColliderEditor {
  private readonly pool: RowPool;

  constructor(private readonly kernel: Kernel) {
    this.pool = new RowPool(kernel.tables, kernel.state.colliders);
  }

  prepareShape({ shape, scale }: Pick<ParsedCollider, "shape" | "scale">, dynamic: boolean, path: string): ShapeRecord {
    const record = this.kernel.shapes.prepare(shape, scale, pathTo(path, "shape"));
    checkShapeFits(record.shape, dynamic, pathTo(path, "shape"));
    return record;
  }

  recordOf(collider: number): ShapeRecord {
    return this.kernel.shapes.records[this.kernel.state.colliders.columns.shape[collider]] as ShapeRecord;
  }

  /** Adds a collider to a body, after the collider `last`. It is not in the world until it is renewed. */
  create(body: number, last: number, parsed: ParsedCollider, record: ShapeRecord): number {
    const { kernel } = this;
    const row = this.pool.take();
    const shape = kernel.shapes.acquire(record);
    const colliders = kernel.state.colliders.columns;
    colliders.id[row] = kernel.takeId();
    colliders.body[row] = body;
    colliders.shape[row] = shape;
    colliders.next[row] = NONE;
    colliders.firstContact[row] = NONE;
    if (last === NONE) kernel.state.bodies.columns.firstCollider[body] = row;
    else colliders.next[last] = row;
    this.write(row, parsed);
    kernel.colliders.add(new Collider(colliders.id[row], parsed.name), row, parsed.extras);
    return row;
  }

  read(row: number): ColliderValues {
    const colliders = this.kernel.state.colliders.columns;
    return {
      position: vec3.read(colliders.localPose, 7 * row),
      rotation: quat.read(colliders.localPose, 7 * row + 3),
      density: colliders.density[row],
      friction: colliders.friction[row],
      staticFriction: colliders.staticFriction[row] < 0 ? undefined : colliders.staticFriction[row],
      rollingFriction: colliders.rollingFriction[row],
      restitution: colliders.restitution[row],
      frictionCombine: COMBINE_RULES[colliders.combine[2 * row]],
      restitutionCombine: COMBINE_RULES[colliders.combine[2 * row + 1]],
      trigger: (colliders.flags[row] & ColliderFlag.trigger) !== 0,
      group: colliders.group[row],
      mask: colliders.mask[row],
    };
  }

  change(row: number, values: Partial<ColliderValues>, record = this.recordOf(row)): void {
    const { state, shapes, activity, contacts, bodyEditor } = this.kernel;
    const colliders = state.colliders.columns;
    const changed = { ...this.read(row), ...values };
    const reshaped = record !== this.recordOf(row);
    activity.disturbCollider(row);
    // These end before the flag changes, so that their events name the right side as the trigger.
    if (changed.trigger !== this.read(row).trigger)
      for (const contact of contactsOf(state, row)) contacts.destroy(contact);
    const shape = shapes.acquire(record);
    shapes.release(colliders.shape[row]);
    colliders.shape[row] = shape;
    this.write(row, changed);
    this.renew(row);
    if (reshaped || WEIGHTY.some((key) => key in values)) bodyEditor.reweigh(colliders.body[row]);
    else activity.wake(colliders.body[row]);
  }

  /** Puts a collider in the world or out of it, as its body now is, and has its pairs found again. */
  renew(row: number): void {
    const { state, placement, contacts } = this.kernel;
    const colliders = state.colliders.columns;
    const bodyFlags = state.bodies.columns.flags[colliders.body[row]];
    // The layer that it leaves must hear of it, as well as the one that it enters.
    if (colliders.flags[row] & ColliderFlag.present) placement.report(row);
    const flags = withFlag(colliders.flags[row], ColliderFlag.present, !(bodyFlags & ABSENT));
    colliders.flags[row] =
      withFlag(flags, ColliderFlag.fixed, (bodyFlags & BodyFlag.static) !== 0) | ColliderFlag.renewed;
    placement.place(row);
    if (colliders.firstContact[row] !== NONE) contacts.review(row);
  }

  destroy(row: number): void {
    const { state, activity, contacts, placement, shapes } = this.kernel;
    const colliders = state.colliders.columns;
    const bodies = state.bodies.columns;
    activity.disturbCollider(row);
    for (const contact of contactsOf(state, row)) contacts.destroy(contact);
    let before = bodies.firstCollider[colliders.body[row]];
    if (before === row) bodies.firstCollider[colliders.body[row]] = colliders.next[row];
    else {
      while (colliders.next[before] !== row) before = colliders.next[before];
      colliders.next[before] = colliders.next[row];
    }
    placement.report(row);
    shapes.release(colliders.shape[row]);
    this.kernel.colliders.remove(row);
    this.pool.release(row);
    // The row stays on the list of moved ones, and must not be listed again by its next collider.
    colliders.flags[row] = ColliderFlag.moved;
  }

  private write(row: number, values: ColliderValues): void {
    const colliders = this.kernel.state.colliders.columns;
    colliders.localPose.set(values.position, 7 * row);
    colliders.localPose.set(values.rotation, 7 * row + 3);
    colliders.density[row] = values.density;
    colliders.friction[row] = values.friction;
    colliders.staticFriction[row] = values.staticFriction ?? -1;
    colliders.rollingFriction[row] = values.rollingFriction;
    colliders.restitution[row] = values.restitution;
    colliders.combine[2 * row] = ruleIndex(values.frictionCombine);
    colliders.combine[2 * row + 1] = ruleIndex(values.restitutionCombine);
    colliders.flags[row] = withFlag(colliders.flags[row], ColliderFlag.trigger, values.trigger);
    colliders.group[row] = values.group;
    colliders.mask[row] = values.mask;
  }
}
