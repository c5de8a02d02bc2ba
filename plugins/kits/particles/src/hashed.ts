function mix(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** A number in [0, 1) that looks random and depends only on three integers, so that no generator needs saving. */
export function hashedUniform(seed: number, item: number, draw: number): number {
  return (mix(mix(mix(seed + 0x9e3779b9) + item) + Math.imul(draw, 0x9e3779b9)) >>> 0) / 0x1_0000_0000;
}
