import type { ColliderValues } from "../edit/collider-editor.js";
import type { CombineRule, QuatLike, ShapeDescription, Vec3Like } from "../input/descriptions.js";
import { colliderFields } from "../input/entries.js";
import { parse } from "../input/schema.js";
import type { Quat, Vec3 } from "../math/vector.js";
import type { ShapeRecord } from "../model/shape-store.js";
import { SHAPE_TYPES } from "../slots/geometry.js";
import { BodyFlag } from "../state/bodies.js";
import type { Body } from "./body.js";
import { Entry, editable, live } from "./entry.js";

function valuesOf(collider: Collider): ColliderValues {
  const { kernel, row } = live(collider);
  return kernel.colliderEditor.read(row);
}

function recordOf(collider: Collider): ShapeRecord {
  const { kernel, row } = live(collider);
  return kernel.colliderEditor.recordOf(row);
}

function assign(collider: Collider, field: keyof ColliderValues, value: unknown): void {
  const { kernel, row } = editable(collider);
  kernel.colliderEditor.change(row, { [field]: parse(colliderFields[field], value, field) });
}

function reshape(collider: Collider, shape: unknown, scale: Vec3): void {
  const { kernel, row } = editable(collider);
  const dynamic = kernel.bodyEditor.is(kernel.state.colliders.columns.body[row], BodyFlag.dynamic);
  kernel.colliderEditor.change(row, {}, kernel.colliderEditor.prepareShape({ shape, scale }, dynamic, ""));
}

/** A shape fixed in a body. Each field of its description can be read and assigned. */
export class Collider extends Entry {
  declare density: number;
  declare friction: number;
  declare rollingFriction: number;
  declare restitution: number;
  declare frictionCombine: CombineRule | undefined;
  declare restitutionCombine: CombineRule | undefined;
  declare trigger: boolean;
  declare group: number;
  declare mask: number;

  get body(): Body {
    const { kernel, row } = live(this);
    return kernel.bodies.at(kernel.state.colliders.columns.body[row]);
  }

  /** A copy of its description, without the scale. */
  get shape(): ShapeDescription {
    return live(this).kernel.wiring.resolve(SHAPE_TYPES).describe(recordOf(this).source);
  }

  set shape(value: ShapeDescription) {
    reshape(this, value, this.scale);
  }

  get scale(): Vec3 {
    return [...recordOf(this).scale];
  }

  set scale(value: number | Vec3Like) {
    reshape(this, recordOf(this).source, parse(colliderFields.scale, value, "scale"));
  }

  /** In the body's frame. */
  get position(): Vec3 {
    return valuesOf(this).position;
  }

  set position(value: Vec3Like) {
    assign(this, "position", value);
  }

  /** In the body's frame. */
  get rotation(): Quat {
    return valuesOf(this).rotation;
  }

  set rotation(value: QuatLike) {
    assign(this, "rotation", value);
  }

  /** Follows `friction` until it is assigned, and again after `undefined` is. */
  get staticFriction(): number {
    return valuesOf(this).staticFriction ?? this.friction;
  }

  set staticFriction(value: number | undefined) {
    assign(this, "staticFriction", value);
  }
}

const PLAIN_FIELDS = [
  "density",
  "friction",
  "rollingFriction",
  "restitution",
  "frictionCombine",
  "restitutionCombine",
  "trigger",
  "group",
  "mask",
] as const;

for (const field of PLAIN_FIELDS) {
  Object.defineProperty(Collider.prototype, field, {
    get(this: Collider) {
      return valuesOf(this)[field];
    },
    set(this: Collider, value: unknown) {
      assign(this, field, value);
    },
  });
}
