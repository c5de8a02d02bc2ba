import { createWorld, loadScene } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { fitHumanoid, humanoidBones } from "trunnion/plugins";
import { describe, expect, test } from "vitest";
import { angleBetween, coordinatesOf, floor, gap, plainBones, run, throwDownStairs } from "./support.js";

const [X, Y, Z] = [0, 1, 2].map((axis) => [0, 1, 2].map((k) => Number(k === axis)));
const turn = quat.fromAxisAngle;
const add = (world, fields = {}) => world.addObject({ type: "ragdoll", ...fields });
const adrift = () => createWorld({ gravity: [0, 0, 0] });
const local = (doll, name) => doll.pose.find((bone) => bone.name === name);
const massOf = (doll) => doll.bodies.reduce((sum, body) => sum + body.mass, 0);

/** Two bodies along X, each half a metre long. */
const arm = (joint?) => [
  { name: "upper", position: [0, 1, 0] },
  { name: "lower", parent: "upper", position: [0.5, 0, 0], joint },
  { name: "tip", parent: "lower", position: [0.5, 0, 0] },
];

describe("building", () => {
  test("the ready humanoid has fewer bodies than bones, and weighs as the cube of its height", () => {
    const world = createWorld();
    const doll = add(world);
    expect([doll.pose.length, world.bodies.length, world.joints.length]).toEqual([21, 16, 15]);
    expect(world.bodies.every((body) => body.owner === doll)).toBe(true);
    expect(massOf(doll)).toBeCloseTo(75, 6);
    expect(massOf(add(world, { bones: humanoidBones({ height: 0.9 }) }))).toBeCloseTo(75 / 8, 6);
    doll.mass = 50;
    expect(massOf(doll)).toBeCloseTo(50, 9);
  });

  test.each([humanoidBones, plainBones])("nothing in it pushes or strains at rest", (bonesOf) => {
    const world = adrift();
    const bones = bonesOf({ position: [1e5, 0, 3], rotation: turn(vec3.unit([1, 2, 3]), 2) });
    const doll = add(world, { bones: [...bones].reverse() });
    run(world, 10);
    for (const { name, position, rotation } of bones) {
      expect(gap(local(doll, name).position, position)).toBeLessThan(1e-5);
      expect(angleBetween(local(doll, name).rotation, rotation)).toBeLessThan(1e-5);
    }
  });

  test("a lone bone is a ball, and removing a body removes the ragdoll", () => {
    const world = createWorld();
    world.addBody(floor);
    const doll = add(world, { bones: [{ name: "one", position: [0, 0.5, 0] }] });
    run(world, 40);
    expect(doll.pose[0].position[1]).toBeCloseTo(0.11, 2);
    world.removeBody(add(world).bone("head").body);
    expect([world.objects.length, world.bodies.length, world.joints.length]).toEqual([1, 2, 0]);
  });

  test.each([
    (name) =>
      `mixamorig:${name.replace("UpperLeg", "UpLeg").replace("LowerLeg", "Leg").replace("LowerArm", "ForeArm")}`,
    (name) =>
      name
        .replace(/^(l)eft(.*)|^(r)ight(.*)/, "$2$4_$1$3")
        .replace("UpperLeg", "thigh")
        .replace("LowerLeg", "calf"),
    (name) => name.replace(/^left(.*)/, "$1L").replace(/^right(.*)/, "$1R"),
  ])("a rig with other names, turned bones and a root is fitted as the ready one", (rename) => {
    const world = adrift();
    const ready = add(world);
    const turns = new Map(ready.bones.map(({ name }, i) => [name, turn(vec3.unit([1, i, 2]), i)]));
    const rig = plainBones().map(({ name, parent, position }) => {
      const above = quat.inverse(turns.get(parent) ?? [0, 0, 0, 1]);
      const rotation = quat.multiply(above, turns.get(name));
      return {
        name: rename(name),
        parent: parent ? rename(parent) : "root",
        position: quat.rotate(above, position),
        rotation,
      };
    });
    const fitted = add(world, { bones: fitHumanoid([{ name: "root" }, ...rig]) });
    expect(fitted.bodies.length).toBe(16);
    expect(gap(fitted.position, ready.position)).toBeLessThan(1e-9);
    expect(gap(fitted.bone(rename("leftLowerLeg")).joint.axis, X)).toBeLessThan(1e-9);
  });

  test.each([
    [{ bones: [] }, /bones/],
    [{ bones: [{ name: "a" }, { name: "a" }] }, /bones\[1\]\.name/],
    [{ bones: [{ name: "hip" }, { name: "b", parent: "hop" }] }, /bones\[1\]\.parent.*"hip"/],
    [
      {
        bones: [
          { name: "a", parent: "b" },
          { name: "b", parent: "a" },
        ],
      },
      /parent.*ancestor/,
    ],
    [{ bones: [{ name: "a", rotation: [0, 0, 0, 0] }] }, /bones\[0\]\.rotation/],
    [{ bones: [{ name: "a", body: false }] }, /no bone has a body/],
    [{ bones: new Array(1e7) }, /limit is 1024/],
    [{ bones: arm({ type: "saddle", axis: X }) }, /bones\[1\]\.joint\.axis/],
    [{ bones: arm({ type: "hinge", axis: Z, limit: [0, 1] }) }, /joint\.limit.*limits/],
    [{ target: [{ name: "hed" }] }, /target\[0\]\.name.*"head"/],
    [{ pose: [0, 0, 0, 0, 0, 0, 1] }, /pose.*147/],
    [{ mode: "limp" }, /mode/],
  ])("bad input %# is refused by name", (fields, message) => {
    const world = createWorld();
    const before = world.hash();
    expect(() => add(world, fields)).toThrow(message);
    expect(world.hash()).toBe(before);
  });
});

describe.each([
  [{ type: "ball", swing: 0.5, twist: [-0.2, 0.3] }, [-0.2, 0.3], [-0.5, 0.5], [-0.5, 0.5]],
  [{ type: "hinge", axis: Z, limits: [-0.1, 1] }, [0, 0], [0, 0], [-0.1, 1]],
  [{ type: "pivot", limits: [-0.4, 0.9] }, [-0.4, 0.9], [0, 0], [0, 0]],
  [{ type: "condyloid", axis: Y, limits: [-0.3, 0.7], sideLimits: [-0.1, 0.4] }, [0, 0], [-0.3, 0.7], [-0.1, 0.4]],
  [{ type: "saddle", axis: Y }, [-0.3, 0.3], [-0.8, 0.8], [-0.4, 0.4]],
  [{ type: "gliding" }, [0, 0], [0, 0], [0, 0]],
])("the joint %j", (joint, ...ranges) => {
  test("turns as far as its limits about each axis", () => {
    for (const [k, axis] of [X, Y, Z].entries()) {
      for (const end of [0, 1]) {
        const world = adrift();
        const doll = add(world, { bones: arm(joint), jointFriction: 0 });
        const [upper, lower] = doll.bodies;
        upper.type = "static";
        Object.assign(lower, { angularDamping: 10, linearDamping: 10 });
        run(world, 60, () => lower.applyTorque(vec3.scale(axis, (end ? 1 : -1) * (k === 0 ? 4 : 25))));
        expect(angleBetween(lower.rotation, turn(axis, ranges[k][end]))).toBeLessThan(0.02);
      }
    }
  });
});

test("a gliding joint slides across the bone, as far as it may", () => {
  const world = createWorld({ gravity: [5, -5, 0] });
  const doll = add(world, { bones: arm({ type: "gliding", slide: 0.03 }) });
  doll.bodies[0].type = "static";
  run(world, 30);
  expect(gap(coordinatesOf(world.joints[0]).offset, [0, -0.03, 0])).toBeLessThan(0.002);
});

describe("modes", () => {
  test("an animated one follows its target, pushes a crate, and sleeps when the target rests", () => {
    const world = createWorld();
    world.addBody(floor);
    const doll = add(world, { mode: "animated" });
    const colliders = [{ shape: { type: "box", halfExtents: [0.3, 0.3, 0.3] } }];
    const crate = world.addBody({ position: [0, 0.3, 0.6], mass: 200, colliders });
    run(world, 60, (step) => {
      doll.target = [{ position: [0, 0.98, step / 60] }, { name: "neck", rotation: turn(X, step / 100) }];
    });
    for (const [bone, { position, rotation }] of doll.pose.entries()) {
      expect(gap(position, doll.target[bone].position)).toBeLessThan(1e-5);
      expect(angleBetween(rotation, doll.target[bone].rotation)).toBeLessThan(1e-4);
    }
    expect(crate.position[2]).toBeGreaterThan(1.4);
    run(world, 60);
    expect(doll.sleeping).toBe(true);
  });

  test("switching keeps the momentum that the animation had", () => {
    const world = adrift();
    const doll = add(world, { mode: "animated" });
    run(world, 10, (step) => {
      const hips = { position: [step / 20, 0.98, 0], rotation: turn(Y, step / 30) };
      doll.target = [hips, { name: "leftShoulder", rotation: turn(Z, step / 40) }];
    });
    const { velocity, velocities } = doll;
    expect(velocity[0]).toBeCloseTo(3, 1);
    for (const mode of ["dynamic", "powered", "dynamic"]) {
      doll.mode = mode;
      expect(doll.velocities).toEqual(velocities);
    }
    const before = doll.bone("leftUpperArm").position;
    world.step();
    expect(gap(doll.bone("leftUpperArm").position, before)).toBeLessThan(0.06);
    run(world, 20);
    expect(gap(doll.velocity, velocity)).toBeLessThan(1e-4);
  });

  test("one that is made animated far from its target goes there without flinging anything", () => {
    const world = adrift();
    const doll = add(world, { pose: [{ position: [2, 1, 0] }], target: [{ position: [0, 1, 0] }] });
    doll.mode = "animated";
    world.step();
    expect(gap(doll.pose[0].position, [0, 1, 0])).toBeLessThan(1e-9);
    expect(doll.velocity).toEqual([0, 0, 0]);
  });

  test.each([humanoidBones, plainBones])("a powered one reaches its target by inner forces alone", (bonesOf) => {
    const world = adrift();
    const doll = add(world, { bones: bonesOf(), mode: "powered" });
    const center = doll.position;
    doll.target = [
      { name: "leftUpperArm", rotation: turn(vec3.unit([1, -1, -1]), 0.6) },
      { name: "rightLowerLeg", rotation: turn(X, 0.7) },
      { name: "spine", rotation: turn(X, 0.3) },
    ];
    run(world, 60);
    for (const [bone, { rotation }] of doll.pose.entries()) {
      if (bone > 0) expect(angleBetween(rotation, doll.target[bone].rotation)).toBeLessThan(0.02);
    }
    expect(gap(doll.position, center)).toBeLessThan(1e-3);
  });

  test("a pinned one keeps up with a moving target, while a bone with no strength hangs", () => {
    const world = createWorld();
    const doll = add(world, { mode: "powered", pin: 1 });
    for (const name of ["UpperArm", "LowerArm", "Hand"]) doll.bone(`right${name}`).strength = 0;
    run(world, 90, (step) => {
      doll.target = [{ position: [0, 0.98, step / 30] }, { name: "leftLowerArm", rotation: turn(Y, -step / 45) }];
    });
    expect(gap(doll.pose[0].position, [0, 0.98, 3])).toBeLessThan(0.04);
    expect(angleBetween(local(doll, "leftLowerArm").rotation, turn(Y, -2))).toBeLessThan(0.05);
    expect(doll.bone("leftUpperArm").position[1] - doll.bone("leftLowerArm").position[1]).toBeLessThan(0.03);
    expect(doll.bone("rightUpperArm").position[1] - doll.bone("rightLowerArm").position[1]).toBeGreaterThan(0.15);
    doll.pin = 0;
    expect(world.joints.length).toBe(15);
  });

  test("a limb sags in inverse proportion to its strength", () => {
    const sag = (strength) => {
      const world = createWorld({ sleep: false });
      const doll = add(world, { bones: arm(), mode: "powered", strength, jointFriction: 0 });
      doll.bodies[0].type = "static";
      run(world, 90);
      return angleBetween(doll.pose[1].rotation, [0, 0, 0, 1]);
    };
    expect(sag(0.25) / sag(1)).toBeCloseTo(4, 1);
  });

  test("blend turns each bone part of the way, and bones without bodies follow", () => {
    const doll = add(adrift(), { bones: arm(), pose: [{}, { rotation: turn(Z, 0.8) }], target: [{}] });
    doll.target = [{ name: "tip", rotation: turn(X, 1) }];
    for (const blend of [0, 0.25, 1]) {
      doll.blend = blend;
      const angle = 0.8 * blend;
      expect(angleBetween(doll.pose[1].rotation, turn(Z, angle))).toBeLessThan(1e-12);
      expect(gap(doll.bone("tip").position, [0.5 + Math.cos(angle) / 2, 1 + Math.sin(angle) / 2, 0])).toBeLessThan(
        1e-12,
      );
      expect(angleBetween(doll.pose[2].rotation, turn(X, 1))).toBeLessThan(1e-12);
    }
  });
});

test.each([humanoidBones, plainBones])(
  "thrown down stairs, it keeps its limits, holds together and sleeps",
  (bonesOf) => {
    const throws = [0, 1, 2, 3, 4].map((seed) => throwDownStairs({}, bonesOf, seed));
    for (const { doll, last } of throws) {
      expect(doll.sleeping).toBe(true);
      expect(doll.position[1]).toBeLessThan(1);
      expect(last.parted).toBeLessThan(0.01);
      expect(last.bent).toBeLessThan(0.06);
    }
    // A tumble is chaotic, so the worst instant of any one throw changes with the last bit of a contact.
    const [, , median] = throws.map(({ worst }) => worst.parted).sort((a, b) => a - b);
    expect(median).toBeLessThan(0.03);
  },
);

test("it goes on through a snapshot, and through a scene with a joint on its hand", () => {
  const world = createWorld();
  const doll = add(world, { name: "doll", mode: "powered", strength: 0.1, blend: 0.5 });
  world.addJoint({ type: "spherical", b: doll.bone("leftHand").body });
  run(world, 10);
  const [twin, copy] = [createWorld(), loadScene(JSON.parse(JSON.stringify(world.toScene())))];
  twin.restore(world.snapshot());
  for (const each of [world, twin, copy]) run(each, 10);
  expect(twin.hash()).toBe(world.hash());
  expect(twin.object("doll").pose).toEqual(doll.pose);
  expect(gap(copy.object("doll").position, doll.position)).toBeLessThan(0.005);
});
