import { createWorld } from "trunnion";
import { expect, test } from "vitest";
import { seeded } from "./rig.js";

const SHAPES = [
  { type: "sphere", radius: 0.3 },
  { type: "box", halfExtents: [0.3, 0.2, 0.4] },
  { type: "capsule", radius: 0.2, halfHeight: 0.3 },
];

/** Bodies fall, are shot at a wall, come, go and jump, and rays push them about, so that the query shapes the run. */
function runBusyScene(config, midway = {}) {
  const world = createWorld(config);
  const random = seeded(4);
  const above = () => [random(-2, 2), random(0.5, 4), random(-2, 2)];
  const drop = (velocity = [0, 0, 0]) => {
    const shape = SHAPES[Math.floor(random(0, SHAPES.length))];
    world.addBody({ position: above(), velocity, colliders: [{ shape }] });
  };
  const anyMover = () => world.bodies[Math.floor(random(2, world.bodies.length))];
  world.addBody({ type: "static", colliders: [{ shape: { type: "plane" } }] });
  const wall = { shape: { type: "box", halfExtents: [0.05, 5, 9] } };
  world.addBody({ type: "static", position: [4, 0, 0], colliders: [wall] });
  for (let i = 0; i < 60; i++) drop();

  let hits = 0;
  for (let step = 0; step < 90; step++) {
    if (step === 45) world.configure(midway);
    if (step % 5 === 0) drop([120, 0, 0]);
    if (step % 7 === 0) world.removeBody(anyMover());
    if (step % 9 === 0) anyMover().position = above();
    if (step % 30 === 10) anyMover().type = "static";
    const hit = world.raycast({ origin: above(), direction: [random(-1, 1), -1, random(-1, 1)] });
    if (hit?.body.type === "dynamic") {
      hit.body.applyImpulse([0, 100, 0], hit.point);
      hits++;
    }
    world.step();
  }
  return { hash: world.hash(), hits };
}

const expected = runBusyScene({ broadPhase: "brute-force", query: "brute-force" });

test("the scene is busy", () => {
  expect(expected.hits).toBeGreaterThan(10);
});

test.each([
  ...["bvh", "sap", "grid", "octree"].map((broadPhase) => ({ broadPhase, query: "brute-force" })),
  ...["tree", "bsp"].map((query) => ({ broadPhase: "brute-force", query })),
])("%j gives the hash of brute force", (config) => {
  expect(runBusyScene(config)).toEqual(expected);
});

test("so does changing both in mid-run", () => {
  expect(runBusyScene({ broadPhase: "sap", query: "bsp" }, { broadPhase: "bvh", query: "tree" })).toEqual(expected);
});
