import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { userFolder } from "./command.js";

// `.ci/packaging` installs every template and puts it through the suite.

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const { write, trunnion } = userFolder();
const folder = dirname(dirname(write("node_modules/.keep", "")));
symlinkSync(ROOT, join(folder, "node_modules/trunnion"), "junction");
symlinkSync(join(ROOT, "node_modules/valibot"), join(folder, "node_modules/valibot"), "junction");

test("the six plugins that it writes run one world together", () => {
  const slots = ["integrator", "broadPhase", "narrow-phase", "solver", "query", "system"];
  const flags = slots.flatMap((slot) => {
    const made = JSON.parse(trunnion("new", slot, `plugins/My ${slot}`, "--json").stdout);
    expect(readdirSync(made.directory).sort()).toEqual(made.files.sort());
    const flag = `--${made.slot.replace("Phase", "-phase")}`;
    return ["--plugin", made.directory, ...(slot === "system" ? [] : [flag, made.name])];
  });
  const colliders = [{ shape: { type: "sphere", radius: 0.5 } }];
  const scene = write("scene.json", {
    version: 1,
    gravity: [0, -10, 0],
    bodies: [
      { type: "static", colliders },
      { name: "resting", position: [0, 1, 0], colliders },
      { name: "rocket", position: [5, 0, 0], mass: 2 },
    ],
    objects: [{ type: "my-system", body: "rocket", thrust: [0, 60, 0], fuel: 0.26 }],
  });
  const { bodies, config } = JSON.parse(trunnion("run", scene, "--seconds", "0.5", "--json", ...flags).stdout);
  expect(config.broadPhase.use).toBe("my-broadphase");
  expect(bodies[1].position[1]).toBeCloseTo(1, 2);
  expect(bodies[2].velocity[1]).toBeCloseTo(30 * 0.26 - 10 * 0.5, 9);
});

test("it overwrites nothing, and then writes nothing", () => {
  const mine = write("taken/README.md", "mine");
  const { status, stderr } = trunnion("new", "query", "taken");
  expect([status, stderr]).toEqual([2, expect.stringContaining("already has README.md")]);
  expect([readdirSync(dirname(mine)), readFileSync(mine, "utf8")]).toEqual([["README.md"], "mine"]);
});

test.each([
  [["solvr", "bad"], /SLOT.*"solvr".*"solver"/],
  [["solver", "bad", "--name", 'a"b'], /--name/],
  [["solver", "node_modules/.keep/bad"], /not a directory/],
])("it refuses %j", (args, message) => {
  const { status, stderr } = trunnion("new", ...args);
  expect([status, stderr, existsSync(join(folder, "bad"))]).toEqual([2, expect.stringMatching(message), false]);
});
