import { parseHTML } from "linkedom";
import { loadScene } from "trunnion";
import { addScaled, defineIntegrator } from "trunnion/core";
import { compare, toCsv, toHtml, toTable } from "trunnion/lab";
import { describe, expect, test } from "vitest";

const QUICK = { retime: 0, seconds: 0.5 };

/** A metric given as a value keeps the runs in this thread, which spares each test the start of a pool. */
const height = { name: "height", unit: "m", summary: "last", start: (world) => () => world.bodies.at(-1).position[1] };
const here = (options) => compare({ ...QUICK, metrics: [height], ...options });

const ball = (fields = {}) => ({
  name: "ball",
  mass: 2,
  colliders: [{ shape: { type: "sphere", radius: 0.5 } }],
  ...fields,
});
const floor = { type: "static", colliders: [{ shape: { type: "plane" } }] };
const fall = { version: 1, bodies: [ball()] };

describe("combinations", () => {
  test("every one is run with sleep off, and gives the hash of a world stepped by hand", async () => {
    const scene = { version: 1, bodies: [floor, ball({ position: [0, 0.6, 0] })] };
    const { runs } = await here({ scene, vary: { solver: ["soft-step", "impulses"], dt: [1 / 30, 1 / 60] } });
    expect(runs.map(({ label, steps }) => [label, steps])).toEqual([
      ["soft-step, dt 1/30", 15],
      ["soft-step, dt 1/60", 30],
      ["impulses, dt 1/30", 15],
      ["impulses, dt 1/60", 30],
    ]);
    for (const { config, steps, hash, substeps, stages, msPerStep } of runs) {
      const world = loadScene(scene, config);
      for (let step = 0; step < steps; step++) world.step();
      expect([config.sleep, substeps, hash]).toEqual([false, world.config.substeps, world.hash()]);
      expect(Object.values(stages).reduce((sum, ms) => sum + ms) / 2).toBeCloseTo(msPerStep, 9);
    }
  });

  test("an option applies to the plugins that have it", async () => {
    const comparison = await here({
      scene: fall,
      vary: { solver: ["soft-step", "impulses"], "solver.iterations": [2, 8] },
    });
    expect(comparison.runs.map(({ iterations }) => iterations)).toEqual([null, 2, 8]);
    expect(toTable(comparison)[0].slice(0, 3)).toEqual(["solver", "substeps", "iterations"]);
    expect(comparison.notes[0]).toMatch(/own substeps/);
  });

  test("other physics is judged by a finer run of its own, and not by the closed form", async () => {
    const config = { integrator: "rk4", substeps: 16 };
    const { runs, errorAgainst } = await here({
      scene: "stiff-spring",
      config,
      vary: { "spring.stiffness": [100, 400] },
    });
    expect(errorAgainst).toMatch(/^a finer run/);
    for (const { metrics } of runs) expect(metrics.error).toBeLessThan(1e-6);
    expect(runs[0].metrics.height).not.toBeCloseTo(runs[1].metrics.height, 2);
  });

  test.each([
    [{ scene: "orbits" }, /did you mean "orbit"/i],
    [{ vary: { solver: ["impulse"] } }, /no solver is named "impulse"/],
    [{ vary: { solver: [] } }, /at least one value/],
    [{ vary: { solver: ["impulses"], "solver.iteration": [1] } }, /solver\.iteration: .*"iterations"/],
    [{ vary: { "cloth.method": ["pbd"] } }, /neither a slot nor the type/],
    [{ vary: { dt: [-1] } }, /dt/],
    [{ vary: { a: Array(100).fill(1), b: Array(100).fill(1) } }, /10000 runs; the limit/],
    [{ scene: { version: 1, bodies: [{ mass: -1 }] } }, /bodies\[0\]\.mass/],
    [{ seconds: 1e9 }, /steps; the limit/],
    [{ metrics: [{ ...height, name: "error" }] }, /"error" is taken/],
    [{ queue: "redis://127.0.0.1:1" }, /URLs of modules/],
  ])("%j is refused before any run", async (options, message) => {
    await expect(here({ scene: fall, ...options })).rejects.toThrow(message);
  });
});

describe("metrics", () => {
  test("a fall under Euler's methods has the textbook's error and drift", async () => {
    const [g, h, t] = [9.81, 1 / 50, 0.5];
    const vary = { integrator: ["semi-implicit-euler", "explicit-euler"] };
    const { runs } = await here({ scene: fall, config: { dt: h, substeps: 1 }, vary });
    for (const [{ metrics }, sign] of runs.map((run, index) => [run, index ? 1 : -1])) {
      expect(metrics.error).toBeCloseTo((g * h * t) / 2, 9);
      expect(metrics.energyDrift).toBeCloseTo((sign * 2 * g * g * h * t) / 2, 9);
      expect(metrics.momentumDrift).toBeCloseTo(2 * g * t, 9);
      expect(metrics.height).toBeCloseTo((-g * t * (t - sign * h)) / 2, 9);
      expect(metrics.timeToRest).toBeNull();
    }
  });

  test("steps that do not divide the finer run's are compared at their own moments", async () => {
    const { runs } = await here({ scene: fall, config: { integrator: "rk4" }, vary: { dt: [0.013, 0.0171] } });
    for (const { metrics } of runs) expect(metrics.error).toBeLessThan(1e-10);
  });

  test("a sliding box rests after v / μg, and an overlap is seen", async () => {
    const box = {
      position: [0, 0.5, 0],
      velocity: [2, 0, 0],
      colliders: [{ shape: { type: "box", halfExtents: [2, 0.5, 2] } }],
    };
    const slid = await here({ scene: { version: 1, bodies: [floor, box] }, seconds: 1, reference: false });
    expect(slid.runs[0].metrics.timeToRest).toBeCloseTo(2 / (0.5 * 9.81), 1);
    expect([slid.errorAgainst, slid.runs[0].metrics.error]).toEqual([null, null]);
    const sunk = await here({
      scene: { version: 1, bodies: [floor, ball({ position: [0, 0.4, 0] })] },
      reference: false,
    });
    expect(sunk.runs[0].metrics.penetration).toBeCloseTo(0.1, 3);
  });

  test.each([
    [{ type: "spherical" }, 0.5, 0],
    [{ type: "revolute" }, 0.5, 0.2],
    [{ type: "prismatic", limits: [-0.3, 0.3] }, 0.4, 0.2],
    [{ type: "rope", length: 0.2 }, 0.3, 0],
  ])("the joint %j that starts broken has its error", async (kind, length, angle) => {
    const body = ball({ position: [0.3, 0.4, 0], rotation: [0, 0, Math.sin(0.1), Math.cos(0.1)] });
    const scene = { version: 1, bodies: [body], joints: [{ ...kind, b: "ball", frameA: {}, frameB: {} }] };
    const { values } = (await here({ scene, seconds: 0.02, reference: false })).runs[0].series;
    expect(values.jointError[0]).toBeCloseTo(length, 9);
    expect(values.jointAngleError[0]).toBeCloseTo(angle, 9);
  });
});

test("orders are fitted, and the best trade-offs are those that no run beats", async () => {
  const vary = { integrator: ["explicit-euler", "midpoint", "rk4"], dt: [1 / 60, 1 / 120, 1 / 240] };
  const { convergence, runs, errorAgainst } = await here({ scene: "orbit", config: { substeps: 1 }, vary });
  expect(errorAgainst).toBe("the closed form");
  for (const [index, order] of [1, 2, 4].entries()) expect(convergence[index].order).toBeCloseTo(order, 0.7);
  const beats = (a, b) => a.metrics.error <= b.metrics.error && a.msPerSecond < b.msPerSecond;
  for (const run of runs) expect(run.best).toBe(!runs.some((other) => beats(other, run)));
  expect(runs.at(-1).best).toBe(true);
});

test("hostile names stay text in the page and in a spreadsheet, beside a run that diverges", async () => {
  const name = '=1+1</title></pre><script>alert("&amp;")</script><img src=x>';
  const integrator = (label, boost) =>
    defineIntegrator({
      name: label,
      useFactory: () => ({ advance: ({ position, velocity }, h) => addScaled(position, velocity, boost * h) }),
    });
  const comparison = await here({
    name,
    scene: { version: 1, bodies: [ball({ name, velocity: [1, 0, 0] })] },
    plugins: [integrator(name, 1), integrator("wild", 1e300)],
    metrics: [{ ...height, name, unit: name, description: name }],
    vary: { integrator: [name, "wild", "semi-implicit-euler"], dt: [0.1, 0.05] },
  });
  expect(comparison.runs.map(({ status }) => status)).toEqual(["ok", "ok", "diverged", "diverged", "ok", "ok"]);
  expect(JSON.parse(JSON.stringify(comparison)).runs).toEqual(comparison.runs);

  const html = await toHtml(comparison, name);
  expect(html).not.toMatch(/<script|<img|<link|https?:\/\/(?!www\.w3\.org)/);
  const { document } = parseHTML(html);
  expect(document.querySelector("h1").textContent).toBe(name);
  expect(document.querySelector("td.reason").textContent).toMatch(/=1\+1.*diverged at 0.1 s/);
  const headings = [...document.querySelectorAll("h2")].map(({ textContent }) => textContent);
  expect(headings).toEqual([
    "Error against cost",
    "Convergence",
    "Runs",
    "Over time",
    "Time per stage",
    "To repeat it",
  ]);
  const file = document.querySelector('a[download="scene.json"]').getAttribute("href");
  expect(await (await fetch(file)).json()).toEqual(comparison.recipe.scene);

  const csv = toCsv(comparison);
  expect(csv).not.toMatch(/(^|,)"?=/m);
  expect(csv).toMatch(/,-\d/);
});
