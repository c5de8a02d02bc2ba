import { createWorld, loadScene } from "trunnion";
import { expect, test } from "vitest";

test("joints and objects on a body that an object made go through a scene", () => {
  const world = createWorld();
  const walker = world.addObject({ type: "character", position: [0, 5, 0], gravityScale: 0 });
  const lamp = world.addBody({ name: "lamp", position: [0, 4, 0], mass: 1 });
  world.addJoint({ type: "rope", a: walker.body, b: lamp });
  world.addObject({ type: "spring", a: walker.body, b: lamp, stiffness: 1 });
  const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
  expect(copy.joints[0].a).toBe(copy.objects[0].body);
  expect(copy.objects[1].a).toBe(copy.objects[0].body);
});

test("a body that an object has not made is refused by name", () => {
  const scene = { version: 1, joints: [{ type: "weld", b: "hero/1" }], objects: [{ type: "character", name: "hero" }] };
  expect(() => loadScene(scene)).toThrow(/joints\[0\]\.b.*hero\/1/);
});
