import type { Body, Collider, Vec3, Vec3Like, WorldObject } from "@trunnion/core";
import { fields, LIMITS, pathTo, TrunnionError } from "@trunnion/core";
import * as v from "valibot";

/** The form of a character. Each is `2 × radius` wide and `height` tall. */
export type CharacterShape = "capsule" | "box" | "cylinder" | "hull";

/** A kinematic body that is moved by sweeping it through the world. */
export interface CharacterDescription {
  /** Of the feet. [the origin] */
  position?: Vec3Like;
  /** [0.3] */
  radius?: number;
  /** From the feet to the top of the head. [1.8] */
  height?: number;
  /** The highest step that it walks up, and the deepest that it follows down. [0.35] */
  stepHeight?: number;
  /** The steepest slope that it stands on (rad). [0.8] */
  maxSlope?: number;
  /** [+Y] */
  up?: Vec3Like;
  /** The angle of its body about `up`. A platform that turns adds to it. [0] */
  heading?: number;
  /** ["capsule"] */
  shape?: CharacterShape;
  /** Of a `hull`, with Y up. They are stretched to the character's height, and to its width along the wider axis. */
  points?: readonly Vec3Like[];
  /** The gap that it keeps from what it touches (m). [0.01] */
  offset?: number;
  /** With which it weighs on dynamic bodies (kg). [80] */
  mass?: number;
  /** The greatest force with which it pushes dynamic bodies (N). [1000] */
  maxForce?: number;
  /** [1] */
  gravityScale?: number;
  /** As for a collider. [1] */
  group?: number;
  /** As for a collider. [all] */
  mask?: number;
  /** The velocity that was last given to `move`. [zero] */
  walk?: Vec3Like;
  /** Its velocity in the air besides `walk`: from a jump, a fall and the platform that it left. [zero] */
  airVelocity?: Vec3Like;
}

/** Something that a character walked into, stood on or bumped. The event `characterHit` gives one. */
export interface CharacterHit {
  readonly character: WorldObject & CharacterFields;
  readonly body: Body;
  readonly collider: Collider;
  readonly point: Vec3;
  /** Out of what was hit. */
  readonly normal: Vec3;
}

/** What the handle of a character has. */
export interface CharacterFields {
  /** Of the feet. Assigning it moves the character at once, and ends any fall. */
  get position(): Vec3;
  set position(position: Vec3Like);
  radius: number;
  /** Assigning it asks for no room, unlike `resize`. */
  height: number;
  stepHeight: number;
  maxSlope: number;
  get up(): Vec3;
  set up(up: Vec3Like);
  heading: number;
  shape: CharacterShape;
  get points(): Vec3[] | undefined;
  set points(points: readonly Vec3Like[] | undefined);
  offset: number;
  mass: number;
  maxForce: number;
  gravityScale: number;
  group: number;
  mask: number;
  get walk(): Vec3;
  set walk(velocity: Vec3Like);
  /** Zero on the ground. Assigning it throws the character, wherever it is. */
  get airVelocity(): Vec3;
  set airVelocity(velocity: Vec3Like);
  /** How it really moved in the last step, in the world's frame. */
  readonly velocity: Vec3;
  readonly grounded: boolean;
  /** What it stands on. */
  readonly ground: Body | undefined;
  /** The normal of what it stands on. On the edge of a step it is `up`. */
  readonly groundNormal: Vec3 | undefined;
  /** What it touched in the last step, the ground included: one for each collider, and at most six. */
  readonly hits: CharacterHit[];
  /** The kinematic body by which triggers, queries and other bodies meet it. Its origin is at the feet. */
  readonly body: Body;
  /** Sets the velocity at which it walks, relative to what it stands on. It holds until changed. */
  move(velocity: Vec3Like): void;
  /** Leaves the ground at a speed along `up`. In the air it does nothing, and returns false. */
  jump(speed: number): boolean;
  /** Changes the height, with the feet where they are. Where there is no room it does nothing, and returns false. */
  resize(height: number): boolean;
}

export const SHAPES: readonly CharacterShape[] = ["capsule", "box", "cylinder", "hull"];

/** The fastest that a character is told to go, or falls (m/s). */
export const TOP_SPEED = 1000;

export const size = fields.between(0.001, 1000);
export const velocity = fields.boundedVector(TOP_SPEED);
export const speed = fields.between(0, TOP_SPEED);
export const angle = fields.between(-1e9, 1e9);
const bits = fields.integer(-0x8000_0000, 0xffff_ffff);

export const schema = v.strictObject({
  position: v.optional(fields.boundedVector(LIMITS.distance), [0, 0, 0]),
  radius: v.optional(size, 0.3),
  height: v.optional(size, 1.8),
  stepHeight: v.optional(fields.between(0, 1000), 0.35),
  maxSlope: v.optional(fields.between(0, Math.PI / 2), 0.8),
  up: v.optional(fields.direction, [0, 1, 0]),
  heading: v.optional(angle, 0),
  shape: v.optional(v.picklist(SHAPES), "capsule"),
  points: v.optional(fields.list(fields.vector, 1000)),
  offset: v.optional(fields.between(1e-5, 1), 0.01),
  mass: v.optional(fields.between(1e-6, 1e9), 80),
  maxForce: v.optional(fields.between(0, 1e12), 1000),
  gravityScale: v.optional(fields.between(-1000, 1000), 1),
  group: v.optional(bits, 1),
  mask: v.optional(bits, 0xffff_ffff),
  walk: v.optional(velocity, [0, 0, 0]),
  airVelocity: v.optional(velocity, [0, 0, 0]),
});

export type Parsed = v.InferOutput<typeof schema>;

/** Refuses what no single field is to blame for. `field` is the one that was assigned. */
export function check({ shape, points, radius, height }: Parsed, path: string, field = "height"): void {
  if (shape === "capsule" && height < 2 * radius) {
    const reason = `a capsule's height (${height}) must be at least twice its radius (${radius})`;
    throw new TrunnionError("invalid-value", pathTo(path, field), reason);
  }
  if (shape === "hull" && !points) throw new TrunnionError("invalid-value", pathTo(path, "points"), "is required");
}
