import fc from "fast-check";
import { createWorld, loadScene } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { createBaker, parseGltf } from "trunnion/gltf";
import { expect, test } from "vitest";
import { accessorsOf, bytesOf, CORNERS, FACES, khr, khrFile, near, SHAPED, turn } from "./files.js";
import { expectValid, jsonOf, play } from "./player.js";

const CUBE = { shape: { type: "box", halfExtents: [0.5, 0.5, 0.5] } };
const POINT = [0.3, 0.5, 0.7];
const placeOn = ({ position, rotation }, point = POINT) => vec3.add(position, quat.rotate(rotation, point));

/** Records some steps, and what `look` sees before the first and after each. */
async function bake(world, steps, look = (_step) => {}, options = {}) {
  const baker = await createBaker(options);
  const seen = [];
  for (let step = 0; step <= steps; step++) {
    if (step > 0) world.step();
    seen.push(look(step));
    baker.record(world);
  }
  return { seen, ...(await baker.finish()) };
}

async function loadFile(file, options = {}) {
  const input = await parseGltf(bytesOf(file), { animated: true, ...options });
  const world = loadScene(input.scene);
  input.animate(world);
  return { input, world };
}

test("a player shows each body where the world had it, and a body at rest costs no keys", async () => {
  const world = createWorld();
  world.addBody({ name: "floor", type: "static", colliders: [{ shape: { type: "plane" } }] });
  const die = world.addBody({ name: "die", position: [0, 1, 0], angularVelocity: [9, 0, 2], colliders: [CUBE] });
  const baked = await bake(world, 600, () => placeOn(die));
  const player = await play(baked);
  for (const step of [0, 1, 17, 60, 300, 600]) {
    player.seek(step / 60);
    expect(player.place("die", POINT)).toEqual(near(baked.seen[step], 5));
  }
  const { animations, accessors } = jsonOf(baked.bytes);
  expect(animations[0].channels.length).toBe(2);
  expect(accessors[animations[0].samplers[0].input].count).toBeLessThan(300);
});

test("bodies and colliders are seen only while they are there, and in the shape that they have", async () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const whole = world.addBody({ name: "whole", colliders: [CUBE, { ...CUBE, position: [1, 0, 0] }] });
  const edits = [
    () => {},
    () => whole.removeCollider(whole.colliders[1]),
    () => world.addBody({ name: "chip", position: [5, 0, 0], colliders: [CUBE] }),
    () => Object.assign(whole.colliders[0], { scale: 4 }),
    () => world.removeBody(whole),
  ];
  const player = await play(await bake(world, 4, (step) => edits[step]()));
  const reaches = edits.map((_, step) => {
    player.seek(step / 60);
    return ["whole", "chip"].map((name) => Math.max(0, ...player.vertices(name)));
  });
  expect(reaches).toEqual([
    [1.5, 0],
    [0.5, 0],
    [0.5, 5.5],
    [2, 5.5],
    [0, 5.5],
  ]);
});

test.each([0, 1e5])("cloth at x = %d deforms as it did, through more frames than one mesh holds", async (x) => {
  const world = createWorld();
  const vertices = [x, 0, 0, x + 1, 0, 0, x, 0, 1, x + 1, 0, 1];
  const flag = world.addObject({ type: "cloth", name: "flag", vertices, indices: [0, 2, 1, 1, 2, 3], pinned: [0, 1] });
  const baked = await bake(world, 520, () => [...flag.positions]);
  const player = await play(baked);
  for (const step of [0, 20, 511, 512, 520]) {
    player.seek(step / 60);
    expect(player.vertices("flag")).toEqual(near(baked.seen[step], 4));
  }
});

test("a drawing may gain and lose vertices", async () => {
  const counts = [0, 1, 3, 3, 0, 2];
  const verticesAt = (frame) => Float64Array.from({ length: 3 * counts[frame] }, (_, at) => at + frame);
  let frame = 0;
  const drawing = () => ({ kind: "points", vertices: verticesAt(frame), color: Array(counts[frame]).fill(0xff8000) });
  const objects = [{ id: 1, type: "sparks", name: "sparks", draw: () => [drawing()] }];
  const baker = await createBaker();
  for (; frame < counts.length; frame++) baker.record({ time: 7 + frame / 24, bodies: [], objects });
  const player = await play(await baker.finish());
  for (const shown of counts.keys()) {
    player.seek(shown / 24);
    expect(player.vertices("sparks")).toEqual([...verticesAt(shown)]);
  }
});

test("a body's node moves as the body does, under any parent that does not shear it", async () => {
  const factor = fc.constantFrom(1, -1, 2);
  const rotation = fc.integer({ min: -3, max: 3 }).map((angle) => turn([0, 0.6, 0.8], angle));
  const property = fc.asyncProperty(
    fc.tuple(factor, factor, factor),
    rotation,
    rotation,
    fc.boolean(),
    async (scale, outer, inner, falls) => {
      const isEven = new Set(scale.map(Math.abs)).size === 1;
      const parent = { translation: [1, 2, 3], rotation: outer, scale, children: [1] };
      const child = { name: "child", translation: [2, 0, 1], rotation: isEven ? inner : undefined, scale: [1, -2, 3] };
      const nodes = [
        falls ? khr({ motion: { angularVelocity: [0, 5, 1] } }, parent) : parent,
        khr({ motion: { angularVelocity: [7, 2, 0] } }, child),
      ];
      const { input, world } = await loadFile(khrFile(nodes));
      const body = world.body("child");
      const through = ({ translation, rotation = [0, 0, 0, 1], scale }, point) =>
        placeOn(
          { position: translation, rotation },
          point.map((part, axis) => part * scale[axis]),
        );
      const inBody = quat.unrotate(body.rotation, vec3.sub(through(parent, through(child, POINT)), body.position));
      const baked = await bake(world, 10, () => placeOn(body, inBody), { input });
      const player = await play(baked);
      player.seek(10 / 60);
      expect([player.place("child", POINT), baked.warnings]).toEqual([near(baked.seen[10], 4), []]);
      expect(jsonOf(baked.bytes).nodes[0].children).toEqual(isEven ? [1] : undefined);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test.each([
  ["LINEAR", [0, 0, 0, 1, ...turn([0, 0.6, 0.8], 2.5).map((part) => -part)]],
  ["STEP", [0, 0, 0, 1, ...turn([0, 0, 1], 1)]],
  ["CUBICSPLINE", [0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 2, 0, 0, ...turn([0, 0, 1], 1), 0, 0, 0, 0]],
])(
  "a collider follows a %s animation as a player shows it, beside a body that it carries no further",
  async (interpolation, keys) => {
    const nodes = [
      { children: [1, 2] },
      khr(SHAPED, { name: "paddle", translation: [3, 0, 0] }),
      khr({ motion: {} }, { name: "stone", matrix: [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 9, 0, 1] }),
    ];
    const channels = [{ sampler: 0, target: { node: 0, path: "rotation" } }];
    const animations = [{ channels, samplers: [{ input: 0, output: 1, interpolation }] }];
    const { input, world } = await loadFile(
      khrFile(nodes, { animations, ...accessorsOf(["SCALAR", [0, 0.41]], ["VEC4", keys]) }),
    );
    const baked = await bake(world, 30, () => [placeOn(world.body("paddle")), world.body("stone").position], { input });
    const player = await play(baked);
    for (const step of [5, 20, 30]) {
      player.seek(step / 60);
      expect([player.place("paddle", POINT), player.place("stone")]).toEqual(
        baked.seen[step].map((point) => near(point, 4)),
      );
    }
  },
);

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

const PAINTED = {
  ...khrFile([khr({ motion: {}, ...SHAPED }, { mesh: 0, extras: { note: "mine" } })]),
  meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
  materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions: { X_gloss: { level: 3 } } }],
  textures: [{ source: 0 }],
  images: [{ uri: "maps/wood%20grain.png" }],
  extensionsUsed: ["KHR_implicit_shapes", "KHR_physics_rigid_bodies", "X_gloss"],
  ...accessorsOf(["VEC3", CORNERS.slice(0, 9)], ["VEC2", [0, 0, 1, 0, 0, 1]]),
};

test.each(["glb", "gltf"])(
  "a .%s file keeps the input's meshes, materials and images, and drops its physics",
  async (format) => {
    const { input, world } = await loadFile(PAINTED, {
      readBuffer: (path) => ({ "maps/wood grain.png": PIXEL })[path],
    });
    const { bytes } = await bake(world, 3, undefined, { input, format });
    await expectValid(bytes);
    const json = format === "glb" ? jsonOf(bytes) : JSON.parse(Buffer.from(bytes).toString());
    const { meshes, materials, textures } = PAINTED;
    expect(json).toMatchObject({
      meshes,
      materials,
      textures,
      extensionsUsed: ["X_gloss"],
      images: [{ mimeType: "image/png" }],
    });
    expect([json.nodes, json.extensionsRequired]).toEqual([[{ mesh: 0, extras: { note: "mine" } }], undefined]);
    const data = format === "glb" ? Buffer.from(bytes) : Buffer.from(json.buffers[0].uri.split(",")[1], "base64");
    expect(data.includes(PIXEL)).toBe(true);
  },
);

test("a broken body gives way to its chunks, which go where the world has them", async () => {
  const world = createWorld();
  world.addBody({ name: "block", angularVelocity: [0, 9, 0], colliders: [CUBE] });
  const rubble = world.addObject({ type: "destructible", body: "block", pieces: 5 });
  const look = (step) => {
    if (step === 3) rubble.damage([0, 0, 0], 100);
    return rubble.chunks.map((chunk) => placeOn(chunk, chunk.mesh.positions.subarray(3 * chunk.mesh.indices[0])));
  };
  const baked = await bake(world, 20, look);
  const player = await play(baked);
  player.seek(2 / 60);
  expect([player.vertices("block").length, player.vertices("block pieces").length]).toEqual([24, 0]);
  player.seek(20 / 60);
  expect([rubble.bodies.length, player.vertices("block")]).toEqual([5, []]);
  expect(baked.seen[20].map((_, piece) => player.vertices(`block piece ${piece}`).slice(0, 3))).toEqual(
    baked.seen[20].map((corner) => near(corner, 5)),
  );
  expect(jsonOf(baked.bytes).nodes.length).toBe(7);
});

test("the chunks of a body from a file keep its material, and its texture in place", async () => {
  const corners = FACES.map((corner) => CORNERS.slice(3 * corner, 3 * corner + 3));
  const mapOf = ([x, y, z]) => [x + 2 * y, y - z];
  const objects = [{ type: "destructible", body: "rock", pieces: 4 }];
  const rock = khr(
    { motion: { gravityFactor: 0 }, collider: { geometry: { mesh: 0, convexHull: true } } },
    { name: "rock", mesh: 0, scale: [2, 2, 2] },
  );
  const file = khrFile([rock], {
    scenes: [{ nodes: [0], extras: { trunnion: { objects } } }],
    meshes: PAINTED.meshes,
    materials: [{ name: "Granite" }],
    ...accessorsOf(["VEC3", corners.flat()], ["VEC2", corners.flatMap(mapOf)]),
  });
  const { input, world } = await loadFile(file);
  const player = await play(
    await bake(world, 1, (step) => step === 1 && world.objects[0].damage([0, 0, 0], 100), { input }),
  );
  player.seek(1 / 60);
  const outer = [];
  player.node("rock pieces").traverse((part) => part.material?.name === "Granite" && outer.push(part));
  expect([outer.length, player.vertices("rock")]).toEqual([4, []]);
  for (const part of outer) {
    const points = player.vertices(part.name).map((coordinate) => coordinate / 2);
    const wanted = points.flatMap((_, at) => (at % 3 === 0 ? mapOf(points.slice(at)) : []));
    expect([...part.geometry.attributes.uv.array]).toEqual(near(wanted, 4));
  }
});

test("a body's node outlasts the body of its parent", async () => {
  const nodes = [khr({ motion: {} }, { name: "cart", children: [1] }), khr({ motion: {} }, { name: "load" })];
  const { input, world } = await loadFile(khrFile(nodes));
  const look = (step) => step === 2 && world.removeBody("cart");
  const player = await play(await bake(world, 9, look, { input }));
  player.seek(9 / 60);
  expect([player.node("cart").scale.x, player.place("load", POINT)]).toEqual([0, near(placeOn(world.body("load")), 5)]);
});

test("a baker refuses what it cannot record", async () => {
  const baker = await createBaker();
  await expect(baker.finish()).rejects.toThrow("no frame");
  baker.record(createWorld());
  expect(() => baker.record(createWorld())).toThrow("time: 0 is not later");
  expect((await baker.finish()).warnings).toMatchObject([{ message: expect.stringContaining("nothing moves") }]);
  expect(() => baker.record(createWorld())).toThrow("has finished");
  await expect(createBaker({ input: { scene: { version: 1 } } })).rejects.toThrow("input: expected");
});

test("animations become the fewest keyframes, in the frame of the dynamic body that carries them", async () => {
  const nodes = [
    khr({ motion: {} }, { name: "cart", translation: [5, 0, 0], children: [1] }),
    khr({ motion: { isKinematic: true } }, { name: "lift" }),
  ];
  const file = khrFile(nodes, {
    animations: [
      { channels: [{ sampler: 0, target: { node: 1, path: "translation" } }], samplers: [{ input: 0, output: 1 }] },
    ],
    ...accessorsOf(["SCALAR", [0.5, 1, 2]], ["VEC3", [0, 1, 0, 0, 3, 0, 0, 3, 0]]),
  });
  const position = [
    [0, 1],
    [5, 1],
    [10, 3],
  ].map(([frame, y]) => ({ frame, value: [0, y, 0] }));
  expect([...(await loadFile(file)).input.keyframes(10)]).toEqual([
    ["lift", { parent: "cart", keys: { position, rotation: [{ frame: 0, value: [0, 0, 0, 1] }] } }],
  ]);
});
