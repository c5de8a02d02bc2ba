import { pathTo, type Quat, type Vec3, vec3 } from "@trunnion/core";
import { type Fields, withSetting } from "../input/plain.js";
import { BODY_SETTINGS, type ParsedField, type ParsedObject, SURFACE_SETTINGS } from "../input/schema.js";
import { constant, type Track, type Tracks, valueAt, varies } from "../keys.js";
import { isZero, type Pose, turned } from "../pose.js";

/** What every object has a track for, keyed or not. */
export type Channels = Readonly<
  Record<"position" | "rotation" | "enabled" | "positionStrength" | "rotationStrength", Track>
>;

/** One entry of a stage's `objects`, which all its copies share. */
export interface Definition {
  readonly path: string;
  readonly given: ParsedObject;
  readonly channels: Channels;
  /** The other settings that have keys. */
  readonly settings: Tracks;
  /** The settings of its body, its colliders and its field at frame 0, with nothing that is only for show. */
  readonly body: Fields;
  readonly colliders: readonly Fields[];
  readonly field: ParsedField | undefined;
  readonly startsAtOnce: boolean;
  /** Whether its velocities are part of its animation, as they are unless it is active. */
  readonly drifts: boolean;
  /** Whether its pose within its parent changes. */
  readonly isAnimated: boolean;
}

/** Some fields with each keyed setting as it is at a frame. */
export const settle = (fields: Fields, tracks: Tracks, frame: number): Fields =>
  Object.entries(tracks).reduce(
    (sofar, [setting, track]) => withSetting(sofar, setting, valueAt(track, frame)),
    fields,
  );

const pick = <T>(fields: Readonly<Record<string, T>>, names: readonly string[]): Record<string, T> =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));

export function define(given: ParsedObject, index: number): Definition {
  const { position, rotation, enabled, strength, positionStrength, rotationStrength, ...others } = given.keys;
  const settings = others as Tracks;
  const { start = "immediately" } = given;
  const startsAtOnce = start === "immediately" || (typeof start === "object" && "frame" in start && start.frame === 0);
  const strengthOf = (keys: Track | undefined, own: number | undefined, channel: Track | undefined): Track =>
    keys ??
    (own === undefined ? strength : undefined) ??
    constant(own ?? given.strength ?? +!!(channel && startsAtOnce));
  const channels = {
    position: position ?? constant(given.position),
    rotation: rotation ?? constant(given.rotation),
    enabled: enabled ?? constant(given.enabled),
    positionStrength: strengthOf(positionStrength, given.positionStrength, position),
    rotationStrength: strengthOf(rotationStrength, given.rotationStrength, rotation),
  };
  const drifts = given.role !== "active" && !(isZero(given.velocity) && isZero(given.angularVelocity));
  const surface = pick(settings, SURFACE_SETTINGS);
  return {
    path: pathTo("objects", index),
    given,
    channels,
    settings,
    body: settle(pick<unknown>(given, BODY_SETTINGS), pick(settings, BODY_SETTINGS), 0),
    colliders: (given.colliders ?? []).map(({ extras: _, ...collider }) => settle(collider, surface, 0)),
    field: given.field && (settle({ field: given.field }, settings, 0).field as ParsedField),
    startsAtOnce,
    drifts,
    isAnimated: drifts || varies(channels.position) || varies(channels.rotation),
  };
}

/** Where animation puts an object within its parent. */
export function localPose({ channels, given, drifts }: Definition, frame: number, fps: number): Pose {
  const [position, rotation] = [valueAt<Vec3>(channels.position, frame), valueAt<Quat>(channels.rotation, frame)];
  if (!drifts) return { position, rotation };
  return {
    position: vec3.addScaled(position, given.velocity, frame / fps),
    rotation: turned(rotation, given.angularVelocity, frame / fps),
  };
}
