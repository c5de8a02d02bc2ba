import type {
  BodyDescription,
  ColliderDescription,
  JointDescription,
  Labels,
  ObjectDescription,
  Scene,
} from "../input/descriptions.js";
import { bodySchema, colliderSchema } from "../input/entries.js";
import { isRecord, readExtras } from "../input/extras.js";
import { parse } from "../input/schema.js";
import type { Kernel } from "../kernel.js";
import { LOCKS } from "../model/mass.js";
import { BodyFlag } from "../state/bodies.js";
import { describeSetup } from "../wiring/setup.js";
import { Body } from "./body.js";
import type { Collider } from "./collider.js";
import { Entry, seatOf } from "./entry.js";
import type { Joint } from "./joint.js";
import { systemRow, WorldObject } from "./object.js";

/** Drops the fields that are undefined or at their defaults. */
function trimmed<T extends object>(fields: T, defaults: Readonly<Record<string, unknown>> = {}): T {
  const tells = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && (!(key in defaults) || JSON.stringify(value) !== JSON.stringify(defaults[key]));
  return Object.fromEntries(Object.entries(fields).filter(tells)) as T;
}

class SceneWriter {
  private readonly invented = new Map<Entry, string>();
  private readonly bodyDefaults = parse(bodySchema, {}, "");
  private readonly colliderDefaults = { ...parse(colliderSchema, { shape: null }, ""), scale: [1, 1, 1] };
  /** Colliders that share a shape share its description. */
  private readonly shapes = new Map<unknown, ColliderDescription["shape"]>();

  constructor(private readonly kernel: Kernel) {}

  scene(): Scene {
    const { kernel } = this;
    // Threads belong to the machine, and a scene that asked for them would not load everywhere.
    const { gravity, dt, sleep, threads: _, ...config } = describeSetup(kernel.setup, kernel.state.settings);
    const jointOwner = kernel.state.joints.columns.owner;
    const ownJoints = kernel.joints.all.filter((joint) => jointOwner[seatOf(joint).row] === 0);
    // These come first, as they may need names for entries that have none.
    const objects = kernel.objects.all.map((object) => this.object(object));
    const joints = ownJoints.map((joint) => this.joint(joint));
    return {
      version: 1,
      gravity,
      dt,
      sleep,
      config,
      bodies: kernel.bodies.all.filter((body) => !body.owner).map((body) => this.body(body)),
      joints: joints.map((joint, index) => ({ ...this.labels(ownJoints[index]), ...joint })),
      objects: objects.map((object, index) => ({ ...this.labels(kernel.objects.all[index]), ...object })),
    };
  }

  private nameOf(entry: Entry | undefined): string | undefined {
    if (!entry) return undefined;
    if (entry instanceof Body && entry.owner && entry.name === undefined) {
      return `${this.nameOf(entry.owner)}/${this.kernel.objectEditor.bodiesOf(entry.owner.id).indexOf(entry)}`;
    }
    let name = entry.name ?? this.invented.get(entry);
    if (name === undefined) {
      name = `${entry instanceof Body ? "body" : entry instanceof WorldObject ? "object" : "joint"}-${entry.id}`;
      while (this.kernel.names.has(name)) name += "'";
      this.invented.set(entry, name);
    }
    return name;
  }

  private labels(entry: Entry): Labels {
    return trimmed({ name: entry.name ?? this.invented.get(entry), extras: readExtras(entry.extras, "extras") });
  }

  private body(body: Body): BodyDescription {
    const given = (flag: number): boolean => this.kernel.bodyEditor.is(seatOf(body).row, flag);
    const { type, position, rotation, velocity, angularVelocity, linearDamping, angularDamping } = body;
    const { gravityScale, ccd } = body;
    const description = {
      ...this.labels(body),
      ...{ type, position, rotation, velocity, angularVelocity, linearDamping, angularDamping, gravityScale, ccd },
      mass: given(BodyFlag.givenMass) || this.isMassless(body) ? body.mass : undefined,
      centerOfMass: given(BodyFlag.givenCenter) ? body.centerOfMass : undefined,
      inertia: given(BodyFlag.givenInertia) ? body.inertia : undefined,
      lock: given(LOCKS) ? body.lock : undefined,
      enabled: body.enabled,
    };
    const colliders = body.colliders.map((collider) => this.collider(collider));
    // A position is stated even at the origin, where a reader will look for it.
    return { ...trimmed(description, this.bodyDefaults), position, colliders };
  }

  /** Edits can take away all of a body's density, which a scene may not do without stating the mass. */
  private isMassless({ colliders }: Body): boolean {
    const solid = colliders.filter((collider) => !collider.trigger);
    return solid.length > 0 && solid.every((collider) => collider.density === 0);
  }

  private collider(collider: Collider): ColliderDescription {
    const { colliderEditor } = this.kernel;
    const { row } = seatOf(collider);
    const { source } = colliderEditor.recordOf(row);
    const isBulky = Object.values(source).some(ArrayBuffer.isView);
    const shape = this.shapes.get(source) ?? collider.shape;
    if (isBulky) this.shapes.set(source, shape);
    const values = trimmed({ scale: collider.scale, ...colliderEditor.read(row) }, this.colliderDefaults);
    return { ...this.labels(collider), shape, ...values };
  }

  private joint(joint: Joint): JointDescription {
    const { jointA, jointB, collide, breakForce, breakTorque } = joint;
    const ends = jointA
      ? { jointA: this.nameOf(jointA), jointB: this.nameOf(jointB) }
      : { a: this.nameOf(joint.a), b: this.nameOf(joint.b) };
    const terms = this.kernel.jointEditor.types().describe(seatOf(joint).row);
    const defaults = { collide: false, breakForce: Infinity, breakTorque: Infinity };
    return trimmed(
      { type: joint.type, ...ends, ...terms, collide, breakForce, breakTorque },
      defaults,
    ) as JointDescription;
  }

  private object(object: WorldObject): ObjectDescription {
    const fields = this.kernel.objectEditor.seat(object.type, "").system.describe(systemRow(object));
    return { type: object.type, ...this.labels(object), ...(this.plain(fields) as object) };
  }

  /** Handles become names, and typed arrays plain ones. */
  private plain(value: unknown): unknown {
    if (value instanceof Entry) return this.nameOf(value);
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
    if (Array.isArray(value)) return value.map((item) => this.plain(item));
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(trimmed(value)).map(([key, item]) => [key, this.plain(item)]));
  }
}

export const toScene = (kernel: Kernel): Scene => new SceneWriter(kernel).scene();
