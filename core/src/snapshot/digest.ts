const PRIME_A = 0x9e3779b1;
const PRIME_B = 0x85ebca77;
const PRIME_C = 0xc2b2ae3d;

const ROUND_BYTES = 16;

/** The rotation matters: without it two flipped sign bits cancel. */
function mix(lane: number, word: number): number {
  const sum = (lane + Math.imul(word, PRIME_B)) | 0;
  return Math.imul((sum << 13) | (sum >>> 19), PRIME_A);
}

/** Two words for one multiplication. A change to either alone always changes the lane. */
function mixTwo(lane: number, first: number, second: number): number {
  const sum = (lane + first) | 0;
  return Math.imul(((sum << 13) | (sum >>> 19)) ^ second, PRIME_A);
}

function avalanche(word: number): number {
  const once = Math.imul(word ^ (word >>> 15), PRIME_B);
  const twice = Math.imul(once ^ (once >>> 13), PRIME_C);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/**
 * A 64-bit hash in four multiply-rotate lanes, which a processor runs side by side. It detects accidents, not forgeries.
 */
export class Digest {
  private a = 1;
  private b = 2;
  private c = 3;
  private d = 4;

  /** `view` starts at a multiple of four bytes. */
  bytes(view: ArrayBufferView): this {
    const { buffer, byteOffset, byteLength } = view;
    const whole = byteLength - (byteLength % ROUND_BYTES);
    this.words(new Int32Array(buffer, byteOffset, whole / 4));
    const tail = new Int32Array(8);
    new Uint8Array(tail.buffer).set(new Uint8Array(buffer, byteOffset + whole, byteLength - whole));
    return this.words(tail.fill(byteLength, 4));
  }

  text(text: string): this {
    const codes = new Int32Array(text.length);
    for (let i = 0; i < codes.length; i++) codes[i] = text.charCodeAt(i);
    return this.bytes(codes);
  }

  value(): [number, number] {
    const { a, b, c, d } = this;
    return [avalanche(mix(mix(mix(a, b), c), d)), avalanche(mix(mix(mix(d, c), b), a))];
  }

  hex(): string {
    return this.value()
      .map((word) => word.toString(16).padStart(8, "0"))
      .join("");
  }

  private words(words: Int32Array): this {
    let { a, b, c, d } = this;
    for (let i = 0; i < words.length; i += 4) {
      a = mix(a, words[i]);
      b = mix(b, words[i + 1]);
      c = mix(c, words[i + 2]);
      d = mix(d, words[i + 3]);
    }
    this.a = a;
    this.b = b;
    this.c = c;
    this.d = d;
    return this;
  }
}

/** About twice as quick as a {@link Digest}, and only for telling whether bytes are whole. */
export function checksumOf(bytes: Uint8Array): [number, number] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length - (bytes.length % 32);
  // V8 runs this loop a third slower with lanes that start by destructuring.
  let a = 1;
  let b = 2;
  let c = 3;
  let d = 4;
  for (let at = 0; at < whole; at += 32) {
    a = mixTwo(a, view.getInt32(at, true), view.getInt32(at + 16, true));
    b = mixTwo(b, view.getInt32(at + 4, true), view.getInt32(at + 20, true));
    c = mixTwo(c, view.getInt32(at + 8, true), view.getInt32(at + 24, true));
    d = mixTwo(d, view.getInt32(at + 12, true), view.getInt32(at + 28, true));
  }
  return new Digest()
    .bytes(Int32Array.of(a, b, c, d))
    .bytes(bytes.subarray(whole))
    .value();
}
