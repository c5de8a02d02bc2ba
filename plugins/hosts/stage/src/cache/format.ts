import { decode, ExtensionCodec, encode } from "@msgpack/msgpack";
import { quote, TrunnionError } from "@trunnion/core";
import crc from "crc-32";
import * as v from "valibot";
import { STAGE_LIMITS } from "../input/limits.js";
import type { Recipe } from "../plan/recipe.js";
import { POSE_SIZE } from "../pose.js";
import type { Frame } from "../run/frame.js";

// A cache file is the magic, three little-endian 32-bit words, and a body in MessagePack. The words are the version,
// the length of the body and its CRC-32.

const MAGIC = new TextEncoder().encode("TRNCACHE");
const CACHE_VERSION = 1;
const At = { version: 8, length: 12, checksum: 16, body: 20 } as const;

/** MessagePack's extension types 0 to 7 are these arrays. `REPEAT` is the number of one that has come before. */
const ARRAYS = [Float64Array, Float32Array, Uint32Array, Int32Array, Uint16Array, Int16Array, Uint8Array, Int8Array];
const REPEAT = ARRAYS.length;

export interface CacheFile {
  readonly recipes: readonly Recipe[];
  readonly frames: readonly Frame[];
}

/** Good for one file. */
function arrayCodec(): ExtensionCodec {
  const codec = new ExtensionCodec();
  const written = new Map<unknown, number>();
  const read: unknown[] = [];
  for (const [type, Kind] of ARRAYS.entries()) {
    codec.register({
      type,
      encode(value) {
        if (!(value instanceof Kind) || written.has(value)) return null;
        written.set(value, written.size);
        return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      },
      decode: (bytes) => read[read.push(new Kind(new Uint8Array(bytes).buffer)) - 1],
    });
  }
  codec.register({
    type: REPEAT,
    encode: (value) => (written.has(value) ? encode(written.get(value)) : null),
    decode: (bytes) => read[decode(bytes) as number],
  });
  return codec;
}

const key = v.object({
  frame: v.number(),
  value: v.union([v.number(), v.boolean(), v.array(v.number())]),
  ease: v.string(),
});
const bodySchema = v.object({
  recipes: v.array(v.object({ fixed: v.string(), timed: v.record(v.string(), v.pipe(v.array(key), v.nonEmpty())) })),
  // As JSON, which keeps every key that `extras` may have.
  pieces: v.array(v.string()),
  frames: v.pipe(
    v.array(
      v.pipe(
        v.object({
          poses: v.instance(Float64Array),
          states: v.instance(Uint8Array),
          pieces: v.array(v.number()),
          broken: v.optional(v.array(v.number()), []),
          replaced: v.optional(v.array(v.string()), []),
          drawings: v.array(v.array(v.looseObject({ kind: v.string(), vertices: v.instance(Float64Array) }))),
        }),
        v.check(({ poses, states, pieces }) => poses.length === POSE_SIZE * (states.length + pieces.length)),
      ),
    ),
    v.nonEmpty(),
  ),
});

export function checkCacheSize(bytes: number, path: string): void {
  if (bytes <= STAGE_LIMITS.cacheBytes) return;
  throw new TrunnionError("limit", path, `has ${bytes} bytes; the limit is ${STAGE_LIMITS.cacheBytes}`);
}

export function writeCache({ recipes, frames }: CacheFile): Uint8Array {
  const pieces = [...new Set(frames.flatMap((frame) => frame.pieces))];
  const places = new Map(pieces.map((piece, at) => [piece, at]));
  const content = {
    recipes,
    pieces: pieces.map((piece) => JSON.stringify(piece)),
    frames: frames.map((frame) => ({ ...frame, pieces: frame.pieces.map((piece) => places.get(piece)) })),
  };
  const body = encode(content, { extensionCodec: arrayCodec(), ignoreUndefined: true });
  checkCacheSize(At.body + body.length, "cache");
  const bytes = new Uint8Array(At.body + body.length);
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  view.setUint32(At.version, CACHE_VERSION, true);
  view.setUint32(At.length, body.length, true);
  view.setInt32(At.checksum, crc.buf(body), true);
  bytes.set(body, At.body);
  return bytes;
}

function readBody(body: Uint8Array): CacheFile {
  const { recipes, pieces, frames } = v.parse(bodySchema, decode(body, { extensionCodec: arrayCodec() }));
  const parsed = pieces.map((text) => JSON.parse(text));
  const pieceAt = (place: number): unknown => v.parse(v.looseObject({}), parsed[place]) && parsed[place];
  return { recipes, frames: frames.map((frame) => ({ ...frame, pieces: frame.pieces.map(pieceAt) })) } as CacheFile;
}

export function readCache(input: unknown, path: string): CacheFile {
  const bytes = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (!(bytes instanceof Uint8Array)) {
    throw new TrunnionError("invalid-value", path, `expected the bytes of a point cache, got ${quote(input)}`);
  }
  const refusal = (reason: string): TrunnionError => new TrunnionError("invalid-file", path, reason);
  checkCacheSize(bytes.length, path);
  if (bytes.subarray(0, MAGIC.length).some((byte, at) => byte !== MAGIC[at])) throw refusal("is not a point cache");
  if (bytes.length < At.body) throw refusal(`is cut short at ${bytes.length} bytes`);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const version = view.getUint32(At.version, true);
  if (version !== CACHE_VERSION) {
    const reason = `has the format version ${version}, and this release reads version ${CACHE_VERSION}`;
    throw new TrunnionError("unsupported", path, reason);
  }
  const body = bytes.subarray(At.body);
  if (body.length < view.getUint32(At.length, true)) throw refusal(`is cut short at ${bytes.length} bytes`);
  if (crc.buf(body) !== view.getInt32(At.checksum, true))
    throw refusal("has been altered: its checksum does not match");
  try {
    return readBody(body);
  } catch {
    throw refusal("does not hold what a point cache does");
  }
}
