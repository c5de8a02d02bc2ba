import { loadScene } from "trunnion";
import { expect, test } from "vitest";
import { body, DYNAMIC, gltf, near, parse } from "./files.js";

const lock = (key, ...axes) => ({ [key]: axes, min: 0, max: 0 });
const BALL = lock("linearAxes", 0, 1, 2);
const UPRIGHT = lock("angularAxes", 0, 1, 2);

/** A ball of 2 kg at the origin on side b of a joint to the world, after 3 s. */
async function hang(joint, motion = {}, translation = [0, 0, 0]) {
  const nodes = [
    { name: "Joint", extensions: { OMI_physics_joint: { connectedNode: 1, joint: 0 } } },
    body({ motion: { ...DYNAMIC, mass: 2, ...motion }, collider: { shape: 0 } }, { name: "Ball", translation }),
  ];
  const { scene, warnings } = await parse(gltf(nodes, { physicsJoints: [joint] }));
  const world = loadScene(scene, { gravity: [0, -10, 0], sleep: false });
  for (let step = 0; step < 180; step++) world.step();
  return { types: scene.joints.map(({ type }) => type), ball: world.body("Ball"), warnings };
}

test.each([
  [["weld"], [BALL, UPRIGHT], 0],
  [["spherical"], [0, 2, 1].map((axis) => lock("linearAxes", axis)), 0],
  [["prismatic"], [UPRIGHT, lock("linearAxes", 0, 2), { linearAxes: [1], min: -0.5 }], -0.5],
  [["generic"], [UPRIGHT, { linearAxes: [1], min: -0.25, max: -0.25 }], -0.25],
  [["rope"], [{ linearAxes: [0, 1, 2], max: 1.5 }], -1.5],
  [["generic", "rope"], [UPRIGHT, { linearAxes: [0, 1, 2], max: 1 }], -1],
  [["prismatic"], [UPRIGHT, lock("linearAxes", 0, 2), { ...lock("linearAxes", 1), stiffness: 200, damping: 40 }], -0.1],
])("%j of the limits %j holds a ball at %d m", async (expected, limits, height) => {
  const { types, ball, warnings } = await hang({ limits });
  expect([types, ball.position, warnings]).toEqual([expected, near([0, height, 0], 2), []]);
});

test.each([0.5, 2])("a distance of at least %d m props up a ball that starts above its joint", async (min) => {
  const { types, ball } = await hang({ limits: [{ linearAxes: [0, 1, 2], min, max: 2 }] }, {}, [0, 2, 0]);
  expect([types, ball.position]).toEqual([["distance"], near([0, min, 0], 2)]);
});

test.each([0, 1, 2])("a hinge about axis %d is driven forwards to its upper limit", async (axis) => {
  const limits = [BALL, lock("angularAxes", (axis + 1) % 3, (axis + 2) % 3), { angularAxes: [axis], min: -2, max: 1 }];
  const drives = [{ type: "angular", mode: "force", axis, velocityTarget: 1, damping: 5 }];
  const { types, ball } = await hang({ limits, drives });
  expect([types, ball.rotation]).toEqual([["revolute"], near([0, 0, 0, Math.cos(0.5)].with(axis, Math.sin(0.5)), 2)]);
});

test("a cone stops the swing of its third axis, and leaves the twist free", async () => {
  const limits = [BALL, { angularAxes: [0, 2], max: 0.4 }];
  const swung = await hang({ limits }, { angularVelocity: [0, 0, 0.5] });
  expect(swung.types).toEqual(["cone-twist"]);
  expect(swung.ball.rotation).toEqual(near([0, 0, Math.sin(0.2), Math.cos(0.2)], 2));
  expect((await hang({ limits }, { angularVelocity: [0, 5, 0] })).ball.angularVelocity).toEqual(near([0, 5, 0], 2));
});

test("a drive by acceleration does not depend on the mass", async () => {
  const limits = [UPRIGHT, lock("linearAxes", 0, 2)];
  const drives = [{ type: "linear", mode: "acceleration", axis: 1, positionTarget: 1, stiffness: 100, damping: 20 }];
  expect((await hang({ limits, drives }, { mass: 50 })).ball.position).toEqual(near([0, 0.9, 0], 2));
});

test("side b may be the world", async () => {
  const joint = { extensions: { OMI_physics_joint: { connectedNode: 1, joint: 0 } } };
  const nodes = [body({ motion: DYNAMIC }, joint), { name: "Hook" }];
  const { scene } = await parse(gltf(nodes, { physicsJoints: [{ limits: [BALL] }] }));
  expect(loadScene(scene).joints[0].b.name).toBe("Hook");
});

test.each([
  [{ ...BALL, stiffness: 0.3 }, "tuning value"],
  [{ linearAxes: [1], min: -1, max: 1, stiffness: 500 }, "made hard"],
  [{ linearAxes: [0, 1], max: 1 }, "±1 on each"],
])("the limit %j gives a warning that names the node", async (limit, message) => {
  expect((await hang({ limits: [limit] })).warnings).toEqual([expect.stringMatching(`^node 0 "Joint": .*${message}`)]);
});
