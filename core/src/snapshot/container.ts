import { TrunnionError } from "../errors.js";
import { quote } from "../input/suggest.js";
import { roundUp } from "../memory/layout.js";
import { checksumOf, Digest } from "./digest.js";

// A snapshot is a preamble of little-endian 32-bit words, a manifest in UTF-8 JSON, and the blobs that the manifest
// refers to by number. Each of these starts at a multiple of eight bytes.

const MAGIC = 0x4e4e5254; // "TRNN"
/** Version 2 leaves no repeats out of its tables. Version 1 also has another checksum, which is a `Digest`. */
const FORMAT_VERSION = 3;

/** The places of the preamble's words. The checksum covers all that follows it. One length for each blob comes last. */
const Word = { magic: 0, version: 1, checksum: 2, length: 4, blobCount: 5, blobLengths: 6 } as const;
const ALIGNMENT = 8;
const CHECKED_FROM = 4 * Word.length;

/** The bytes of a blob, one part after the other. */
export type Parts = readonly Uint8Array[];

/** The manifest travels as the first blob. */
export function pack(manifest: unknown, blobs: readonly Parts[], into?: Uint8Array): Uint8Array {
  const all = [[new TextEncoder().encode(JSON.stringify(manifest))], ...blobs];
  const lengths = all.map((parts) => parts.reduce((sum, part) => sum + part.length, 0));
  let end = roundUp(4 * (Word.blobLengths + all.length), ALIGNMENT);
  const starts = lengths.map((length) => {
    const start = end;
    end += roundUp(length, ALIGNMENT);
    return start;
  });
  const fits = into && into.length >= end && into.byteOffset % ALIGNMENT === 0;
  const bytes = fits ? new Uint8Array(into.buffer, into.byteOffset, end).fill(0, 0, starts[0]) : new Uint8Array(end);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, end / 4);
  words[Word.magic] = MAGIC;
  words[Word.version] = FORMAT_VERSION;
  words[Word.length] = end;
  words[Word.blobCount] = all.length;
  words.set(lengths, Word.blobLengths);
  for (const [index, parts] of all.entries()) {
    let at = starts[index];
    for (const part of parts) {
      bytes.set(part, at);
      at += part.length;
    }
    if (at % ALIGNMENT) bytes.fill(0, at, starts[index + 1]);
  }
  words.set(checksumOf(bytes.subarray(CHECKED_FROM)), Word.checksum);
  return bytes;
}

/** The checksum that a packed snapshot claims. */
export const sealOf = (bytes: Uint8Array): bigint =>
  new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(4 * Word.checksum);

export const corrupt = (reason: string): TrunnionError => new TrunnionError("snapshot-corrupt", "snapshot", reason);

function alignedBytes(input: unknown): Uint8Array {
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (!ArrayBuffer.isView(input)) {
    throw new TrunnionError("invalid-value", "snapshot", `expected the bytes of a snapshot, got ${quote(input)}`);
  }
  const bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  return bytes.byteOffset % ALIGNMENT === 0 ? bytes : bytes.slice();
}

/** Checks that a snapshot is whole and of a format that this release reads. Its manifest and blobs are views of it. */
export function unpack(input: unknown): { text: Uint8Array; blobs: Uint8Array[]; seal: bigint } {
  const bytes = alignedBytes(input);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  if (words.length > Word.magic && words[Word.magic] !== MAGIC) throw corrupt("these bytes are not a snapshot");
  if (words[Word.version] > FORMAT_VERSION) {
    const reason = `has the newer format version ${words[Word.version]}, and this release reads up to ${FORMAT_VERSION}`;
    throw new TrunnionError("snapshot-version", "snapshot", reason);
  }
  if (words.length < Word.blobLengths || bytes.length < words[Word.length]) {
    throw new TrunnionError("snapshot-truncated", "snapshot", `is cut short at ${bytes.length} bytes`);
  }
  const checked = bytes.subarray(CHECKED_FROM);
  const [first, second] = words[Word.version] === 1 ? new Digest().bytes(checked).value() : checksumOf(checked);
  if (words[Word.version] < 1 || first !== words[Word.checksum] || second !== words[Word.checksum + 1]) {
    throw corrupt("has been altered: its checksum does not match");
  }
  const count = words[Word.blobCount];
  let end = roundUp(4 * (Word.blobLengths + count), ALIGNMENT);
  const [text, ...blobs] = Array.from(words.subarray(Word.blobLengths, Word.blobLengths + count), (length) => {
    const start = end;
    end += roundUp(length, ALIGNMENT);
    return bytes.subarray(start, start + length);
  });
  if (end !== bytes.length) throw corrupt("its parts do not add up to its length");
  return { text, blobs, seal: sealOf(bytes) };
}
