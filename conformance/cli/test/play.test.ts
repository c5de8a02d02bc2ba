import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { userFolder } from "./command.js";

const CLI = fileURLToPath(new URL("../../../.dist/cli.js", import.meta.url));
const { write, trunnion } = userFolder();
const PLUGIN =
  'export default { slot: "integrator", name: "mine", apiVersion: 1, useFactory: () => ({ advance() {} }) };';

test("serves its own files on loopback, and no others", async () => {
  const scene = write("level.json", { version: 1, bodies: [{ name: "mine" }] });
  const server = spawn(process.execPath, [CLI, "play", scene, "--port", "0", "--json"], { cwd: join(scene, "..") });
  onTestFinished(() => void server.kill());
  const url = new URL(JSON.parse((await once(server.stdout, "data"))[0]).url);
  const statusOf = async (path: string, headers = {}) =>
    (await once(get(url, { path, headers }), "response"))[0].resume().statusCode;
  expect(url.hostname).toBe("127.0.0.1");
  expect(await (await fetch(`${url}setup.json`)).json()).toMatchObject({
    scene: "level.json",
    file: { bodies: [{ name: "mine" }] },
  });
  const paths = ["/", "/main.js", "/level.json", "/../cli.js", "/%2e%2e/cli.js", "/%"];
  expect(await Promise.all(paths.map((path) => statusOf(path)))).toEqual([200, 200, 404, 404, 404, 404]);
  expect(await statusOf("/setup.json", { host: "elsewhere.invalid" })).toBe(403);
  expect(trunnion("play", "--port", url.port)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--port.*in use/),
  });
});

test("writes static files, with the flags and just the modules that a plugin imports", () => {
  write("mine/index.mjs", `import "./parts/a.mjs"; export const later = () => import("trunnion/core"); ${PLUGIN}`);
  write("mine/parts/a.mjs", 'import "../index.mjs";');
  write("mine/unused.mjs", "");
  const flags = ["--plugin", "mine/index.mjs", "--integrator", "mine", "--set", "field.strength=3", "--out", "site"];
  const { folder } = JSON.parse(trunnion("play", "orbit", ...flags, "--json").stdout);
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  expect(JSON.parse(read("setup.json"))).toEqual({
    scene: "orbit",
    choices: { integrator: "mine", "field.strength": 3 },
    plugins: ["plugin-0-index.js"],
  });
  expect(readdirSync(folder).filter((name) => /^(plugin-|index)/.test(name))).toEqual([
    "index.html",
    "plugin-0-index.js",
    "plugin-1-a.js",
  ]);
  expect(read("plugin-0-index.js")).toMatch(/import "\.\/plugin-1-a\.js".*import\("\.\/core\.js"\)/);
});

test.each([
  [["--plugin", write("disk.mjs", `import "node:fs"; ${PLUGIN}`)], /imports "node:fs", so it cannot run in a browser/],
  [["--plugin", write("old.cjs", PLUGIN.replace("export default", "module.exports ="))], /is CommonJS/],
  [["drop", "--solver", "impulse"], /impulses/],
])("refuses bad input before it writes or serves anything (%#)", (args, message) => {
  expect(trunnion("play", ...args, "--out", "no")).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
