import { quat, vec3 } from "@trunnion/core";
import { expect, test } from "vitest";
import {
  box,
  boxMesh,
  colliderOf,
  distance,
  gapAlong,
  gridMesh,
  leastOf,
  place,
  Random,
  setDown,
  turn,
} from "../../../kits/collision/test/support.js";
import { CachedAxes } from "../src/cached-axes.js";

const byGjk = colliderOf();

/** A collider with an empty cache of one row. */
const bySat = () =>
  colliderOf(new CachedAxes({ columns: { feature: new Int32Array(3), pose: new Float64Array(9) } } as never));

test("polyhedra overlap as deep as EPA says, along as good an axis", () => {
  const random = new Random(1);
  let compared = 0;
  for (let trial = 0; trial < 300; trial++) {
    const a = place(random.convex(trial % 2 ? "box" : "hull"), random.vector(), random.rotation());
    let b = place(
      random.convex(trial % 3 ? "box" : "hull"),
      vec3.add(a.position, random.vector(0.5)),
      random.rotation(),
    );
    const [deep] = byGjk(a, b);
    if (!deep || leastOf([deep]) > 0) continue;
    if (trial % 5) b = setDown(a, b, deep.normal, -0.002);
    const [wanted] = byGjk(a, b);
    const [found] = bySat()(a, b);
    expect(Math.abs(gapAlong(a, b, found.normal) - gapAlong(a, b, wanted.normal))).toBeLessThan(1.1e-4);
    expect(Math.abs(leastOf([found]) - leastOf([wanted]))).toBeLessThan(2e-3);
    compared++;
  }
  expect(compared).toBeGreaterThan(200);
});

test("the cached axis keeps up with a pair that slides, turns and parts", () => {
  const collide = bySat();
  const lower = place(box(0.5));
  for (let step = 0; step < 600; step++) {
    const rotation = quat.multiply(turn([0, 0, 1], Math.max(0, 0.002 * (step - 400))), turn([0, 1, 0], 0.001 * step));
    const upper = place(lower.shape, [0.0025 * step, 0.99, 0], rotation);
    const wanted = leastOf(byGjk(lower, upper));
    const found = leastOf(collide(lower, upper));
    if (wanted < 0) expect(Math.abs(found - wanted)).toBeLessThan(1.5e-3);
    else expect(found).toBeGreaterThan(0);
  }
});

test("triangles give the face's normal on a flat mesh, and EPA's depth at ridges", () => {
  const random = new Random(2);
  const collide = bySat();
  const [flat, slab] = [place(gridMesh(16, 0.4)), place(box(9, 0.5, 9), [0, -0.5, 0])];
  const [solid, mesh] = [place(box(0.8)), place(boxMesh(0.8))];
  for (let trial = 0; trial < 80; trial++) {
    const shape = random.convex(trial % 2 ? "box" : "hull");
    const resting = collide(flat, setDown(slab, place(shape, random.vector(2), random.rotation()), [0, 1, 0], -0.003));
    expect(resting.map(({ normal }) => distance(normal, [0, 1, 0]))).toEqual([0]);
    const near = place(shape, vec3.scale(random.direction(), 0.9), random.rotation());
    const item = setDown(solid, near, byGjk(solid, near)[0].normal, -0.003);
    expect(Math.abs(leastOf(collide(mesh, item)) + 0.003)).toBeLessThan(1.5e-3);
  }
});
