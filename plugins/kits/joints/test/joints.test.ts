import { describe, expect, test } from "vitest";
import { G, make, near, PRESETS, run, weight, X, Y, Z, ZERO } from "./support.js";

describe.each(PRESETS)("under %s", (preset) => {
  /** One body "b" on one joint to the world. */
  function rig(joint, body = {}, gravity = ZERO) {
    const world = make(preset, { gravity, bodies: [weight("b", ZERO, body)], joints: [{ b: "b", ...joint }] });
    return { world, body: world.body("b"), joint: world.joints[0] };
  }
  const DOWN = [0, -G, 0];

  test("a weld reports the force and the moment of a cantilever", () => {
    const { world, body, joint } = rig({ type: "weld", anchor: [-1, 0, 0] }, {}, DOWN);
    run(world, 1);
    near(body.position, ZERO, 0.003);
    near(joint.force, [0, 2 * G, 0], 0.02);
    near(joint.torque, [0, 0, 2 * G], 0.02);
  });

  test.each([
    ["spherical", { anchor: Y }, 2.5 / 2],
    ["revolute", { anchor: Y, axis: Z }, 2.5 / 2],
    ["distance", { anchorA: Y, anchorB: ZERO }, 1],
    ["rope", { anchorA: Y, anchorB: ZERO }, 1],
  ])("a pendulum on a %s joint has its period", (type, terms, length) => {
    const spin = length > 1 ? 0.1 : 0;
    const { world, body } = rig({ type, ...terms }, { velocity: [0.1, 0, 0], angularVelocity: [0, 0, spin] }, DOWN);
    let [last, crossing] = [0, 0];
    run(world, 2.6, () => {
      const x = body.position[0];
      if (last < 0 && x >= 0) crossing = world.time - x / (x - last) / 60;
      last = x;
    });
    near(crossing, 2 * Math.PI * Math.sqrt(length / G), 0.01);
  });

  test("a slider runs down its axis and stops at its limit", () => {
    const { world, joint } = rig({ type: "prismatic", anchor: ZERO, axis: [3, -4, 0], limits: [-1, 2] }, {}, DOWN);
    run(world, 0.5);
    near(joint.velocity, 0.8 * G * 0.5, 0.01);
    near(joint.force, [2 * G * 0.48, 2 * G * 0.36, 0], 0.05);
    run(world, 1);
    near(joint.position, 2, 0.002);
    near(joint.force, [0, 2 * G, 0], 0.05);
  });

  test("a rope is slack until it is taut", () => {
    const { world, joint } = rig({ type: "rope", anchorA: Y, anchorB: ZERO, length: 2 }, {}, DOWN);
    run(world, 0.3);
    near(joint.velocity, 0.3 * G, 1e-4);
    near(joint.force, ZERO, 1e-9);
    run(world, 1);
    near(joint.position, 2, 0.002);
  });

  test.each([3.1, -3.1, Math.PI, 9, -20])("a hinge stops at a limit of %f", (limit) => {
    const limits = [-Math.abs(limit), Math.abs(limit)];
    const motor = { velocity: 15 * Math.sign(limit), maxForce: 50 };
    const { world, joint } = rig({ type: "revolute", anchor: ZERO, axis: Y, limits, motor });
    run(world, 2);
    near(joint.position, limit, 0.005);
  });

  test("a wheel that turns by more than π in a step counts its turns", () => {
    const { world, joint } = rig({ type: "revolute", anchor: ZERO, axis: Y }, { angularVelocity: [0, 300, 0] });
    run(world, 0.5);
    near(joint.position, 150, 0.05);
  });

  test("a motor accelerates at its greatest torque, then holds its speed", () => {
    const { world, joint } = rig({ type: "revolute", anchor: X, axis: Z, motor: { velocity: 1, maxForce: 2.5 } });
    run(world, 0.5);
    near(joint.velocity, 0.5, 0.01);
    near(joint.torque, [0, 0, 2.5], 0.01);
    run(world, 1);
    near(joint.velocity, 1, 0.005);
  });

  test("a spring sags by m g / k", () => {
    const motor = { target: 0.5, stiffness: 200, damping: 40 };
    const { world, joint } = rig({ type: "prismatic", anchor: ZERO, axis: Y, motor }, {}, DOWN);
    run(world, 2);
    near(joint.position, 0.5 - (2 * G) / 200, 1e-4);
  });

  test("a spring swings to the other side in half its period", () => {
    const { world, joint } = rig({
      type: "prismatic",
      anchor: ZERO,
      axis: X,
      motor: { target: 1, stiffness: 2 * Math.PI ** 2 },
    });
    run(world, 1);
    near(joint.position, 2, 0.03);
  });

  test("damping slows a hinge exponentially, and friction linearly", () => {
    const spin = { angularVelocity: [4, 0, 0] };
    const damped = rig({ type: "revolute", anchor: ZERO, axis: X, damping: 0.5 }, spin);
    const rubbed = rig({ type: "revolute", anchor: ZERO, axis: X, friction: 1 }, spin);
    for (const { world } of [damped, rubbed]) run(world, 1);
    near(damped.joint.velocity, 4 / Math.E, 0.02);
    near(rubbed.joint.velocity, 2, 0.01);
    run(rubbed.world, 1.5);
    near(rubbed.joint.position, 4, 0.05);
  });

  test("a ball joint is damped alike about every axis, however far it turns", () => {
    const { world, body } = rig({ type: "spherical", anchor: ZERO, damping: 0.5 }, { angularVelocity: [1, 6, -8] });
    run(world, 1);
    near(
      body.angularVelocity,
      [1, 6, -8].map((w) => w / Math.E),
      0.05,
    );
  });

  test("a ball's motor reaches its rotation", () => {
    const target = [0.5, -0.5, 0.1, 0.7];
    const { world, body } = rig({ type: "spherical", anchor: ZERO, motor: { target, stiffness: 50, damping: 10 } });
    run(world, 2);
    near(body.rotation, target, 1e-3);
  });

  test("a cone holds the swing and the twist", () => {
    const { world, body, joint } = rig(
      { type: "cone-twist", anchor: [-1, 0, 0], axis: X, swing: 0.5, twist: [-0.2, 0.3], damping: 2 },
      {},
      DOWN,
    );
    run(world, 2);
    near(body.position, [Math.cos(0.5) - 1, -Math.sin(0.5), 0], 0.005);
    joint.motor = { velocity: 1, maxForce: 3 };
    run(world, 1);
    near(joint.position, 0.3, 0.005);
  });

  test("a generic joint turns about its one free axis, past π", () => {
    const angular = ["locked", "locked", { limits: [-1, 4], motor: { velocity: 5, maxForce: 20 } }];
    const linear = ["locked", { limits: [-0.5, 0] }, "locked"];
    const { world, body, joint } = rig({ type: "generic", anchor: ZERO, linear, angular }, {}, DOWN);
    run(world, 1.5);
    near(body.position, [0, -0.5, 0], 0.003);
    near(body.rotation.map(Math.abs), [0, 0, Math.sin(2), -Math.cos(2)], 0.003);
    near(joint.position, -0.5, 0.003);
    expect(joint.angular).toEqual(angular);
    expect(joint.linear).toEqual(linear);
  });

  test.each([0.01, 2, 5000])("a grab brings %f kg to its target", (mass) => {
    const { world, body, joint } = rig({ type: "grab", anchor: ZERO }, { mass }, DOWN);
    joint.target = [1, 2, 3];
    run(world, 0.7);
    near(body.position, [1, 2, 3], 0.012);
    near(joint.force, [0, mass * G, 0], 0.01 * mass);
  });

  test("a rack and pinion share an effort by their inertias", () => {
    const world = make(preset, {
      gravity: ZERO,
      bodies: [weight("wheel"), weight("rack", Y)],
      joints: [
        { name: "axle", type: "revolute", b: "wheel", anchor: ZERO, axis: Z },
        { name: "rail", type: "prismatic", b: "rack", anchor: Y, axis: X },
        { type: "gear", jointA: "axle", jointB: "rail", ratio: -0.5 },
      ],
    });
    for (let i = 0; i < 60; i++) {
      world.joint("axle").applyEffort(10);
      world.step();
    }
    near(world.joint("axle").velocity, 10 / (0.5 + 2 * 0.25), 0.02);
    near(world.joint("rail").position, -0.5 * world.joint("axle").position, 0.003);
  });

  test("gears on a free frame keep its angular momentum", () => {
    const world = make(preset, {
      gravity: ZERO,
      bodies: [weight("frame"), weight("first"), weight("second")],
      joints: [
        { name: "one", type: "revolute", a: "frame", b: "first", anchor: ZERO, axis: Z, motor: { velocity: 3 } },
        { name: "two", type: "revolute", a: "frame", b: "second", anchor: ZERO, axis: Z },
        { type: "gear", jointA: "one", jointB: "two", ratio: 2 },
      ],
    });
    run(world, 1);
    near(
      world.bodies.map((body) => body.angularVelocity[2]),
      [-3, 0, 3],
      0.01,
    );
  });

  test.each([
    [0.95, true],
    [1.2, false],
  ])("a joint as strong as %f of its load breaks: %s", (share, breaks) => {
    for (const limit of ["breakForce", "breakTorque"]) {
      const { world, joint } = rig({ type: "weld", anchor: [-1, 0, 0], [limit]: share * 2 * G }, {}, DOWN);
      let events = 0;
      world.on("jointBreak", () => events++);
      run(world, 0.5);
      expect([events, joint.removed]).toEqual([Number(breaks), breaks]);
    }
  });

  test("assigned fields act on the running joint, and its zero stays", () => {
    const { world, body, joint } = rig({ type: "revolute", anchor: ZERO, axis: Z, motor: { velocity: 8 } });
    run(world, 1);
    joint.limits = [0, 10];
    joint.motor = { velocity: 8, maxForce: 20 };
    joint.axis = Y;
    joint.anchor = X;
    near(joint.position, 8, 0.02);
    run(world, 1.5);
    near(joint.position, 10, 0.01);
    near(body.position, [1 - Math.cos(2), 0, Math.sin(2)], 0.03);
    joint.limits = undefined;
    run(world, 2);
    near(joint.velocity, 8, 0.15);
  });
});
