import type { Body } from "../api/body.js";
import type { Joint } from "../api/joint.js";
import type { WorldObject } from "../api/object.js";
import { token } from "../di.js";
import type { BodyDescription, BodyReference, JointDescription, ShapeDescription } from "../input/descriptions.js";
import type { Vec3 } from "../math/vector.js";
import type { Shape } from "./geometry.js";
import type { Integrator } from "./integrator.js";
import type { ForceSource } from "./solver.js";

/** An object, as its system sees it. */
export interface ObjectEntry {
  readonly id: number;
  /** The row that {@link System.add} gave. Reading it throws once the object is removed. */
  readonly row: number;
  /** The row, for a method that changes the object. It also throws while a step is under way. */
  edit(): number;
}

/** One part of how an object looks, in world space. Its arrays are copies, never views of a table. */
export interface Drawing {
  readonly kind: "points" | "lines" | "triangles";
  /** x, y, z of each vertex. */
  readonly vertices: Float64Array;
  /** Two vertex numbers for each line, or three for each triangle. Without them the vertices are taken in order. */
  readonly indices?: Uint32Array;
  /** Makes points balls and lines rods (m): one radius for all, or one for each vertex. Otherwise they are hair thin. */
  readonly radius?: number | ArrayLike<number>;
  /** As 0xRRGGBB in sRGB: one for all, or one for each vertex. Without it or `values`, the viewer chooses. */
  readonly color?: number | ArrayLike<number>;
  /** A quantity at each vertex, such as speed or force, which is shown as colour in place of `color`. */
  readonly values?: ArrayLike<number>;
  /** The values at the ends of the colour scale [the least and greatest]. One from -x to x shows the sign. */
  readonly range?: readonly [number, number];
  /** From 0 to 1 [1]: one for all or, for points, one for each. Points that have it are soft puffs, not balls. */
  readonly opacity?: number | ArrayLike<number>;
  /** Whether each triangle is shaded flat [false: triangles that share vertices make a smooth surface]. */
  readonly flat?: boolean;
}

/** An explosion, as it reaches one body. */
export interface Blast {
  readonly position: Vec3;
  /** The body's nearest point. */
  readonly point: Vec3;
  /** The impulse on a body at a distance from `position` (N s). A negative one pulls. */
  impulseAt(distance: number): number;
}

/** A shape that is ready for use. It is no part of the state. */
export interface PreparedShape {
  /** Stands for the shape in an unscaled collider of this world, which then costs no work on geometry. */
  readonly description: ShapeDescription;
  readonly shape: Shape;
}

/**
 * Simulates one type of object. A world makes it when the first such object comes, and calls its hooks only while it
 * has any. All that lasts from one step to the next lives in its `state` tables, which the kernel saves and hashes.
 * They stay empty until the first object comes.
 *
 * `Parsed` is a description that has passed the plugin's schema. Each of its fields can be read and assigned on the
 * object's handle, through `describe` and `change`. `Fields` is the type of the handle's own fields and methods.
 */
export interface System<Parsed = unknown, Fields = unknown> extends Partial<ForceSource> {
  /**
   * Stores a new object and returns its row. It refuses, naming the field under `path`, before it changes a table.
   * What it made through the {@link SystemHost} before refusing is taken back.
   */
  add(description: Parsed, id: number, path: string): number;
  /** Replaces an object's description, of which `field` was assigned. It refuses before it changes anything. */
  change(row: number, description: Parsed, field: string): void;
  /** Frees a row. The kernel removes the bodies, joints and links that the object owns. */
  remove(row: number): void;
  /** The description of an object as it is now, sharing nothing with the tables. Bodies in it are handles. */
  describe(row: number): Parsed;
  /** What the handle has besides the fields of the description, or in place of them. Getters and setters carry over. */
  handle?(entry: ObjectEntry): Partial<Fields>;
  /** Called before the broad phase. */
  beforeStep?(dt: number): void;
  /** Called after the bodies have moved, and before events. */
  afterStep?(dt: number): void;
  /** Called for each body, of any type, that an explosion reaches. True says that the system has dealt the push. */
  blast?(body: number, blast: Blast): boolean;
  /** Called when a snapshot has replaced its tables. */
  restored?(): void;
  /** How an object looks now, besides the bodies that it owns. It changes nothing. */
  draw?(row: number): Drawing | readonly Drawing[];
}

/** What a system may do to the world. `owner` is the id of one of its objects. */
export interface SystemHost {
  /** The number of substeps in which the bodies move. */
  readonly substeps: number;
  /** The row of a body. Refuses, naming `path`, a body that is unknown, removed or of another world. */
  bodyRow(body: BodyReference, path: string): number;
  /** The handle of the body in a row, or `undefined` for `WORLD_BODY`. */
  body(row: number): Body | undefined;
  /** The handle of the object with an id, for an event. */
  object(id: number): WorldObject | undefined;
  /** Adds a body that goes with its owner, and that `toScene` leaves to it. */
  addBody(description: BodyDescription, owner: number, path: string): Body;
  /** Removes the body in a row. */
  removeBody(row: number): void;
  /** Does the work on a shape ahead of time. Refuses, naming `path`, a bad one. */
  prepareShape(shape: ShapeDescription, path: string): PreparedShape;
  /**
   * Gives a body the solid `colliders`, the `mass`, `centerOfMass` and `inertia`, and the `position` of a description,
   * all at once. A collider whose shape and pose are wanted again stays as it is, and so do triggers and the velocities.
   */
  rebuildBody(row: number, description: BodyDescription): void;
  /** Adds a joint that goes with its owner, like a body. */
  addJoint(description: JointDescription, owner: number, path: string): Joint;
  /** The row of a joint. */
  jointRow(joint: Joint): number;
  /** The handle of the joint in a row. */
  joint(row: number): Joint | undefined;
  /** Removes the joint in a row. */
  removeJoint(row: number): void;
  /** Removes all the bodies, joints and links of an owner, which stays. */
  removeHoldings(owner: number): void;
  /**
   * Makes two bodies sleep and wake together, and removes the owner when either is removed. One may be the world.
   * Without `collide` [true] they pass through each other, if the link is made before their first step.
   */
  link(bodyA: number, bodyB: number, owner: number, collide?: boolean): void;
  /** Undoes all the links of an owner. */
  unlink(owner: number): void;
  /** Wakes a body and its island. May move tables. */
  wake(body: number): void;
  /**
   * In `afterStep`, ends the step of a kinematic body at the position and rotation that start at `poses[at]`. Unlike an
   * assigned pose it is interpolated, and disturbs nothing else. A body that moves is woken. May move tables.
   */
  finishMove(body: number, poses: Float64Array, at: number): void;
  /**
   * Moves a dynamic body a little, after the solver: by x, y, z of `change`, and by the rotation vector that follows
   * them, about its centre of mass. Unlike an assigned pose, it is part of the step and wakes nothing. May move tables.
   */
  displace(body: number, change: Float64Array): void;
  /** The integrator plugin of a name, with its default options. Refuses, naming `path`, one that is unknown. */
  integrator(name: string, path: string): Integrator;
  /** Queues an event for the end of the step. */
  emit(type: string, event: unknown): void;
  /** Keeps an error that a user's callback threw, to throw it once the step is whole. */
  defer(error: unknown): void;
}

/** The world's {@link SystemHost}. */
export const SYSTEM_HOST = token<SystemHost>("systemHost");
