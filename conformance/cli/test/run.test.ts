import { listPlugins, loadScene, presets } from "trunnion";
import { expect, test } from "vitest";
import { userFolder } from "./command.js";

const { write, trunnion } = userFolder();
const json = (...args) => JSON.parse(trunnion(...args, "--json").stdout);

const ball = { name: "ball", colliders: [{ shape: { type: "sphere", radius: 0.5 } }] };
const fall = { version: 1, gravity: [0, -10, 0], bodies: [ball] };
write("fall.json", fall);

test("run gives what the API gives", () => {
  const result = json("run", "fall.json", "--seconds", "2", "--integrator", "rk4", "--dt", "1/100");
  const world = loadScene(fall, { integrator: "rk4", dt: 0.01 });
  for (let step = 0; step < 200; step++) world.step();
  expect(result).toMatchObject({ steps: 200, time: world.time, hash: world.hash(), config: world.config });
  expect(result.bodies).toMatchObject([{ name: "ball", type: "dynamic", rotation: [0, 0, 0, 1], sleeping: false }]);
  expect(result.bodies[0].position[1]).toBeCloseTo(-20, 9);
  expect(result.bodies[0].velocity[1]).toBeCloseTo(-20, 9);
});

test("--set reaches settings, the options of a slot and the fields of objects", () => {
  const spring = { type: "spring", b: "ball", anchorA: [0, 1, 0], anchorB: [0, 0, 0], stiffness: 1 };
  const config = { solver: "impulses", substeps: 3 };
  write("spring.json", { ...fall, config, bodies: [{ ...ball, mass: 1 }], objects: [spring] });
  const sets = ["solver.iterations=7", "spring.stiffness=100", "spring.damping=20", "gravity=[0,-20,0]", "sleep=false"];
  const result = json("run", "spring.json", ...sets.flatMap((set) => ["--set", set]));
  expect(result.config).toMatchObject({ solver: { use: "impulses", iterations: 7 }, substeps: 3, sleep: false });
  expect(result.bodies[0].position[1]).toBeCloseTo(-0.2, 4);
});

test("--plugin takes a file, a folder and a package of the user's", () => {
  const plugin = (name) => `export default {
    slot: "integrator", name: "${name}", apiVersion: 1,
    useFactory: () => ({ advance({ position }, h) { position[1] += h; } }),
  };`;
  write("file.mjs", plugin("from-file"));
  write("folder/package.json", { name: "some-folder", type: "module", exports: "./lib/main.js" });
  write("folder/lib/main.js", plugin("from-folder"));
  write("node_modules/riser/package.json", { name: "riser", type: "module", exports: { import: "./main.js" } });
  write("node_modules/riser/main.js", plugin("from-package"));
  const flags = ["--plugin", "file.mjs", "--plugin", "./folder", "--plugin", "riser"];
  const { bodies } = json("run", "fall.json", "--seconds", "1", "--integrator", "from-package", ...flags);
  expect(bodies[0].position[1]).toBeCloseTo(1, 9);
  const names = json("list", ...flags).plugins.map(({ name }) => name);
  expect(names.filter((name) => name.startsWith("from-"))).toEqual(["from-file", "from-folder", "from-package"]);
});

test("run reads glTF, and keeps its warnings out of the JSON", () => {
  const extensions = { OMI_physics_body: { motion: { type: "dynamic" } }, OMI_physics_gravity: {} };
  write("body.gltf", { asset: { version: "2.0" }, nodes: [{ name: "Rock", extensions }] });
  const { stdout, stderr } = trunnion("run", "body.gltf", "--steps", "1", "--json");
  expect(JSON.parse(stdout).bodies).toMatchObject([{ name: "Rock" }]);
  expect(stderr).toMatch(/^warning: body.gltf: node 0 "Rock": the extension OMI_physics_gravity/);
});

test("a run that diverges exits with 1, and a name cannot command the terminal", () => {
  write("away.json", {
    ...fall,
    bodies: [{ ...ball, name: "\x1b[2J\n\u202e", position: [9.99e6, 0, 0], velocity: [9e4, 0, 0] }],
  });
  const { status, stdout, stderr } = trunnion("run", "away.json", "--seconds", "1");
  expect(status).toBe(1);
  expect(stderr).toContain("body \\u001b[2J\\u000a\\u202e diverged");
  expect(stdout).toMatch(/\\u001b\[2J\\u000a\\u202e .* diverged/);
});

test("list gives the plugins, presets and examples", () => {
  const listing = json("list");
  expect(listing.plugins).toHaveLength(listPlugins().length);
  expect(listing.presets.map(({ name }) => name)).toEqual(Object.keys(presets));
  const { stdout } = trunnion("list");
  for (const { name } of [...listing.plugins, ...listing.examples]) expect(stdout).toContain(` ${name} `);
});

test("--help names the config flags", () => {
  const { status, stdout } = trunnion("run", "--help");
  expect(status).toBe(0);
  expect(stdout).toContain("--broad-phase");
});

write("bad.json", { version: 1, bodies: [{ colliders: [{ shape: { type: "sphere", radius: -1 } }] }] });
write("empty.mjs", "export const x = 1;");

test.each([
  ["run pyramd", 'did you mean "pyramid"'],
  ["run bad.json", "bodies[0].colliders[0].shape.radius"],
  ["run drop --solver impulse", 'did you mean "impulses"'],
  ["run drop --steps 1.5", "--steps: expected a whole number"],
  ["run drop --steps 1 --seconds 1", "cannot be used with"],
  ["run drop --solvr impulses", "Did you mean --solver"],
  ["run drop --set solvr.iterations=2", 'did you mean "solver"'],
  ["run drop --plugin empty.mjs", "default export must be a plugin"],
])("`%s` is refused in one line", (command, message) => {
  const { status, stdout, stderr } = trunnion(...command.split(" "));
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(message);
});
