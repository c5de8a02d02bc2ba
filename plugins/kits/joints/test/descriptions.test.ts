import { expect, test } from "vitest";
import { make, near, PRESETS, run, weight, X, Y, Z, ZERO } from "./support.js";

const spring = { target: 0.3, stiffness: 5, damping: 1, maxForce: 40 };
const JOINTS = [
  { type: "weld", anchor: X },
  { type: "spherical", anchor: X, motor: { target: [0, 0.6, 0, 0.8], stiffness: 3, damping: 1 } },
  { type: "spherical", anchor: X, motor: { velocity: [1, 0.2, 0], maxForce: 4 }, friction: 0.1 },
  { type: "revolute", anchor: X, axis: [1, 2, 3], limits: [-1, 30], motor: { velocity: 9 } },
  { type: "prismatic", anchor: X, axis: Y, limits: [-1, 1], motor: spring, damping: 0.2 },
  { type: "cone-twist", anchor: X, axis: Z, swing: 0.4, twist: [-0.1, 0.2] },
  {
    type: "generic",
    anchor: X,
    linear: ["locked", { motor: spring }, "locked"],
    angular: ["locked", { motor: { velocity: -8 } }, "locked"],
  },
  { type: "distance", anchorA: Y, anchorB: X },
  { type: "distance", anchorA: Y, anchorB: X, limits: [0, 2], motor: spring },
  { type: "rope", anchorA: Y, anchorB: X, length: 2 },
  { type: "grab", anchor: X, target: Y },
];

function everyJoint(preset) {
  return make(preset, {
    bodies: [
      weight("wheel"),
      ...JOINTS.map((_, i) => weight(`b${i}`, [0.8, 0.1, 0], { rotation: [1, 2, 3, 4], centerOfMass: [0, 0.1, 0] })),
    ],
    joints: [
      ...JOINTS.map((joint, i) => ({ name: `j${i}`, b: `b${i}`, ...joint })),
      { name: "axle", type: "revolute", b: "wheel", anchor: ZERO, axis: X },
      { name: "gear", type: "gear", jointA: "j3", jointB: "axle", ratio: -1.7, phase: 0.01 },
    ],
  });
}

test.each(PRESETS)("a scene saved in mid-motion goes on alike under %s", (preset) => {
  const world = everyJoint(preset);
  run(world, 1);
  const copy = make(preset, JSON.parse(JSON.stringify(world.toScene())));
  expect(world.joint("j3").position).toBeGreaterThan(2 * Math.PI);
  expect(copy.joint("gear").phase).toBe(0.01);
  for (const [i, joint] of world.joints.entries()) near(copy.joints[i].position, joint.position, 1e-9);
  for (const each of [world, copy]) run(each, 0.25);
  for (const [i, body] of world.bodies.entries()) near(copy.bodies[i].position, body.position, 0.01);
});

test.each(PRESETS)("a snapshot has the same future under %s", (preset) => {
  const world = everyJoint(preset);
  run(world, 0.5);
  const copy = make(preset, {});
  copy.restore(world.snapshot());
  for (const each of [world, copy]) run(each, 0.5);
  expect(copy.hash()).toBe(world.hash());
});

test("fields read as they were given", () => {
  const world = everyJoint("reference");
  for (const [i, { type, anchor, anchorA, anchorB, axis, ...terms }] of JOINTS.entries()) {
    const joint = world.joint(`j${i}`);
    for (const [field, value] of Object.entries({ anchor, anchorA, anchorB }))
      if (value) near(joint[field], value, 1e-12);
    if (axis)
      near(
        joint.axis,
        axis.map((x) => x / Math.hypot(...axis)),
        1e-12,
      );
    for (const [field, value] of Object.entries(terms)) expect(joint[field], `${type}.${field}`).toEqual(value);
  }
});

test.each([
  [{ type: "revolute", anchor: X }, /axis: is required/],
  [{ type: "revolute", axis: X, limits: [2, 1] }, /limits: the least value/],
  [{ type: "revolute", axis: X, motor: { velocity: 1, maxforce: 2 } }, /motor\.maxforce.*"maxForce"/],
  [{ type: "revolute", axis: X, motor: { target: 1 } }, /motor\.stiffness: is required/],
  [{ type: "generic", angular: ["free", "lokced", "free"] }, /angular\[1\].*did you mean "locked"/],
  [{ type: "weld", anchor: X, frameA: {} }, /anchor: cannot be given/],
  [{ type: "sperical" }, /"spherical"/],
  [{ type: "rope", length: -1 }, /length/],
])("%j is refused", (joint, message) => {
  const world = make("reference", { bodies: [weight("b")] });
  const hash = world.hash();
  expect(() => world.addJoint({ b: "b", ...joint })).toThrow(message);
  expect(world.hash()).toBe(hash);
});

test("a refused assignment changes nothing", () => {
  const world = everyJoint("reference");
  const hash = world.hash();
  expect(() => Object.assign(world.joint("j3"), { limits: [0, Number.NaN] })).toThrow(/limits\[1\]/);
  expect(() => world.addJoint({ type: "gear", jointA: "j0", jointB: "axle", ratio: 1 })).toThrow(/jointA.*revolute/);
  expect(world.hash()).toBe(hash);
});
