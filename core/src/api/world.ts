import * as v from "valibot";
import type { Token } from "../di.js";
import { TrunnionError } from "../errors.js";
import type { BodyDescription, JointDescription, Labels, ObjectDescription, Scene } from "../input/descriptions.js";
import { isRecord } from "../input/extras.js";
import { fields, parse } from "../input/schema.js";
import { quote, suggest } from "../input/suggest.js";
import type { Kernel } from "../kernel.js";
import { hashState } from "../snapshot/hash.js";
import { restore } from "../snapshot/restore.js";
import { save } from "../snapshot/save.js";
import type { ContactHook } from "../step/contact-hooks.js";
import type { StageTimes } from "../step/pipeline.js";
import { type Config, type ResolvedConfig, readConfig } from "../wiring/config.js";
import type { Slot, SlotTypes, SystemPlugin } from "../wiring/plugin.js";
import { checkPlugin, describeSetup } from "../wiring/setup.js";
import type { Body } from "./body.js";
import type { Collider } from "./collider.js";
import { type Contact, reportContacts } from "./contact-report.js";
import { seatOf } from "./entry.js";
import { EVENT_TYPES, type WorldEvents } from "./events.js";
import { applyRadialImpulse } from "./explosion.js";
import type { Joint } from "./joint.js";
import type { AnyObject, WorldObject } from "./object.js";
import { type NumberSink, readPoses } from "./poses.js";
import type * as query from "./query-types.js";
import { toScene } from "./to-scene.js";

/** What a world holds, and what its last step cost. */
export interface Stats {
  readonly bodies: number;
  readonly awakeBodies: number;
  readonly colliders: number;
  readonly joints: number;
  readonly objects: number;
  /** Pairs of colliders whose boxes overlap. */
  readonly pairs: number;
  /** Patches of contact that the last step solved. */
  readonly contacts: number;
  /** The size of the world's memory. */
  readonly bytes: number;
  readonly milliseconds: StageTimes;
}

const SNAPSHOT_OPTIONS = v.strictObject({
  shapes: v.optional(v.boolean(), true),
  into: v.optional(v.instance(Uint8Array)),
});
const STEP_COUNT = v.union([fields.integer(0, Number.MAX_SAFE_INTEGER), v.literal(Infinity)]);

/** A step that is this near to due is taken, so that sixty calls of a sixtieth of a second make sixty steps. */
const DUE_TOLERANCE = 1e-9;

/** A simulation. A call that is refused throws a `TrunnionError` and leaves the world as it was. */
export class World {
  #kernel: Kernel | undefined;

  /** @internal */
  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  // Methods, as V8 reads a private getter through a slow call into its runtime.
  #live(): Kernel {
    if (!this.#kernel) throw new TrunnionError("removed", "", "the world has been disposed");
    return this.#kernel;
  }

  #editable(): Kernel {
    this.#live().checkEditable();
    return this.#live();
  }

  #atRest(): Kernel {
    this.#live().checkAtRest();
    return this.#live();
  }

  #steppable(): Kernel {
    if (this.#atRest().stepping)
      throw new TrunnionError("busy", "", "the world cannot be stepped from within its step");
    return this.#live();
  }

  /** Takes one fixed step. What a listener throws is thrown from here, once the step is whole. */
  step(): void {
    this.#steppable().pipeline.step();
  }

  /**
   * Takes as many steps as are due after `seconds` more, and drops those beyond `maxSteps`.
   * @returns The fraction of a step that is left over, for {@link readPoses}.
   */
  advance(seconds: number, maxSteps = 8): number {
    const kernel = this.#steppable();
    const { dt } = kernel.state.settings;
    const owed = kernel.remainder + parse(fields.nonNegative, seconds, "seconds");
    const due = Math.floor(owed / dt + DUE_TOLERANCE);
    const steps = Math.min(due, parse(STEP_COUNT, maxSteps, "maxSteps"));
    kernel.remainder = Math.min(Math.max(0, owed - due * dt), dt * (1 - DUE_TOLERANCE));
    for (let taken = 0; taken < steps && !kernel.disposed; taken++) kernel.pipeline.step();
    return Math.min(kernel.remainder / dt, 1);
  }

  /** Simulated seconds. */
  get time(): number {
    return this.#live().state.clock.columns.time[0];
  }

  get stats(): Stats {
    const { state, bodies, colliders, joints, objects, contacts, store, pipeline } = this.#live();
    return {
      bodies: bodies.size,
      awakeBodies: state.awake.count,
      colliders: colliders.size,
      joints: joints.size,
      objects: objects.size,
      pairs: contacts.size,
      contacts: state.contactConstraints.count,
      bytes: store.size,
      milliseconds: { ...pipeline.times },
    };
  }

  /** The resolved config as plain JSON, which `createWorld` accepts. */
  get config(): ResolvedConfig {
    return describeSetup(this.#live().setup, this.#live().state.settings);
  }

  /** Merges a config into the present one. The world goes on from the same state. */
  configure(config: Config): void {
    this.#atRest().configure(readConfig(config, ""));
  }

  addBody(description: BodyDescription): Body {
    return this.#editable().bodyEditor.add(description, "");
  }

  /** Also removes its joints and the objects that depend on it. Its contacts end, with events at the next step. */
  removeBody(body: Body | string): void {
    const found = this.#kernel && this.#editable().bodies.findUnlessRemoved(body, "body");
    if (found) this.#live().bodyEditor.remove(seatOf(found).row);
  }

  body(name: string): Body {
    return this.#live().bodies.named(name, "name");
  }

  /** In order of creation. A loop over it may remove bodies. */
  get bodies(): readonly Body[] {
    return this.#live().bodies.guarded;
  }

  collider(name: string): Collider {
    return this.#live().colliders.named(name, "name");
  }

  addJoint(description: JointDescription): Joint {
    return this.#editable().jointEditor.add(description, "");
  }

  /** Also removes the gears that couple it. */
  removeJoint(joint: Joint | string): void {
    const found = this.#kernel && this.#editable().joints.findUnlessRemoved(joint, "joint");
    if (found) this.#live().jointEditor.remove(seatOf(found).row);
  }

  joint(name: string): Joint {
    return this.#live().joints.named(name, "name");
  }

  /** In order of creation. */
  get joints(): readonly Joint[] {
    return this.#live().joints.guarded;
  }

  /** Adds an object of the system that its `type` names. */
  addObject(description: ObjectDescription): AnyObject;
  /** Adds an object of a system given by value, with that system's types. */
  addObject<Input, Parsed, Fields>(
    plugin: SystemPlugin<Input, Parsed, Fields>,
    description: NoInfer<Input> & Labels & { type?: string },
  ): WorldObject & Fields;
  addObject(first: unknown, description?: unknown): WorldObject {
    const { objectEditor } = this.#editable();
    if (description === undefined) return objectEditor.add(first, "");
    const plugin = checkPlugin(first, "plugin");
    if (plugin.slot !== "system") throw new TrunnionError("invalid-plugin", "plugin", "expected a system");
    if (isRecord(description) && (description.type ?? plugin.name) !== plugin.name) {
      throw new TrunnionError(
        "invalid-value",
        "type",
        `expected ${quote(plugin.name)}, got ${quote(description.type)}`,
      );
    }
    return objectEditor.add(isRecord(description) ? { ...description, type: plugin.name } : description, "", plugin);
  }

  /** Also removes the bodies and joints that it made. */
  removeObject(object: WorldObject | string): void {
    const found = this.#kernel && this.#editable().objects.findUnlessRemoved(object, "object");
    if (found) this.#live().objectEditor.remove(found);
  }

  object(name: string): AnyObject;
  /** The same, checked to be of a system and with that system's types. */
  object<Input, Parsed, Fields>(name: string, plugin: SystemPlugin<Input, Parsed, Fields>): WorldObject & Fields;
  object(name: string, plugin?: SystemPlugin): WorldObject {
    const object = this.#live().objects.named(name, "name");
    if (plugin === undefined || checkPlugin(plugin, "plugin").name === object.type) return object;
    throw new TrunnionError("invalid-value", "name", `${quote(name)} is a ${object.type}, not a ${plugin.name}`);
  }

  /** In order of creation. */
  get objects(): readonly AnyObject[] {
    return this.#live().objects.guarded as readonly AnyObject[];
  }

  /** Whether a body, collider, joint or object has this name. */
  has(name: string): boolean {
    return this.#live().names.has(name);
  }

  /**
   * Fills `out` with position and rotation, 7 numbers for each of {@link bodies}, and `ids` with their ids. `alpha` goes
   * from the pose before the last step (0) to the present one (1).
   */
  readPoses<Out extends NumberSink>(out: Out, alpha = 1, ids?: NumberSink): Out {
    readPoses(this.#live(), out, alpha, ids);
    return out;
  }

  /** The pairs of colliders that touch: all, or those of one body. */
  contacts(body?: Body | string): Contact[] {
    const kernel = this.#live();
    return reportContacts(kernel, body === undefined ? undefined : seatOf(kernel.bodies.find(body, "body")).row);
  }

  /** The closest hit of a ray. Like every query, it sees the world as it is now, stepped or not. */
  raycast(ray: query.RayQuery): query.QueryHit | null {
    return this.#live().searches.raycast(ray);
  }

  /** The closest hit on each collider, nearest first. */
  raycastAll(ray: query.RayQuery): query.QueryHit[] {
    return this.#live().searches.raycastAll(ray);
  }

  /** Whether a ray hits anything. It stops at the first hit that it finds. */
  raycastAny(ray: query.RayQuery): boolean {
    return this.#live().searches.raycastAny(ray);
  }

  raycastBatch(rays: query.RayBatch): query.RayBatchHits {
    return this.#live().searches.raycastBatch(rays);
  }

  /** The first thing that a moving shape hits. */
  sweep(sweep: query.SweepQuery): query.QueryHit | null {
    return this.#live().searches.sweep(sweep);
  }

  /** The colliders that a shape overlaps, in order of creation. */
  overlap(overlap: query.OverlapQuery): query.Overlap[] {
    return this.#live().searches.overlap(overlap);
  }

  closestPoint(point: query.PointQuery): query.QueryHit | null {
    return this.#live().searches.closestPoint(point);
  }

  /** Sets off an explosion, and gives the bodies that it reached, nearest first. */
  applyRadialImpulse(explosion: query.RadialImpulse): Body[] {
    return applyRadialImpulse(this.#editable(), explosion);
  }

  /** Listens to an event, and gives a function that stops listening. A listener may change the world. */
  on<Type extends keyof WorldEvents>(type: Type, listener: (event: WorldEvents[Type]) => void): () => void;
  /** The same for an event that a system declares. */
  on<Event>(type: string, listener: (event: Event) => void): () => void;
  on(type: string, listener: (event: never) => void): () => void {
    const kernel = this.#live();
    const systems = [...kernel.plugins, ...kernel.objectEditor.plugins];
    const known = [...EVENT_TYPES, ...systems.flatMap((plugin) => (plugin.slot === "system" && plugin.events) || [])];
    if (known.includes(type)) return kernel.events.on(type, listener);
    throw new TrunnionError("unknown-name", "type", `no event is named ${quote(type)}${suggest(type, known)}`);
  }

  /** Lets `hook` change or drop each contact before it is solved, and gives a function that takes the hook away. */
  modifyContacts(hook: ContactHook): () => void {
    return this.#live().pipeline.hooks.hooks.add(hook, "hook");
  }

  /**
   * The whole state. With `shapes: false` it leaves out bulky geometry, and opens only in a world that has that.
   * If it fits `into`, it is written there and the result is a view of that, which spares the time of new memory.
   */
  snapshot(options: { shapes?: boolean; into?: Uint8Array } = {}): Uint8Array {
    const { shapes, into } = parse(SNAPSHOT_OPTIONS, options, "");
    return save(this.#atRest(), shapes, into);
  }

  /** Makes this world the one in a snapshot. Plugins, listeners and the handles of the snapshot's entries stay. */
  restore(bytes: Uint8Array): void {
    restore(this.#atRest(), bytes);
  }

  /** Sixteen hex digits of the state, of which the config, names and extras are no part. */
  hash(): string {
    return hashState(this.#live().store);
  }

  /** A scene of the present state. */
  toScene(): Scene {
    return toScene(this.#live());
  }

  /** A service of the kernel or a kit, as a plugin would be given it. For tests and tools. */
  service<T>(token: Token<T>): T {
    return this.#live().wiring.resolve(token);
  }

  /** The instance that now fills a slot. For tests and tools. */
  plugin<K extends Slot>(slot: K): SlotTypes[K] {
    return this.#live().wiring.plugin(slot);
  }

  /** Stops the threads, lets go of the memory, and marks every handle removed. Calling it is optional. */
  dispose(): void {
    if (this.#kernel) this.#atRest().dispose();
    this.#kernel = undefined;
  }
}
