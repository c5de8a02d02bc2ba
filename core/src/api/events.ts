import { TrunnionError } from "../errors.js";
import { quote } from "../input/suggest.js";
import type { Vec3 } from "../math/vector.js";
import type { Body } from "./body.js";
import type { Collider } from "./collider.js";
import type { Joint } from "./joint.js";
import type { WorldObject } from "./object.js";

/** Two colliders and their bodies. Side a is the trigger, or else the older collider. */
export interface ColliderPair {
  readonly a: Body;
  readonly b: Body;
  readonly colliderA: Collider;
  readonly colliderB: Collider;
}

/** Two colliders have begun to touch. */
export interface ContactStart extends ColliderPair {
  readonly point: Vec3;
  /** From a to b. */
  readonly normal: Vec3;
  /** At which they approached along the normal (m/s). */
  readonly speed: number;
  /** Along the normal, over the step (N s). */
  readonly impulse: number;
}

/** The kernel's events, by type. */
export interface WorldEvents {
  /** Comes first in a step. */
  beforeStep: { readonly dt: number };
  contactStart: ContactStart;
  contactEnd: ColliderPair;
  triggerEnter: ColliderPair;
  triggerExit: ColliderPair;
  sleep: { readonly body: Body };
  wake: { readonly body: Body };
  /** The joint has been removed. `force` and `torque` are what broke it. */
  jointBreak: {
    readonly joint: Joint;
    readonly a?: Body;
    readonly b: Body;
    readonly force: Vec3;
    readonly torque: Vec3;
  };
  /** The body is frozen and out of the simulation, until its pose or velocity is assigned. */
  diverged: { readonly body: Body };
  /** Comes last in a step. */
  afterStep: { readonly dt: number };
  /** The bodies, joints and objects that `restore` has brought in and taken out. */
  restore: { readonly added: (Body | Joint | WorldObject)[]; readonly removed: (Body | Joint | WorldObject)[] };
}

export const EVENT_TYPES: readonly (keyof WorldEvents)[] = [
  "beforeStep",
  "contactStart",
  "contactEnd",
  "triggerEnter",
  "triggerExit",
  "sleep",
  "wake",
  "jointBreak",
  "diverged",
  "afterStep",
  "restore",
];

/** Callbacks, which may subscribe and unsubscribe while they are being called. */
export class Subscribers<T> {
  private list: readonly { callback: ((value: T) => void) | undefined }[] = [];

  get any(): boolean {
    return this.list.length > 0;
  }

  add(callback: (value: T) => void, path: string): () => void {
    if (typeof callback !== "function") {
      throw new TrunnionError("invalid-value", path, `expected a function, got ${quote(callback)}`);
    }
    const subscription: (typeof this.list)[number] = { callback };
    this.list = [...this.list, subscription];
    return () => {
      subscription.callback = undefined;
      this.list = this.list.filter((other) => other !== subscription);
    };
  }

  /** Calls every one, whatever the others throw. */
  call(value: T, errors: unknown[]): void {
    for (const { callback } of this.list) {
      try {
        callback?.(value);
      } catch (error) {
        errors.push(error);
      }
    }
  }
}

/** Queues events until the end of a step, when the world is whole and listeners may change it. */
export class Events {
  /** What users' callbacks have thrown since the last {@link rethrow}. */
  readonly errors: unknown[] = [];
  private readonly listeners = new Map<string, Subscribers<never>>();
  private queue: { type: string; event: unknown }[] = [];
  private delivering: typeof this.queue = [];

  on(type: string, listener: (event: never) => void): () => void {
    const subscribers = this.listeners.get(type) ?? new Subscribers<never>();
    this.listeners.set(type, subscribers);
    return subscribers.add(listener, "listener");
  }

  isHeard(type: string): boolean {
    return this.listeners.get(type)?.any ?? false;
  }

  enqueue(type: string, event: unknown): void {
    this.queue.push({ type, event });
  }

  emit(type: string, event: unknown): void {
    this.listeners.get(type)?.call(event as never, this.errors);
  }

  /** What listeners cause in turn waits for the next step. */
  deliver(): void {
    this.delivering = this.queue;
    this.queue = [];
    for (const { type, event } of this.delivering) this.emit(type, event);
    this.forgetDelivering();
  }

  /** Drops the events of a past that has been abandoned. */
  forget(): void {
    this.queue = [];
    this.forgetDelivering();
  }

  rethrow(): void {
    const errors = this.errors.splice(0);
    if (errors.length > 0) throw errors[0];
  }

  dispose(): void {
    this.forget();
    this.listeners.clear();
  }

  private forgetDelivering(): void {
    this.delivering.length = 0;
  }
}
