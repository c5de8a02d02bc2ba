const PRIME_A = 0x9e3779b1;
const PRIME_B = 0x85ebca77;
const PRIME_C = 0xc2b2ae3d;

function avalanche(word: number): number {
  const once = Math.imul(word ^ (word >>> 15), PRIME_B);
  const twice = Math.imul(once ^ (once >>> 13), PRIME_C);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/**
 * A 64-bit hash in two multiply-rotate lanes. It detects accidents, not forgeries. The rotations matter: without them
 * two flipped sign bits cancel.
 */
export class Digest {
  private a = 1;
  private b = 2;

  /** `view` starts at a multiple of four bytes. */
  bytes(view: ArrayBufferView): this {
    const whole = view.byteLength >>> 2;
    this.words(new Int32Array(view.buffer, view.byteOffset, whole));
    const tail = new Uint8Array(view.buffer, view.byteOffset + 4 * whole, view.byteLength & 3);
    return this.words(Int32Array.of(view.byteLength, ...tail));
  }

  text(text: string): this {
    const codes = new Int32Array(text.length);
    for (let i = 0; i < codes.length; i++) codes[i] = text.charCodeAt(i);
    return this.bytes(codes);
  }

  value(): [number, number] {
    return [avalanche(this.a), avalanche(this.b ^ this.a)];
  }

  hex(): string {
    return this.value()
      .map((word) => word.toString(16).padStart(8, "0"))
      .join("");
  }

  private words(words: Int32Array): this {
    let { a, b } = this;
    for (let i = 0; i < words.length; i++) {
      a = (a + Math.imul(words[i], PRIME_B)) | 0;
      a = Math.imul((a << 13) | (a >>> 19), PRIME_A);
      b ^= words[i];
      b = Math.imul((b << 17) | (b >>> 15), PRIME_C);
    }
    this.a = a;
    this.b = b;
    return this;
  }
}
