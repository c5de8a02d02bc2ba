import { loadScene } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { parseGltf } from "trunnion/gltf";
import { expect, test } from "vitest";
import {
  accessorsOf,
  bytesOf,
  CORNERS,
  khr,
  khrFile,
  near,
  parse,
  run,
  SHAPED,
  SPHERE,
  tetrahedron,
  turn,
} from "./files.js";

const BOX = { type: "box" };
const BALL = { linearAxes: [0, 1, 2], min: 0, max: 0 };
const firstCollider = ({ scene }) => scene.bodies[0].colliders[0];

async function worldOf(nodes, rest?, config = {}) {
  const { scene, warnings } = await parse(khrFile(nodes, rest));
  expect(warnings).toEqual([]);
  return loadScene(scene, { sleep: false, ...config });
}

test("shapes have the defaults of their draft", async () => {
  const shapes = [{ type: "capsule" }];
  const file = khrFile([khr(SHAPED)], { shapes });
  const { KHR_implicit_shapes: _, ...extensions } = file.extensions;
  expect(firstCollider(await parse(file)).shape).toEqual({ type: "capsule", radius: 0.25, halfHeight: 0.25 });
  const draft = await parse({ ...file, extensions, shapes });
  expect(firstCollider(draft).shape).toEqual({ type: "capsule", radius: 0.5, halfHeight: 0.5 });
  const older = { ...file, nodes: [khr({ collider: { shape: 0 } })], extensions: { KHR_collision_shapes: { shapes } } };
  expect(firstCollider(await parse(older)).shape.type).toBe("capsule");
});

test.each([
  [{}, 50, 0.5],
  [{ sizeX: 2, sizeZ: 2 }, 1.9, 0.5],
  [{ sizeX: 2, sizeZ: 2, doubleSided: true }, 1.9, 0.5],
  [{ sizeX: 2, sizeZ: 2 }, 2.6, 1 - 9.81 / 2],
])("after 1 s over the plane %j, twice as wide, a ball at x = %d is at %d m", async (plane, x, height) => {
  const ball = khr({ motion: {}, collider: { geometry: { shape: 1 } } }, { translation: [x, 1, 0] });
  const world = await worldOf([khr(SHAPED, { scale: [2, 1, 1] }), ball], {
    shapes: [{ type: "plane", plane }, SPHERE],
  });
  expect(run(world, 60).bodies[1].position[1]).toBeCloseTo(height, 1);
});

test("velocities are in the node's axes, and an absent mass comes from the colliders", async () => {
  const motion = { linearVelocity: [1, 0, 0], angularVelocity: [0, 2, 0] };
  const node = { rotation: turn([0, 0, 1], Math.PI / 2), scale: [1, 2, 3] };
  const [body] = (await worldOf([khr({ motion, ...SHAPED }, node)], { shapes: [BOX] })).bodies;
  expect([body.velocity, body.angularVelocity, body.mass]).toEqual([near([0, 1, 0]), near([-2, 0, 0]), 6000]);
});

test.each([0, 0.7])(
  "a wheel of infinite mass, turned by %d, stays put and turns only about its axle",
  async (angle) => {
    const rotation = turn([0, 0.6, 0.8], angle);
    const world = await worldOf([khr({ motion: { mass: 0, inertiaDiagonal: [2, 0, 0] }, ...SHAPED }, { rotation })]);
    const [wheel] = world.bodies;
    wheel.applyImpulse([5, 5, 5]);
    wheel.applyAngularImpulse(quat.rotate(rotation, [4, 3, 3]));
    run(world, 30);
    expect([wheel.position, wheel.angularVelocity]).toEqual([
      near([0, 0, 0]),
      near(quat.rotate(rotation, [2, 0, 0]), 3),
    ]);
  },
);

test("an infinite mass that moves goes on, through gravity and a blow", async () => {
  const world = await worldOf([khr({ motion: { mass: 0, linearVelocity: [1, 0, 0] }, ...SHAPED })]);
  world.bodies[0].applyImpulse([0, 0, 1000]);
  expect(run(world, 60).bodies[0].position).toEqual(near([1, 0, 0], 4));
});

test.each([
  [undefined, undefined, 0.5],
  [undefined, "minimum", 0.2],
  [undefined, "multiply", 0.16],
  ["maximum", "multiply", 0.8],
  ["maximum", "average", 0.5],
])("frictions of 0.2 by %s and 0.8 by %s slow a tile as %d does", async (first, second, friction) => {
  const physicsMaterials = [
    { dynamicFriction: 0.2, frictionCombine: first },
    { dynamicFriction: 0.8, frictionCombine: second },
  ];
  const made = (physicsMaterial) => ({ collider: { ...SHAPED.collider, physicsMaterial } });
  const nodes = [
    khr(made(0), { scale: [40, 1, 40], translation: [0, -0.55, 0] }),
    khr({ motion: { linearVelocity: [6, 0, 0] }, ...made(1) }, { scale: [1, 0.1, 1] }),
  ];
  const world = run(await worldOf(nodes, { shapes: [BOX], physicsMaterials }), 30);
  expect(Math.abs(world.bodies[1].velocity[0] - (6 - (friction * 9.81) / 2))).toBeLessThan(0.03);
});

test("the geometry of a node leaves out its own transform and takes in its descendants", async () => {
  const nodes = [
    khr({ collider: { geometry: { node: 1 } } }),
    { mesh: 0, translation: [9, 9, 9], children: [2] },
    { mesh: 0, translation: [5, 0, 0], scale: [-2, 1, 1] },
  ];
  const { shape } = firstCollider(await parse(khrFile(nodes, { scenes: [{ nodes: [0] }], ...tetrahedron() })));
  expect(shape.vertices).toEqual([...CORNERS, 5, 0, 0, 3, 0, 0, 5, 1, 0, 5, 0, 1]);
  // Two tetrahedra that face outwards, of 1/6 and 2/6 m³.
  expect(loadScene({ version: 1, bodies: [{ colliders: [{ shape }] }] }).bodies[0].mass).toBeCloseTo(500, 6);
});

test("a geometry may name a mesh", async () => {
  const file = khrFile([khr({ collider: { geometry: { mesh: 0, convexHull: true } } })], tetrahedron());
  expect(firstCollider(await parse(file)).shape.points.flat()).toEqual(CORNERS);
});

test("morph weights and then the skin move the vertices", async () => {
  const unmoved = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const file = khrFile(
    [
      khr({ collider: { geometry: { node: 0 } } }, { mesh: 0, skin: 0, weights: [0.5], translation: [0, 0, 7] }),
      {},
      { translation: [10, 0, 0], rotation: turn([0, 0, 1], Math.PI / 2) },
    ],
    {
      meshes: [
        {
          weights: [1],
          primitives: [{ attributes: { POSITION: 0, JOINTS_0: 2, WEIGHTS_0: 3 }, targets: [{ POSITION: 1 }] }],
        },
      ],
      skins: [{ joints: [1, 2], inverseBindMatrices: 4 }],
      ...accessorsOf(
        ["VEC3", CORNERS.slice(0, 9)],
        ["VEC3", [0, 0, 0, 2, 0, 0, 0, 0, 0]],
        ["VEC4", Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0)],
        ["VEC4", [1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0]],
        ["MAT4", [...unmoved, ...unmoved.with(12, -1)]],
      ),
    },
  );
  expect(firstCollider(await parse(file)).shape.vertices).toEqual(near([0, 0, -7, 10, 1, -7, 4.5, 0, -7]));
});

test("a joint below a static collider keeps it from colliding with the other side", async () => {
  const nodes = [
    khr(SHAPED, { name: "Post", children: [1] }),
    khr({ joint: { connectedNode: 2, joint: 0 } }),
    khr({ motion: {}, ...SHAPED }),
  ];
  const world = run(await worldOf(nodes, { physicsJoints: [{ limits: [BALL] }] }), 5);
  expect([world.joints[0].a.name, world.contacts()]).toEqual(["Post", []]);
});

test("a weak spring is kept, and one beside a drive adds to it", async () => {
  const limits = [{ ...BALL, stiffness: 1, damping: 0.2 }];
  const drives = [{ type: "linear", mode: "force", axis: 1, positionTarget: 1, stiffness: 3 }];
  const nodes = [khr({ joint: { connectedNode: 1, joint: 0 } }), khr({ motion: { mass: 0.01 }, ...SHAPED })];
  const world = await worldOf(nodes, { physicsJoints: [{ limits, drives }] }, { gravity: [0, -100, 0] });
  expect(run(world, 120).bodies[0].position).toEqual(near([0, (3 - 1) / 4, 0], 2));
});

test.each([
  ["a plane that moves", [khr({ motion: {}, ...SHAPED })], { shapes: [{ type: "plane" }] }, "10000 m wide"],
  ["a mistyped size", [khr(SHAPED)], { shapes: [{ type: "box", box: { sise: [1, 1, 1] } }] }, '"sise"'],
  ["an extension of a motion", [khr({ motion: { extensions: { X_damping: {} } } })], {}, "X_damping"],
  ["a node outside the scene", [khr(SHAPED), {}], { scenes: [{ nodes: [1] }] }, "default scene"],
  ["a collider without geometry", [khr({ collider: {} })], {}, "geometry"],
])("%s gives a warning that names the node", async (_, nodes, rest, message) => {
  expect((await parse(khrFile(nodes, rest))).warnings[0]).toMatch(new RegExp(`^node 0: .*${message}`));
});

test.each([
  [{ collider: { geometry: { shape: 0, node: 0 } } }, "collider.geometry: expected exactly one"],
  [{ collider: { geometry: { mesh: 2 } } }, "collider.geometry.mesh: refers to entry 2"],
  [{ motion: { mass: -1 } }, "KHR_physics_rigid_bodies.motion.mass"],
])("%j is refused by name", async (parts, message) => {
  await expect(parse(khrFile([khr(parts)]))).rejects.toThrow(message);
});

const PLAIN = {
  asset: { version: "2.0" },
  nodes: [
    { name: "Floor", mesh: 0, scale: [2, 4, 6] },
    { name: "Cart", children: [2, 3] },
    { mesh: 0 },
    { name: "Rock 1", mesh: 0 },
  ],
  ...tetrahedron(),
};

test.each([
  ["mesh", { shape: { type: "mesh" }, scale: [2, 4, 6] }],
  ["hull", { shape: { type: "hull" }, scale: [2, 4, 6] }],
  ["box", { shape: { type: "box", halfExtents: near([1, 2, 3]) }, position: near([1, 2, 3]) }],
])("a model without physics is given a %s for each mesh", async (colliders, floor) => {
  const { scene, warnings } = await parseGltf(bytesOf(PLAIN), { colliders, dynamic: ["Cart", "Rock*"] });
  expect(warnings).toEqual([]);
  expect(scene.bodies).toMatchObject([
    { name: "Floor", type: "static", colliders: [floor] },
    { name: "Cart", type: "dynamic", colliders: [{}] },
    { name: "Rock 1", type: "dynamic", colliders: [{}] },
  ]);
});

test("a mistyped name of a dynamic node is refused, and a file's own physics is kept", async () => {
  await expect(parseGltf(bytesOf(PLAIN), { colliders: "box", dynamic: ["Kart"] })).rejects.toThrow(
    'did you mean "Cart"',
  );
  const own = await parseGltf(bytesOf(khrFile([khr(SHAPED, { mesh: 0 })], tetrahedron())), { colliders: "box" });
  expect([firstCollider(own).shape.type, own.warnings[0].message]).toEqual([
    "sphere",
    expect.stringContaining("its own"),
  ]);
});

test("an animated floor lifts what rests on it", async () => {
  const file = khrFile(
    [
      { children: [1] },
      khr(SHAPED, { name: "Lift", translation: [0, -0.5, 0] }),
      khr({ motion: {}, ...SHAPED }, { name: "Load", translation: [0, 0.5, 0] }),
    ],
    {
      shapes: [BOX],
      animations: [
        { channels: [{ sampler: 0, target: { node: 0, path: "translation" } }], samplers: [{ input: 0, output: 1 }] },
      ],
      ...accessorsOf(["SCALAR", [0, 2]], ["VEC3", [0, 0, 0, 0, 2, 0]]),
    },
  );
  const { scene, warnings, animate } = await parseGltf(bytesOf(file), { animated: true });
  const world = loadScene(scene);
  animate(world);
  run(world, 60);
  expect([warnings, world.body("Lift").position]).toEqual([[], near([0, 0.5, 0])]);
  expect(vec3.length(vec3.sub(world.body("Load").position, [0, 1.5, 0]))).toBeLessThan(0.01);
});
