import { expect } from "vitest";

export const box = (halfExtents, rest = {}) => ({ shape: { type: "box", halfExtents }, ...rest });
export const sum = (list, of = (x) => x) => list.reduce((total, item) => total + of(item), 0);
export const pointAt = (numbers, index) => [0, 1, 2].map((axis) => numbers[3 * index + axis]);
export const sub = (a, b) => a.map((x, axis) => x - b[axis]);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

export function randomOf(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function trianglesOf(vertices, indices) {
  return Array.from({ length: indices.length / 3 }, (_, triangle) => {
    const [a, b, c] = [0, 1, 2].map((k) => pointAt(vertices, indices[3 * triangle + k]));
    const normal = cross(sub(b, a), sub(c, a));
    return { a, b, c, normal, area: Math.hypot(...normal) / 2 };
  });
}

/** Checks that each edge has two faces, which run along it in opposite ways, and gives V - E + F. */
export function eulerNumber({ vertices, indices }) {
  const sides = [...indices].map((tail, i) => [tail, indices[i % 3 === 2 ? i - 2 : i + 1]]);
  const keys = new Set(sides.map(([tail, head]) => tail * 1e6 + head));
  expect(keys.size).toBe(indices.length);
  expect(sides.every(([tail, head]) => keys.has(head * 1e6 + tail))).toBe(true);
  return vertices.length / 3 - indices.length / 2 + indices.length / 3;
}

/** A ring about Y, with a seam in its texture as a renderer's has. */
export function torus(rings = 24, sides = 10) {
  const [vertices, uvs, normals, indices] = [[], [], [], []];
  for (let i = 0; i <= rings; i++) {
    for (let j = 0; j <= sides; j++) {
      const [a, b] = [(2 * Math.PI * i) / rings, (2 * Math.PI * j) / sides];
      const normal = [Math.cos(b) * Math.cos(a), Math.sin(b), Math.cos(b) * Math.sin(a)];
      vertices.push(Math.cos(a) + 0.35 * normal[0], 0.35 * normal[1], Math.sin(a) + 0.35 * normal[2]);
      normals.push(...normal);
      uvs.push(i / rings, j / sides);
      const [p, q] = [i * (sides + 1) + j, (i + 1) * (sides + 1) + j];
      if (i < rings && j < sides) indices.push(p, p + 1, q, q, p + 1, q + 1);
    }
  }
  return { shape: { type: "mesh", vertices, indices }, uvs, normals };
}

/** The surface of the unit cubes of an n × n × n grid for which `has` holds. */
export function blocks(n, has) {
  const vertices = [];
  const filled = (place) => place.every((x) => x >= 0 && x < n) && has(...place);
  for (let cell = 0; cell < n ** 3; cell++) {
    const place = [cell % n, Math.floor(cell / n) % n, Math.floor(cell / n / n)];
    for (let side = 0; side < 6 && filled(place); side++) {
      const [axis, far] = [side >> 1, side & 1];
      if (filled(place.with(axis, place[axis] + 2 * far - 1))) continue;
      const corner = (u, v) => place.map((x, k) => x + [far, u, v][(k - axis + 3) % 3]);
      const corners = [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 0), corner(1, 1), corner(0, 1)];
      vertices.push(...(far ? corners : corners.reverse()).flat());
    }
  }
  return { shape: { type: "mesh", vertices } };
}
