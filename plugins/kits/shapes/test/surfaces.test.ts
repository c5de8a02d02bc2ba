import { NONE, vec3 } from "@trunnion/core";
import { shapeTypes, Triangle } from "@trunnion/shapes";
import { describe, expect, test } from "vitest";
import { boxMesh, cast, createRandom, expectNear, make, nearest, range, torusMesh, toWorld } from "./support.js";

function trianglesOf(surface) {
  return range(surface.triangleCount).map((index) => {
    const triangle = new Triangle();
    surface.triangle(index, triangle);
    return triangle;
  });
}

const cornersOf = (triangle) => [0, 3, 6].map((at) => vec3.read(triangle.corners, at));
const boxOf = (triangle) =>
  [Math.min, Math.max].flatMap((pick) => range(3).map((k) => pick(...cornersOf(triangle).map((c) => c[k]))));

/** Möller and Trumbore. */
function rayDistance(triangle, origin, direction) {
  const [a, b, c] = cornersOf(triangle);
  const [ab, ac, from] = [b, c, origin].map((point) => vec3.sub(point, a));
  const [p, q] = [vec3.cross(direction, ac), vec3.cross(from, ab)];
  const [u, v, t] = [vec3.dot(from, p), vec3.dot(direction, q), vec3.dot(ac, q)].map((n) => n / vec3.dot(ab, p));
  return u >= 0 && v >= 0 && u + v <= 1 && t >= 0 ? t : Infinity;
}

const heights = range(11 * 14).map((i) => Math.sin(i * i) / 2);
const terrain = { type: "heightfield", rows: 11, columns: 14, heights, cellSize: [0.3, 0.45] };

describe.each([
  ["torus", make(torusMesh(1.5, 0.6, 12))],
  ["terrain", make(terrain)],
  ["mirrored terrain", make(terrain, [-1, 0.5, 1.2])],
])("%s", (_, surface) => {
  const triangles = trianglesOf(surface);
  const boxes = triangles.map(boxOf);

  test("searches find what brute force finds", () => {
    const random = createRandom(1);
    const singles = triangles.map((triangle) => make({ type: "mesh", vertices: triangle.corners }));
    for (let trial = 0; trial < 60; trial++) {
      const [origin, direction, extent] = [random.vector(2), random.direction(), random.vector(0.5).map(Math.abs)];
      const distances = triangles.map((triangle) => rayDistance(triangle, origin, direction));
      const hit = cast(surface, origin, direction);
      expect(hit?.triangle).toBe(
        distances.some(Number.isFinite) ? distances.indexOf(Math.min(...distances)) : undefined,
      );
      if (hit) expectNear(hit.distance, distances[hit.triangle], 1e-10);

      const gap = Math.min(...singles.map((single) => nearest(single, origin).distance));
      expectNear(nearest(surface, origin).distance, gap, 1e-12);

      const boxAt = (t) =>
        [-1, 1].flatMap((sign) => vec3.addScaled(vec3.addScaled(origin, direction, t), extent, sign));
      const touching = (box) =>
        range(boxes.length).filter((t) =>
          [0, 1, 2].every((k) => boxes[t][k] <= box[k + 3] && boxes[t][k + 3] >= box[k]),
        );
      const visited = [];
      surface.overlap(Float64Array.from(boxAt(0)), (triangle) => {
        // A visitor may search the same surface.
        cast(surface, origin, direction);
        return visited.push(triangle) * -1;
      });
      expect(visited.sort((a, b) => a - b)).toEqual(touching(boxAt(0)));

      const swept = new Set();
      const vectors = [origin, direction, extent].map((vector) => Float64Array.from(vector));
      surface.cast(...vectors, 2, (triangle) => swept.add(triangle) && 2);
      expect([0, 0.7, 1.4, 2].flatMap((t) => touching(boxAt(t))).every((t) => swept.has(t))).toBe(true);
    }
  });

  test("no ray passes through an edge or a vertex, from near or far", () => {
    const random = createRandom(2);
    for (const triangle of triangles) {
      const [a, b, c] = cornersOf(triangle);
      const isField = surface.type === "heightfield";
      for (const target of [a, vec3.scale(vec3.add(a, b), 0.5), vec3.scale(vec3.add(b, c), 0.5)]) {
        if (isField && [0, 2].some((k) => Math.abs(target[k]) > surface.bounds[k + 3] - 1e-9)) continue;
        const away = vec3.unit(vec3.add(isField ? [0, 1, 0] : triangle.normal, random.vector(0.1 * random.below(2))));
        const distance = random.below(2) ? 0.1 : 1e5;
        const hit = cast(surface, vec3.addScaled(target, away, distance), vec3.scale(away, -1));
        expect(hit.distance).toBeLessThan(distance + 1e-8);
      }
    }
  });

  test("its bound holds it", () => {
    const pose = createRandom(3).pose();
    const box = new Float64Array(6);
    shapeTypes.bound(surface, pose, 0, box);
    const points = triangles.flatMap(cornersOf).map((corner) => toWorld(pose, corner));
    expect(points.every((point) => point.every((c, k) => c >= box[k] && c <= box[k + 3]))).toBe(true);
  });
});

test("a heightfield faces up, and has the edges of the same triangles as a mesh", () => {
  for (const scale of [
    [1, 1, 1],
    [-1, 2, 1],
    [-1, 1, -1],
  ]) {
    const triangles = trianglesOf(make(terrain, scale));
    const mesh = make({ type: "mesh", vertices: triangles.flatMap((triangle) => [...triangle.corners]) });
    const edges = (list) => list.map((triangle) => [triangle.frontEdges, triangle.backEdges]);
    expect(edges(triangles)).toEqual(edges(trianglesOf(mesh)));
    expect(triangles.every((triangle) => triangle.normal[1] > 0)).toBe(true);
  }
});

test("a cube has ridges from the front, and flat diagonals", () => {
  const edges = trianglesOf(make(boxMesh(1, 1, 1))).map(({ frontEdges, backEdges }) => [frontEdges, backEdges]);
  expect(edges).toEqual(range(12).map((t) => [t % 2 ? 0b110 : 0b011, 0]));
});

test("triangles without area keep their numbers, are never visited, and hide no neighbour", () => {
  // The third triangle fills the T-junction at vertex 4, in the middle of the square's diagonal.
  const mesh = make({
    type: "mesh",
    vertices: [0, 0, 0, 0, 0, 2, 2, 0, 0, 2, 0, 2, 1, 0, 1],
    indices: [0, 0, 1, 0, 1, 2, 2, 1, 4, 4, 1, 3, 2, 4, 3],
    materials: [{ friction: 1 }, { restitution: 1 }],
    triangleMaterials: [0, 0, 0, 1, 0],
  });
  const visited = [];
  mesh.overlap(Float64Array.of(-9, -9, -9, 9, 9, 9), (triangle) => visited.push(triangle));
  expect(visited.sort()).toEqual([1, 3, 4]);
  const triangles = trianglesOf(mesh);
  expect(visited.map((t) => triangles[t].frontEdges)).toEqual([0b101, 0b010, 0b100]);
  expect(triangles[3].material).toBe(1);
  expect(trianglesOf(make(boxMesh(1, 1, 1)))[0].material).toBe(NONE);
});

test("a mesh is hit from behind, with the normal towards the ray", () => {
  const hit = cast(make(boxMesh(1, 2, 3)), [0, 0, 0], [0, 1, 0], 2);
  expectNear([hit.distance, ...hit.normal], [2, 0, -1, 0], 0);
});

test("a pile of equal triangles is prepared and searched", () => {
  const pile = make({ type: "mesh", vertices: [0, 0, 0, 0, 0, 1, 1, 0, 0], indices: range(9000).map((i) => i % 3) });
  expect(cast(pile, [0.2, 1, 0.2], [0, -1, 0]).triangle).toBe(0);
});
