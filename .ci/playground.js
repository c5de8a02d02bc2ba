// Drives the built playground in Debian's Chromium, which `.ci/engines` installs. WebGL runs in software there, so the
// window is small and the page stays paused: it then draws only when something has changed.
// With arguments, only the checks whose names contain one of them are run.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import sirv from "sirv";

const CLI = join(import.meta.dirname, "../.dist/cli.js");
const PLUGIN = join(import.meta.dirname, "playground-plugin.js");
const WANTED = process.argv.slice(2);
const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];

const trunnion = (...args) => JSON.parse(execFileSync(process.execPath, [CLI, ...args, "--json"]));
const folder = mkdtempSync(join(tmpdir(), "trunnion-playground-"));
const server = spawn(process.execPath, [CLI, "play", "--port", "0", "--json", "--plugin", PLUGIN], {
  stdio: ["ignore", "pipe", "inherit"],
});
process.on("exit", () => server.kill());
const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: QUIET });
const page = await browser.newPage({ viewport: { width: 740, height: 420 } });
page.setDefaultTimeout(90_000);
const errors = [];
let checks = 0;
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
page.on("pageerror", (error) => errors.push(error.stack));

after(async () => {
  await browser.close();
  server.kill();
  rmSync(folder, { recursive: true });
});

const nextFrame = () => page.evaluate(() => new Promise(requestAnimationFrame));
const step = (count) => page.evaluate((steps) => playground.step(steps), count);
const choose = (key, value) => page.selectOption(`[data-key="${key}"] select`, value, { force: true });
const inWorlds = (read) => page.evaluate(`playground.session.runs.map(({ world }) => (${read})(world))`);

async function visit(fragment, address = url) {
  // The page writes its address a moment after a change, and going to the address that it still has would do nothing.
  if (page.url().startsWith(address)) await page.evaluate(() => history.replaceState(null, "", "#"));
  await page.goto(`${address}#${fragment}&paused=1`);
  await page.locator(".pane").first().waitFor();
  await nextFrame();
}

/** A test that also fails on an error in the console, or one that the page shows. */
function check(name, body) {
  if (WANTED.length > 0 && !WANTED.some((word) => name.includes(word))) return;
  checks++;
  test(name, async () => {
    try {
      await body();
      await nextFrame();
      assert.deepEqual(await page.locator("#notices p, .trouble:not(:empty)").allTextContents(), []);
    } finally {
      await page.evaluate(() => document.getElementById("notices").replaceChildren());
      assert.deepEqual(errors.splice(0), []);
    }
  });
}

/** Where a point of the world is on the screen, in the first view. */
const onScreen = (point) =>
  page.evaluate((place) => {
    const { left, top, width, height } = document.querySelector(".pane").getBoundingClientRect();
    const { lens } = stage.camera;
    const seen = lens.position.clone().fromArray(place).project(lens);
    return [left + (width * (1 + seen.x)) / 2, top + (height * (1 - seen.y)) / 2];
  }, point);

/** The poses of all bodies and the numbers of all drawings. */
const LOOK = (world) => [
  ...world.readPoses(new Float64Array(7 * world.bodies.length)),
  ...world.objects
    .flatMap((object) => object.draw())
    .flatMap(({ vertices, values = [], opacity = [] }) => [...vertices, ...values, ...Array.from(opacity)]),
];

await visit("scene=drop");

for (const { name } of trunnion("list").examples) {
  check(`${name} loads, moves, and survives a swap of solver`, async () => {
    await page.selectOption("#scene", name);
    const [first] = await inWorlds((world) => world.config.solver.use);
    const moves = await page.evaluate(
      `(${(look) => {
        const { session } = playground;
        const start = look(session.runs[0].world);
        for (let round = 0; round < 12; round++) {
          playground.step(10);
          const now = look(session.runs[0].world);
          if (now.length !== start.length || now.some((value, at) => Math.abs(value - start[at]) > 1e-5)) return true;
        }
        return false;
      }})(${LOOK})`,
    );
    const other = first === "impulses" ? "soft-step" : "impulses";
    await choose("solver", other);
    const [before] = await inWorlds((world) => world.time);
    await step(3);
    const isSound = (look) => (world) => [world.config.solver.use, world.time, look(world).every(Number.isFinite)];
    const [[solver, time, finite]] = await inWorlds(`(${isSound})(${LOOK})`);
    const opened = await page.evaluate(() => {
      const { source, runs } = playground.session;
      // The next example starts under its own config.
      runs[0].choices = {};
      return source.name;
    });
    assert.deepEqual([opened, moves, solver, time > before, finite], [name, true, other, true, true]);
  });
}

check("four views run their own configs, as the command line does, and the address brings them back", async () => {
  await visit("scene=drop&b.preset=reference");
  for (let added = 0; added < 2; added++) await page.click("#add-view");
  await choose("solver", "impulses");
  await page.fill('[data-key="solver.iterations"] input', "3");
  await page.keyboard.press("Enter");
  await page.waitForURL(/d\.solver\.iterations=3/);
  assert.ok(await page.isDisabled("#add-view"));
  await page.reload();
  await page.locator(".pane").nth(3).waitFor();
  await step(50);
  const flags = [[], ["--preset", "reference"], [], ["--solver", "impulses", "--set", "solver.iterations=3"]];
  const hashes = flags.map((config) => trunnion("run", "drop", "--steps", "50", ...config).hash);
  assert.deepEqual(await inWorlds((world) => world.hash()), hashes);
  assert.equal(await page.locator("#energy .readings span").count(), 4);
});

check("it plays, steps, and scrubs back to the very same state, with a picture that follows", async () => {
  await visit("scene=drop");
  const picture = () =>
    page.evaluate(() => {
      stage.draw(playground.session, playground.shown, false, 0);
      return document.getElementById("canvas").toDataURL();
    });
  await page.click("#step");
  const [hash, early] = [await inWorlds((world) => world.hash()), await picture()];
  await page.click("#play");
  await page.locator("#time", { hasText: /^0\.[3-9]|^[1-9]/ }).waitFor();
  await page.keyboard.press("p");
  assert.ok(early !== (await picture()));
  await page.fill("#scrubber", "0.0166");
  assert.deepEqual(await inWorlds((world) => world.hash()), hash);
  assert.ok(early === (await picture()));
});

check("a body is dragged and thrown in every view at once", async () => {
  await visit("scene=drop&views=2&a.gravity=[0,0,0]&b.gravity=[0,0,0]");
  const [x, y] = await onScreen((await inWorlds((world) => world.body("crate").position))[0]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 20);
  await step(2);
  await page.mouse.up();
  await nextFrame();
  const [a, b] = await inWorlds((world) => [world.joints.length, world.body("crate").velocity[1]]);
  assert.ok(a[0] === 0 && a[1] > 1, `joints and speed: ${a}`);
  assert.deepEqual(b, a);
});

check("while it plays, a cloth is dragged and shift-click fires a ball", async () => {
  await visit("scene=cloth-tear&a.gravity=[0,0,0]");
  const readSheet = (world) => [...world.objects.find(({ type }) => type === "cloth").positions];
  const heightsOf = (places) => places.filter((_, at) => at % 3 === 1);
  const [flat] = await inWorlds(readSheet);
  const between = [0, 1, 2].map((k) => 0.8 * flat.at(k - 3) + 0.2 * flat[k]);
  const [x, y] = await onScreen(between);
  const waitSteps = async (count) => {
    const until = (await inWorlds((world) => world.time))[0] + count / 60;
    await page.waitForFunction((time) => playground.session.time >= time, until);
  };
  await page.evaluate(() => {
    const [{ world }] = playground.session.runs;
    for (const body of world.bodies.filter(({ type }) => type === "dynamic")) world.removeBody(body);
  });
  await page.click("#play");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 30);
  await waitSteps(8);
  const [lifted] = await inWorlds(readSheet);
  await page.mouse.up();
  await page.keyboard.down("Shift");
  await page.mouse.click(x, y);
  await page.keyboard.up("Shift");
  await page.keyboard.press("p");
  assert.ok(Math.max(...heightsOf(lifted)) > Math.max(...heightsOf(flat)) + 0.01);
  assert.deepEqual(await inWorlds((world) => world.bodies.filter(({ ccd }) => ccd).length), [1]);
});

check("an outside plugin gets controls from its options, and runs", async () => {
  await visit("scene=drop");
  await choose("integrator", "buoyant");
  await page.check('[data-key="integrator.rises"] input');
  await step(6);
  const [speed] = await inWorlds((world) => world.body("ball").velocity[1]);
  assert.ok(Math.abs(speed - 0.981) < 1e-3, `speed: ${speed}`);
});

check("dropped files open, a bad one is refused by its field, and names stay text", async () => {
  const drop = (name, text) =>
    page.evaluate(
      (file) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([file.text], file.name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      { name, text },
    );
  const opened = (name) => page.locator("#scene option:checked", { hasText: name }).waitFor({ state: "attached" });
  await visit("scene=drop");
  await drop("<b>mine.json", "\uFEFF{version: 1, /* one */ bodies: [{name: 'mine'},]}");
  await opened("<b>mine.json");
  await drop("bad.json", '{"version": 1, "bodies": [{"mass": -1}]}');
  await page.locator("#notices p", { hasText: /bad\.json: bodies\[0\]\.mass/ }).click();
  assert.deepEqual(await inWorlds((world) => world.has("mine")), [true]);
  await drop("ball.gltf", readFileSync(join(import.meta.dirname, "projects/whole/ball.gltf"), "utf8"));
  await opened("ball.gltf");
});

/** Drags the handle at a point of the world along its X arrow. */
async function dragHandle(point) {
  await nextFrame();
  const [[x, y], [farX, farY]] = [await onScreen(point), await onScreen([point[0] + 1, point[1], point[2]])];
  const along = (pixels) => [x + pixels, y + (pixels * (farY - y)) / (farX - x)];
  await page.mouse.move(...along(14));
  await page.mouse.down();
  await page.mouse.move(...along(34));
  await page.mouse.up();
  await page.waitForFunction(() => !stage.handles.isDragged);
}

async function save() {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(join(folder, download.suggestedFilename()));
  return join(folder, download.suggestedFilename());
}

check("handles move a body and set its velocity and spin, and the saved scene runs as the page does", async () => {
  await visit("scene=drop");
  const crate = async () => (await inWorlds((world) => world.toScene().bodies.find(({ name }) => name === "crate")))[0];
  const { position: before } = await crate();
  await page.click("#edit");
  await page.mouse.click(...(await onScreen(before)));
  await dragHandle(before);
  const { position } = await crate();
  assert.ok(position[0] > before[0] + 0.1 && Math.abs(position[1] - before[1]) < 1e-3, `position: ${position}`);
  await page.click("#outset >> text=Velocity");
  await dragHandle(position);
  for (const [label, text] of Object.entries({ "Spin y": "3", "Move y": "9" })) {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press("Enter");
  }
  await page.click("#undo");
  const { velocity, angularVelocity, position: kept } = await crate();
  assert.deepEqual([velocity[0] > 0.5, angularVelocity[1], kept], [true, 3, position]);
  const file = await save();
  await step(20);
  assert.deepEqual(await inWorlds((world) => world.hash()), [trunnion("run", file, "--steps", "20").hash]);
});

check("a stage is scrubbed on its timeline, keeps the frames that an edit spares, and is saved", async () => {
  await visit("scene=stage-wrecking-ball");
  const ball = async () => (await inWorlds((world) => world.body("wall-ball").position))[0];
  const cached = () => page.evaluate(() => playground.run.cached);
  const { width } = await page.locator("#tracks").boundingBox();
  const scrub = async (frame) => {
    await page.click("#tracks", { position: { x: (width * frame) / 300, y: 10 } });
    await page.locator(".status", { hasText: `Frame ${frame} of 300` }).waitFor();
  };
  const raised = await ball();
  await scrub(30);
  assert.ok((await ball())[1] < raised[1] - 0.3);
  await page.click("#edit");
  assert.deepEqual([await ball(), await cached()], [raised, 30]);
  await page.mouse.click(...(await onScreen(raised)));
  await page.getByLabel("Velocity x").fill("2");
  await page.keyboard.press("Enter");
  assert.equal(await cached(), 20);
  await scrub(30);
  assert.ok((await ball())[0] > 0.5);
  assert.deepEqual(JSON.parse(readFileSync(await save(), "utf8")).objects.at(-1).velocity, [2, 0, 0]);
  await page.click("#bake");
  await page.locator(".cache .baked").waitFor();
  await page.click("#free");
  assert.equal(await cached(), 0);
});

check("the chimes are heard while they play", async () => {
  await visit("scene=chimes");
  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      const peak = Math.max(...this.buffer.getChannelData(0).map(Math.abs));
      if (this.context.state === "running") globalThis.loudest = Math.max(globalThis.loudest ?? 0, peak);
      start.call(this, when);
    };
  });
  await page.click("#play");
  await page.waitForFunction(() => globalThis.loudest > 0.01);
  await page.click("#sound");
  await page.click("#play");
  assert.equal(await page.getAttribute("#sound", "aria-pressed"), "false");
});

check("the static build runs from a folder of another site", async () => {
  writeFileSync(join(folder, "mine.json"), JSON.stringify({ version: 1, bodies: [{ name: "mine" }] }));
  const flags = ["--plugin", PLUGIN, "--integrator", "buoyant", "--out", join(folder, "docs/play")];
  trunnion("play", join(folder, "mine.json"), ...flags);
  const site = createServer(sirv(folder)).listen(0, "127.0.0.1").unref();
  await once(site, "listening");
  await visit("speed=1", `http://127.0.0.1:${site.address().port}/docs/play/`);
  assert.deepEqual(await inWorlds((world) => [world.has("mine"), world.config.integrator.use]), [[true, "buoyant"]]);
});

test("the arguments name some check", () => assert.ok(checks > 0));
