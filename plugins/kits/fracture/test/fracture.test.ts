import { createWorld } from "trunnion";
import { tensor } from "trunnion/core";
import { fracture } from "trunnion/kits";
import { describe, expect, test } from "vitest";
import { blocks, box, dot, eulerNumber, pointAt, randomOf, sub, sum, torus, trianglesOf } from "./support.js";

const slab = box([1, 0.5, 0.25], { density: 2400 });
const PATTERNS = ["uniform", "clustered", "radial"];

function expectToAddUp(solid, { pieces }, tolerance = 1e-9) {
  const colliders = [solid].flat().map(({ uvs, normals, ...collider }) => collider);
  const whole = createWorld().addBody({ colliders });
  expect(sum(pieces, ({ mass }) => mass) / whole.mass).toBeCloseTo(1, 9);
  const moment = [0, 1, 2].map((axis) => sum(pieces, ({ mass, center }) => mass * center[axis]) / whole.mass);
  expect(Math.hypot(...sub(moment, whole.centerOfMass))).toBeLessThan(1e-9);
  for (let k = 0; k < 6; k++) {
    const about = ({ mass, center, inertia }) => inertia[k] + mass * tensor.ofPoint(sub(center, moment))[k];
    expect(Math.abs(sum(pieces, about) - whole.inertia[k]) / whole.inertia[0]).toBeLessThan(tolerance);
  }
}

/** The area of the outer or the inner faces, as they are drawn. */
const areaOf = ({ pieces }, inner) =>
  sum(pieces, ({ mesh }) =>
    sum(
      trianglesOf(mesh.positions, mesh.indices).filter((_, t) => mesh.inner[t] === inner),
      ({ area }) => area,
    ),
  );

describe("a box", () => {
  test.each(PATTERNS.flatMap((pattern) => [2, 3].map((dimensions) => ({ pattern, dimensions }))))(
    "is filled by watertight pieces: $pattern in $dimensions dimensions",
    (options) => {
      for (let seed = 0; seed < 4; seed++) {
        const cut = fracture(slab, { pieces: 20, seed, ...options });
        expect(cut.pieces.map(eulerNumber)).toEqual(Array(20).fill(2));
        expect(sum(cut.pieces, ({ volume }) => volume)).toBeCloseTo(1, 10);
        expectToAddUp(slab, cut);
        expect(areaOf(cut, 0)).toBeCloseTo(7, 5);
        expect(areaOf(cut, 1)).toBeCloseTo(2 * sum(cut.edges, ({ area }) => area), 4);
      }
    },
  );

  test("has each of 10,000 points in exactly one piece", () => {
    const faces = fracture(slab, { pieces: 20 }).pieces.map(({ vertices, indices }) =>
      trianglesOf(vertices, indices).map(({ a, normal }) => ({ normal, offset: dot(a, normal) })),
    );
    const random = randomOf(5);
    const counts = Array.from({ length: 10_000 }, () => {
      const point = [2 * random() - 1, random() - 0.5, 0.5 * random() - 0.25];
      return faces.filter((planes) => planes.every(({ normal, offset }) => dot(normal, point) <= offset)).length;
    });
    expect(new Set(counts)).toEqual(new Set([1]));
  });

  test("is cut into the Voronoi cells of its sites, however unevenly they lie", () => {
    const random = randomOf(7);
    const sites = Array.from({ length: 150 }, () => [1, 0.5, 0.25].map((half) => half * (2 * random() ** 4 - 1)));
    const cut = fracture(slab, { sites: sites.flat() });
    expectToAddUp(slab, cut);
    for (const [index, { vertices }] of cut.pieces.entries()) {
      const distances = sites.map((site) => Math.hypot(...sub(site, pointAt(vertices, 0))));
      expect(distances[index] - Math.min(...distances)).toBeLessThan(1e-9);
    }
  });

  test("comes out as cubes from a lattice, where eight cells meet at a point", () => {
    const sites = Array.from({ length: 27 }, (_, i) => [
      (i % 3) - 1,
      (Math.floor(i / 3) % 3) - 1,
      Math.floor(i / 9) - 1,
    ]);
    const { pieces, edges } = fracture(box([1.5, 1.5, 1.5]), { sites: sites.flat() });
    expect(pieces.map(({ vertices }) => vertices.length)).toEqual(Array(27).fill(24));
    expect(edges.length).toBe(54);
    for (const { a, b, area, center } of edges) {
      expect(area).toBeCloseTo(1, 12);
      expect(Math.hypot(...center.map((x, axis) => 2 * x - sites[a][axis] - sites[b][axis]))).toBeLessThan(1e-12);
    }
  });

  test("is cut the same by the same seed, and otherwise by another", () => {
    expect(fracture(slab, { seed: 3 })).toEqual(fracture(slab, { seed: 3 }));
    expect(fracture(slab, { seed: 4 }).pieces[0].center).not.toEqual(fracture(slab, { seed: 3 }).pieces[0].center);
  });

  test("keeps its texture outside, and has one in metres inside", () => {
    for (const { mesh } of fracture(slab).pieces) {
      for (const [t, { a, b, normal, area }] of trianglesOf(mesh.positions, mesh.indices).entries()) {
        const [first, second] = [0, 1].map((k) => [0, 1].map((i) => mesh.uvs[2 * mesh.indices[3 * t + k] + i]));
        const shading = pointAt(mesh.normals, mesh.indices[3 * t]);
        if (area > 1e-5) expect(dot(shading, normal) / (2 * area)).toBeCloseTo(1, 3);
        if (mesh.inner[t]) expect(Math.hypot(...sub(first, second))).toBeCloseTo(Math.hypot(...sub(a, b)), 5);
        else if (shading[2] === 1)
          expect(Math.hypot(first[0] - (a[0] + 1) / 2, first[1] - a[1] - 0.5)).toBeLessThan(1e-6);
      }
    }
  });
});

test("a pane is cut straight through, even when it is turned", () => {
  const { pieces } = fracture(box([1, 0.01, 1], { rotation: [Math.sin(0.3), 0, 0, Math.cos(0.3)] }), { pieces: 30 });
  for (const { mesh } of pieces) {
    const normal = pointAt(mesh.normals, mesh.indices.at(-1));
    expect(dot(normal, [0, Math.cos(0.6), Math.sin(0.6)])).toBeCloseTo(0, 6);
  }
});

test.each(["clustered", "radial"])("%s pieces are small near the centre", (pattern) => {
  const center = [0.4, 0.2, 0];
  const { pieces } = fracture(box([1, 1, 0.01]), { pieces: 100, pattern, center });
  const ranked = pieces.toSorted((a, b) => Math.hypot(...sub(a.center, center)) - Math.hypot(...sub(b.center, center)));
  expect(pieces.length).toBe(100);
  expect(sum(ranked.slice(0, 20), ({ volume }) => volume)).toBeLessThan(
    0.15 * sum(ranked.slice(80), ({ volume }) => volume),
  );
});

test.each([
  { shape: { type: "sphere", radius: 0.5 } },
  { shape: { type: "capsule", radius: 0.3, halfHeight: 0.5 }, scale: [1, 2, -1] },
  { shape: { type: "cylinder", radius: 0.3, halfHeight: 1 }, position: [3, 0, 1] },
  { shape: { type: "cone", radius: 0.5, halfHeight: 0.5 }, rotation: [1, 2, 3, 4] },
])("a $shape.type keeps its mass and centre", (solid) => {
  const cut = fracture(solid, { pieces: 12 });
  expect(cut.pieces.map(eulerNumber)).toEqual(Array(12).fill(2));
  expectToAddUp(solid, cut, 0.01);
});

test("a compound's parts join where they touch, and its loose parts are tied on", () => {
  const legs = [-0.9, 0.9].map((x) => box([0.1, 0.5, 0.4], { position: [x, -0.6, 0], density: 500 }));
  const table = [box([1, 0.1, 0.4]), ...legs, box([0.1, 0.1, 0.1], { position: [0, 0.5, 0] })];
  for (let seed = 0; seed < 5; seed++) {
    const cut = fracture(table, { pieces: 15, seed });
    expectToAddUp(table, cut);
    expect(cut.edges.filter(({ area }) => area === 0).length).toBe(1);
  }
  expect(fracture(table, { pieces: 1 }).pieces.map(({ hulls }) => hulls.length)).toEqual([3, 1]);
});

describe("a concave mesh", () => {
  const meshes = {
    ring: torus(),
    mirrored: { ...torus(), scale: [1, -2, 1] },
    stairs: blocks(4, (x, y) => y <= x),
    hollow: blocks(3, (x, y, z) => x !== 1 || y !== 1 || z !== 1),
    sieve: blocks(5, (x, y, z) => y < 2 && !(x % 2 && z % 2)),
  };

  test.each(Object.keys(meshes))("%s adds up, in watertight pieces with no folded face", (name) => {
    const outer = areaOf(fracture(meshes[name], { pieces: 1 }), 0);
    for (const pieces of [2, 5, 24]) {
      const cut = fracture(meshes[name], { pieces, seed: pieces });
      expect(cut.pieces.length).toBeGreaterThanOrEqual(pieces);
      expectToAddUp(meshes[name], cut);
      expect(areaOf(cut, 0) / outer).toBeCloseTo(1, 5);
      expect(areaOf(cut, 1) / sum(cut.edges, ({ area }) => area)).toBeCloseTo(2, 4);
      expect(cut.edges.every(({ area }) => area > 0)).toBe(true);
      for (const piece of cut.pieces) {
        expect(Math.abs(eulerNumber(piece) % 2)).toBe(0);
        const { positions, indices, normals, inner } = piece.mesh;
        const facing = trianglesOf(positions, indices).map(
          ({ normal }, t) => inner[t] * dot(normal, pointAt(normals, indices[3 * t])),
        );
        expect(Math.min(...facing)).toBeGreaterThan(-1e-6);
      }
    }
  });

  test("cut along its own faces leaves no sheet", () => {
    const { pieces } = fracture(meshes.stairs, { sites: [1.5, 2, 2, 2.5, 2, 2] });
    expect(pieces.map(eulerNumber)).toEqual([2, 2]);
    expect(pieces.map(({ volume }) => +volume.toFixed(9))).toEqual([12, 28]);
    expect(Math.max(...pieces[0].vertices.filter((_, i) => i % 3 === 1))).toBe(2);
  });

  test("keeps its texture coordinates and normals", () => {
    // Both are linear in the position, so that they are known at every point.
    const { shape } = meshes.ring;
    const normals = shape.vertices;
    const uvAt = ([x, y, z]) => [x + 2 * y, z - y];
    const uvs = normals.flatMap((_, i) => (i % 3 ? [] : uvAt(pointAt(shape.vertices, i / 3))));
    for (const { mesh } of fracture({ shape, normals, uvs }, { pieces: 8 }).pieces) {
      const errors = [...mesh.indices.subarray(0, 3 * mesh.inner.indexOf(1))].map((vertex) => {
        const [x, y, z] = pointAt(mesh.positions, vertex);
        const out = [x, y, z];
        const uv = Math.hypot(...sub(uvAt([x, y, z]), mesh.uvs.subarray(2 * vertex)));
        return { uv, normal: 1 - dot(pointAt(mesh.normals, vertex), out) / Math.hypot(...out) };
      });
      expect(Math.max(...errors.map(({ uv }) => uv))).toBeLessThan(1e-5);
      expect(Math.max(...errors.map(({ normal }) => normal))).toBeLessThan(1e-6);
    }
  });

  test.each(["ring", "stairs"])("%s is covered closely by its pieces' hulls", (name) => {
    const { pieces } = fracture(meshes[name], { pieces: 4 });
    const colliders = pieces.flatMap(({ hulls }) => hulls.map(({ points }) => ({ shape: { type: "hull", points } })));
    expect(createWorld().addBody({ colliders }).mass / sum(pieces, ({ mass }) => mass)).toBeCloseTo(1, 1);
  });
});

describe("given pieces", () => {
  test("are joined at faces, and not at edges", () => {
    const at = (x, y) => box([0.5, 0.25, 0.25], { position: [x, y, 0] });
    const { edges } = fracture([], { pieces: [at(0, 0), at(1, 0), at(0.5, 0.5), at(1.5, 0.5), at(2, 0)] });
    const found = edges.map(({ a, b, area }) => `${a}${b} ${area.toFixed(2)}`);
    expect(found).toEqual(["01 0.25", "02 0.25", "12 0.25", "13 0.25", "14 0.25", "23 0.25", "34 0.25"]);
    expect(fracture([], { pieces: [at(0, 0), at(1, 0.5)] }).edges.map(({ area }) => area)).toEqual([0]);
  });

  test("may be those of an earlier cut", () => {
    const cut = fracture(slab, { pieces: 10 });
    const pieces = cut.pieces.map(({ mesh: { positions, indices, ...rest } }) => ({
      shape: { type: "mesh", vertices: positions, indices },
      ...rest,
    }));
    const again = fracture([], { pieces });
    expect(areaOf(again, 1)).toBeCloseTo(areaOf(cut, 1), 4);
    const wide = ({ edges }) => edges.filter(({ area }) => area > 0.01).map(({ a, b }) => `${a} ${b}`);
    expect(wide(again).sort()).toEqual(wide(cut).sort());
  });
});

test("voxels fill a solid, or a grid as told", () => {
  const cut = fracture(slab, { voxels: { size: 0.25 } });
  expect([cut.grid.counts, cut.edges.length]).toEqual([[8, 4, 2], 7 * 8 + 3 * 16 + 32]);
  expectToAddUp(slab, cut);
  expect(areaOf(cut, 0)).toBeCloseTo(7, 6);
  const { pieces, edges } = fracture([], { voxels: { size: 1, counts: [2, 2, 1], filled: [1, 1, 0, 1] } });
  expect(pieces.map(({ center }) => center.map((x) => +x.toFixed(9) + 0))).toEqual([
    [-0.5, -0.5, 0],
    [0.5, -0.5, 0],
    [0.5, 0.5, 0],
  ]);
  expect(edges.map(({ a, b }) => [a, b])).toEqual([
    [0, 1],
    [1, 2],
  ]);
});

test("levels nest, and mark the edges between their groups", () => {
  const { pieces, edges } = fracture(slab, { pieces: 100, levels: [3, 12] });
  const distinct = (key) => new Set(pieces.map(({ groups }) => key(groups))).size;
  expect([distinct((g) => g[0]), distinct((g) => g[1]), distinct((g) => g.join())]).toEqual([3, 12, 12]);
  for (const { a, b, level } of edges) {
    expect(level).toBe([0, 1].find((k) => pieces[a].groups[k] !== pieces[b].groups[k]) ?? 2);
  }
});

test.each([
  [slab, { pieces: 0 }, "pieces"],
  [slab, { pieces: 1e9 }, "pieces"],
  [slab, { pattern: "radail" }, 'pattern: .*"radial"'],
  [slab, { normal: [0, 0, 0] }, "normal"],
  [slab, { sites: [0, 0, 0, 0, 0, 0] }, "sites"],
  [slab, { sites: [0, 0, 0], voxels: { size: 1 } }, "voxels"],
  [slab, { voxels: { size: 1e-5 } }, "voxels.size"],
  [[], { voxels: { size: 1, counts: [2, 2, 2], filled: [1] } }, "voxels.filled"],
  [slab, { levels: [8, 4] }, "levels"],
  [[], {}, "solid"],
  [[slab, { shape: { type: "plane" } }], {}, "solid\\[1\\].shape"],
  [{ shape: { type: "mesh", vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0] } }, {}, "not closed"],
  [{ ...torus(), uvs: [0, 0] }, {}, "solid.uvs"],
  [[], { pieces: [slab, box([1, -1, 1])] }, "pieces\\[1\\].shape.halfExtents"],
])("bad input %# is refused by name", (solid, options, message) => {
  expect(() => fracture(solid, options)).toThrow(new RegExp(message));
});
