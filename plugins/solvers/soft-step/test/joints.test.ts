import { describe, expect, it } from "vitest";
import {
  aboutZ,
  angleAboutZ,
  box,
  distance,
  expectNear,
  G,
  length,
  makeWorld,
  range,
  run,
  solid,
  sphere,
  turnedAboutZ,
  ZERO,
} from "./support.js";

const X = [1, 0, 0];
const Y = [0, 1, 0];
const Z = [0, 0, 1];

/** A world of one body on one joint, with both. */
function hang(shape, position, fields, joint, scene = {}) {
  const world = makeWorld({ bodies: [solid("b", shape, position, fields)], joints: [{ b: "b", ...joint }], ...scene });
  return { world, body: world.body("b"), joint: world.joints[0] };
}

describe("locks", () => {
  it.each([1e-9, 1, 1e12])("report the force and the torque that hold up a welded beam of %d kg", (mass) => {
    const { world, body, joint } = hang(box(1, 0.1, 0.1), X, { mass }, { type: "weld", anchor: ZERO });
    run(world, 1);
    expectNear(body.position, X, 1e-3);
    expectNear(
      joint.force.map((force) => force / mass),
      [0, G, 0],
      0.01,
    );
    expectNear(
      joint.torque.map((torque) => torque / mass),
      [0, 0, G],
      0.01,
    );
  });

  it("swing a rod from 120 degrees with the period of the elliptic integral", () => {
    const start = Math.PI / 6;
    const pose = { rotation: aboutZ(start) };
    const { world, body } = hang(box(0.5, 0.025, 0.025), turnedAboutZ(start, [0.5, 0, 0]), pose, {
      type: "revolute",
      anchor: ZERO,
      axis: Z,
    });
    while (body.position[0] > 0) world.step();
    expectNear(4 * (world.time - body.position[0] / body.velocity[0]), 2.249, 0.01 * 2.249);
  });

  it.each([0, 1e6])("keep the energy of a pendulum %d m from the origin", (far) => {
    const { world, body } = hang(sphere(0.1), [far + 1, 0, 0], {}, { type: "spherical", anchor: [far, 0, 0] });
    run(world, 10);
    const energy =
      G * (body.position[1] + 1) + length(body.velocity) ** 2 / 2 + 0.002 * length(body.angularVelocity) ** 2;
    expectNear(energy, G, 0.03 * G);
    // Going straight for a substep lengthens the arm by (h v)² / 2, and the joint's spring takes back a share of that.
    const share = Math.PI / 2 / (2 * 4 + Math.PI / 2);
    const stretch = length(body.velocity) ** 2 / 240 ** 2 / 2 / share;
    expectNear(distance(body.position, [far, 0, 0]), 1 + stretch, 3e-4);
  });

  it("let a top precess at 2 g l / (r² ω)", () => {
    const disc = { type: "cylinder", radius: 0.5, halfHeight: 0.05 };
    const motion = { rotation: aboutZ(Math.PI / 2), angularVelocity: [40, 0, 0] };
    const { world, body } = hang(disc, [0.5, 0, 0], motion, { type: "spherical", anchor: ZERO }, { dt: 1 / 240 });
    run(world, 3);
    expectNear(Math.atan2(-body.position[2], body.position[0]) / 3, 0.979, 0.05 * 0.979);
  });

  it("hold more bodies on one hub than there are colours", () => {
    const spot = (i, y) => [3 * Math.cos((i * Math.PI) / 40), y, 3 * Math.sin((i * Math.PI) / 40)];
    const weights = range(80).map((i) => solid(`w${i}`, sphere(0.1), spot(i, -0.5), { mass: 1 }));
    const joints = weights.map(({ name }, i) => ({ type: "spherical", a: "hub", b: name, anchor: spot(i, 0) }));
    const hub = solid("hub", box(3, 0.1, 3), ZERO, { mass: 20 });
    const world = makeWorld({
      bodies: [hub, ...weights],
      joints: [{ type: "weld", b: "hub", anchor: ZERO }, ...joints],
    });
    run(world, 2);
    expectNear(world.joints[0].force, [0, 100 * G, 0], G);
  });

  it.each([3, 6])("give no energy to a chain of %i thin links that whips for ten seconds", (count) => {
    const links = range(count).map((i) =>
      solid(`link${i}`, box(0.45, 0.05, 0.05), [i + 0.5, count / 2, 0], {}, { mask: 0 }),
    );
    const joints = links.map(({ name }, i) => ({
      type: "spherical",
      a: links[i - 1]?.name,
      b: name,
      anchor: [i, count / 2, 0],
    }));
    const world = makeWorld({ bodies: links, joints });
    const energyOf = ({ mass, inertia, position, velocity, angularVelocity }) =>
      mass * (G * position[1] + (velocity[0] ** 2 + velocity[1] ** 2) / 2) + (inertia[2] * angularVelocity[2] ** 2) / 2;
    const energy = () => world.bodies.reduce((sum, body) => sum + energyOf(body), 0);
    const start = energy();
    // Semi-implicit Euler keeps an energy that differs from the true one by a term of the order of the substep.
    run(world, 10, () => expect(energy()).toBeLessThan(1.02 * start));
  });

  it("follow a kinematic body that turns", () => {
    const arm = solid("arm", sphere(0.1), ZERO, { type: "kinematic", angularVelocity: [0, 0, 2] });
    const joints = [{ type: "weld", a: "arm", b: "load", anchor: [1, 0, 0] }];
    const world = makeWorld({ bodies: [arm, solid("load", box(0.2), [2, 0, 0])], joints });
    run(world, 1);
    expectNear(world.body("load").position, turnedAboutZ(2, [2, 0, 0]), 0.002);
  });
});

describe("limits", () => {
  it("stop a slider at each end", () => {
    for (const [sign, end] of [
      [-1, -0.5],
      [1, 0.3],
    ]) {
      const slider = { type: "prismatic", anchor: ZERO, axis: Y, limits: [-0.5, 0.3] };
      const { world, body } = hang(box(0.2), X, {}, slider, { gravity: [3, sign * G, 2] });
      run(world, 1);
      expectNear(body.position, [1, end, 0], 0.002);
    }
  });

  it("count a hinge's whole turns", () => {
    const hinge = { type: "revolute", anchor: ZERO, axis: Z, limits: [-1, 20] };
    const { world, joint } = hang(box(0.5), ZERO, { angularVelocity: [0, 0, 30] }, hinge);
    run(world, 1);
    expectNear(joint.position, 20, 0.002);
  });

  it("rest a limb on the side of its cone", () => {
    const cone = { type: "cone-twist", anchor: ZERO, axis: X, swing: 0.6, twist: [-0.2, 0.2] };
    const { world, body } = hang(box(0.5, 0.05, 0.05), [0.5, 0, 0], {}, cone);
    run(world, 2);
    expectNear(body.position, turnedAboutZ(-0.6, [0.5, 0, 0]), 0.002);
  });

  it("let a rope go slack, and then bear the weight", () => {
    const rope = { type: "rope", anchorA: ZERO, anchorB: [0, -1, 0], length: 2 };
    const { world, body, joint } = hang(sphere(0.1), [0, -1, 0], { mass: 3 }, rope);
    run(world, 0.25);
    expectNear(body.velocity[1], -0.25 * G, 1e-4);
    run(world, 1);
    expectNear(body.position, [0, -2, 0], 1e-3);
    expectNear(joint.force, [0, 3 * G, 0], 0.01);
  });
});

describe("drives", () => {
  const weightless = { gravity: ZERO };
  const hinge = (terms) => ({ type: "revolute", anchor: ZERO, axis: Z, ...terms });
  /** Of a ball of 1 kg and 0.1 m, a metre from the hinge. */
  const INERTIA = 1.004;

  it("speed an arm up at the motor's greatest torque, and then hold its speed", () => {
    const { world, joint } = hang(
      sphere(0.1),
      X,
      { mass: 1 },
      hinge({ motor: { velocity: 3, maxForce: 2 } }),
      weightless,
    );
    run(world, 1);
    expectNear(joint.velocity, 2 / INERTIA, 0.005);
    run(world, 1);
    expectNear(joint.velocity, 3, 0.005);
  });

  it.each([0.1, 0.01, 0.002])("drive a bob of radius %d on a 1 m arm by its inertia about the hinge", (radius) => {
    const motor = { velocity: 3, maxForce: 2 };
    const { world, joint } = hang(sphere(radius), X, { mass: 1 }, hinge({ motor }), weightless);
    run(world, 1);
    expectNear(joint.velocity, 2 / (1 + 0.4 * radius * radius), 0.02);
  });

  it("sag a spring by m g / k", () => {
    const motor = { target: 0.2, stiffness: 400, damping: 40, maxForce: 1e4 };
    const { world, body } = hang(box(0.2), ZERO, { mass: 2 }, { type: "prismatic", anchor: ZERO, axis: Y, motor });
    run(world, 2);
    expectNear(body.position, [0, 0.2 - (2 * G) / 400, 0], 1e-4);
  });

  it("slow an arm exponentially by damping, and evenly by friction", () => {
    const motion = { mass: 1, velocity: [0, 2, 0], angularVelocity: [0, 0, 2] };
    for (const [terms, speed] of [
      [{ damping: 0.5 }, 2 * Math.exp(-0.5 / INERTIA)],
      [{ friction: 0.5 }, 2 - 0.5 / INERTIA],
    ]) {
      const { world, joint } = hang(sphere(0.1), X, motion, hinge(terms), weightless);
      run(world, 1);
      expectNear(joint.velocity, speed, 0.005);
    }
  });

  it("brake a ball joint against its spin", () => {
    const motion = { mass: 10, angularVelocity: [2, 1, -2] };
    const { world, body } = hang(sphere(0.5), ZERO, motion, { type: "spherical", anchor: ZERO, friction: 1.5 });
    run(world, 1);
    expectNear(body.angularVelocity, [1, 0.5, -1], 0.01);
  });

  it("turn a ball joint to a target far from its start", () => {
    const target = [0.5, -0.7, 0.5, 0.1];
    const motor = { target, stiffness: 100, damping: 20, maxForce: 1e4 };
    const { world, body } = hang(sphere(0.5), ZERO, { mass: 10 }, { type: "spherical", anchor: ZERO, motor });
    run(world, 3);
    expectNear(body.rotation, target, 1e-3);
  });

  it("stay as stiff when the target is set in every step", () => {
    const motor = { target: 0, stiffness: 1e4, damping: 100, maxForce: 1e4 };
    const sag = (edit) => {
      const { world, body, joint } = hang(sphere(0.1), X, { mass: 1 }, hinge({ motor }));
      run(world, 1, () => edit(joint));
      return angleAboutZ(body);
    };
    expect(sag((joint) => Object.assign(joint, { motor }))).toBeCloseTo(
      sag(() => {}),
      6,
    );
  });
});

describe("gears", () => {
  it("share a torque between two wheels by their ratio", () => {
    const wheels = [solid("one", sphere(0.5), ZERO, { mass: 10 }), solid("two", sphere(0.5), [2, 0, 0], { mass: 5 })];
    const joints = [
      { name: "first", type: "revolute", b: "one", anchor: ZERO, axis: Z, motor: { velocity: 100, maxForce: 11 } },
      { name: "second", type: "revolute", b: "two", anchor: [2, 0, 0], axis: Z },
      { type: "gear", jointA: "first", jointB: "second", ratio: -3 },
    ];
    const world = makeWorld({ bodies: wheels, joints });
    run(world, 2);
    expectNear(world.joint("first").velocity, (2 * 11) / (1 + 9 * 0.5), 0.01);
    expectNear(world.joint("second").position, -3 * world.joint("first").position, 1e-3);
  });

  it("let a falling rack spin its pinion", () => {
    const bodies = [solid("pinion", sphere(0.5), ZERO, { mass: 10 }), solid("rack", box(0.1), [2, 0, 0], { mass: 4 })];
    const joints = [
      { name: "axle", type: "revolute", b: "pinion", anchor: ZERO, axis: Z },
      { name: "rail", type: "prismatic", b: "rack", anchor: [2, 0, 0], axis: Y },
      { type: "gear", jointA: "axle", jointB: "rail", ratio: 0.5 },
    ];
    const world = makeWorld({ bodies, joints });
    run(world, 1);
    expectNear(world.body("rack").velocity, [0, -G / 2, 0], 0.01);
  });
});
