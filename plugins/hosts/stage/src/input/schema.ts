import { fields, parse, pathTo, quote, readerSchema, type Schema, TrunnionError } from "@trunnion/core";
import * as v from "valibot";
import type { Track } from "../keys.js";
import type { KeyValue, StageDescription } from "./description.js";
import { STAGE_LIMITS } from "./limits.js";
import { isRecord } from "./plain.js";

// What a world checks for itself, such as a shape or a joint, passes here and is refused when the world is built.

const STAGE_VERSION = 1;
const optional = v.optional;
const passed = optional(v.unknown());
const name = v.pipe(v.string(), v.nonEmpty("expected a name"));
const fraction = fields.between(0, 1);

/** Picks a schema by the look of the value, so that a refusal names the field and not the whole union. */
const chosen = <S extends v.GenericSchema>(choose: (value: unknown) => S): Schema<unknown, v.InferOutput<S>> =>
  readerSchema((value, path) => parse(choose(value), value, path), {});
const has = (value: unknown, key: string): boolean => isRecord(value) && key in value;

function trackOf(value: Schema<unknown, KeyValue>): Schema<unknown, Track> {
  const ease = optional(v.picklist(["linear", "smooth", "step"]), "linear");
  return v.pipe(
    v.array(v.strictObject({ frame: fields.between(-STAGE_LIMITS.frames, STAGE_LIMITS.frames), value, ease })),
    v.nonEmpty("expected at least one key"),
    v.transform((keys) => keys.sort((a, b) => a.frame - b.frame)),
    v.check((keys) => keys.every(({ frame }, at) => frame !== keys[at - 1]?.frame), "has two keys at one frame"),
    v.check((keys) => new Set(keys.map((key) => kindOf(key.value))).size === 1, "has values of different kinds"),
  );
}

const kindOf = (value: KeyValue): unknown => (typeof value === "object" ? value.length : typeof value);
const track = (value: v.GenericSchema): v.OptionalSchema<Schema<unknown, Track>, undefined> =>
  optional(trackOf(value as Schema<unknown, KeyValue>));

const anyTrack = trackOf(
  chosen((value) => {
    if (typeof value === "boolean") return v.boolean();
    if (Array.isArray(value)) return v.array(fields.finite);
    return isRecord(value) ? fields.vector : fields.finite;
  }),
);

/** The keys of a joint or a system, whose settings only the world knows. */
const anyKeys = readerSchema<unknown, Record<string, Track>>((keys, path) => {
  if (!isRecord(keys)) throw new TrunnionError("invalid-value", path, `expected an object, got ${quote(keys)}`);
  const read = ([setting, given]: [string, unknown]): [string, Track] => {
    if (!/^(?!(name|extras)\b)[a-z]\w*(\.[a-z]\w*){0,3}$/.test(setting)) {
      throw new TrunnionError("invalid-value", pathTo(path, setting), "is not a setting that can be keyed");
    }
    return [setting, parse(anyTrack, given, pathTo(path, setting))];
  };
  return Object.fromEntries(Object.entries(keys).map(read));
}, {});

const keysOf = <E extends v.ObjectEntries>(entries: E) => optional(v.strictObject(entries), {} as never);
const numberTracks = (...settings: string[]) => Object.fromEntries(settings.map((key) => [key, track(fields.finite)]));

const duplicator = chosen((value) => {
  if (has(value, "mesh")) return v.strictObject({ mesh: name });
  if (has(value, "vertices")) return v.strictObject({ vertices: fields.numbers(3, 3 * STAGE_LIMITS.objects) });
  const count = v.pipe(v.array(fields.integer(1, STAGE_LIMITS.objects)), v.length(3, "expected three counts"));
  return v.strictObject({ count, spacing: fields.vector });
});

const start = chosen((value) => {
  if (!isRecord(value)) return v.picklist(["immediately", "hit"]);
  return v.strictObject(has(value, "when") ? { when: name } : { frame: fields.integer(0, STAGE_LIMITS.frames) });
}) as Schema<unknown, "immediately" | "hit" | { when: string } | { frame: number }>;

const placed = {
  position: optional(fields.vector, [0, 0, 0]),
  rotation: optional(fields.rotation, [0, 0, 0, 1]),
};
const common = {
  name,
  extras: passed,
  parent: optional(name),
  ...placed,
  velocity: optional(fields.vector, [0, 0, 0]),
  angularVelocity: optional(fields.vector, [0, 0, 0]),
  enabled: optional(v.boolean(), true),
  duplicate: optional(duplicator),
};
const commonKeys = { position: track(fields.vector), rotation: track(fields.rotation), enabled: track(v.boolean()) };

/** The settings that a keyed object hands on to each of its colliders. */
export const SURFACE_SETTINGS = ["friction", "staticFriction", "rollingFriction", "restitution"];
const NUMBER_SETTINGS = ["mass", "linearDamping", "angularDamping", "gravityScale"];
/** The fields of an object that go to its body as they are. */
export const BODY_SETTINGS = [...NUMBER_SETTINGS, "centerOfMass", "inertia", "lock", "ccd"];

const collider = v.looseObject({
  ...placed,
  scale: optional(
    chosen((value) =>
      typeof value === "number"
        ? v.pipe(
            fields.finite,
            v.transform((factor) => [factor, factor, factor]),
          )
        : fields.vector,
    ),
    1,
  ),
  trigger: optional(v.boolean(), false),
});
const solid = {
  ...common,
  ...Object.fromEntries(BODY_SETTINGS.map((setting) => [setting, passed])),
  colliders: optional(v.array(collider), []),
};
const solidKeys = { ...commonKeys, ...numberTracks(...NUMBER_SETTINGS, ...SURFACE_SETTINGS) };
const role = optional(v.picklist(["active", "passive", "effector"]), "active");

const active = v.strictObject({
  ...solid,
  role,
  strength: optional(fraction),
  positionStrength: optional(fraction),
  rotationStrength: optional(fraction),
  start: optional(start, "immediately"),
  keys: keysOf({
    ...solidKeys,
    strength: track(fraction),
    positionStrength: track(fraction),
    rotationStrength: track(fraction),
  }),
});
const passive = v.strictObject({ ...solid, role, keys: keysOf(solidKeys) });
const effector = v.strictObject({
  ...common,
  role,
  field: v.looseObject({
    kind: v.string(),
    position: optional(fields.vector),
    axis: optional(fields.direction),
    velocity: optional(fields.vector),
    region: optional(v.strictObject({ min: fields.vector, max: fields.vector })),
  }),
  keys: keysOf({
    ...commonKeys,
    "field.velocity": track(fields.vector),
    ...numberTracks(
      ...["strength", "radius", "density", "dragCoefficient", "linear", "quadratic"].map((key) => `field.${key}`),
    ),
  }),
});

export type ParsedField = v.InferOutput<typeof effector>["field"];
export type ParsedObject = Omit<Partial<v.InferOutput<typeof active>>, "keys"> &
  Omit<v.InferOutput<typeof effector>, "field" | "keys"> & {
    readonly field?: ParsedField;
    readonly keys: Readonly<Record<string, Track | undefined>>;
  };

const object = chosen((value) => {
  const given = isRecord(value) && value.role;
  if (given === "effector") return effector;
  return given === "passive" ? passive : active;
}) as unknown as Schema<unknown, ParsedObject>;

const entries = optional(v.array(v.looseObject({ keys: optional(anyKeys, {}) })), []);
const gravityKeys = keysOf({ gravity: track(fields.boundedVector(1e9)) });

const simulation = v.strictObject({
  name,
  extras: passed,
  objects: optional(v.array(v.string())),
  config: optional(v.looseObject({ dt: optional(fields.positive), gravity: optional(fields.vector) }), {}),
  dt: optional(fields.positive),
  substeps: passed,
  gravity: optional(fields.vector),
  sleep: optional(v.boolean()),
  keys: gravityKeys,
  joints: entries,
  systems: entries,
});

const stage = v.strictObject({
  stage: v.literal(STAGE_VERSION),
  $schema: optional(v.string()),
  extras: passed,
  fps: optional(fields.between(1, 10_000), 30),
  frames: optional(fields.integer(0, STAGE_LIMITS.frames), 300),
  gravity: optional(fields.vector, [0, -9.81, 0]),
  keys: gravityKeys,
  objects: optional(v.array(object), []),
  simulations: optional(v.array(simulation), [{ name: "main" }]),
});

export type ParsedSimulation = v.InferOutput<typeof simulation>;
export type ParsedStage = v.InferOutput<typeof stage>;

/** Tells the JSON of a stage from that of a scene, by its key `stage`. It checks nothing else. */
export function isStage(json: unknown): json is StageDescription {
  return has(json, "stage");
}

export function parseStage(json: unknown): ParsedStage {
  if (!isStage(json)) {
    const hint = has(json, "version") ? "; stageFromScene makes one of a scene" : "";
    throw new TrunnionError("invalid-value", "stage", `expected a stage, as in {"stage": 1}${hint}`);
  }
  if (json.stage > STAGE_VERSION) {
    const reason = `is ${json.stage}, and this release reads stages up to version ${STAGE_VERSION}`;
    throw new TrunnionError("unsupported", "stage", reason);
  }
  for (const list of ["objects", "simulations"] as const) {
    if ((json[list]?.length ?? 0) > STAGE_LIMITS[list]) {
      throw new TrunnionError("limit", list, `a stage holds at most ${STAGE_LIMITS[list]}`);
    }
  }
  return parse(stage, json, "");
}
