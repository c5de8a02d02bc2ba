import type { Body, BodyReference, Vec3Like } from "@trunnion/core";
import { fields } from "@trunnion/core";
import { type ElasticMaterial, elasticFields } from "@trunnion/elasticity";
import * as v from "valibot";

const MOST_MODES = 100;

/** What a body that rings is made of. */
export interface SoundMaterial extends ElasticMaterial {
  /** The rate at which a mode of 1 kHz dies away (1/s). One of `f` has `damping (1 + f / 1 kHz) / 2`. */
  damping: number;
}

/** Typical materials. Wood is taken as along its grain in every direction. */
export const SOUND_MATERIALS = {
  steel: { youngsModulus: 200e9, poissonRatio: 0.29, density: 7850, damping: 1.5 },
  aluminium: { youngsModulus: 69e9, poissonRatio: 0.33, density: 2700, damping: 1.2 },
  bronze: { youngsModulus: 105e9, poissonRatio: 0.34, density: 8700, damping: 1 },
  glass: { youngsModulus: 70e9, poissonRatio: 0.22, density: 2500, damping: 5 },
  ceramic: { youngsModulus: 72e9, poissonRatio: 0.19, density: 2400, damping: 9 },
  stone: { youngsModulus: 50e9, poissonRatio: 0.25, density: 2700, damping: 30 },
  wood: { youngsModulus: 11e9, poissonRatio: 0.3, density: 650, damping: 45 },
  plastic: { youngsModulus: 2.3e9, poissonRatio: 0.35, density: 1050, damping: 90 },
} as const satisfies Record<string, SoundMaterial>;

/** The name of one of {@link SOUND_MATERIALS}. */
export type SoundMaterialName = keyof typeof SOUND_MATERIALS;

/** The settings of a sound. */
export interface SoundSettings {
  /** What a material of one's own leaves out of `poissonRatio` and `damping` is 0.3 and 5. [`steel`] */
  material: SoundMaterialName | (Partial<SoundMaterial> & Pick<SoundMaterial, "youngsModulus" | "density">);
  /** How many of the lowest modes it has. [24] */
  modes: number;
  /** The number of elements along the body's longest side. [by its shape, up to 24] */
  resolution?: number;
  /** Multiplies the samples. [1] */
  gain: number;
  /** A contact that closes slower than this is silent (m/s). [0.05] */
  threshold: number;
  /** How long a blow lasts (s). A longer one is duller: a mode of 1 / `contactTime` gets half. [0.0002] */
  contactTime: number;
  /** Adds to the rate at which every mode dies away while the body lies against another (1/s). [8] */
  contactDamping: number;
}

/** Makes a body ring. */
export interface SoundDescription extends Partial<SoundSettings> {
  /** Its solid colliders give the shape. Removing it removes the sound. */
  body: BodyReference;
  /** The present vibration: two numbers for each mode, of which the second is its part of a sample. [none] */
  ringing?: ArrayLike<number>;
}

/** What the handle of a sound has. */
export interface SoundFields extends SoundSettings {
  get body(): Body;
  set body(body: BodyReference);
  /** Assigning `undefined` silences it, and what `render` has not yet given. */
  get ringing(): Float64Array | undefined;
  set ringing(ringing: ArrayLike<number> | undefined);
  /** Of the modes, rising (Hz). The first reading, or `render`, works them out. */
  readonly frequencies: Float64Array;
  /** Mono samples of the simulated time since its last call. They are not clipped. */
  render(sampleRate: number): Float32Array;
  /** Rings it as an impulse (N s) at the nearest place to a point would, both in world space. The body is not moved. */
  strike(impulse: Vec3Like, point: Vec3Like): void;
}

const named = v.picklist(Object.keys(SOUND_MATERIALS) as SoundMaterialName[]);
const own = v.strictObject({
  ...elasticFields,
  poissonRatio: v.optional(elasticFields.poissonRatio, 0.3),
  damping: v.optional(fields.between(0, 1e6), 5),
});

export const schema = v.strictObject({
  body: fields.body,
  // Choosing the form first lets a refusal name the field within it.
  material: v.optional(
    v.lazy((input) => (input === undefined ? v.union([named, own]) : typeof input === "string" ? named : own)),
    "steel",
  ),
  modes: v.optional(fields.integer(1, MOST_MODES), 24),
  resolution: v.optional(fields.integer(1, 128)),
  gain: v.optional(fields.between(0, 1e9), 1),
  threshold: v.optional(fields.between(0, 1e6), 0.05),
  contactTime: v.optional(fields.between(0, 1), 2e-4),
  contactDamping: v.optional(fields.between(0, 1e6), 8),
  ringing: v.optional(fields.numbers(2, 2 * MOST_MODES)),
});

/** A description that has passed the schema. */
export type Sound = v.InferOutput<typeof schema>;

export const materialOf = ({ material }: Sound): SoundMaterial =>
  typeof material === "string" ? SOUND_MATERIALS[material] : material;
