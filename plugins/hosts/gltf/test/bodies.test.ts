import fc from "fast-check";
import { loadScene } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { expect, test } from "vitest";
import { body, DYNAMIC, gltf, near, parse, SPHERE, tetrahedron, turn } from "./files.js";

const QUARTER_Z = turn([0, 0, 1], Math.PI / 2);
const SOLID = { collider: { shape: 0 } };

async function colliderOf(shape, node = {}) {
  const { scene, warnings } = await parse(
    gltf([body(SOLID, { name: "Thing", ...node })], { shapes: [shape], ...tetrahedron() }),
  );
  loadScene(scene);
  return { ...scene.bodies[0]?.colliders[0], warnings };
}

test("a collider belongs to the nearest motion above it, and names are made unique", async () => {
  const { scene, warnings } = await parse(
    gltf([
      { children: [1, 4], translation: [1, 0, 0], rotation: QUARTER_Z, scale: [2, 2, 2] },
      body({ motion: { ...DYNAMIC, linearVelocity: [3, 0, 0] } }, { name: "A", children: [2], translation: [1, 0, 0] }),
      body(SOLID, { children: [3], translation: [0, 1, 0] }),
      body({ motion: { type: "kinematic" }, ...SOLID }, { name: "A" }),
      body(SOLID),
    ]),
  );
  expect(warnings).toEqual([]);
  expect(scene.bodies).toMatchObject([
    {
      name: "A",
      type: "dynamic",
      position: near([1, 2, 0]),
      velocity: near([0, 3, 0]),
      colliders: [{ position: near([0, 2, 0]) }],
    },
    { name: "A (body 3)", type: "kinematic", position: near([-1, 2, 0]), colliders: [{ shape: { radius: 1 } }] },
    { name: "node 4", type: "static", position: [1, 0, 0] },
  ]);
  expect(loadScene(scene).body("A").mass).toBe(1);
});

test("scale moves the centre of mass, and leaves mass and inertia alone", async () => {
  const motion = {
    ...DYNAMIC,
    mass: 5,
    centerOfMass: [1, 0, 0],
    inertiaDiagonal: [2, 3, 4],
    inertiaOrientation: QUARTER_Z,
    gravityFactor: -1,
  };
  const { scene } = await parse(gltf([body({ motion }, { scale: [3, 3, 3] })]));
  const [loaded] = loadScene(scene).bodies;
  expect([loaded.mass, loaded.gravityScale]).toEqual([5, -1]);
  expect([loaded.centerOfMass, loaded.inertia]).toEqual([near([3, 0, 0]), near([3, 2, 4, 0, 0, 0])]);
});

test.each([
  [{ type: "box" }, [1, -2, 3], { type: "box", halfExtents: [0.5, 1, 1.5] }],
  [{ type: "capsule" }, [2, 2, 2], { type: "capsule", radius: 1, halfHeight: 1 }],
  [
    { type: "capsule", capsule: { radius: 0.25, height: 2 } },
    [1, 1, 1],
    { type: "capsule", radius: 0.25, halfHeight: 0.75 },
  ],
  [{ type: "capsule", capsule: { radius: 1, height: 2 } }, [1, 1, 1], { type: "sphere", radius: 1 }],
  [{ type: "cylinder" }, [2, 3, 2], { type: "cylinder", radius: 1, halfHeight: 3 }],
  [{ type: "cylinder", cylinder: { radiusTop: 0 } }, [1, -1, 1], { type: "cone", radius: 0.5, halfHeight: 1 }],
])("%j under the scale %j is exact", async (shape, scale, expected) => {
  expect(await colliderOf(shape, { scale })).toMatchObject({ shape: expected, rotation: [0, 0, 0, 1], warnings: [] });
});

test("a cone with its tip down is turned over", async () => {
  const { rotation } = await colliderOf({ type: "cylinder", cylinder: { radiusBottom: 0 } });
  expect(quat.rotate(rotation, [0, 1, 0])).toEqual(near([0, -1, 0]));
});

test.each([
  [SPHERE, [1, 4, 2], [0.5, 2, 1]],
  [{ type: "capsule", capsule: { radiusTop: 0.25 } }, [1, 1, 1], [0.5, 0.75, 0.5]],
])("%j under the scale %j becomes a hull, with a warning", async (shape, scale, reach) => {
  const collider = await colliderOf(shape, { scale });
  expect([0, 1, 2].map((axis) => Math.max(...collider.shape.points.map((point) => point[axis])))).toEqual(near(reach));
  expect(collider.warnings).toEqual([expect.stringMatching(/^node 0 "Thing": .* hull/)]);
});

test("a mesh lies where its nodes put it, right side out, under any turn, scale, mirror or shear", async () => {
  const angle = fc.integer({ min: -6, max: 6 }).map((twelfths) => (twelfths * Math.PI) / 6);
  const factor = fc.constantFrom(1, 2, -1, -0.5);
  const transform = fc.record({
    translation: fc.tuple(factor, factor, factor),
    rotation: fc.tuple(fc.constantFrom([1, 0, 0], [0, 0.6, 0.8]), angle).map(([axis, by]) => turn(axis, by)),
    scale: fc.tuple(factor, factor, factor),
  });
  const stretch = (point, scale = [1, 1, 1]) => point.map((part, axis) => part * scale[axis]);
  const apply = ({ translation, position = translation, rotation, scale }, point) =>
    vec3.add(position, quat.rotate(rotation, stretch(point, scale)));
  const matrixOf = (node) => {
    const columns = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].flatMap((axis) => [...vec3.sub(apply(node, axis), node.translation), 0]);
    return { matrix: [...columns, ...node.translation, 1] };
  };
  const property = fc.asyncProperty(transform, transform, fc.boolean(), async (outer, inner, asMatrix) => {
    const nodes = [
      body({ motion: DYNAMIC }, { ...(asMatrix ? matrixOf(outer) : outer), children: [1] }),
      body(SOLID, inner),
    ];
    const { scene } = await parse(
      gltf(nodes, { shapes: [{ type: "trimesh", trimesh: { mesh: 0 } }], ...tetrahedron() }),
    );
    const [collider] = scene.bodies[0].colliders;
    const cornerAt = (vertex) =>
      apply(scene.bodies[0], apply(collider, vec3.read(collider.shape.vertices, 3 * vertex)));
    [
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].forEach((corner, vertex) => {
      expect(cornerAt(vertex)).toEqual(near(apply(outer, apply(inner, corner))));
    });
    const face = collider.shape.indices.slice(0, 3);
    const [a, b, c, apex] = [...face, 6 - face[0] - face[1] - face[2]].map(cornerAt);
    expect(vec3.dot(vec3.cross(vec3.sub(b, a), vec3.sub(c, a)), vec3.sub(apex, a))).toBeLessThan(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a convex shape is the hull of its mesh, or its triangles if it is flat", async () => {
  const convex = { type: "convex", convex: { mesh: 0 } };
  expect(await colliderOf(convex, { scale: [1, 2, 3] })).toMatchObject({ shape: { type: "hull" }, scale: [1, 2, 3] });
  expect(await colliderOf(convex, { scale: [1, 1, 0] })).toMatchObject({
    shape: { type: "mesh" },
    warnings: [expect.stringContaining("no hull")],
  });
});

test("materials carry over, with their defaults", async () => {
  const physicsMaterials = [{ dynamicFriction: 0.2, restitution: 1.5, restitutionCombine: "minimum" }];
  const { scene, warnings } = await parse(
    gltf([body({ collider: { shape: 0, physicsMaterial: 0 } })], { physicsMaterials }),
  );
  const { friction, staticFriction, restitution, frictionCombine, restitutionCombine } =
    loadScene(scene).bodies[0].colliders[0];
  expect([friction, staticFriction, restitution, frictionCombine, restitutionCombine]).toEqual([
    0.2,
    0.6,
    1,
    "average",
    "minimum",
  ]);
  expect(warnings).toEqual(["node 0: its restitution of 1.5 is lowered to 1"]);
});

test("groups and masks accept exactly the pairs that the filters do", async () => {
  const systems = fc.subarray(["a", "b", "c", "d", "e"]);
  const filter = fc.oneof(
    fc.record({ collisionSystems: systems }),
    fc.record({ collisionSystems: systems, collideWithSystems: systems }),
    fc.record({ collisionSystems: systems, notCollideWithSystems: systems }),
  );
  const accepts = ({ collideWithSystems: only, notCollideWithSystems: never = [] }, { collisionSystems: own }) =>
    own.length === 0 ||
    (only ? own.some((system) => only.includes(system)) : !own.some((system) => never.includes(system)));
  const property = fc.asyncProperty(fc.array(filter, { maxLength: 40, size: "max" }), async (collisionFilters) => {
    const nodes = collisionFilters.map((_, collisionFilter) => body({ collider: { shape: 0, collisionFilter } }));
    const colliders = (await parse(gltf(nodes, { collisionFilters }))).scene.bodies.flatMap((each) => each.colliders);
    expect(colliders.map((a) => colliders.map((b) => (a.mask & b.group) !== 0))).toEqual(
      collisionFilters.map((a) => collisionFilters.map((b) => accepts(a, b))),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a compound trigger is one body, which senses what falls through it", async () => {
  const { scene } = await parse(
    gltf([
      body({ trigger: { nodes: [1] } }, { name: "Zone", children: [1, 2] }),
      body({ trigger: { shape: 0 } }),
      body({ trigger: { shape: 0 } }, { name: "Apart", translation: [0, -2, 0] }),
      body({ motion: DYNAMIC, ...SOLID }, { translation: [0, 2, 0] }),
    ]),
  );
  const world = loadScene(scene);
  const entered = [];
  world.on("triggerEnter", ({ a }) => entered.push(a.name));
  for (let step = 0; step < 90; step++) world.step();
  expect(entered).toEqual(["Zone", "Apart"]);
});

test.each([
  ["an unknown shape", gltf([body(SOLID)], { shapes: [{ type: "torus" }] }), 'unknown type "torus"'],
  ["a flat box", gltf([body(SOLID, { scale: [1, 0, 1] })], { shapes: [{ type: "box" }] }), "its box is left out"],
  ["an older form of body", gltf([body({ type: "rigid" })]), 'the key "type"'],
  ["another dialect", gltf([{ extensions: { MSFT_rigid_bodies: {} } }]), "MSFT_rigid_bodies"],
  ["an animation", gltf([body(SOLID)], { animations: [{ channels: [{ target: { node: 0 } }] }] }), "animation"],
])("%s gives a warning that names the node", async (_, file, message) => {
  expect((await parse(file)).warnings[0]).toMatch(new RegExp(`^node 0: .*${message}`));
});
