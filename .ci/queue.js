// `compare --queue` and `worker` as users run them, on a Redis of this test's own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CLI = join(ROOT, ".dist/cli.js");
const PATIENCE = 240_000;

const folder = mkdtempSync(join(tmpdir(), "trunnion-queue-"));
const children = [];
let [redis, port, queue] = [];

/** A port that was free a moment ago. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function start(command, args, env = {}) {
  const child = spawn(command, args, { cwd: folder, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (output[stream] += text));
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  const handle = {
    output,
    ended,
    stop: (signal = "SIGKILL") => [child.kill(signal), ended][1],
    async says(pattern) {
      for (const end = Date.now() + PATIENCE; !pattern.test(output.stdout + output.stderr); await setTimeout(50)) {
        assert.ok(Date.now() < end && child.exitCode === null, `no ${pattern} in:\n${output.stdout}${output.stderr}`);
      }
      return handle;
    },
  };
  children.push(handle);
  return handle;
}

const worker = (flags = [], { cli = CLI, env } = {}) =>
  start(process.execPath, [cli, "worker", "--queue", queue, "--jobs", "1", "--json", ...flags], env).says(/is waiting/);

const compare = (...flags) =>
  start(process.execPath, [CLI, "compare", "drop", "--seconds", "0.2", "--retime", "0", "--json", ...flags]);

async function runsOf({ ended }) {
  const { stdout, stderr } = await ended;
  assert.ok(stdout, stderr);
  return JSON.parse(stdout).runs;
}

const results = (runs) => runs.map(({ status, hash, metrics }) => ({ status, hash, metrics }));

/** With `STALL` set, `second` says so and stands still. */
const PLUGINS = `
const integrator = (name, stalls) => ({ slot: "integrator", name, apiVersion: 1, useFactory: () => ({
  advance({ position, velocity }, h) {
    if (stalls) process.getBuiltinModule("node:fs").writeSync(2, "stalling\\n");
    if (stalls) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    for (let i = 0; i < position.length; i++) position[i] += h * velocity[i];
  } }) });
export default [integrator("first", false), integrator("second", process.env.STALL)];`;
const PLUGIN = ["--plugin", "./plugins.mjs"];

before(async () => {
  writeFileSync(join(folder, "plugins.mjs"), PLUGINS);
  writeFileSync(join(folder, "edited.mjs"), `${PLUGINS}\n// Edited.`);
  port = await freePort();
  queue = `redis://127.0.0.1:${port}`;
  redis = await start("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", ""]).says(/Ready to accept/);
});

after(async () => {
  await Promise.all(children.map((child) => child.stop()));
  rmSync(folder, { recursive: true });
});

const slow = (name, body) => test(name, { timeout: 3 * PATIENCE }, body);

slow("a killed worker's run is taken up, a restarted compare keeps the rest, and all match a local run", async () => {
  const flags = ["--integrator", "first,second,rk4", ...PLUGIN];
  const first = await compare(...flags, "--queue", queue).says(/no worker is on the queue/);
  const doomed = await worker(PLUGIN, { env: { STALL: "1" } });
  await doomed.says(/stalling/);
  await Promise.all([doomed.stop(), first.stop()]);

  // The finer run and `first` had finished.
  const second = await compare(...flags, "--queue", queue).says(/2 of 4 runs had already finished/);
  const heir = await worker(PLUGIN);
  const runs = await runsOf(second);
  assert.ok(runs.every(({ status }) => status === "ok"));
  assert.deepEqual(results(runs), results(await runsOf(compare(...flags))));
  assert.equal(heir.output.stderr.match(/^ended/gm).length, 2);

  assert.deepEqual(results(await runsOf(compare(...flags, "--queue", queue, "--fresh"))), results(runs));
  const { status, stdout } = await heir.stop("SIGTERM");
  assert.deepEqual([status, JSON.parse(stdout).runs], [0, 6]);
});

/** A copy of the package that differs in its version. */
function otherRelease() {
  const other = join(folder, "other");
  const copy = join(other, ".dist");
  cpSync(join(ROOT, ".dist"), copy, { recursive: true, filter: (path) => !/\.(map|ts)$/.test(path) });
  symlinkSync(join(ROOT, "node_modules"), join(other, "node_modules"));
  cpSync(join(ROOT, "package.json"), join(other, "package.json"));
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const file of readdirSync(copy).filter((name) => name.endsWith(".js"))) {
    writeFileSync(join(copy, file), readFileSync(join(copy, file), "utf8").replaceAll(`"${version}"`, '"0.0.1"'));
  }
  return join(copy, "cli.js");
}

slow(
  "a worker of another version, or without the same plugin, says so and leaves the run to one that fits",
  async () => {
    const flags = ["--integrator", "first", "--reference", "none", ...PLUGIN, "--queue", queue];
    const misfits = await Promise.all([
      worker(PLUGIN, { cli: otherRelease() }),
      worker(),
      worker(["--plugin", "./edited.mjs"]),
    ]);
    const refused = compare(...flags);
    const [run] = await runsOf(refused);
    assert.match(run.reason, /^no worker can run it/);
    assert.equal((await refused.ended).status, 1);
    const reasons = [
      /has Trunnion version 0\.0\.1/,
      /is missing the integrator "first"/,
      /another version of the integrator/,
    ];
    for (const [index, reason] of reasons.entries()) {
      assert.match(refused.output.stderr, reason);
      assert.match(misfits[index].output.stderr, reason);
    }

    const fit = await worker(PLUGIN);
    assert.equal((await runsOf(compare(...flags)))[0].status, "ok");
    await Promise.all([fit, ...misfits].map((child) => child.stop()));
  },
);

slow("a Redis that is lost, or was never there, is an error", async () => {
  const waiting = await compare("--dt", "0.1", "--queue", queue).says(/no worker is on the queue/);
  await redis.stop();
  const lost = await waiting.ended;
  assert.deepEqual([lost.status, lost.stdout], [2, ""]);
  assert.match(lost.stderr, /error: queue: lost Redis at 127\.0\.0\.1/);

  for (const command of [compare("--queue", queue), start(process.execPath, [CLI, "worker", "--queue", queue])]) {
    const { status, stderr } = await command.ended;
    assert.deepEqual([status, stderr], [2, `error: queue: cannot reach Redis at 127.0.0.1:${port}: ECONNREFUSED\n`]);
  }
});
