import { readFileSync } from "node:fs";
import { loadScene } from "trunnion";
import { encodeGltf, parseGltf } from "trunnion/gltf";
import { expect, test } from "vitest";
import { bytesOf, CORNERS, FACES, near, run, turn } from "./files.js";
import { expectValid } from "./player.js";

const TILT = turn([0.6, 0, 0.8], 0.4);
const box = (halfExtents, rest = {}) => ({ shape: { type: "box", halfExtents }, ...rest });
const FLOOR = { name: "floor", type: "static", colliders: [{ shape: { type: "plane" } }] };
const sceneOf = (bodies, rest = {}) => ({ version: 1, bodies, ...rest });

const SHAPES = [
  { type: "sphere", radius: 0.3 },
  { type: "box", halfExtents: [0.1, 0.2, 0.3] },
  ...["capsule", "cylinder", "cone"].map((type) => ({ type, radius: 0.2, halfHeight: 0.3 })),
  { type: "hull", points: [0, 3, 6, 9].map((at) => CORNERS.slice(at, at + 3).map((part) => part / 3)) },
  { type: "mesh", vertices: CORNERS.map((part) => part / 3), indices: FACES },
];

const MIXED = sceneOf(
  [
    {
      type: "static",
      colliders: [
        { shape: { type: "heightfield", rows: 2, columns: 2, heights: [0, 0.1, 0.2, 0], cellSize: [30, 30] } },
      ],
    },
    ...SHAPES.map((shape, k) => ({
      name: `thing ${k}`,
      extras: { color: "#102030" },
      position: [k / 3, 1 + k / 2, 0],
      rotation: { x: 1, y: 2, z: 3, w: k },
      velocity: Float64Array.of(0.1, -2, 0.3),
      angularDamping: 0.2,
      colliders: [
        {
          shape,
          scale: [1, 1 + (k % 2) / 3, 1],
          density: 321,
          rollingFriction: 0.01,
          group: 1 << (k % 3),
          mask: ~(k & 4),
        },
      ],
    })),
    {
      name: "wheel",
      position: [0, 9, 0],
      lock: { translation: [true, false, true] },
      colliders: [box([1, 1, 1], { trigger: true })],
    },
  ],
  {
    gravity: [1, -8, 0],
    dt: 0.01,
    config: { solver: "impulses" },
    joints: [
      { type: "rope", a: "thing 5", b: "thing 6", breakForce: Infinity },
      { name: "axle", type: "revolute", b: "wheel", axis: [0, 1, 1], motor: { velocity: 2 }, friction: 0.1 },
      { name: "rail", type: "prismatic", a: "thing 0", b: "thing 1", axis: [1, 0, 0], breakForce: 1e6 },
      { type: "gear", jointA: "axle", jointB: "rail", ratio: 0.1 },
      { type: "grab", b: "thing 3", target: [1, 2, 0] },
    ],
    objects: [{ type: "spring", a: "thing 2", b: "thing 4", stiffness: 100 }],
  },
);

async function jsonFileOf(scene) {
  return JSON.parse(Buffer.from((await encodeGltf(scene, { format: "gltf" })).bytes).toString());
}

/** The scene as another program would read it, which knows nothing of `extras`. */
async function throughExtensionsAlone(scene) {
  const text = JSON.stringify(await jsonFileOf(scene), (key, value) => (key === "extras" ? undefined : value));
  return (await parseGltf(Buffer.from(text))).scene;
}

test.each(["glb", "gltf"])("a scene read back from a .%s file simulates the same, bit for bit", async (format) => {
  const { bytes, warnings } = await encodeGltf(MIXED, { format });
  await expectValid(bytes);
  const back = await parseGltf(bytes);
  expect(back.warnings).toEqual([]);
  expect(run(loadScene(back.scene), 80).hash()).toBe(run(loadScene(MIXED), 80).hash());
  expect(back.scene.bodies[1].extras).toMatchObject({ color: "#102030" });
  for (const unsaid of ["gravity", "gears", '"spring"', '"thing 0" and 6 more: .*"angularDamping"', '"breakForce"']) {
    expect(warnings.map(({ message }) => message)).toContainEqual(expect.stringMatching(unsaid));
  }
});

test("an empty scene gives a valid file", async () => {
  await expectValid((await encodeGltf({ version: 1 })).bytes);
});

test.each(SHAPES)("the extensions alone give the mass and the motion of a compound with a $type", async (shape) => {
  const colliders = [
    { shape, scale: 2, position: [0.5, 0.2, 0], rotation: TILT },
    box([0.1, 0.2, 0.3], { density: 5000 }),
  ];
  const scene = sceneOf([
    { rotation: TILT, velocity: [1, 2, 3], angularVelocity: [3, 1, 2], gravityScale: 0.5, colliders },
  ]);
  const [want, got] = [scene, await throughExtensionsAlone(scene)].map((each) => run(loadScene(each), 20).bodies[0]);
  for (const field of ["inertia", "centerOfMass", "position", "rotation"])
    expect(got[field]).toEqual(near(want[field], 7));
  const hitOf = (each) => loadScene(each).closestPoint({ point: [2, 1, 1], maxDistance: 9 }).distance;
  expect(hitOf(await throughExtensionsAlone(scene))).toBeCloseTo(hitOf(scene), 6);
});

const SPRING = { target: 0.3, stiffness: 200, damping: 20 };

test.each([
  { type: "weld" },
  { type: "spherical", damping: 3 },
  { type: "spherical", motor: { target: TILT, stiffness: 900, damping: 90 } },
  { type: "revolute", axis: [0, 0.6, 0.8], limits: [-0.3, 0.1] },
  { type: "revolute", axis: [0, 0, 1], motor: { velocity: 2, maxForce: 300 } },
  { type: "revolute", axis: [0, 0, 1], friction: 40 },
  { type: "prismatic", axis: [0.6, 0.8, 0], motor: SPRING },
  { type: "cone-twist", axis: [1, 0, 0], swing: 0.4, twist: [-0.1, 0.2] },
  {
    type: "generic",
    linear: ["locked", { limits: [-0.2, 0] }, "free"],
    angular: ["locked", { motor: SPRING }, "locked"],
  },
  { type: "distance", anchor: undefined, anchorA: [0, 3, 0] },
  { type: "distance", anchor: undefined, anchorA: [0, 3, 0], motor: { ...SPRING, target: 1 } },
  { type: "rope", anchor: undefined, anchorA: [0, 3, 0], length: 2 },
  { type: "grab", target: [0, 3, 0] },
])("the extensions alone give the motion of %j", async (terms) => {
  const bob = {
    name: "bob",
    position: [1, 2, 0],
    rotation: TILT,
    mass: 10,
    angularVelocity: [1, 1, 0],
    colliders: [box([0.2, 0.3, 0.4])],
  };
  const joint = JSON.parse(JSON.stringify({ b: "bob", anchor: [0, 2, 0], ...terms }));
  const scene = sceneOf([bob], { joints: [joint] });
  const [want, got] = [scene, await throughExtensionsAlone(scene)].map((each) => run(loadScene(each), 45).body("bob"));
  expect([got.position, got.rotation]).toEqual([near(want.position, 2), near(want.rotation, 2)]);
});

test("the extensions alone give groups and masks", async () => {
  const bits = [
    [1, -1],
    [6, 1],
    [1 << 31, 6],
    [0, 0],
    [2, 0],
  ];
  const scene = sceneOf(bits.map(([group, mask]) => ({ colliders: [box([1, 1, 1], { group, mask })] })));
  const { bodies } = await throughExtensionsAlone(scene);
  expect(bodies.map(({ colliders: [{ group, mask }] }) => [group | 0, mask | 0])).toEqual(bits);
});

test("what another program changes in a file counts, and the rest is kept", async () => {
  const crate = { name: "crate", linearDamping: 2, colliders: [box([1, 1, 1], { scale: 2 })] };
  const file = await jsonFileOf(sceneOf([crate], { joints: [{ type: "revolute", b: "crate", axis: [0, 1, 0] }] }));
  file.nodes[0].extensions.KHR_physics_rigid_bodies.motion.mass = 7;
  file.extensions.KHR_implicit_shapes.shapes[0].box.size = [1, 2, 3];
  file.extensions.KHR_physics_rigid_bodies.physicsJoints[0].limits.pop();
  const { scene, warnings } = await parseGltf(bytesOf(file));
  const [body] = loadScene(scene).bodies;
  expect([body.mass, body.linearDamping, scene.joints[0].type]).toEqual([7, 2, "spherical"]);
  expect([body.colliders[0].shape.halfExtents, body.colliders[0].scale]).toEqual([
    [0.5, 1, 1.5],
    [1, 1, 1],
  ]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining("has changed") }]);
});

test("a joint goes along with bodies that another program has moved", async () => {
  const bodies = ["a", "b"].map((name) => ({ name }));
  const file = await jsonFileOf(
    sceneOf(bodies, { joints: [{ type: "spherical", a: "a", b: "b", anchor: [0, 1, 0] }] }),
  );
  for (const node of [0, 1]) file.nodes[node].translation = [5, 0, 0];
  expect(loadScene((await parseGltf(bytesOf(file))).scene).joints[0].anchor).toEqual([5, 1, 0]);
});

test("a file of version 1 keeps opening, and a later version is refused", async () => {
  const text = readFileSync(new URL("fixtures/version-1.gltf", import.meta.url), "utf8");
  expect((await parseGltf(Buffer.from(text))).scene).toMatchObject({
    gravity: [0, -1.62, 0],
    bodies: [
      { name: "floor", type: "static" },
      { linearDamping: 0.1, colliders: [{ density: 500, scale: 2 }] },
    ],
    joints: [{ type: "revolute", anchor: [0, 2, 0], breakForce: 1e5 }],
    objects: [{ type: "spring" }],
  });
  await expect(parseGltf(Buffer.from(text.replace(/"version": ?1,/, '"version":2,')))).rejects.toThrow(
    "up to version 1",
  );
});

test("a bad scene is refused by name", async () => {
  await expect(encodeGltf(sceneOf([{ ...FLOOR, positon: [0, 0, 0] }]))).rejects.toThrow("bodies[0].positon");
});
