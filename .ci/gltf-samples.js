// Checks the built package against real files: every glTF file in the folder given, by its expected.json.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { loadScene, presets } from "trunnion";
import { quat, vec3 } from "trunnion/core";
import { createBaker, encodeGltf, parseGltf, readGltf } from "trunnion/gltf";

const folder = process.argv[2];
// It also lists files that may not be copied, and so are not there.
const { files: facts } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
const samples = readdirSync(folder, { recursive: true })
  .filter((path) => /\.(gltf|glb)$/.test(path))
  .map((path) => facts.find(({ file }) => file === path) ?? assert.fail(`expected.json does not list ${path}`));
assert.ok(samples.length > 0, "the folder has no glTF file");

function tally(kinds) {
  const counts = {};
  for (const kind of kinds) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

const distance = (a, b) => vec3.length(vec3.sub(a, b));
const solidsOf = (body) => body.colliders.filter(({ trigger }) => !trigger);

function factsOf({ bodies, joints }) {
  const ofType = (type) => bodies.filter((body) => body.type === type);
  const shapes = bodies.flatMap(solidsOf).map(({ shape }) => shape);
  const triggers = bodies.flatMap((body) => body.colliders.filter(({ trigger }) => trigger));
  // A compound trigger is a body at a node of its own, with triggers from other nodes.
  const isCompound = (body) =>
    body.colliders.some(({ trigger, extras }) => trigger && extras.node !== body.extras.node);
  return {
    dynamic: ofType("dynamic").length,
    kinematic: ofType("kinematic").length,
    colliders: tally(shapes.map(({ type }) => type)),
    staticColliders: ofType("static").flatMap(solidsOf).length,
    meshTriangles: shapes.reduce((sum, { indices = [] }) => sum + indices.length / 3, 0),
    // Where no one type holds all that a node's joint says, further joints follow the first.
    joints: tally(
      joints.filter(({ extras }, at) => extras.node !== joints[at - 1]?.extras.node).map(({ type }) => type),
    ),
    drives: joints
      .flatMap(({ linear = [], angular = [], ...joint }) => [joint, ...linear, ...angular])
      .filter(({ motor }) => motor).length,
    triggers: tally(triggers.map(({ shape }) => shape.type)),
    compoundTriggers: bodies.filter(isCompound).length,
  };
}

async function assertValid({ bytes }) {
  const { issues } = await validator.validateBytes(bytes);
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity === 0),
    [],
  );
}

function hashAfter(scene, steps) {
  const world = loadScene(scene);
  for (let step = 0; step < steps; step++) world.step();
  return world.hash();
}

for (const sample of samples) {
  test(`${sample.file} loads as expected, and bakes`, async () => {
    const input = await readGltf(join(folder, sample.file));
    for (const [fact, value] of Object.entries(factsOf(input.scene))) assert.deepEqual(value, sample[fact], fact);
    const world = loadScene(input.scene);
    for (const { node, name, type, colliders, mass, ...vectors } of sample.bodies) {
      const body = world.bodies.find(({ extras }) => extras.node === node);
      assert.deepEqual([body.name, body.type, body.colliders.length], [name ?? `node ${node}`, type, colliders]);
      if (mass !== undefined || sample.dialect === "OMI") assert.equal(body.mass, mass ?? 1);
      for (const [field, vector] of Object.entries(vectors)) {
        assert.ok(distance(body[field], vector) < 1e-4, `the ${field} of ${body.name} is ${body[field]}`);
      }
    }
    world.on("diverged", ({ body }) => assert.fail(`${body.name} diverged`));
    const baker = await createBaker({ input });
    for (let step = 0; step < 120; step++) {
      baker.record(world);
      world.step();
    }
    await assertValid(await baker.finish());
  });

  test(`${sample.file} simulates the same once it has been written and read again`, async () => {
    const { scene } = await readGltf(join(folder, sample.file));
    const written = await encodeGltf(scene);
    await assertValid(written);
    assert.equal(hashAfter((await parseGltf(written.bytes)).scene, 120), hashAfter(scene, 120));
  });
}

test("the five balls land on the floor of the pit", () => {
  const command = [".dist/cli.js", "run", join(folder, "omi/ball_pit.gltf"), "--seconds", "1.5", "--json"];
  const balls = JSON.parse(execFileSync(process.execPath, command)).bodies.filter(({ type }) => type === "dynamic");
  assert.equal(balls.length, 5);
  // Half the floor's thickness and a ball's radius.
  for (const { name, position } of balls) assert.ok(Math.abs(position[1] - 0.55) < 0.02, `${name} is at ${position}`);
});

for (const preset of Object.keys(presets)) {
  test(`the pendulums swing with their hinges together under ${preset}`, async (context) => {
    const { scene } = await readGltf(join(folder, "omi/pendulum_balls.gltf"));
    const world = loadScene(scene, { preset });
    const anchorOf = (name, frame) => {
      const { position, rotation } = world.body(name);
      return vec3.add(position, quat.rotate(rotation, frame.position));
    };
    let [gap, speed] = [0, 0];
    for (let step = 0; step < 600; step++) {
      world.step();
      gap = Math.max(
        gap,
        ...scene.joints.map(({ a, b, frameA, frameB }) => distance(anchorOf(a, frameA), anchorOf(b, frameB))),
      );
      speed = Math.max(speed, vec3.length(world.body("Ball3").velocity));
    }
    context.diagnostic(`the widest gap is ${(1000 * gap).toFixed(2)} mm`);
    assert.ok(gap < 0.01, `a hinge opened by ${gap} m`);
    assert.ok(speed > 3, `the highest ball reached only ${speed} m/s`);
  });
}
