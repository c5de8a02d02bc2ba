import fc from "fast-check";
import { expect, test } from "vitest";
import { atan2, cos, invertTensorInto, quat, sin, tensor, vec3 } from "../src/index.js";
import { Digest } from "../src/snapshot/digest.js";

const between = (min, max) => fc.double({ min, max, noNaN: true });
const options = { seed: 1, numRuns: 2000 };

test("sine, cosine and atan2 agree with Math to rounding", () => {
  fc.assert(
    fc.property(between(-1000, 1000), between(-1000, 1000), (x, y) => {
      expect(Math.abs(sin(x) - Math.sin(x))).toBeLessThan(4e-16);
      expect(Math.abs(cos(x) - Math.cos(x))).toBeLessThan(4e-16);
      if (y !== 0) expect(Math.abs(atan2(y, x) - Math.atan2(y, x))).toBeLessThan(1e-15);
    }),
    options,
  );
});

test("a rotated tensor acts on rotated vectors, and its inverse undoes it", () => {
  const inertia = [3, 4, 5, 0.5, -0.25, 1];
  fc.assert(
    fc.property(between(-3, 3), between(-1, 1), between(-1, 1), (angle, x, y) => {
      const q = quat.fromAxisAngle(vec3.unit([x, y, 1]), angle);
      const spin = [y, 2, x];
      const turned = tensor.rotate(inertia, q);
      const momentum = tensor.apply(turned, quat.rotate(q, spin));
      expect(vec3.length(vec3.sub(momentum, quat.rotate(q, tensor.apply(inertia, spin))))).toBeLessThan(1e-13);
      invertTensorInto(turned, 0, turned, 0);
      expect(vec3.length(vec3.sub(tensor.apply(turned, momentum), quat.rotate(q, spin)))).toBeLessThan(1e-13);
    }),
    { ...options, numRuns: 200 },
  );
});

test("the digest tells apart every pair of flipped signs", () => {
  const seen = new Set();
  for (let i = 0; i < 40; i++) {
    for (let j = 0; j < i; j++) {
      const numbers = Float64Array.from({ length: 40 }, (_, k) => (k === i || k === j ? -1 : 1));
      seen.add(new Digest().bytes(numbers).hex());
    }
  }
  expect(seen.size).toBe((40 * 39) / 2);
});
