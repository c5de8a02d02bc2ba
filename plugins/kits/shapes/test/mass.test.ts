import { quat, tensor, vec3 } from "@trunnion/core";
import { expect, test } from "vitest";
import { boxMesh, CUBE_INDICES, corners, createRandom, expectNear, make, range, torusMesh } from "./support.js";

const expectMatter = (shape, wanted, tolerance = 1e-12) => {
  for (const key of ["volume", "centroid", "unitInertia"]) expectNear(shape[key], wanted[key], tolerance);
};

/** Sums thin discs of radius `radiusAt(y)`. */
function revolve(radiusAt, reach: number) {
  const slices = 20_000;
  let [volume, first, across, along] = [0, 0, 0, 0];
  for (let i = 0; i < slices; i++) {
    const y = reach * ((2 * i + 1) / slices - 1);
    const disc = (Math.PI * radiusAt(y) ** 2 * 2 * reach) / slices;
    volume += disc;
    first += disc * y;
    across += (disc * radiusAt(y) ** 2) / 4;
    along += disc * y * y;
  }
  const side = (across + along) / volume - (first / volume) ** 2;
  return { volume, centroid: [0, first / volume, 0], unitInertia: [side, (2 * across) / volume, side, 0, 0, 0] };
}

test.each([
  [{ type: "sphere", radius: 0.7 }, (y) => Math.sqrt(0.49 - y * y), 0.7],
  [{ type: "cylinder", radius: 0.7, halfHeight: 1.3 }, () => 0.7, 1.3],
  [{ type: "cone", radius: 0.7, halfHeight: 1.3 }, (y) => (0.7 * (1.3 - y)) / 2.6, 1.3],
  [{ type: "capsule", radius: 0.7, halfHeight: 1.3 }, (y) => Math.sqrt(0.49 - Math.max(0, Math.abs(y) - 1.3) ** 2), 2],
])("%o has the mass of its discs", (description, radiusAt, reach) => {
  expectMatter(make(description), revolve(radiusAt, reach), 1e-7);
});

test("a box, its hull and its mesh agree, however far out and turned", () => {
  const rotation = createRandom(1).rotation();
  const centroid = [1000, -2000, 500];
  const points = corners(1, 2, 3).map((corner) => vec3.add(centroid, quat.rotate(rotation, corner)));
  const box = make({ type: "box", halfExtents: [1, 2, 3] });
  expectMatter(box, { volume: 48, centroid: [0, 0, 0], unitInertia: [13 / 3, 10 / 3, 5 / 3, 0, 0, 0] });
  const wanted = { volume: 48, centroid, unitInertia: tensor.rotate(box.unitInertia, rotation) };
  expectMatter(make({ type: "hull", points }), wanted, 1e-9);
  expectMatter(make({ type: "mesh", vertices: CUBE_INDICES.flatMap((i) => points[i]) }), wanted, 1e-9);
});

test("a torus with unwelded seams is solid", () => {
  const torus = make(torusMesh(2, 0.5, 96));
  expect(torus.solid).toBe(true);
  expectNear(torus.volume / (2 * Math.PI ** 2 * 2 * 0.25), 1, 2e-3);
  expectNear(torus.unitInertia[1] / (4 + 0.75 * 0.25), 1, 2e-3);
});

test("winding and mirroring leave the mass positive", () => {
  const box = make({ type: "box", halfExtents: [1, 2, 3] });
  const room = make({ ...boxMesh(1, 2, 3), indices: CUBE_INDICES.toReversed() });
  const mirrored = make(boxMesh(1, 1, 1), [-1, 2, 3]);
  const miswound = make({ ...boxMesh(1, 2, 3), indices: [7, 3, 1, ...CUBE_INDICES.slice(3)] });
  for (const mesh of [room, mirrored, miswound]) expectMatter(mesh, box);
  expect([room.solid, mirrored.solid, miswound.solid]).toEqual([false, true, true]);
});

test("an open mesh, a double-sided sheet and a heightfield are shells", () => {
  const vertices = [-1, 0, -2, -1, 0, 2, 1, 0, -2, 1, 0, 2];
  const plate = { volume: 0, centroid: [0, 0, 0], unitInertia: [4 / 3, 5 / 3, 1 / 3, 0, 0, 0] };
  for (const indices of [
    [0, 1, 2, 2, 1, 3],
    [0, 1, 2, 2, 1, 3, 2, 1, 0, 3, 1, 2],
  ]) {
    const sheet = make({ type: "mesh", vertices, indices });
    expectMatter(sheet, plate);
    expect(sheet.solid).toBe(false);
  }
  expectMatter(make({ type: "heightfield", rows: 3, columns: 2, heights: range(6).fill(0), cellSize: [2, 2] }), plate);
});

test("a round shape keeps its type under a scale that it can take, and otherwise its exact mass", () => {
  const round = { radius: 1, halfHeight: 2 };
  expect(make({ type: "sphere", radius: 1 }, [-2, 2, 2.0000001])).toMatchObject({ type: "sphere", radius: 2 });
  expect(make({ type: "cylinder", ...round }, [2, -3, 2])).toMatchObject({ type: "cylinder", halfHeight: 6 });
  const ellipsoid = make({ type: "sphere", radius: 1 }, [1, 2, 3]);
  expect(ellipsoid).toMatchObject({ type: "hull" });
  expectNear(ellipsoid.halfExtents, [1, 2, 3], 1e-12);
  expectMatter(ellipsoid, { volume: 8 * Math.PI, centroid: [0, 0, 0], unitInertia: [13 / 5, 2, 1, 0, 0, 0] });
  expectNear(make({ type: "cone", ...round }, [1, -1, 1]).centroid, [0, 1, 0], 0);
});
